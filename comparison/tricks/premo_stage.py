"""Premo as Jordan performed it, with one more riffle after the card has moved."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from rifflelab.comparison.tricks.moves import cut_anywhere
from rifflelab.comparison.tricks.premo import Premo
from rifflelab.comparison.tricks.shuffling import Shuffling
from rifflelab.comparison.tricks.trick import WORKS, Performances


@dataclass(frozen=True)
class PremoStage(Premo):
    """Much harder than `Premo`. A riffle about doubles each distance round the deck, so a card
    that was moved by half the deck comes back close to its old neighbours.
    """

    name: ClassVar[str] = "premo-stage"
    title: ClassVar[str] = "Premo in Jordan's order"
    usual_riffles: ClassVar[Sequence[int]] = range(1, 6)
    interrupts_shuffling: ClassVar[bool] = True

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
