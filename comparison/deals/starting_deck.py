"""The deck before it is shuffled: which cards, in what order, and which are wild."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rifflelab.models.arrays import Bools, Ints
from rifflelab.models.card import RANKS, SUITS, Card, Deck, is_joker

NEITHER = -1
"""The rank and the suit of a joker, a numbered card or a trading card."""

_PLAYING_CARDS = {
    rank + suit: (RANKS.index(rank), SUITS.index(suit)) for rank in RANKS for suit in SUITS
}


@dataclass(frozen=True)
class StartingDeck:
    """Its arrays go by starting position, which is how a shuffled deck names its cards."""

    cards: Deck
    """Top first. Cards that are alike share a name."""
    description: str = ""
    wild_cards: frozenset[Card] = frozenset()
    groups: tuple[tuple[str, frozenset[Card]], ...] = ()
    """Names for several cards, such as `lands`."""

    def __len__(self) -> int:
        return len(self.cards)

    @cached_property
    def ranks(self) -> Ints:
        """Indices into RANKS."""
        return np.array([_PLAYING_CARDS.get(card, (NEITHER, NEITHER))[0] for card in self.cards])

    @cached_property
    def suits(self) -> Ints:
        """Indices into SUITS."""
        return np.array([_PLAYING_CARDS.get(card, (NEITHER, NEITHER))[1] for card in self.cards])

    @cached_property
    def wild(self) -> Bools:
        return self.among(self.wild_cards)

    @property
    def has_suits(self) -> bool:
        return any(card in _PLAYING_CARDS for card in self.cards)

    @property
    def own_names(self) -> list[Card]:
        """Those that the user made up, such as `land`."""
        return [
            card
            for card in dict.fromkeys(self.cards)
            if not (card in _PLAYING_CARDS or is_joker(card) or card.isdecimal())
        ]

    @cached_property
    def names(self) -> dict[str, frozenset[Card]]:
        """Every way to write its own cards and its groups. A card's full name comes first."""
        shorter: dict[str, set[Card]] = defaultdict(set)
        for card in self.own_names:
            for name in _shorter_names(card):
                shorter[name].add(card)
        found = {name: frozenset(cards) for name, cards in shorter.items() if len(cards) == 1}
        found |= {card: frozenset([card]) for card in self.own_names}
        return found | {name: cards | found.get(name, cards) for name, cards in self.groups}

    @property
    def slips(self) -> list[str]:
        """How it differs from whole packs, if by so little that it may be a slip in typing."""
        held = Counter(card for card in self.cards if card in _PLAYING_CARDS)
        packs = round(held.total() / len(_PLAYING_CARDS))
        wrong = [card for card in _PLAYING_CARDS if held[card] != packs]
        return (
            [f"{held[card] or 'no'} {card}" for card in wrong] if packs and len(wrong) < 4 else []
        )

    def among(self, names: frozenset[Card] | set[Card]) -> Bools:
        return np.array([card in names for card in self.cards])

    def of_ranks(self, *ranks: str) -> Bools:
        return np.isin(self.ranks, [RANKS.index(rank) for rank in ranks])


def _shorter_names(card: Card) -> set[str]:
    """With no accents, commas or `the`; up to the comma; or one face of `fire // ice`."""
    bare = "".join(c for c in unicodedata.normalize("NFD", card) if not unicodedata.combining(c))
    names = {card, unicodedata.normalize("NFC", bare)}
    names |= {face for name in names for face in re.split(" ?/+ ?", name)}
    names |= {each for name in names for each in (name.replace(",", ""), name.split(",")[0])}
    return {each for name in names for each in (name, re.sub("^(the|an?) ", "", name)) if each}
