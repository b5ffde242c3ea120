"""A pattern's weight, log(2^n P(pattern)), in the two forms that the annealer reads.

A pattern is a word here: bit i is the half of the card at position i. The exact form takes a
look-up for every four cards. The stand-in takes a few counts of bits, and only steers.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rifflelab.models.arrays import Floats, Patterns, cuts_of, kernel
from rifflelab.models.kernels import PACKET_CLASSES
from rifflelab.models.table import RiffleTable

STRIDE = 4
WINDOW = STRIDE + PACKET_CLASSES
"""The cards of one look-up, and those that fell just before them."""
TOP_END, BOTTOM_END = 7, 3
"""How many cards at each end the stand-in looks up. A last packet is forced, and may be long."""
LEAST_CHANCE = 1e-30
"""An impossible drop counts as this, so that every weight is a number."""

_TRAINING_PATTERNS = 2000
_RIDGE = 0.3


class Weights(NamedTuple):
    cards: int
    parts: int
    windows: NDArray[np.float32]
    """Flat [part, window, bottom-half cards above it, its bits]: 2^k P(its k cards fall so)."""
    per_count: Floats
    """The stand-in's coefficients, in the order of `_counts`."""
    by_ends: NDArray[np.float32]
    """The rest of the stand-in. Flat [cards in the bottom half, bottom end, top end]."""


def weights_of(table: RiffleTable) -> Weights:
    """Kept for the last few tables, by content: a worker afar gets a new copy with each batch."""
    return _weights_of(_Keyed(table.fingerprint, table))


@dataclass(frozen=True)
class _Keyed:
    fingerprint: str
    table: RiffleTable = field(compare=False)


@lru_cache(maxsize=32)
def _weights_of(keyed: _Keyed) -> Weights:
    table = keyed.table
    windows = _window_chances(table.start, table.switch).ravel()
    return Weights(table.cards, len(table.switch), windows, *_fit_stand_in(table))


def _fit_stand_in(table: RiffleTable) -> tuple[Floats, NDArray[np.float32]]:
    """By least squares, on patterns from all along the anneal."""
    cards, patterns = table.cards, _training_patterns(table)
    every_cut = [float(comb(cards, cut)) for cut in range(cards + 1)]
    by_cut = np.log(np.maximum(table.cut_chances(), LEAST_CHANCE) / every_cut)
    cuts, log_chances = cuts_of(patterns), table.log_chances(patterns)
    counts = _counts(patterns)
    kinds = [
        np.eye(cards + 1)[cuts],
        np.eye(2**BOTTOM_END)[_as_number(patterns[:, -BOTTOM_END:])],
        np.eye(2**TOP_END)[_as_number(patterns[:, :TOP_END])],
    ]
    possible = np.isfinite(log_chances)
    design, target = np.hstack([counts, *kinds])[possible], (log_chances - by_cut[cuts])[possible]
    design -= design.mean(axis=0)
    fitted = np.linalg.solve(
        design.T @ design + _RIDGE * np.eye(design.shape[1]), design.T @ target
    )
    # Rounded, so that the last digits of a linear algebra library cannot change a run.
    ends = np.cumsum([part.shape[1] for part in (counts, *kinds[:-1])])
    per_count, cut, bottom, top = np.split(fitted.round(3), ends)
    by_ends = (by_cut.round(3) + cut)[::-1, None, None] + bottom[:, None] + top
    return per_count, by_ends.astype(np.float32).ravel()


def _training_patterns(table: RiffleTable) -> Patterns:
    """The model's own, the same with a few cards changed, and GSR's."""
    rng = np.random.default_rng(0)
    own = table.sample(_TRAINING_PATTERNS, rng)
    changed = [own ^ (rng.random(own.shape) < share) for share in (0, 0.04, 0.5)]
    return np.vstack(changed)


def _counts(patterns: Patterns) -> Floats:
    """Runs of two, three and four; runs of two in the top and bottom thirds; the first, squared."""
    third = patterns.shape[1] // 3
    twos = patterns[:, 1:] == patterns[:, :-1]
    threes = twos[:, 1:] & twos[:, :-1]
    fours = threes[:, 1:] & threes[:, :-1]
    counts = [runs.sum(axis=1) for runs in (twos, threes, fours, twos[:, :third], twos[:, -third:])]
    return np.column_stack([*counts, counts[0] ** 2]).astype(float)


def _as_number(bits: Patterns) -> NDArray[np.int64]:
    return np.asarray(bits @ (1 << np.arange(bits.shape[1])))


@kernel
def _window_chances(start: Floats, switch: Floats) -> NDArray[np.float32]:
    cards = switch.shape[-1] - 1
    shape = (len(switch), (cards + STRIDE - 1) // STRIDE, cards + 1, 2**WINDOW)
    chances = np.zeros(shape, dtype=np.float32)
    for part, window, above, bits in np.ndindex(shape):
        first, bottom, chance = window * STRIDE, above, 1.0
        if above > first:
            continue
        for position in range(first, min(first + STRIDE, cards)):
            half, fallen = bits >> position - first & 1, bits >> position - first + 1
            bottom += half
            if position == cards - 1:
                chance *= 2 * start[part, cards - bottom, half]
                continue
            last, packet = fallen & 1, 1
            while (
                packet < min(PACKET_CLASSES, cards - 1 - position) and fallen >> packet & 1 == last
            ):
                packet += 1
            to_other = switch[part, last, packet - 1, position + 1 - bottom, bottom]
            chance *= 2 * (1 - to_other if half == last else to_other)
        chances[part, window, above, bits] = max(chance, LEAST_CHANCE)
    return chances
