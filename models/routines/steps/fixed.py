"""Faros, pile deals and the turn: shuffles with nothing random in them."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from rifflelab.models.arrays import Decks, Floats, Outcomes
from rifflelab.models.pattern import BOTTOM, TOP, riffled
from rifflelab.models.routines.steps.step import Step

USUAL_PILES = 6


class Fixed(Step):
    @abstractmethod
    def order(self, cards: int) -> list[int]:
        """What it makes of 0, 1, 2, ..."""

    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        return decks.take(self.order(decks.shape[1]), axis=1)

    def one_card_moves(self, cards: int) -> Floats:
        return np.eye(cards)[:, self.order(cards)]

    def outcomes(self, cards: int) -> Outcomes:
        return np.array([self.order(cards)], dtype=np.int16), np.ones(1)

    def ways(self, cards: int) -> int:
        return 1


@dataclass(frozen=True)
class Faro(Fixed):
    """In an odd deck the half that gives the top card is the larger."""

    is_out: bool = True

    def __str__(self) -> str:
        return "out-faro" if self.is_out else "in-faro"

    def assumption(self) -> str:
        top_card = "stays on top" if self.is_out else "goes second"
        return f"a perfect weave in which the top card {top_card}"

    def order(self, cards: int) -> list[int]:
        pair = TOP + BOTTOM if self.is_out else BOTTOM + TOP
        return riffled(range(cards), (pair * cards)[:cards])


@dataclass(frozen=True)
class Turn(Fixed):
    """It foils a player who reads the edges of the backs, which no measure here looks at."""

    def __str__(self) -> str:
        return "turn"

    def assumption(self) -> str:
        return "one half goes end for end, which leaves the order as it is"

    def order(self, cards: int) -> list[int]:
        return list(range(cards))


@dataclass(frozen=True)
class PileDeal(Fixed):
    piles: int = USUAL_PILES

    def __str__(self) -> str:
        return f"pile:{self.piles}"

    def assumption(self) -> str:
        return f"dealt in turn into {self.piles} piles, which are stacked with the first on top"

    def fewest_cards(self) -> int:
        return self.piles

    def order(self, cards: int) -> list[int]:
        piles = (range(first, cards, self.piles) for first in range(self.piles))
        return [card for pile in piles for card in reversed(pile)]
