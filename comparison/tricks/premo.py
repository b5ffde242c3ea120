"""Charles Jordan's Premo: as Bayer and Diaconis (1992) simulated it, and as he performed it."""

from dataclasses import dataclass

import numpy as np

from rifflelab.comparison.tricks.moved_card import (
    MovedCardTrick,
    chances_of_naming,
    sequence_scores,
)
from rifflelab.comparison.tricks.shuffling import Shuffling, cut_anywhere
from rifflelab.comparison.tricks.trick import WORKS, Performances
from rifflelab.models.arrays import Decks, Floats, Ints, positions_of
from rifflelab.models.options import GuessOptions
from rifflelab.models.refusal import InOption, check_range


@dataclass(frozen=True)
class Premo(MovedCardTrick, GuessOptions):
    """The last cut changes no score, so it is not simulated."""

    name = "premo"
    title = "Premo"

    @property
    def cards_named(self) -> int:
        return self.guesses or 1

    @property
    def full_title(self) -> str:
        return self.title if self.cards_named == 1 else f"{self.title} with {self.guesses} guesses"

    def check_size(self, cards: int) -> None:
        super().check_size(cards)
        check_range(self.guesses, 1, cards, InOption("guesses"))

    def protocol(self, cards: int) -> str:
        return (
            f"A deck in known order is shuffled and cut, its top card is {self.pushed_in}, and it "
            f"is cut again. {self.performers_rule}"
        )

    @property
    def performers_rule(self) -> str:
        guess = "the card" if self.cards_named == 1 else f"the {self.guesses} cards"
        return f"The performer names {guess} most out of sequence."

    def pure_chance(self, cards: int) -> float:
        return self.cards_named / cards

    def perform(self, shuffling: Shuffling, rng: np.random.Generator) -> Performances:
        decks, moved = self.push_in(cut_anywhere(shuffling.shuffled(), rng), rng)
        return {WORKS: self.chances_of_finding(moved, decks)}

    def chances_of_finding(self, moved: Ints, decks: Decks) -> Floats:
        return chances_of_naming(sequence_scores(positions_of(decks)), moved, self.cards_named)


class PremoStage(Premo):
    """Much harder than `Premo`. A riffle about doubles each distance round the deck, so a card
    that was moved by half the deck comes back close to its old neighbours.
    """

    name = "premo-stage"
    title = "Premo in Jordan's order"
    usual_riffles = range(1, 6)
    interrupts_shuffling = True

    def protocol(self, cards: int) -> str:
        return (
            "A deck in known order is cut before every riffle. Ahead of the last riffle (or the "
            f"last step, if there is no riffle) it is cut, and its top card is {self.pushed_in}. "
            f"Jordan used three riffles in all. {self.performers_rule}"
        )

    def perform(self, shuffling: Shuffling, rng: np.random.Generator) -> Performances:
        decks, riffles = shuffling.new_decks(), set(shuffling.riffle_places())
        last_riffle = shuffling.last_riffle_place()
        for place, step in enumerate(shuffling.steps()):
            if place == last_riffle:
                decks, moved = self.push_in(cut_anywhere(decks, rng), rng)
            decks = step.apply(cut_anywhere(decks, rng) if place in riffles else decks, rng)
        return {WORKS: self.chances_of_finding(moved, decks)}
