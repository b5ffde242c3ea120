"""The casino shelf machine of Diaconis, Fulman and Holmes (2013)."""

from dataclasses import dataclass
from math import comb, factorial

import numpy as np

from rifflelab.models.arrays import Decks, Floats, Outcomes, every_order
from rifflelab.models.routines.steps.step import Step

SHELVES = 10
MAX_SHELVES = 1000


@dataclass(frozen=True)
class Shelf(Step):
    """Label each card 1 to 2s at random, sort stably by label, and reverse the even groups."""

    shelves: int = SHELVES

    def __str__(self) -> str:
        return f"shelf:{self.shelves}"

    def assumption(self) -> str:
        return f"each card goes at random on or under the cards on one of {self.shelves} shelves"

    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        cards = decks.shape[1]
        labels, places = rng.integers(2 * self.shelves, size=decks.shape), np.arange(cards)
        keys = labels * cards + np.where(labels % 2, cards - 1 - places, places)
        return np.take_along_axis(decks, keys.argsort(axis=1), axis=1)

    def one_card_moves(self, cards: int) -> Floats:
        """Given its label, a card's place is a sum of two binomials, found by Fourier transform."""
        labels, above = 2 * self.shelves, np.arange(cards)[:, None]
        turns = np.exp(-2j * np.pi * np.arange(cards // 2 + 1) / cards) - 1
        transform = np.zeros((cards, len(turns)), dtype=complex)
        for shelf in range(self.shelves):
            # Each card passes ours if its label is lower, or is equal and on the right side.
            low, middle, high = ((1 + turns * (2 * shelf + k) / labels) ** above for k in range(3))
            transform += middle * (low + high)[::-1]
        return np.maximum(np.fft.irfft(transform / labels, cards), 0.0)

    def outcomes(self, cards: int) -> Outcomes:
        orders, inner = every_order(cards), slice(1, -1)
        lowest = orders[:, inner] < np.minimum(orders[:, :-2], orders[:, 2:])
        labellings = np.array(labellings_by_valleys(cards, self.shelves), dtype=float)
        return orders, labellings[lowest.sum(axis=1)] / float(2 * self.shelves) ** cards

    def ways(self, cards: int) -> int:
        return min(int((2 * self.shelves) ** cards), factorial(cards))


def labellings_by_valleys(cards: int, shelves: int) -> list[int]:
    """How many of the (2s)^n labellings make one given order that has 0, 1, ... valleys.

    A valley is a card that began above both of its new neighbours.
    """
    spreads = [comb(cards + shelves - a - 1, cards) for a in range(min(shelves, cards))]
    return [
        sum(spread * comb(cards - 1 - 2 * valleys, a) for a, spread in enumerate(spreads[valleys:]))
        << 2 * valleys + 1
        for valleys in range((cards + 1) // 2)
    ]
