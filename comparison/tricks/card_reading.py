"""C. O. Williams's card reading (1912), the first known use of threads."""

import numpy as np

from rifflelab.comparison.tricks.moved_card import MovedCardTrick, chances_of_naming
from rifflelab.comparison.tricks.shuffling import Shuffling
from rifflelab.comparison.tricks.trick import WORKS, Performances
from rifflelab.models.arrays import positions_of


class CardReading(MovedCardTrick):
    """Unlike `LoneCard`, the performer always names a card, even among several that fit."""

    name = "card-reading"
    title = "Williams's card reading"
    usual_riffles = (1,)

    def protocol(self, cards: int) -> str:
        return (
            "A deck in known order is shuffled (Williams used one riffle), and its top card is "
            f"{self.pushed_in}. The performer names the card that would leave the fewest threads "
            "if it went back on top."
        )

    def perform(self, shuffling: Shuffling, rng: np.random.Generator) -> Performances:
        decks, moved = self.push_in(shuffling.shuffled(), rng)
        breaks = np.diff(positions_of(decks), axis=1) < 0
        # On top, a card is joined to the card after it and parted from the card before it.
        threads_saved = np.zeros_like(decks)
        threads_saved[:, :-1] += breaks
        threads_saved[:, 1:] -= ~breaks
        return {WORKS: chances_of_naming(threads_saved, moved, 1)}
