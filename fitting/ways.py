"""The ways to an ambiguous order, as arrays, thinned to a number that a fit can sum over."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import log

import numpy as np
from scipy.special import softmax

from rifflelab.models.arrays import Floats, Ints, Patterns
from rifflelab.models.recording import SeenOrder
from rifflelab.models.table import RiffleTable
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
    """`threads.ways_to`, for many labellings at once."""
    remaining = labels.astype(np.uint8)
    patterns = np.empty((len(labels), riffles, labels.shape[1]), dtype=np.uint8)
    for riffle in reversed(range(riffles)):
        patterns[:, riffle] = remaining & 1
        halves_rejoined = np.argsort(patterns[:, riffle], axis=1, kind="stable")
        remaining = np.take_along_axis(remaining, halves_rejoined, axis=1) >> np.uint8(1)
    return patterns
