"""What annealing has shown about the distance after one count of riffles, and what to try next.

From above: a shuffled deck with its reverse anneal, and a uniform deck with its forward one, are
two laws for an order and a path. Their likelihood ratio is the estimate W, so their distance is
E(1 - 1/W)+ under the first, and it is at least that of the orders alone. It is also the mean of
|W - 1| / (W + 1) under each in turn, which varies far less.

From below: a forward anneal sees only the order, so "W is large" is a bet like any other.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from rifflelab.comparison.mixing.deck_verdict import (
    LOOK_AHEAD,
    MAX_RIFFLES,
    DeckVerdict,
    verdict_as_fitted,
)
from rifflelab.comparison.mixing.study import Mixing, MixingStudy
from rifflelab.comparison.proof.annealer import AnnealBatch, LogRatios
from rifflelab.comparison.proof.confidence import ALL_BUT_SURE, RunningLimit
from rifflelab.comparison.proof.plan import AnnealPlan
from rifflelab.models.arrays import Floats
from rifflelab.models.refusal import LeaveOut, Refusal
from rifflelab.models.routines.routine import ONE_RIFFLE

MISS_CHANCE = 0.02
"""For each side of a bracket. With the quick tests' 0.001, it holds more than 95% of the time."""
ALLOWANCE = 3
"""A guess at the work left is raised this many times: other counts take their share of a budget,
and early guesses run low."""


@dataclass
class DistanceLimits:
    riffles: int
    above: RunningLimit = field(default_factory=RunningLimit)
    below: RunningLimit = field(default_factory=RunningLimit)
    """For (1 - distance) / 2."""
    plans: list[AnnealPlan] = field(default_factory=lambda: [AnnealPlan()])
    """One for each length of anneal so far."""
    batches: int = 0
    work: float = 0.0

    @property
    def plan(self) -> AnnealPlan:
        return self.plans[-1]

    def lower(self, miss_chance: float = MISS_CHANCE) -> float:
        return max(round(1 - 2 * self.below.value(miss_chance), 6), 0.0)

    def upper(self, miss_chance: float = MISS_CHANCE) -> float:
        return self.above.value(miss_chance)

    def add(
        self, batch: AnnealBatch, found: LogRatios, known_lower: float, lengthens: bool = True
    ) -> None:
        """With `lengthens`, it decides when anneals grow longer. Without, it follows the batch."""
        self.batches += 1
        self.work += batch.work
        if not lengthens and batch.sweeps != self.plan.sweeps:
            self.plans.append(AnnealPlan(batch.sweeps))
        plan = next(each for each in self.plans if each.sweeps == batch.sweeps)
        self.above.add(terms_above(found), plan.above)
        self.below.add(terms_below(found, plan.bar), plan.below)
        plan.add(batch, found)  # last, as the bar must not have seen the decks that it judges
        if lengthens and (longer := self.plan.longer(known_lower)):
            self.plans.append(longer)


def terms_above(found: LogRatios) -> Floats:
    """Their mean is at least the distance."""
    log_ratios = np.array([found.shuffled_in_reverse, found.uniform_forward])
    return np.asarray(np.abs(np.tanh(log_ratios / 2)).mean(axis=0))


def terms_below(found: LogRatios, bar: float) -> Floats:
    """From the bet that log W is over the bar. Their mean is at least (1 - distance) / 2."""
    if found.shuffled_forward is None:
        return np.empty(0)
    return np.asarray((1.0 - (found.shuffled_forward > bar) + (found.uniform_forward > bar)) / 2)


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
    annealed: dict[int, DistanceLimits] = field(default_factory=dict)

    @property
    def work(self) -> float:
        return sum(limits.work for limits in self.annealed.values())

    def lower(self, count: int, miss_chance: float = MISS_CHANCE) -> float:
        tested = (bound for riffles, bound in self.tested.items() if riffles >= count)
        later = (limits for limits in self.annealed.values() if limits.riffles >= count)
        return max([*tested, *(limits.lower(miss_chance) for limits in later)], default=0.0)

    def bracket(self, count: int) -> Bracket:
        """Limits that cross show that one has missed, so far safer ones replace them."""
        for miss_chance in (MISS_CHANCE, ALL_BUT_SURE):
            earlier = (each for each in self.annealed.values() if each.riffles <= count)
            upper = min((each.upper(miss_chance) for each in earlier), default=1.0)
            lower = self.lower(count, miss_chance)
            if lower < upper or upper == 1:
                return Bracket(lower, upper if upper < 1 else None)
        raise Refusal(
            f"After {count} riffles the upper bound, {upper:.3f}, fell below the lower bound, "
            f"{lower:.3f}, by more than chance allows. That is a fault in rifflelab, so no "
            "bracket is shown.",
            "Please report it, with what you asked for.",
            LeaveOut("prove", then="to do without the annealer"),
        )

    def verdict(self, threshold: float) -> DeckVerdict:
        brackets = {count: self.bracket(count) for count in sorted({*self.tested, *self.annealed})}
        too_few = max((n for n, each in brackets.items() if each.lower > threshold), default=0)
        enough = (
            n for n, each in brackets.items() if n > too_few and (each.upper or 1) <= threshold
        )
        return DeckVerdict(too_few + 1, next(enough, None))

    def merged(self, other: "Proof") -> "Proof":
        """Two runs share their seeds, so a count takes the longer one's evidence, never both."""
        tested = dict(sorted([*other.tested.items(), *self.tested.items()]))
        both = sorted([*other.annealed.values(), *self.annealed.values()], key=attrgetter("work"))
        return Proof(tested, {each.riffles: each for each in both})


@dataclass(frozen=True)
class Proved:
    """For riffles and nothing else, under the model as fitted."""

    proof: Proof
    extremes: Sequence[Proof]
    """For one of the best-mixing draws of a fit, and one of the worst."""
    threshold: float
    was_stopped: bool = False

    @property
    def verdict(self) -> DeckVerdict:
        verdict = self.proof.verdict(self.threshold)
        return replace(verdict, gave_up=verdict.at_least > MAX_RIFFLES)

    @property
    def verdicts_at_extremes(self) -> list[DeckVerdict]:
        verdicts = (proof.verdict(self.threshold) for proof in self.extremes)
        return sorted(verdicts, key=lambda each: (each.at_least, each.enough or MAX_RIFFLES))

    @property
    def seconds_to_settle(self) -> float | None:
        """A rough guess, for two ordinary cores. None if it is settled, or nothing was tried."""
        verdict = self.verdict
        count = verdict.enough - 1 if verdict.enough else verdict.at_least
        limits = self.proof.annealed.get(count)
        if count < verdict.at_least or limits is None or not limits.batches:
            return None
        work = limits.plan.work_to_settle(self.proof.lower(count), self.threshold)
        return ALLOWANCE * max(work, limits.work)

    def mixing(self, study: MixingStudy, count: int) -> Mixing:
        """No step before or after some riffles in a row can undo their work."""
        quick = study.after(count)
        lower, upper = self.proof.bracket(study.unit.repeated(count).riffles_in_a_row)
        lower = max(quick.lower_as_fitted, lower if study.unit == ONE_RIFFLE else 0)
        # A routine's own lower bound may pass an upper one that has missed.
        uppers = [each for each in (quick.upper, upper) if each is not None and each >= lower]
        return replace(quick, lower=lower, lower_as_fitted=lower, upper=min(uppers, default=None))

    def verdict_for(self, study: MixingStudy) -> DeckVerdict:
        """In rounds of the study's routine."""
        if study.unit == ONE_RIFFLE:
            return self.verdict
        quick, needed = verdict_as_fitted(study, self.threshold), self.verdict.enough
        if quick.gave_up or needed is None:
            return quick
        later = range(quick.at_least, quick.enough or quick.at_least + LOOK_AHEAD)
        enough = (each for each in later if study.unit.repeated(each).riffles_in_a_row >= needed)
        return replace(quick, enough=next(enough, quick.enough))
