"""A condition that is any Python function of a hand."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rifflelab.comparison.deals.dealing import WHOLE_HAND
from rifflelab.comparison.deals.events.event import Condition
from rifflelab.comparison.deals.starting_deck import StartingDeck
from rifflelab.models.arrays import Bools, Decks, Ints
from rifflelab.models.card import Deck
from rifflelab.models.refusal import Refusal

HandFunction = Callable[[Deck], bool]
"""It is given the names of the cards, in the order dealt."""


def name_of(function: HandFunction) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


@dataclass(frozen=True)
class Function(Condition):
    deck: StartingDeck
    function: HandFunction

    place = WHOLE_HAND
    order_matters = True
    moves_per_card = 20

    def __str__(self) -> str:
        return f"`{name_of(self.function)}`"

    @property
    def labels(self) -> Ints:
        return np.unique(self.deck.cards, return_inverse=True)[1]

    def judge(self, hands: Decks) -> Bools:
        named = np.array(self.deck.cards, dtype=object)[hands].tolist()
        return np.array([self._verdict(tuple(hand)) for hand in named])

    def _verdict(self, hand: Deck) -> bool:
        verdict: object = self.function(hand)
        # A count or a forgotten `return` would otherwise pass for a yes or a no.
        if not isinstance(verdict, bool | np.bool_):
            cause = f"The function {self} gave {verdict!r} for a hand that begins"
            raise Refusal(f"{cause} {' '.join(hand[:5])}.", "Make it return True or False.")
        return bool(verdict)
