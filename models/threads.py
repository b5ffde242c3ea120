"""Threads (rising sequences), and the riffles that could have made an order.

An order here lists, top card first, the position that each card started from: 0 to n - 1.

m riffles label each card with m bits, its half in each riffle (T is 0), the first riffle most
significant. Read in the starting order, labels never fall, and they rise wherever a thread starts.
Each such labelling is one way of reaching the order (Bayer and Diaconis 1992).
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import comb

from rifflelab.models.pattern import BOTTOM, TOP, Pattern

Order = tuple[int, ...]


def thread_numbers(order: Sequence[int]) -> list[int]:
    """The thread of each card, counted from 0, listed in the starting order."""
    position = sorted(range(len(order)), key=order.__getitem__)
    return list(accumulate((later < card for card, later in pairwise(position)), initial=0))


def count_threads(order: Sequence[int]) -> int:
    return thread_numbers(order)[-1] + 1


def count_ways(cards: int, threads: int, riffles: int) -> int:
    """How many sequences of patterns make one given order: C(2^m + n - r, n)."""
    return comb((1 << riffles) + cards - threads, cards)


def patterns_of_labels(labels: list[int], riffles: int) -> tuple[Pattern, ...]:
    """The riffles, first one first, that the labels of an order's cards spell.

    Read the last riffle off the lowest bit, put its halves back together, and repeat.
    """
    patterns = []
    for _ in range(riffles):
        patterns.append("".join(BOTTOM if label & 1 else TOP for label in labels))
        labels = [label >> 1 for label in sorted(labels, key=lambda label: label & 1)]
    return tuple(reversed(patterns))
