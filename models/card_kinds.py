"""Words for kinds of card: `reds`, `clubs`, `kings`, `court`, `A-4`, `7S`, `jokers`.

A deal's events and Half in the Bag's rules both read them here, and join them each in its own way.
"""

import re
from collections.abc import Sequence

from rifflelab.models.card import PACK, RANKS, RANKS_BY_WORD, SUITS, Card, card_named, is_joker

TEN_VALUES = ("10", "J", "Q", "K")


def cards_of(ranks: Sequence[str] = RANKS, suits: Sequence[str] = SUITS) -> set[Card]:
    return {rank + suit for rank in ranks for suit in suits}


_RANKS = {rank.lower(): rank for rank in RANKS} | {"t": "10"}
_RANKS |= {
    word + plural: rank
    for word, rank in (RANKS_BY_WORD | {"deuce": "2", "trey": "3"}).items()
    for plural in ("", "s", "es")
}
_KINDS = {
    "red": cards_of(suits="HD"),
    "black": cards_of(suits="SC"),
    **{suit: cards_of(suits=suit[0].upper()) for suit in ("spade", "heart", "diamond", "club")},
    **dict.fromkeys(("court", "face", "picture"), cards_of("JQK")),
    "ten-value": cards_of(TEN_VALUES),
    "joker": {"JK", *(f"JK{number}" for number in range(1, 10))},
}


def kind_named(word: str) -> set[Card]:
    """The cards of that kind. There are none if the word names no kind."""
    word = word.lower()
    if ends := range_named(word):
        first, last = map(RANKS.index, ends)
        if first and not last:  # the ace is low at the start of a range, and high at its end
            last = len(RANKS)
        return cards_of((*RANKS, "A")[min(first, last) : max(first, last) + 1])
    if kind := _KINDS.get(word.removesuffix("s")):
        return kind
    card = card_named(word)
    return {card} if card and (card in PACK or is_joker(card)) else set()


def range_named(word: str) -> tuple[str, str] | None:
    """The first and last ranks of `2..6` or `jack-king`. One rank alone is both."""
    ends = [_RANKS.get(end, "") for end in re.split(r"\.\.|-", word.lower(), maxsplit=1)]
    return (ends[0], ends[-1]) if all(ends) else None
