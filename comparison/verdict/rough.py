"""A rough count of riffles from exact sums, quick enough for each draw of a fit and each change.

It ranks changes and spreads a range. By itself it is only ever offered as a guess.
"""

from math import ceil, inf, lgamma, log
from typing import NamedTuple

import numpy as np

from rifflelab.comparison.mixing.deck_verdict import MAX_RIFFLES
from rifflelab.comparison.mixing.exact.formulas import THRESHOLD
from rifflelab.comparison.mixing.one_card import USABLE_DISTANCE, Landings
from rifflelab.models.arrays import Floats
from rifflelab.models.riffles.table import RiffleTable

_BLEND = 3
"""The counts for entropy and for neighbours combine in this norm: GSR gets 6.4 for 52 cards."""


class RoughCount(NamedTuple):
    card: float
    """Exact, once rounded up: the riffles after which no card's own distance is over 0.1."""
    deck: float

    @property
    def riffles(self) -> float:
        return max(self)

    @property
    def guess(self) -> int | None:
        return ceil(self.riffles) if self.riffles <= MAX_RIFFLES else None


def rough_count(table: RiffleTable) -> RoughCount:
    """Neat hands wait for entropy enough, and clumpy ones for neighbours to be parted."""
    cards, worst = table.cards, _worst_card_distances(table)
    for_entropy = lgamma(cards + 1) / max(table.entropy(), 1e-9)
    parted = np.clip(table.parted_share(), 1e-9, 1 - 1e-9)
    for_neighbours = log(cards - 1) / -log(1 - parted)
    blended = (for_entropy**_BLEND + for_neighbours**_BLEND) ** (1 / _BLEND)
    return RoughCount(_crossing(worst, USABLE_DISTANCE), max(blended, _crossing(worst, THRESHOLD)))


def _worst_card_distances(table: RiffleTable) -> Floats:
    """After 0, 1, 2, ... riffles, until every card is hidden."""
    moves, landing, distances = table.one_card_moves(), np.eye(table.cards), []
    for _ in range(MAX_RIFFLES + 1):
        distances.append(Landings(landing[None]).distances.max())
        if distances[-1] <= USABLE_DISTANCE:
            break
        landing = landing @ moves
    return np.array(distances)


def _crossing(distances: Floats, level: float) -> float:
    if distances[-1] > level:
        return inf
    return float(np.interp(-level, -distances, np.arange(len(distances))))
