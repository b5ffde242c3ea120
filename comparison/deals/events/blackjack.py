"""The blackjack natural: an ace and a ten-value card as a player's first two."""

from dataclasses import dataclass

import numpy as np

from rifflelab.comparison.deals.dealing import Part, Place
from rifflelab.comparison.deals.events.event import Condition
from rifflelab.comparison.deals.starting_deck import StartingDeck
from rifflelab.models.arrays import Bools, Decks, Ints
from rifflelab.models.card_kinds import TEN_VALUES

_AS_ACE, _AS_TEN = 1, 2


@dataclass(frozen=True)
class Natural(Condition):
    deck: StartingDeck

    place = Place(Part.HAND, 2)
    heeds_wild_cards = True

    def __str__(self) -> str:
        return "a blackjack natural"

    @property
    def labels(self) -> Ints:
        """A bit for each half of a natural that the card can be."""
        aces, tens = self.deck.of_ranks("A"), self.deck.of_ranks(*TEN_VALUES)
        return np.asarray(_AS_ACE * (aces | self.deck.wild) + _AS_TEN * (tens | self.deck.wild))

    def judge(self, hands: Decks) -> Bools:
        first, second = self.labels[hands].T
        return np.asarray((first > 0) & (second > 0) & (first | second == _AS_ACE | _AS_TEN))
