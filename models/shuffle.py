"""All that a trick asks of a shuffle: that it can be sampled."""

from typing import Protocol

import numpy as np

from rifflelab.models.arrays import Decks


class Shuffle(Protocol):
    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        """Each deck shuffled once, independently."""
        ...


class ShuffleModel(Protocol):
    def shuffle(self, cards: int) -> Shuffle:
        """This way of shuffling, for a deck of that size."""
        ...
