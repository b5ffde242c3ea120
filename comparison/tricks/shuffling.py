"""What is done to a trick's decks: shuffles by some hands, weaves, cuts and a moved card."""

import numpy as np

from rifflelab.models.arrays import Decks, Ints, Patterns, new_decks, positions_of
from rifflelab.models.compiled.blocks import cut_decks
from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.estimate import Shuffle, ShuffleModel
from rifflelab.models.riffles.table import RiffleTable
from rifflelab.models.routines.routine import Routine
from rifflelab.models.routines.steps.step import Riffle


class SizedHands:
    """One model's way with a deck of one size."""

    def __init__(
        self, model: ShuffleModel, unit: Routine, cards: int, draw: int | None = None
    ) -> None:
        self.cards, self.unit = cards, unit.shuffle(model, cards, draw)
        self.riffle = self.unit.riffles.of(Riffle(), cards)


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


def draw_weaves(hands: SizedHands, count: int, rng: np.random.Generator) -> Patterns:
    if isinstance(hands.riffle, RiffleTable):
        return hands.riffle.cut_at(hands.cards // 2).sample(count, rng)
    return with_equal_halves(draw_patterns(hands.riffle, count, hands.cards, rng))


def with_equal_halves(patterns: Patterns) -> Patterns:
    """A replay has its own cuts. Its cards drop as recorded until a pile is used up."""
    drops, half = patterns[:, ::-1], patterns.shape[1] // 2
    from_bottom = drops.cumsum(axis=1)
    from_top = np.arange(1, 2 * half + 1) - from_bottom
    is_surplus = np.where(drops, from_bottom, from_top) > half
    return np.asarray(drops ^ is_surplus, dtype=np.uint8)[:, ::-1]


def cut_anywhere(decks: Decks, rng: np.random.Generator) -> Decks:
    """A uniform cut, completed."""
    return cut_decks(decks, rng.integers(decks.shape[1], size=len(decks)))


@kernel
def move_card(decks: Decks, places: Ints, depths: Ints) -> Decks:
    """Take out the card at each place, and put it back under that many others."""
    moved = decks.copy()
    for row in range(len(decks)):
        for place in range(places[row], depths[row]):
            moved[row, place] = decks[row, place + 1]
        for place in range(depths[row], places[row]):
            moved[row, place + 1] = decks[row, place]
        moved[row, depths[row]] = decks[row, places[row]]
    return moved
