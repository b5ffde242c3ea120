"""The deck before it is shuffled: which cards, in what order, and which are wild."""

from collections import Counter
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
