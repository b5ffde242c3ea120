"""The packets that an order was restacked from. They count from 0, as they came off the top.

Each lands on the ones before it, so they end in reverse. One that lies anywhere else is **out of
turn**. Two that land together in their old order cannot be told from one.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

from rifflelab.models.threads import Order

SELDOM_SO_MANY_STRAY = 0.25
"""Past this share of packets out of turn, several passes through the deck are likelier than one."""


def restacked(sizes: Sequence[int]) -> Order:
    """The order that packets of these sizes make, all in turn."""
    packets = list(pairwise(accumulate(sizes, initial=0)))
    return tuple(card for start, end in reversed(packets) for card in range(start, end))


def packets_as_they_lie(order: Sequence[int]) -> list[int]:
    """Their numbers, from the top of the shuffled deck."""
    tops = _top_cards(order)
    number = {card: place for place, card in enumerate(sorted(tops))}
    return [number[card] for card in tops]


def packet_sizes(order: Sequence[int]) -> tuple[int, ...]:
    edges = [*sorted(_top_cards(order)), len(order)]
    return tuple(end - start for start, end in pairwise(edges))


def out_of_turn(order: Sequence[int]) -> set[int]:
    """The fewest packets without which the rest lie in reverse, found by patience sorting."""
    packets = packets_as_they_lie(order)
    longest: list[tuple[int, ...]] = [()]
    for packet in reversed(packets):
        length = bisect_left(longest, packet, lo=1, key=lambda run: run[-1])
        longest[length : length + 1] = [(*longest[length - 1], packet)]
    return set(packets).difference(longest[-1])


def _top_cards(order: Sequence[int]) -> list[int]:
    return [*order[:1], *(card for above, card in pairwise(order) if card != above + 1)]
