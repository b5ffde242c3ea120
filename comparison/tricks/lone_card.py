"""The moved card found by eye, as the one that lies on no thread."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from rifflelab.comparison.tricks.trick import push_in_top_card
from rifflelab.models.arrays import Decks, Floats


@dataclass(frozen=True)
class LoneCard:
    name: ClassVar[str] = "lone-card"
    title: ClassVar[str] = "the lone-card trick"

    def protocol(self, cards: int) -> str:
        return (
            "A deck in known order is riffled, with no cuts, and its top card is pushed into the "
            "middle. The trick works when that card is the only one on a thread by itself."
        )

    def perform(self, decks: Decks, rng: np.random.Generator) -> Floats:
        positions, moved = push_in_top_card(decks, np.zeros(len(decks), dtype=np.int64), rng)
        thread_ends = np.ones((len(decks), decks.shape[1] + 1), dtype=bool)
        thread_ends[:, 1:-1] = positions[:, 1:] < positions[:, :-1]
        alone = thread_ends[:, :-1] & thread_ends[:, 1:]
        return np.asarray(alone[np.arange(len(decks)), moved] & (alone.sum(axis=1) == 1), float)
