"""Bridge hands: the lengths of the suits, and high-card points."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rifflelab.comparison.deals.dealing import Part, Place
from rifflelab.comparison.deals.events.counts import Count
from rifflelab.comparison.deals.events.event import Condition
from rifflelab.comparison.deals.starting_deck import NEITHER, StartingDeck
from rifflelab.models.arrays import Bools, Decks, Ints
from rifflelab.models.card import SUITS

BRIDGE_HAND = 13
BRIDGE_PLAYERS = 4
BALANCED = ((4, 3, 3, 3), (4, 4, 3, 2), (5, 3, 3, 2))
POINTS = {"A": 4, "K": 3, "Q": 2, "J": 1}
_LENGTHS = BRIDGE_HAND + 1


@dataclass(frozen=True)
class Shape(Condition):
    deck: StartingDeck
    words: str
    fits: Callable[[Ints], Bools]
    """From [hand, suit], the lengths of spades, hearts, diamonds and clubs."""

    place = Place(Part.HAND, BRIDGE_HAND)
    usual_players = BRIDGE_PLAYERS

    def __str__(self) -> str:
        return self.words

    @property
    def labels(self) -> Ints:
        return self.deck.suits

    def judge(self, hands: Decks) -> Bools:
        """A hand's four lengths are the digits of one number, by which it is looked up."""
        digits = np.where(self.labels == NEITHER, 0, _LENGTHS ** self.labels.clip(0))
        return np.asarray(self._fits_by_number[np.einsum("ij->i", digits.take(hands))])

    @cached_property
    def _fits_by_number(self) -> Bools:
        numbers = np.arange(_LENGTHS ** len(SUITS))[:, None]
        return self.fits(numbers // _LENGTHS ** np.arange(len(SUITS)) % _LENGTHS)


class Points(Count):
    usual_hand = BRIDGE_HAND
    usual_players = BRIDGE_PLAYERS


def points_of(deck: StartingDeck) -> Ints:
    return np.asarray(np.sum([deck.of_ranks(rank) * worth for rank, worth in POINTS.items()], 0))


def in_any_suits(deck: StartingDeck, words: str, *shapes: tuple[int, ...]) -> Shape:
    def fits(lengths: Ints) -> Bools:
        return np.asarray((np.sort(lengths)[:, None] == np.sort(shapes)).all(axis=2).any(axis=1))

    return Shape(deck, words, fits)


def suit_by_suit(deck: StartingDeck, shape: tuple[int, ...]) -> Shape:
    words = f"a {'='.join(map(str, shape))} bridge hand (spades, hearts, diamonds, clubs)"
    return Shape(deck, words, lambda lengths: np.asarray((lengths == shape).all(axis=1)))


def with_a_suit_of(deck: StartingDeck, words: str, length: int) -> Shape:
    return Shape(deck, words, lambda lengths: np.asarray((lengths == length).any(axis=1)))
