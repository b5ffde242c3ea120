"""The changes of habit that a verdict can offer, each as what it does to a riffle's table."""

from collections.abc import Iterable
from enum import StrEnum
from functools import reduce

import numpy as np
from scipy.optimize import brentq

from rifflelab.comparison.mixing.leak import End
from rifflelab.models.riffles.table import RiffleTable

MANAGED = 0.9
"""Nobody keeps a new habit every time."""
EVEN_CUT_SHARE = 1 / 26
"""An even cut's standard deviation, as a share of the deck: two cards in 52."""
PARTED = 0.6
"""The share of neighbours that a riffle parts, about, in the hands that mix fastest."""
MOST_OF_A_FARO = 0.75
"""After an uneven cut even a perfect weave parts few, and then the aim is this share of those."""
_FURTHEST_SHIFT = 40.0


class Remedy(StrEnum):
    TOP_FIRST = "top_first"
    """The top half falls first, which frees the bottom card."""
    BOTTOM_LAST = "bottom_last"
    """The bottom half's last card is held back to the end, which buries the top card."""
    EVEN_CUT = "even_cut"
    NEATER = "neater"
    LOOSER = "looser"


FREES = {End.BOTTOM: Remedy.TOP_FIRST, End.TOP: Remedy.BOTTOM_LAST}


def remedies_for(table: RiffleTable) -> list[Remedy]:
    """Easiest first."""
    weave = Remedy.NEATER if table.parted_share() < _best_share(table) else Remedy.LOOSER
    return [Remedy.TOP_FIRST, Remedy.BOTTOM_LAST, Remedy.EVEN_CUT, weave]


def changed(table: RiffleTable, remedies: Iterable[Remedy]) -> RiffleTable:
    """The weave is changed first, since it would undo a card held back."""
    return reduce(_changed_once, sorted(remedies, key=list(Remedy).index, reverse=True), table)


def _changed_once(table: RiffleTable, remedy: Remedy) -> RiffleTable:
    match remedy:
        case Remedy.TOP_FIRST:
            return table.with_first_half(0, MANAGED)
        case Remedy.BOTTOM_LAST:
            return _holding_back(table)
        case Remedy.EVEN_CUT:
            scale = max(EVEN_CUT_SHARE * table.cards, 1)
            off_centre = (np.arange(table.cards + 1) - table.cards / 2) / scale
            even = np.exp(-(off_centre**2) / 2)
            return table.with_cuts(even / even.sum())
    return _woven(table)


def _holding_back(table: RiffleTable) -> RiffleTable:
    switch = table.switch.copy()
    after_top, after_bottom = (switch[:, half, :, 1:, 1] for half in (0, 1))
    after_top *= (1 - MANAGED) / 2
    after_bottom += (1 - after_bottom) * (1 + MANAGED) / 2
    return RiffleTable(table.start, switch, table.machine)


def _woven(table: RiffleTable) -> RiffleTable:
    """With every log odds of a switch shifted alike, until it parts the best share or all but."""
    best = _best_share(table)

    def miss(shift: float) -> float:
        return _shifted(table, shift).parted_share() - best

    if miss(-_FURTHEST_SHIFT) >= 0:  # every switch is forced
        return table
    return _shifted(table, round(brentq(miss, -_FURTHEST_SHIFT, _FURTHEST_SHIFT, xtol=0.01), 1))


def _best_share(table: RiffleTable) -> float:
    return min(PARTED, MOST_OF_A_FARO * _shifted(table, _FURTHEST_SHIFT).parted_share())


def _shifted(table: RiffleTable, log_odds: float) -> RiffleTable:
    odds = table.switch * np.exp(log_odds)
    return RiffleTable(table.start, odds / (odds + (1 - table.switch)), table.machine)
