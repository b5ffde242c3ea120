"""Mixing under GSR, exactly (Bayer and Diaconis 1992)."""

from functools import cache, lru_cache
from itertools import count
from math import log2

from rifflelab.comparison.mixing.exact.order_law import OrderLaw
from rifflelab.comparison.mixing.leak import Sign
from rifflelab.models.threads import count_ways

THRESHOLD = 0.5
"""The distance below which the seven-shuffle rule calls a deck mixed."""


@cache
def orders_by_threads(cards: int) -> tuple[int, ...]:
    """The Eulerian numbers: how many orders have 1, 2, ... n threads."""
    row = [1]
    for size in range(2, cards + 1):
        padded = [0, *row, 0]
        row = [(k + 1) * padded[k + 1] + (size - k) * padded[k] for k in range(size)]
    return tuple(row)


@lru_cache(maxsize=256)
def gsr_law(cards: int, riffles: int) -> OrderLaw:
    """An order with r threads has chance C(2^m + n - r, n) / 2^(mn)."""
    ways = [count_ways(cards, threads, riffles) for threads in range(1, cards + 1)]
    return OrderLaw.counted(cards, orders_by_threads(cards), ways, Sign.THREADS)


def gsr_riffles_needed(cards: int, threshold: float = THRESHOLD) -> int:
    """Seven, for 52 cards."""
    return next(riffles for riffles in count(1) if gsr_law(cards, riffles).distance <= threshold)


def rule_of_thumb(cards: int) -> float:
    """(3/2) log2 n: where the distance falls for a large deck."""
    return 1.5 * log2(cards)
