"""Charles Jordan's Premo, as Bayer and Diaconis (1992) simulated it."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from rifflelab.comparison.tricks.moved_card import (
    MovedCardTrick,
    chances_of_naming,
    sequence_scores,
)
from rifflelab.comparison.tricks.moves import cut_anywhere
from rifflelab.comparison.tricks.shuffling import Shuffling
from rifflelab.comparison.tricks.trick import WORKS, Performances
from rifflelab.models.arrays import Decks, Floats, Ints, positions_of
from rifflelab.models.given import check_range


@dataclass(frozen=True)
class Premo(MovedCardTrick):
    """The last cut changes no score, so it is not simulated."""

    name: ClassVar[str] = "premo"
    title: ClassVar[str] = "Premo"
    guesses: int = 1

    @property
    def full_title(self) -> str:
        return self.title if self.guesses == 1 else f"{self.title} with {self.guesses} guesses"

    def check_size(self, cards: int) -> None:
        super().check_size(cards)
        check_range("--guesses", self.guesses, 1, cards)

    def protocol(self, cards: int) -> str:
        return (
            f"A deck in known order is shuffled and cut, its top card is {self.pushed_in}, and it "
            f"is cut again. {self.performers_rule}"
        )

    @property
    def performers_rule(self) -> str:
        guess = "the card" if self.guesses == 1 else f"the {self.guesses} cards"
        return f"The performer names {guess} most out of sequence."

    def pure_chance(self, cards: int) -> float:
        return self.guesses / cards

    def perform(self, shuffling: Shuffling, rng: np.random.Generator) -> Performances:
        decks, moved = self.push_in(cut_anywhere(shuffling.shuffled(), rng), rng)
        return {WORKS: self.chances_of_finding(moved, decks)}

    def chances_of_finding(self, moved: Ints, decks: Decks) -> Floats:
        return chances_of_naming(sequence_scores(positions_of(decks)), moved, self.guesses)
