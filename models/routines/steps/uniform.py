"""The ideal that every other shuffle is measured against."""

from dataclasses import dataclass
from math import factorial

import numpy as np
from numpy.typing import NDArray

from rifflelab.models.arrays import Decks, Floats, Outcomes, every_order
from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.compiled.lane_maths import random_words
from rifflelab.models.routines.steps.step import Step


@dataclass(frozen=True)
class Uniform(Step):
    def __str__(self) -> str:
        return "uniform"

    def assumption(self) -> str:
        return "every order is equally likely"

    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        words = random_words(rng, (decks.size + 1) // 2)
        return _fisher_yates(decks.copy(), np.asarray(words, dtype="<u8").view("<u4"))

    def one_card_moves(self, cards: int) -> Floats:
        return np.full((cards, cards), 1 / cards)

    def outcomes(self, cards: int) -> Outcomes:
        return every_order(cards), np.full(factorial(cards), 1 / factorial(cards))

    def ways(self, cards: int) -> int:
        return factorial(cards)


@kernel
def _fisher_yates(decks: Decks, randoms: NDArray[np.uint32]) -> Decks:
    """In place. With 32 bits a card, no chance is out by more than a part in eight million."""
    cards = decks.shape[1]
    for row in range(len(decks)):
        for place in range(1, cards):
            other = np.uint64(randoms[row * cards + place]) * np.uint64(place + 1) >> np.uint64(32)
            decks[row, place], decks[row, other] = decks[row, other], decks[row, place]
    return decks
