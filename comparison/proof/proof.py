"""All that is known about one model's distances: a bracket for each count of riffles."""

from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from rifflelab.comparison.proof.evidence import MISS_CHANCE, Evidence
from rifflelab.comparison.proof.limit import ALL_BUT_SURE
from rifflelab.comparison.verdict import Verdict
from rifflelab.models.refusal import Refusal


class Bracket(NamedTuple):
    lower: float
    upper: float | None

    @property
    def width(self) -> float:
        return (self.upper or 1.0) - self.lower


@dataclass
class Proof:
    """Distance never rises with another riffle, so each count's limits serve its neighbours."""

    tested: dict[int, float] = field(default_factory=dict)
    """The quick tests' lower bounds, by count."""
    annealed: dict[int, Evidence] = field(default_factory=dict)

    @property
    def work(self) -> float:
        return sum(evidence.work for evidence in self.annealed.values())

    def lower(self, count: int, miss_chance: float = MISS_CHANCE) -> float:
        later = (bound for each, bound in self._lower_bounds(miss_chance) if each >= count)
        return max(later, default=0.0)

    def bracket(self, count: int) -> Bracket:
        """Limits that cross show that one has missed, so far safer ones stand in for them."""
        for miss_chance in (MISS_CHANCE, ALL_BUT_SURE):
            earlier = (each for each in self.annealed.values() if each.riffles <= count)
            upper = min((each.upper(miss_chance) for each in earlier), default=1.0)
            lower = self.lower(count, miss_chance)
            if lower < upper or upper == 1:
                return Bracket(lower, upper if upper < 1 else None)
        raise Refusal(
            f"After {count} riffles the upper bound, {upper:.3f}, fell below the lower bound, "
            f"{lower:.3f}, by more than chance allows. That is a fault in rifflelab, so no "
            "bracket is shown. Please report it with this command; `mix` without --prove does "
            "not use the annealer."
        )

    def verdict(self, threshold: float) -> Verdict:
        brackets = {count: self.bracket(count) for count in sorted({*self.tested, *self.annealed})}
        too_few = max((n for n, each in brackets.items() if each.lower > threshold), default=0)
        enough = (
            n for n, each in brackets.items() if n > too_few and (each.upper or 1) <= threshold
        )
        return Verdict(too_few + 1, next(enough, None))

    def work_to_settle(self, count: int, threshold: float) -> float | None:
        """A rough guess at the further work that would put that count on one side."""
        evidence = self.annealed.get(count)
        if evidence is None or not evidence.batches:
            return None
        return max(evidence.outlook.work_to_settle(self.lower(count), threshold), evidence.work)

    def merged(self, other: "Proof") -> "Proof":
        """Two runs share their seeds, so a count takes the longer one's evidence, never both."""
        tested = dict(sorted([*other.tested.items(), *self.tested.items()]))
        both = sorted([*other.annealed.values(), *self.annealed.values()], key=attrgetter("work"))
        return Proof(tested, {each.riffles: each for each in both})

    def _lower_bounds(self, miss_chance: float) -> list[tuple[int, float]]:
        annealed = ((count, each.lower(miss_chance)) for count, each in self.annealed.items())
        return [*self.tested.items(), *annealed]
