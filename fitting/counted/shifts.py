"""Did a way of shuffling change between sittings, and in which habits?

The sittings are parted wherever the riffles on the two sides clearly differ, and each part is
searched again (binary segmentation). Every test is exact or uses ranks, so one fumble proves
nothing. All the habits and all the places tried share one 5% (Bonferroni).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.stats import fisher_exact, fligner, mannwhitneyu

from rifflelab.fitting import features
from rifflelab.fitting.counted.describe import count_packets, describe_cuts, describe_drops
from rifflelab.fitting.counted.first_look import sample_of
from rifflelab.fitting.evidence import lay_out
from rifflelab.fitting.results import SIGNIFICANCE, ChangePoint, HabitChange
from rifflelab.models.arrays import Floats, as_array
from rifflelab.models.interval import Interval
from rifflelab.models.recording import Observation

Sittings = Sequence[Sequence[Observation]]


def _shares_differ(before: Floats, since: Floats) -> float:
    table = np.array([[side.sum(), (1 - side).sum()] for side in (before, since)], dtype=int)
    return float(fisher_exact(table).pvalue)


def _levels_differ(before: Floats, since: Floats) -> float:
    return float(mannwhitneyu(before, since, method="asymptotic").pvalue)


def _spreads_differ(before: Floats, since: Floats) -> float:
    return float(fligner(before, since).pvalue)


@dataclass(frozen=True)
class _HabitTest:
    weight: float
    """Its part of the 5%. Most goes to the bottom card, the usual fault."""
    least: float
    """A smaller change is taken for a good or a bad day, however many riffles show it."""
    p_value: Callable[[Floats, Floats], float]
    figure: Callable[[Floats], np.floating] = np.mean


_TESTS = {
    features.BOTTOM_STAYS: _HabitTest(0.4, 0.2, _shares_differ),
    features.TOP_STAYS: _HabitTest(0.2, 0.2, _shares_differ),
    features.SINGLES: _HabitTest(0.2, 0.06, _levels_differ),
    features.LONGER: _HabitTest(0.05, 0.06, _levels_differ),
    features.CUT_MEAN: _HabitTest(0.1, 1.5, _levels_differ),
    features.CUT_SD: _HabitTest(0.05, 1.5, _spreads_differ, np.std),
}


def change_points(sittings: Sittings, fewest_riffles: int) -> tuple[ChangePoint, ...]:
    """Oldest first. Each stretch of sittings between them holds at least `fewest_riffles`.

    An ambiguous order is left out, since only a model could weigh the ways to it.
    """
    known = [[seen for seen in each if seen.patterns or not seen.riffles] for each in sittings]
    search = _Search(known, fewest_riffles)
    starts = [0, *search.splits(0, len(known)), len(known)]
    found: list[ChangePoint] = []
    for split, end in pairwise(starts[1:]):
        start = found[-1].first_since if found else 0
        if habits := search.changed(start, split, end):
            before, since = _figures(known[start:split]), _figures(known[split:end])
            changes = (HabitChange(habit, before[habit], since[habit]) for habit in habits)
            found.append(ChangePoint(split, tuple(sorted(changes, key=_sticky_first))))
    return tuple(found)


class _Search:
    def __init__(self, sittings: Sittings, fewest: int) -> None:
        each = list(map(_by_riffle, sittings))
        self.fewest = fewest
        self.values = {habit: np.concatenate([own[habit] for own in each]) for habit in _TESTS}
        self.offsets = {
            habit: np.cumsum([0, *(len(own[habit]) for own in each)]) for habit in _TESTS
        }

    def splits(self, start: int, end: int) -> list[int]:
        # The sitting just before is also tried alone: among all the earlier ones, a habit that
        # was lost and has come back would hardly show.
        tried = [
            (first, split)
            for split in range(start + 1, end)
            for first in dict.fromkeys([start, split - 1])
            if min(self._riffles(first, split), self._riffles(split, end)) >= self.fewest
        ]
        clearest = [(min(self._p_values(*each, end).values()), each[1]) for each in tried]
        p_value, split = min(clearest, default=(1.0, start))
        if not tried or p_value * len(tried) >= SIGNIFICANCE:
            return []
        return [*self.splits(start, split), split, *self.splits(split, end)]

    def changed(self, start: int, split: int, end: int) -> list[str]:
        p_values = self._p_values(start, split, end)
        return [habit for habit in _TESTS if p_values[habit] < SIGNIFICANCE]

    def _p_values(self, start: int, split: int, end: int) -> dict[str, float]:
        """Each is adjusted for the other habits."""
        p_values = dict.fromkeys(_TESTS, 1.0)
        for habit, test in _TESTS.items():
            before, since = self._of(habit, start, split), self._of(habit, split, end)
            if min(len(before), len(since)) < self.fewest:
                continue
            if abs(test.figure(before) - test.figure(since)) >= test.least:
                p_values[habit] = test.p_value(before, since) / test.weight
        return p_values

    def _of(self, habit: str, start: int, end: int) -> Floats:
        return self.values[habit][self.offsets[habit][start] : self.offsets[habit][end]]

    def _riffles(self, start: int, end: int) -> int:
        return len(self._of(features.SINGLES, start, end))


def _by_riffle(seen: Sequence[Observation]) -> dict[str, Floats]:
    sample = sample_of(seen)
    cuts = np.array(sample.cuts, dtype=float)
    values = dict.fromkeys(_TESTS, cuts[:0]) | {features.CUT_MEAN: cuts, features.CUT_SD: cuts}
    if not sample.patterns:
        return values
    counts = count_packets(as_array(sample.patterns, seen[0].cards))
    return values | {
        features.BOTTOM_STAYS: counts.bottom_stays.astype(float),
        features.TOP_STAYS: counts.top_stays.astype(float),
        features.SINGLES: counts.singles / counts.packets,
        features.LONGER: counts.longer / counts.packets,
    }


def _figures(sittings: Sittings) -> dict[str, Interval]:
    no_draws = np.random.default_rng(0)  # only an ambiguous order would use it
    evidence = lay_out([seen for each in sittings for seen in each], None, no_draws)
    figures = {}
    if drops := describe_drops(evidence):
        figures[features.BOTTOM_STAYS] = drops.bottom_stays
        figures[features.TOP_STAYS] = drops.top_stays
        figures[features.SINGLES] = drops.packet_shares[0]
        figures[features.LONGER] = drops.longer_share
    if (cuts := describe_cuts(evidence)) and cuts.sd:
        figures |= {features.CUT_MEAN: cuts.mean, features.CUT_SD: cuts.sd}
    return figures


def _sticky_first(change: HabitChange) -> float:
    return -max(change.before.value, change.since.value) if change.is_of_a_sticky_card else 0
