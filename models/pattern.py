"""A pattern is one riffle: `T` or `B` for the half that each card came from, top card first.

`TBBT` turns 1 2 3 4 into 1 3 4 2. Drop order is the reverse: the bottom card falls first.
"""

from collections.abc import Sequence
from itertools import groupby
from numbers import Integral
from typing import TypeVar

from rifflelab.models.refusal import Refusal

Pattern = str
TOP = "T"
BOTTOM = "B"

MIN_CARDS = 4
MAX_CARDS = 520
STANDARD_DECK = 52

Item = TypeVar("Item")


def checked_size(cards: int) -> int:
    if not isinstance(cards, Integral) or not MIN_CARDS <= cards <= MAX_CARDS:
        raise Refusal(f"A deck has {MIN_CARDS} to {MAX_CARDS} cards, not {cards!r}.")
    return cards


def cut_of(pattern: Pattern) -> int:
    """The size of the top half."""
    return pattern.count(TOP)


def packets_of(pattern: Pattern) -> list[int]:
    """Sizes of the runs from one half, top first, both end runs included."""
    return [len(list(run)) for _, run in groupby(pattern)]


def top_card_stays(pattern: Pattern) -> bool:
    return pattern[0] == TOP or TOP not in pattern


def bottom_card_stays(pattern: Pattern) -> bool:
    return pattern[-1] == BOTTOM or BOTTOM not in pattern


def riffled(order: Sequence[Item], pattern: Pattern) -> list[Item]:
    """The order that `pattern` makes of `order`."""
    cut = cut_of(pattern)
    halves = {TOP: iter(order[:cut]), BOTTOM: iter(order[cut:])}
    return [next(halves[half]) for half in pattern]
