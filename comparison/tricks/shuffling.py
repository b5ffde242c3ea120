"""The shuffling that a trick is handed: whose hands, which routine, and how many times."""

from dataclasses import dataclass

import numpy as np

from rifflelab.models.arrays import Decks, Patterns, new_decks, positions_of
from rifflelab.models.routine import Routine, RoutineShuffle
from rifflelab.models.shuffle import Shuffle, ShuffleModel
from rifflelab.models.steps.step import Riffle
from rifflelab.models.table import RiffleTable


@dataclass(frozen=True)
class SizedHands:
    """One model's way with a deck of one size."""

    cards: int
    riffle: Shuffle
    unit: RoutineShuffle

    @classmethod
    def of(cls, model: ShuffleModel, unit: Routine, cards: int) -> "SizedHands":
        shuffle = unit.shuffle(model, cards)
        return cls(cards, shuffle.riffles.get(Riffle()) or model.shuffle(cards), shuffle)


class Shuffling:
    """A batch of decks in known order, to be put through `rounds` of a routine.

    `rounds` only rises, so that each count goes on from the decks of the one before.
    """

    def __init__(self, hands: SizedHands, count: int, rng: np.random.Generator) -> None:
        self.hands, self.count, self.cards = hands, count, hands.cards
        self.rounds = self._rounds_done = 0
        self._decks, self._rng = self.new_decks(), rng

    def new_decks(self) -> Decks:
        return new_decks(self.count, self.cards)

    def shuffled(self) -> Decks:
        """The decks after all of it. Other tricks share them, so they must not be changed."""
        for _ in range(self.rounds - self._rounds_done):
            self._decks = self.hands.unit.apply(self._decks, self._rng)
        self._rounds_done = self.rounds
        return self._decks

    def steps(self) -> list[Shuffle]:
        """Each step in turn, for a trick that does something between two of them."""
        return list(self.hands.unit) * self.rounds

    def riffle_places(self) -> list[int]:
        """Which of the steps are riffles."""
        steps = self.hands.unit.routine.steps * self.rounds
        return [place for place, step in enumerate(steps) if isinstance(step, Riffle)]

    def last_riffle_place(self) -> int:
        """In a routine with no riffle, the last step stands in."""
        return max(self.riffle_places(), default=len(self.steps()) - 1)


def draw_patterns(riffle: Shuffle, count: int, cards: int, rng: np.random.Generator) -> Patterns:
    """The patterns of some riffles, for a trick that needs to know the two halves."""
    if isinstance(riffle, RiffleTable):
        return riffle.sample(count, rng)
    # A replay gives only orders. Their top half is the thread that the top card is on.
    orders = riffle.apply(new_decks(count, cards), rng)
    rises = np.diff(positions_of(orders), axis=1) > 0
    last_of_top_half = rises.cumprod(axis=1).sum(axis=1, keepdims=True)
    return np.asarray(orders > last_of_top_half, dtype=np.uint8)
