"""A pattern's weight, log(2^n P(pattern)), as the annealer reads it: a look-up for four cards.

A pattern is a word here, whose bit i is the half of the card at position i. A window is four of
its bits, and an entry is a flat index into [the state before they fell, those bits].
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rifflelab.comparison.proof.surrogate import LEAST_CHANCE, Surrogate, surrogate_for
from rifflelab.models.arrays import Floats, Ints
from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.riffles.state import StateMachine
from rifflelab.models.riffles.table import RiffleTable

WINDOW = 4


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
    return Weights(table.cards, chances, states_after, surrogate_for(table))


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
        chances[part, window, above, entry] = max(factors[:size].prod() * 2**size, LEAST_CHANCE)
        states_after[window, entry] = state
    return chances, states_after
