"""Charles Jordan's long-distance mind reading (1916), reconstructed from its effect."""

import numpy as np

from rifflelab.comparison.tricks.moved_card import (
    MovedCardTrick,
    chances_of_naming,
    sequence_scores,
)
from rifflelab.comparison.tricks.shuffling import Shuffling
from rifflelab.comparison.tricks.trick import WORKS, Performances, Statistic
from rifflelab.models.arrays import positions_of

KEPT_BACK = Statistic("kept_back", "the card is in the other half")
NAMED_UNSEEN = Statistic("named_unseen", "it is there and is still named")


class LongDistance(MovedCardTrick):
    """Every unseen card is taken to lie in the middle of the unseen half. Premo's score then
    finds both a card that strayed into the half that was sent, and a gap that one left in it.
    """

    name = "long-distance"
    title = "long-distance mind reading"
    usual_riffles = (2,)
    interrupts_shuffling = True

    def protocol(self, cards: int) -> str:
        return (
            "A reconstruction from the effect, and not Jordan's own method. A deck in known order "
            "is shuffled (Jordan asked for two shuffles). Ahead of the last riffle (or the last "
            f"step, if there is no riffle) a card is taken from anywhere and {self.pushed_in}. "
            f"The performer sees only the top {cards // 2} cards, and names the card most out of "
            'sequence, seen or missing. Only its name counts: "it is in the other half" does not.'
        )

    def perform(self, shuffling: Shuffling, rng: np.random.Generator) -> Performances:
        count, cards = shuffling.count, shuffling.cards
        decks, last_riffle = shuffling.new_decks(), shuffling.last_riffle_place()
        for place, step in enumerate(shuffling.steps()):
            if place == last_riffle:
                decks, moved = self.push_in(decks, rng, rng.integers(cards, size=count))
            decks = step.apply(decks, rng)
        positions = positions_of(decks)
        unseen = positions >= cards // 2
        positions[unseen] = 3 * cards // 4
        named = chances_of_naming(sequence_scores(positions), moved, 1)
        kept_back = unseen[np.arange(count), moved]
        return {WORKS: named, KEPT_BACK: kept_back, NAMED_UNSEEN: named * kept_back}
