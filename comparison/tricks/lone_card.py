"""The moved card found by eye, as the one that lies on no thread."""

import numpy as np

from rifflelab.comparison.tricks.moved_card import MovedCardTrick
from rifflelab.comparison.tricks.shuffling import Shuffling
from rifflelab.comparison.tricks.trick import WORKS, Performances
from rifflelab.models.arrays import positions_of


class LoneCard(MovedCardTrick):
    name = "lone-card"
    title = "the lone-card trick"

    def protocol(self, cards: int) -> str:
        return (
            "A deck in known order is shuffled, with no cuts added, and its top card is "
            f"{self.pushed_in}. The trick works when that card is the only one on a thread by "
            "itself. The performer never guesses, and so can do worse than pure chance."
        )

    def perform(self, shuffling: Shuffling, rng: np.random.Generator) -> Performances:
        decks, moved = self.push_in(shuffling.shuffled(), rng)
        thread_ends = np.ones((shuffling.count, shuffling.cards + 1), dtype=bool)
        thread_ends[:, 1:-1] = np.diff(positions_of(decks), axis=1) < 0
        alone = thread_ends[:, :-1] & thread_ends[:, 1:]
        return {WORKS: alone[np.arange(len(decks)), moved] & (alone.sum(axis=1) == 1)}
