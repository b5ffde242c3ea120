"""A pattern's weight, log(2^n P(pattern)), as the annealer reads it: exactly, and by a surrogate.

A pattern is a word here, whose bit i is the half of the card at position i. A window is four of
its bits, and an entry is a flat index into [the state before they fell, those bits].
"""

from functools import lru_cache
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rifflelab.models.arrays import Bools, Floats, Ints, Patterns, cuts_of
from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.compiled.lanes import Words
from rifflelab.models.compiled.wide_lanes import words_of
from rifflelab.models.riffles.state import StateMachine
from rifflelab.models.riffles.table import RiffleTable

WINDOW = 4
TOP_END, BOTTOM_END = 7, 3
"""How many cards at each end are looked up. A last packet is forced, and may be long."""
_TRAINING_PATTERNS = 2000
_RIDGE = 0.3
_LEAST_CHANCE = 1e-30
"""An impossible cut or drop counts as this, so that every weight is a number."""


class Surrogate(NamedTuple):
    """A quick approximation to the weight, from a few counts of bits. It only steers."""

    per_count: Floats
    """For runs of two, and that count squared; runs of three and of four; runs of two that follow
    one another, as in a rhythm; and runs of two in each zone."""
    zones: Words
    """Two sets of gaps between cards, which give a run of two four levels of weight by place."""
    by_ends: NDArray[np.float32]
    """Flat [cards in the bottom half, bottom end, top end]."""


class Weights(NamedTuple):
    cards: int
    chances: NDArray[np.float32]
    """[part, window, bottom-half cards above it, entry]: 2^k P(its k cards fall so)."""
    states_after: Ints
    """[window, entry]"""
    surrogate: Surrogate


@lru_cache(maxsize=32)
def weights_of(table: RiffleTable) -> Weights:
    chances, states_after = _windows(table.machine, table.start, table.by_state)
    return Weights(table.cards, chances, states_after, _fit_surrogate(table))


@kernel
def _windows(
    machine: StateMachine, start: Floats, switch: Floats
) -> tuple[NDArray[np.float32], Ints]:
    cards = switch.shape[-1] - 1
    shape = (len(switch), (cards + WINDOW - 1) // WINDOW, cards + 1, len(machine.half) << WINDOW)
    chances, factors = np.zeros(shape, dtype=np.float32), np.empty(WINDOW)
    states_after = np.zeros((shape[1], shape[3]), dtype=np.int64)
    for part, window, above, entry in np.ndindex(shape):
        first, state, bottom = window * WINDOW, entry >> WINDOW, above
        if above > first:
            continue
        size = min(WINDOW, cards - first)
        for card in range(size):
            bottom += entry >> card & 1
        for card in range(size - 1, -1, -1):
            half, left = entry >> card & 1, first + card + 1
            if left == cards:
                factors[card], state = start[part, left - bottom, half], machine.first[half]
            else:
                switched = half ^ machine.half[state]
                to_other = switch[part, state, left - bottom, bottom]
                factors[card] = to_other if switched else 1 - to_other
                state = machine.following[state, switched]
            bottom -= half
        chances[part, window, above, entry] = max(factors[:size].prod() * 2**size, _LEAST_CHANCE)
        states_after[window, entry] = state
    return chances, states_after


def _fit_surrogate(table: RiffleTable) -> Surrogate:
    """By least squares: once with a weight for every gap, to choose the zones, then with those."""
    cards, patterns = table.cards, _training_patterns(table)
    every_cut = [float(comb(cards, cut)) for cut in range(cards + 1)]
    by_cut = np.log(np.maximum(table.cut_chances(), _LEAST_CHANCE) / every_cut).round(3)
    cuts, twos = cuts_of(patterns), patterns[:, 1:] == patterns[:, :-1]
    threes = twos[:, 1:] & twos[:, :-1]
    fours = threes[:, 1:] & threes[:, :-1]
    count = twos.sum(axis=1)
    longer = [each.sum(axis=1) for each in (threes, fours, twos[:, 2:] & twos[:, :-2])]
    columns = [
        np.column_stack([count, count**2, *longer]),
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
