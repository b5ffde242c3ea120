"""The ideal that every other shuffle is measured against."""

from dataclasses import dataclass
from math import factorial

import numpy as np

from rifflelab.models.arrays import Decks, Floats, Outcomes, every_order
from rifflelab.models.steps.step import Step


@dataclass(frozen=True)
class Uniform(Step):
    def __str__(self) -> str:
        return "uniform"

    def assumption(self) -> str:
        return "every order is equally likely"

    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        return rng.permuted(decks, axis=1)

    def one_card_moves(self, cards: int) -> Floats:
        return np.full((cards, cards), 1 / cards)

    def outcomes(self, cards: int) -> Outcomes:
        return every_order(cards), np.full(factorial(cards), 1 / factorial(cards))

    def ways(self, cards: int) -> int:
        return factorial(cards)
