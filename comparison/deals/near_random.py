"""From how many shuffles on a deal's chance is as near a random deck's as makes no difference.

A chance may pass through the random deck's on its way to the other side, as when clumped lands
become too evenly woven. So a count is given only if every later one that was tried is near too.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from math import ceil

from rifflelab.comparison.deals.deal import Deal
from rifflelab.comparison.deals.study import Chance, DealCase
from rifflelab.comparison.engine.simulation import TRIALS
from rifflelab.comparison.mixing.exact.formulas import gsr_riffles_needed
from rifflelab.models.interval import NORMAL_QUANTILE, Interval
from rifflelab.models.refusal import InOption, Refusal
from rifflelab.models.routines.routine import Routine

USUAL_TOLERANCE, SHARE_OF_A_RARE_CHANCE = 0.01, 0.1
TOLERANCE_RANGE = (1e-7, 0.25)
MOST_NOISE = 2 / 3
"""Of the tolerance. A 95% interval that reaches further lets noise alone spoil the count."""
MOST_TRIALS_UNASKED = 500_000
STAYS_FOR = 3
"""So many counts in a row must be near, before the search can stop."""
MOST_STEPS = 64
EVERY_COUNT_TO, GROWTH = 24, 1.15


@dataclass(frozen=True)
class NearRandom:
    tolerance: float
    searched: int
    """The most shuffles that were tried: 0 if the trials were too few, or the work too long."""
    count: int | None = None
    """None if even those are too few, or if there are `trials_needed`."""
    low: int | None = None
    high: int | None = None
    """By the end of each 95% interval that is nearer the random deck's, and the further end."""
    trials_needed: int | None = None
    """Where the trials were too few to resolve the tolerance, so that nothing was tried."""

    def record(self) -> dict[str, object]:
        return {"from": self.count} | {
            key: one for key, one in vars(self).items() if key != "count"
        }


def checked_tolerance(given: float | str | None) -> float | None:
    if given is None:
        return None
    least, most = TOLERANCE_RANGE
    with suppress(ValueError):
        text = str(given).strip()
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if least <= share <= most:
            return share
    mend = f"Give a share up to {most}, such as 0.01 or 1% for one percentage point."
    raise Refusal(f"it cannot be {given!r:.40}.", mend, place=InOption("tolerance"))


def searches(unit: Routine, cards: int, most_asked: int) -> list[list[int]]:
    """The counts to try: twice what the textbook needs and, if that is too few, many more."""
    steps = max(unit.card_moves(cards) / cards, 1)
    first = max(ceil(2 * gsr_riffles_needed(cards) / steps), STAYS_FOR)
    last = max(ceil(MOST_STEPS / steps), most_asked, first)
    return [_counts_to(most) for most in dict.fromkeys([first, last])]


def _counts_to(most: int) -> list[int]:
    counts = [1]
    while (last := counts[-1]) < most:
        counts.append(min(last + 1 if last < EVERY_COUNT_TO else round(GROWTH * last), most))
    return counts


class NearRandomSearch:
    """The same for every estimate: each deal's tolerance, and the trials that resolve it."""

    def __init__(
        self,
        tries: Sequence[Sequence[int]],
        uniform: Mapping[Deal, Chance],
        tolerance: float | None,
        trials: int | None,
    ) -> None:
        """Without `trials`, it takes as many as the tolerance needs, within reason."""
        self.tries, self._uniform = tries, uniform
        self._within = {deal: tolerance or _usual_tolerance(uniform[deal]) for deal in uniform}
        needed = {
            deal: _trials_to_resolve(within, uniform[deal], deal)
            for deal, within in self._within.items()
        }
        reasonable = (each for each in needed.values() if each <= MOST_TRIALS_UNASKED)
        self.trials = trials or max([TRIALS, *reasonable])
        self._unresolved = {deal: each for deal, each in needed.items() if each > self.trials}
        self.deals = [deal for deal in uniform if deal not in self._unresolved]

    def run(
        self, chances_after: Callable[[Sequence[int]], Mapping[DealCase, Chance] | None]
    ) -> dict[Deal, NearRandom]:
        """`chances_after(counts)` gives None for work that would take too long."""
        found = {
            deal: NearRandom(within, 0, trials_needed=self._unresolved.get(deal))
            for deal, within in self._within.items()
        }
        for counts in self.tries:
            if all(found[deal].count for deal in self.deals):
                break
            if (chances := chances_after(counts)) is None:
                break
            for deal in self.deals:
                by_count = {count: chances[deal, count] for count in counts}
                found[deal] = _settling(by_count, self._uniform[deal], self._within[deal])
        return found


def _usual_tolerance(random: Chance) -> float:
    """A point is no small thing beside a chance of two in a hundred, or of failing so seldom."""
    rarer = _rarer_share(random) or 1
    return min(USUAL_TOLERANCE, float(f"{SHARE_OF_A_RARE_CHANCE * rarer:.1g}"))


def _rarer_share(random: Chance) -> float:
    return min(random.interval.value, 1 - random.interval.value) or random.interval.reach


def _trials_to_resolve(tolerance: float, random: Chance, deal: Deal) -> int:
    """To two digits. Where the random deck's chance is simulated too, there is twice the noise."""
    share = _rarer_share(random)
    variance = share * (1 - share) * (2 if random.tally else 1) / deal.rounds
    trials = NORMAL_QUANTILE**2 * variance / (MOST_NOISE * tolerance) ** 2
    return max(int(float(f"{trials:.2g}")), 1)


def _settling(by_count: Mapping[int, Chance], random: Chance, tolerance: float) -> NearRandom:
    gaps = {count: chance.interval.minus(random.interval) for count, chance in by_count.items()}

    def first_of_the_last(size: Callable[[Interval], float]) -> int | None:
        near = list(takewhile(lambda count: size(gaps[count]) <= tolerance, reversed(gaps)))
        return near[-1] if len(near) >= min(STAYS_FOR, len(gaps)) else None

    return NearRandom(
        tolerance,
        max(by_count),
        first_of_the_last(lambda gap: abs(gap.value)),
        first_of_the_last(lambda gap: max(gap.low, -gap.high)),
        first_of_the_last(lambda gap: max(-gap.low, gap.high)),
    )
