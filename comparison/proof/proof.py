"""All that is known about one model's distances: a bracket for each count of riffles."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rifflelab.comparison.proof.evidence import Evidence
from rifflelab.comparison.proof.limit import ALL_BUT_SURE, STEP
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

    def lower(self, count: int) -> float:
        return max((bound for each, bound in self._lower_bounds() if each >= count), default=0.0)

    def bracket(self, count: int) -> Bracket:
        lower = self.lower(count)
        uppers = (each.upper() for each in self.annealed.values() if each.riffles <= count)
        upper = max(min(uppers, default=1.0), lower + STEP)  # noise can make two limits just cross
        return Bracket(lower, upper if upper < 1 else None)

    def verdict(self, threshold: float) -> Verdict:
        too_few = max(
            (each for each, bound in self._lower_bounds() if bound > threshold), default=0
        )
        later = range(too_few + 1, max(too_few + 1, *self.annealed, 0) + 1)
        enough = (count for count in later if (self.bracket(count).upper or 1) <= threshold)
        return Verdict(too_few + 1, next(enough, None))

    def work_to_settle(self, count: int, threshold: float) -> float | None:
        """A rough guess at the further work that would put that count on one side."""
        evidence = self.annealed.get(count)
        if evidence is None or not evidence.batches:
            return None
        return max(evidence.outlook.work_to_settle(self.lower(count), threshold), evidence.work)

    def check(self, count: int) -> None:
        """A wrong sampler gives a confident wrong number, which only this can show."""
        evidence = self.annealed[count]
        upper = evidence.upper(ALL_BUT_SURE)
        quick = (bound for each, bound in self.tested.items() if each >= count)
        if upper < (lower := max([evidence.lower(ALL_BUT_SURE), *quick])):
            raise Refusal(
                f"After {count} riffles the upper bound, {upper:.3f}, fell below the lower bound, "
                f"{lower:.3f}, by more than chance allows. That is a fault in rifflelab, so no "
                "bracket is shown. Please report it with this command; `mix` without --prove "
                "does not use the annealer."
            )

    def _lower_bounds(self) -> list[tuple[int, float]]:
        return [*self.tested.items(), *((n, each.lower()) for n, each in self.annealed.items())]
