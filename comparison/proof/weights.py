"""A pattern's weight, log(2^n P(pattern)), as the annealer reads it: a look-up for four cards.

A pattern is a word here, whose bit i is the half of the card at position i.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rifflelab.comparison.proof.surrogate import Surrogate, surrogate_for
from rifflelab.models.arrays import Floats, kernel
from rifflelab.models.compiled.table_sums import PACKET_CLASSES
from rifflelab.models.riffles.table import RiffleTable

STRIDE = 4
WINDOW = STRIDE + PACKET_CLASSES
"""The cards of one look-up, and those that fell just before them."""
LEAST_CHANCE = 1e-30
"""An impossible drop counts as this, so that every weight is a number."""


class Weights(NamedTuple):
    cards: int
    parts: int
    windows: NDArray[np.float32]
    """Flat [part, window, bottom-half cards above it, its bits]: 2^k P(its k cards fall so)."""
    surrogate: Surrogate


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
    return Weights(table.cards, len(table.switch), windows, surrogate_for(table))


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
