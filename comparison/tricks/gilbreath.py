"""Norman Gilbreath's principle: one riffle, by any hands, cannot spoil alternating colours."""

from math import comb

import numpy as np

from rifflelab.comparison.tricks.shuffling import Shuffling, draw_patterns
from rifflelab.comparison.tricks.trick import WORKS, Performances, Trick
from rifflelab.models.arrays import Decks, Ints, cuts_of
from rifflelab.models.compiled.weaving import riffle_decks


class Gilbreath(Trick):
    """An odd deck leaves its last card unpaired."""

    name = "gilbreath"
    title = "Gilbreath's trick"
    usual_riffles = (1,)
    interrupts_shuffling = True

    def protocol(self, cards: int) -> str:
        return (
            "The colours of a deck alternate. For the first riffle, the top half is dealt off one "
            "card at a time, as many as these hands would cut, and riffled into the rest. (If "
            f"there is no riffle, {cards // 2} cards are dealt off and put back on top.) Any other "
            "shuffle is an ordinary one. The trick works when every pair from the top holds a red "
            "card and a black one."
        )

    def pure_chance(self, cards: int) -> float:
        return (1 << cards // 2) / comb(cards, cards // 2)

    def perform(self, shuffling: Shuffling, rng: np.random.Generator) -> Performances:
        count, cards, decks = shuffling.count, shuffling.cards, shuffling.new_decks()
        first_riffle = min(shuffling.riffle_places(), default=None)
        if first_riffle is None:
            decks = _deal_off(decks, np.full(count, cards // 2))
        for place, step in enumerate(shuffling.steps()):
            if place == first_riffle:
                patterns = draw_patterns(step, count, cards, rng)
                decks = riffle_decks(_deal_off(decks, cuts_of(patterns)), patterns)
            else:
                decks = step.apply(decks, rng)
        colours = decks % 2
        return {WORKS: (colours[:, : cards - 1 : 2] != colours[:, 1::2]).all(axis=1)}


def _deal_off(decks: Decks, counts: Ints) -> Decks:
    """Dealing reverses that many cards from the top."""
    places, dealt = np.arange(decks.shape[1]), counts[:, None]
    return np.take_along_axis(decks, np.where(places < dealt, dealt - 1 - places, places), axis=1)
