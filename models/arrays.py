"""Patterns and decks as arrays."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.pattern import BOTTOM, TOP, Pattern

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Patterns = NDArray[np.uint8]
"""One riffle a row, top card first: 0 for the top half, 1 for the bottom half."""
Decks = NDArray[np.int16]
"""One order a row, top card first, each card named by the position that it started from."""
Outcomes = tuple[Decks, Floats]
"""Orders that a shuffle can make, perhaps with repeats, and the chance of each."""


def as_array(patterns: Sequence[Pattern], cards: int) -> Patterns:
    letters = np.frombuffer("".join(patterns).encode("ascii"), dtype=np.uint8)
    return np.asarray(letters == ord(BOTTOM), dtype=np.uint8).reshape(len(patterns), cards)


def as_text(patterns: Patterns) -> list[Pattern]:
    letters = np.where(patterns, np.uint8(ord(BOTTOM)), np.uint8(ord(TOP)))
    return [row.tobytes().decode("ascii") for row in letters]


def cuts_of(patterns: Patterns) -> Ints:
    return np.asarray(patterns.shape[1] - patterns.sum(axis=1, dtype=np.int64))


def new_decks(count: int, cards: int) -> Decks:
    decks = np.empty((count, cards), dtype=np.int16)
    decks[:] = np.arange(cards, dtype=np.int16)  # unlike np.tile, this lets other threads run
    return decks


def every_order(cards: int) -> Decks:
    """In lexicographic order."""
    return np.array(list(permutations(range(cards))), dtype=np.int16)


def in_turn(first: Outcomes, second: Outcomes) -> Outcomes:
    """The results of one shuffle after another, each listed once."""
    orders = first[0][:, second[0]].reshape(-1, first[0].shape[1])
    distinct, which = np.unique(orders, axis=0, return_inverse=True)
    chances = np.bincount(which.ravel(), np.outer(first[1], second[1]).ravel())
    return distinct, np.asarray(chances, dtype=float)


@kernel
def positions_of(decks: Decks) -> Decks:
    """Where each card lies, listed in the starting order."""
    positions = np.empty_like(decks)
    for row in range(len(decks)):
        for place in range(decks.shape[1]):
            positions[row, decks[row, place]] = place
    return positions
