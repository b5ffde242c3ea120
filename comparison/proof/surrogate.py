"""A quick approximation to a pattern's weight, from a few counts of its bits. It only steers."""

from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rifflelab.models.arrays import Bools, Floats, Ints, Patterns, cuts_of
from rifflelab.models.compiled.lanes import Words
from rifflelab.models.compiled.wide_lanes import words_of
from rifflelab.models.riffles.table import RiffleTable

TOP_END, BOTTOM_END = 7, 3
"""How many cards at each end are looked up. A last packet is forced, and may be long."""
_TRAINING_PATTERNS = 2000
_RIDGE = 0.3
LEAST_CHANCE = 1e-30
"""An impossible cut or drop counts as this, so that every weight is a number."""


class Surrogate(NamedTuple):
    per_count: Floats
    """For runs of two, that count squared, runs of three and four, and runs of two in each zone."""
    zones: Words
    """Two sets of gaps between cards, which give a run of two four levels of weight by place."""
    by_ends: NDArray[np.float32]
    """Flat [cards in the bottom half, bottom end, top end]."""


def surrogate_for(table: RiffleTable) -> Surrogate:
    """By least squares: once with a weight for every gap, to choose the zones, then with those."""
    cards, patterns = table.cards, _training_patterns(table)
    every_cut = [float(comb(cards, cut)) for cut in range(cards + 1)]
    by_cut = np.log(np.maximum(table.cut_chances(), LEAST_CHANCE) / every_cut).round(3)
    cuts, twos = cuts_of(patterns), patterns[:, 1:] == patterns[:, :-1]
    threes = twos[:, 1:] & twos[:, :-1]
    fours = threes[:, 1:] & threes[:, :-1]
    count = twos.sum(axis=1)
    columns = [
        np.column_stack([count, count**2, threes.sum(axis=1), fours.sum(axis=1)]),
        np.eye(cards + 1)[cuts],
        np.eye(2**BOTTOM_END)[_as_number(patterns[:, -BOTTOM_END:])],
        np.eye(2**TOP_END)[_as_number(patterns[:, :TOP_END])],
    ]
    target = table.log_chances(patterns) - by_cut[cuts]
    zones = _zones(_regress(target, *columns, twos)[-1])
    runs, cut, bottom, top, per_zone = _regress(target, *columns, twos @ zones.T.astype(float))
    by_ends = (by_cut + cut)[::-1, None, None] + bottom[:, None] + top
    return Surrogate(
        np.append(runs, per_zone), words_of(zones, cards), by_ends.astype(np.float32).ravel()
    )


def _training_patterns(table: RiffleTable) -> Patterns:
    """From all along an anneal: the model's own, the same with a few cards changed, and GSR's."""
    rng = np.random.default_rng(0)
    own = table.sample(_TRAINING_PATTERNS, rng)
    patterns = np.vstack([own ^ (rng.random(own.shape) < share) for share in (0, 0.04, 0.5)])
    return np.asarray(patterns[np.isfinite(table.log_chances(patterns))])


def _regress(target: Floats, *blocks: Floats | Ints | Bools) -> list[Floats]:
    """Rounded, so that the last digits of a linear algebra library cannot change a run."""
    design = np.hstack(blocks, dtype=float)
    design -= design.mean(axis=0)
    scatter = design.T @ design + _RIDGE * np.eye(design.shape[1])
    fitted = np.linalg.solve(scatter, design.T @ target).round(3)
    return np.split(fitted, np.cumsum([block.shape[1] for block in blocks[:-1]]))


def _zones(by_gap: Floats) -> Bools:
    """The two bits of each gap's level, with levels a standard deviation apart."""
    inner = by_gap[TOP_END - 1 : 1 - BOTTOM_END] if len(by_gap) > TOP_END + BOTTOM_END else by_gap
    levels = np.digitize(by_gap, inner.mean() + inner.std() * np.array([-1, 0, 1]))
    return np.array([levels & 1, levels >> 1], dtype=bool)


def _as_number(bits: Patterns) -> Ints:
    return np.asarray(bits @ (1 << np.arange(bits.shape[1])))
