"""Observations laid out as arrays for a likelihood to sum over, with the ways to each order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement
from math import log

import numpy as np
from scipy.special import softmax

from rifflelab.models.arrays import Bools, Floats, Ints, Patterns, as_array, cuts_of
from rifflelab.models.pattern import BOTTOM, TOP
from rifflelab.models.recording import Observation, SeenCut, SeenOrder, SeenPattern
from rifflelab.models.riffles.table import RiffleTable
from rifflelab.models.threads import count_ways, thread_numbers

MAX_LISTED = 30_000
"""Enough for every way to an order of 52 cards that is three threads short."""
MAX_KEPT = 100
UNGUIDED_SHARE = 0.2
"""Ways that the guide thinks unlikely are kept at times too, for the models that disagree."""


@dataclass(frozen=True, eq=False)
class Ways:
    patterns: Patterns
    """[way, riffle, position]"""
    log_weights: Floats
    """The log of how many ways each stands for, so that sums over them are unbiased."""


def ways_of(seen: SeenOrder, guide: RiffleTable | None, rng: np.random.Generator) -> Ways:
    ways = _list_or_sample(seen, MAX_LISTED if guide else MAX_KEPT, rng)
    if guide is None or len(ways.patterns) <= MAX_KEPT:
        return ways
    log_chances = guide.log_chances(ways.patterns.reshape(-1, seen.cards))
    guided = softmax(log_chances.reshape(-1, seen.riffles).sum(axis=1))
    expected = MAX_KEPT * ((1 - UNGUIDED_SHARE) * guided + UNGUIDED_SHARE / len(guided))
    # Systematic sampling takes each way `expected` times on average, with little noise.
    taken = np.diff(np.floor(rng.random() + np.cumsum(expected)), prepend=0)
    kept = taken > 0
    inclusion = np.minimum(expected[kept], 1)
    return Ways(ways.patterns[kept], ways.log_weights[kept] - np.log(inclusion))


def _list_or_sample(seen: SeenOrder, most: int, rng: np.random.Generator) -> Ways:
    """A way is a choice of the places where a label rises although no thread starts."""
    threads = np.array(thread_numbers(seen.order))
    spare = 2**seen.riffles - int(threads[-1]) - 1
    count = count_ways(seen.cards, int(threads[-1]) + 1, seen.riffles)
    if count <= most:
        rises = np.array(list(combinations_with_replacement(range(seen.cards + 1), spare)))
    else:
        # Stars and bars: a uniform subset of n + k places is a uniform multiset of k rises.
        subsets = rng.random((most, seen.cards + spare)).argpartition(spare, axis=1)[:, :spare]
        rises = np.sort(subsets, axis=1) - np.arange(spare)
    order = np.array(seen.order)
    labels = threads[order] + (rises[:, :, None] <= order).sum(axis=1)
    return Ways(_undo_riffles(labels, seen.riffles), np.full(len(rises), log(count / len(rises))))


def _undo_riffles(labels: Ints, riffles: int) -> Patterns:
    """`threads.patterns_of_labels`, for many labellings at once."""
    remaining = labels.astype(np.uint8)
    patterns = np.empty((len(labels), riffles, labels.shape[1]), dtype=np.uint8)
    for riffle in reversed(range(riffles)):
        patterns[:, riffle] = remaining & 1
        halves_rejoined = np.argsort(patterns[:, riffle], axis=1, kind="stable")
        remaining = np.take_along_axis(remaining, halves_rejoined, axis=1) >> np.uint8(1)
    return patterns


@dataclass(frozen=True, eq=False)
class Evidence:
    """A recording came about in one of its *ways*, and a way is one to three *rows*, its riffles.

    Only an ambiguous order has more than one way. A cut alone is a row whose drops are unseen.
    Rows are sorted by way, and ways by recording.
    """

    patterns: Patterns
    sees_cut: Bools
    sees_drops: Bools
    way_of_row: Ints
    recording_of_way: Ints
    way_log_weights: Floats
    """The log of how many ways each stands for, where only a sample of them is kept."""
    way_chances: Floats
    """How likely each way is, given its recording. Equal until a model has weighed them."""

    @property
    def cards(self) -> int:
        return int(self.patterns.shape[1])

    @property
    def recordings(self) -> int:
        return int(self.recording_of_way[-1]) + 1

    @property
    def ambiguous(self) -> int:
        """How many recordings have more than one way."""
        return int(np.sum(np.bincount(self.recording_of_way) > 1))

    @cached_property
    def cuts(self) -> Ints:
        return cuts_of(self.patterns)

    @cached_property
    def recording_of_row(self) -> Ints:
        return self.recording_of_way[self.way_of_row]

    @cached_property
    def row_chances(self) -> Floats:
        return self.way_chances[self.way_of_row]

    @cached_property
    def riffles(self) -> Floats:
        """How many riffles each recording holds: none for a cut alone."""
        return self.totals(self.sees_drops).round()

    @property
    def riffles_scored(self) -> Floats:
        """What each recording counts as, in bits per riffle: a cut alone counts as one."""
        return np.maximum(self.riffles, 1)

    @cached_property
    def _first_ways(self) -> Ints:
        return np.searchsorted(self.recording_of_way, np.arange(self.recordings))

    def totals(self, row_values: Floats | Ints | Bools) -> Floats:
        """Each recording's expected total of something that each row has."""
        weights = self.row_chances * row_values
        return np.bincount(self.recording_of_row, weights, self.recordings).astype(float)

    def sum_over_ways(self, row_log_chances: Floats) -> tuple[Floats, Floats]:
        """Each recording's log chance, and each way's share of its recording's chance."""
        ways = np.bincount(self.way_of_row, row_log_chances) + self.way_log_weights
        recordings = np.logaddexp.reduceat(ways, self._first_ways)
        return recordings, np.exp(ways - recordings[self.recording_of_way])

    def weighed_by(self, table: RiffleTable) -> "Evidence":
        return replace(self, way_chances=self.sum_over_ways(table.log_chances(self.patterns))[1])

    def draw_rows(self, way_odds: Floats, rng: np.random.Generator) -> Bools:
        """The rows of one way from each recording, drawn with these odds."""
        keys = way_odds / rng.exponential(size=len(way_odds))
        drawn = keys == np.maximum.reduceat(keys, self._first_ways)[self.recording_of_way]
        return np.asarray(drawn[self.way_of_row])


def lay_out(
    observations: Sequence[Observation], guide: RiffleTable | None, rng: np.random.Generator
) -> Evidence:
    """Observations of one deck size. `guide` says which ways of an order matter most."""
    ways = [_ways(observation, guide, rng) for observation in observations]
    way_counts = [len(each.patterns) for each in ways]
    rows_per_way = np.repeat([each.patterns.shape[1] for each in ways], way_counts)
    row_counts = [each.patterns.shape[0] * each.patterns.shape[1] for each in ways]
    separated = [isinstance(seen, SeenPattern) and seen.separated for seen in observations]
    return Evidence(
        patterns=np.concatenate(
            [each.patterns.reshape(-1, observations[0].cards) for each in ways]
        ),
        sees_cut=~np.repeat(separated, row_counts),
        sees_drops=np.repeat([seen.riffles > 0 for seen in observations], row_counts),
        way_of_row=np.repeat(np.arange(len(rows_per_way)), rows_per_way),
        recording_of_way=np.repeat(np.arange(len(ways)), way_counts),
        way_log_weights=np.concatenate([each.log_weights for each in ways]),
        way_chances=1 / np.repeat(way_counts, way_counts),
    )


def _ways(seen: Observation, guide: RiffleTable | None, rng: np.random.Generator) -> Ways:
    patterns = seen.patterns
    if isinstance(seen, SeenOrder) and not patterns:
        return ways_of(seen, guide, rng)
    if isinstance(seen, SeenCut):
        patterns = (TOP * seen.cut + BOTTOM * (seen.cards - seen.cut),)
    return Ways(as_array(patterns, seen.cards)[None], np.zeros(1))
