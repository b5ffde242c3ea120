"""Mixing by the shelf machine, exactly (Diaconis, Fulman and Holmes 2013)."""

from functools import cache, lru_cache

from rifflelab.comparison.mixing.exact.order_law import OrderLaw
from rifflelab.comparison.mixing.leak import Sign
from rifflelab.models.routines.steps.shelf import labellings_by_valleys


@cache
def orders_by_valleys(cards: int) -> tuple[int, ...]:
    """How many orders have 0, 1, ... valleys."""
    row = [1]
    for size in range(2, cards + 1):
        padded = [0, *row, 0]
        row = [
            (2 * k + 2) * padded[k + 1] + (size - 2 * k) * padded[k] for k in range((size + 1) // 2)
        ]
    return tuple(row)


@lru_cache(maxsize=256)
def shelf_law(cards: int, shelves: int, passes: int) -> OrderLaw:
    """Passes multiply the labels, so two through ten shelves equal one through 200."""
    labellings = labellings_by_valleys(cards, (2 * shelves) ** passes // 2)
    return OrderLaw.counted(cards, orders_by_valleys(cards), labellings, Sign.ZIGZAGS)
