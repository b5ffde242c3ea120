"""Mixing under GSR, exactly (Bayer and Diaconis 1992)."""

from fractions import Fraction
from functools import cache
from itertools import count
from math import factorial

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


def gsr_distance(cards: int, riffles: int) -> float:
    """Total variation: an order with r threads has chance C(2^m + n - r, n) / 2^(mn)."""
    orders, sequences = factorial(cards), 1 << riffles * cards
    excess = sum(
        alike * max(count_ways(cards, threads, riffles) * orders - sequences, 0)
        for threads, alike in enumerate(orders_by_threads(cards), start=1)
    )
    return float(Fraction(excess, orders * sequences))


def gsr_riffles_needed(cards: int) -> int:
    """Seven, for 52 cards."""
    return next(riffles for riffles in count(1) if gsr_distance(cards, riffles) <= THRESHOLD)
