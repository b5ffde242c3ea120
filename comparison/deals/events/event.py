"""What an event is: conditions on the cards in some place, joined by and, or and not."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import ClassVar

import numpy as np

from rifflelab.comparison.deals.dealing import WHOLE_HAND, Place
from rifflelab.comparison.deals.starting_deck import StartingDeck
from rifflelab.models.arrays import Bools, Decks, Ints
from rifflelab.models.card import Deck
from rifflelab.models.refusal import Refusal

LookAt = Callable[[Place], Decks]
"""The cards in a place, as [deck, round, seat, card]."""
HandFunction = Callable[[Deck], bool]
"""It is given the names of the cards, in the order dealt."""


class Event(ABC):
    """`str` gives it in words that can follow "the chance of"."""

    @property
    @abstractmethod
    def conditions(self) -> list["Condition"]: ...

    @abstractmethod
    def holds(self, look: LookAt) -> Bools:
        """[deck, round, seat]."""


class Condition(Event):
    place: Place
    order_matters: ClassVar[bool] = False
    moves_per_card: ClassVar[int] = 1
    """What judging a card costs, beside putting it through a shuffle."""
    usual_hand: ClassVar[int | None] = None
    usual_players: ClassVar[int] = 1
    heeds_wild_cards: ClassVar[bool] = False

    @property
    @abstractmethod
    def labels(self) -> Ints:
        """For each card of the starting deck. Cards with one label are alike to this condition."""

    @abstractmethod
    def judge(self, hands: Decks) -> Bools:
        """For each row of cards."""

    @property
    def fewest_cards(self) -> int:
        """With fewer in its place, asking is a mistake."""
        return 1

    def uniform_chance(self, seen: int) -> Fraction | None:
        """Among `seen` cards in a row of a uniform deck, if it has a formula."""
        return None

    @property
    def conditions(self) -> list["Condition"]:
        return [self]

    def holds(self, look: LookAt) -> Bools:
        cards = look(self.place)
        return self.judge(cards.reshape(-1, cards.shape[-1])).reshape(cards.shape[:-1])


@dataclass(frozen=True)
class Function(Condition):
    """Any Python function of a hand."""

    deck: StartingDeck
    function: HandFunction

    place = WHOLE_HAND
    order_matters = True
    moves_per_card = 20

    def __str__(self) -> str:
        return f"`{self.name}`"

    @property
    def name(self) -> str:
        return str(getattr(self.function, "__name__", type(self.function).__name__))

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


@dataclass(frozen=True)
class Not(Event):
    event: Event

    def __str__(self) -> str:
        return f"not getting {_bracketed(self.event)}"

    @property
    def conditions(self) -> list[Condition]:
        return self.event.conditions

    def holds(self, look: LookAt) -> Bools:
        return ~self.event.holds(look)


@dataclass(frozen=True)
class Joined(Event):
    events: tuple[Event, ...]
    needs_all: bool

    def __str__(self) -> str:
        return (" and " if self.needs_all else " or ").join(map(_bracketed, self.events))

    @property
    def conditions(self) -> list[Condition]:
        return [condition for event in self.events for condition in event.conditions]

    def holds(self, look: LookAt) -> Bools:
        join = np.logical_and if self.needs_all else np.logical_or
        return reduce(join, (event.holds(look) for event in self.events))


def _bracketed(event: Event) -> str:
    return str(event) if isinstance(event, Condition) else f"({event})"
