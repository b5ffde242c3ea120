"""A pattern is one riffle: `T` or `B` for the half that each card came from, top card first.

`TBBT` turns 1 2 3 4 into 1 3 4 2. Drop order is the reverse: the bottom card falls first.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby
from numbers import Integral
from typing import TypeVar

from rifflelab.models.refusal import Mend, Refusal

Pattern = str
TOP = "T"
BOTTOM = "B"

MIN_CARDS = 4
MAX_CARDS = 520
STANDARD_DECK = 52
MOST_IN_THE_HANDS = 130
"""Two packs are riffled whole, as a Commander deck is mashed. Three are not."""

Item = TypeVar("Item")

_EMPTY_CELLS = ("None", "nan", "<NA>")


def checked_size(cards: int) -> int:
    if not isinstance(cards, Integral) or not MIN_CARDS <= cards <= MAX_CARDS:
        raise Refusal(f"A deck has {MIN_CARDS} to {MAX_CARDS} cards, not {cards!r}.")
    return cards


def by_place(name: str, items: Iterable[Item]) -> list[tuple[str, Item]]:
    """Each item beside the Python that finds it: by position or, in a pandas column, by label."""
    listed = list(items)
    labels = getattr(items, "index", None)
    keys = labels if isinstance(labels, Iterable) else range(len(listed))
    return [(f"{name}[{key!r}]", item) for key, item in zip(keys, listed, strict=True)]


def is_missing(cell: object) -> bool:
    """As Python, numpy and pandas each mark an empty cell."""
    return not isinstance(cell, str) and str(cell) in _EMPTY_CELLS


def read_patterns(patterns: Iterable[str], *if_missing: Mend | str) -> list[tuple[str, Pattern]]:
    """Patterns that a program passed, each beside its place. Case and spaces do not matter."""
    if hasattr(patterns, "columns"):
        raise Refusal("That is a whole table.", "Give one column, such as frame.pattern.")
    if not isinstance(patterns, Iterable):
        raise Refusal(f"{patterns!r:.40} is not a list of patterns.", "Give one like ['TBBT...'].")
    found = []
    for place, typed in by_place("patterns", patterns):
        if is_missing(typed):
            why = "A cut alone has no pattern, nor has an order that shows no single riffle."
            raise Refusal(f"{place} is missing. {why}", *if_missing)
        pattern = "".join(str(typed).split()).upper()
        if stray := pattern.lstrip(TOP + BOTTOM):
            mend = "Write a string, top card first, with T for the top half and B for the bottom."
            raise Refusal(f"{place} holds {stray[0]!r}.", mend)
        try:
            checked_size(len(pattern))
        except Refusal as refusal:
            raise refusal.at(place, "Give one whole string a riffle.") from None
        found.append((place, pattern))
    return found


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
