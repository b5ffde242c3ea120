"""Charles Jordan's Premo, as Bayer and Diaconis (1992) simulated it."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from rifflelab.comparison.tricks.trick import push_in_top_card
from rifflelab.models.arrays import Decks, Floats, Ints, kernel
from rifflelab.models.refusal import Refusal


@dataclass(frozen=True)
class Premo:
    """With d(i, j) = (position of j - position of i) mod n, card i scores d(i-1, i) + d(i, i+1).

    A card in its thread scores little; the moved card sends the count round the deck. The last
    cut changes no score, so it is not simulated.
    """

    name: ClassVar[str] = "premo"
    title: ClassVar[str] = "Premo"
    guesses: int = 1

    def protocol(self, cards: int) -> str:
        if not 1 <= self.guesses <= cards:
            raise Refusal(f"Give 1 to {cards} guesses for {cards} cards, not {self.guesses}.")
        guess = "the card" if self.guesses == 1 else f"the {self.guesses} cards"
        return (
            "A deck in known order is riffled and cut, its top card is pushed into the middle, "
            f"and it is cut again. The performer names {guess} most out of sequence. "
            f"Pure chance wins {self.guesses} in {cards}."
        )

    def perform(self, decks: Decks, rng: np.random.Generator) -> Floats:
        cuts = rng.integers(decks.shape[1], size=len(decks))
        return _chances_of_naming(*push_in_top_card(decks, cuts, rng), self.guesses)


@kernel
def _chances_of_naming(positions: Decks, moved: Ints, guesses: int) -> Floats:
    count, cards = positions.shape
    chances = np.empty(count)
    to_next = np.empty(cards, dtype=np.int64)
    for row in range(count):
        for card in range(cards):
            gap = positions[row, card + 1 - cards] - positions[row, card]
            to_next[card] = gap + cards * (gap < 0)
        own = to_next[moved[row] - 1] + to_next[moved[row]]
        higher, tied = 0, 0
        for card in range(cards):
            score = to_next[card - 1] + to_next[card]
            higher += score > own
            tied += score == own
        chances[row] = min(max((guesses - higher) / tied, 0.0), 1.0)
    return chances
