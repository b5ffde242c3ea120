"""What spectators do to a deck besides shuffling it."""

import numpy as np

from rifflelab.models.arrays import Decks, Ints, kernel


def cut_anywhere(decks: Decks, rng: np.random.Generator) -> Decks:
    """A uniform cut, completed."""
    return _cut(decks, rng.integers(decks.shape[1], size=len(decks)))


@kernel
def _cut(decks: Decks, cuts: Ints) -> Decks:
    count, cards = decks.shape
    completed = np.empty_like(decks)
    for row in range(count):
        for place in range(cards):
            completed[row, place] = decks[row, place + cuts[row] - cards]
    return completed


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
