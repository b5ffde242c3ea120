"""Half in the Bag: two cards change places in a deck whose classes alternate."""

from functools import cached_property
from math import comb

import numpy as np

from rifflelab.comparison.tricks import elimination
from rifflelab.comparison.tricks.class_rule import ClassRule, choose_rule
from rifflelab.comparison.tricks.shuffling import Shuffling, cut_anywhere, draw_weaves, move_card
from rifflelab.comparison.tricks.trick import WORKS, Performances, Statistic, Trick
from rifflelab.models.arrays import Bools, Decks, Floats, Ints, Patterns, positions_of
from rifflelab.models.options import RuleOptions
from rifflelab.models.refusal import Change, Refusal

SMALLEST_PILE = 3
"""In a smaller one, no card is outnumbered."""

TWO_STAND_OUT = Statistic("two_stand_out", "just the two chosen cards stand out")
ENLIGHTENED = Statistic(
    "enlightened", "it works and the performer learns early which card is whose"
)
WOVEN = Statistic("woven", "it works from a set-up made by riffling")


class HalfInTheBag(Trick, RuleOptions):
    """A rule decides how well the classes are hidden, and nothing else: any that is balanced gives
    the same rates. So a card's class is its place in the set-up, modulo the number of classes.
    """

    name = "half-in-the-bag"
    title = "Half in the Bag"
    usual_riffles = (0, 1)
    fewest_riffles = 0

    @cached_property
    def class_rule(self) -> ClassRule:
        return choose_rule(self)

    @property
    def class_count(self) -> int:
        return len(self.class_rule.classes)

    @property
    def piles(self) -> int:
        return elimination.PILES if self.class_count == 2 else self.class_count

    def deck_size(self, usual: int) -> int:
        return self.class_rule.cards if self.rule else usual - usual % self.class_count

    def check_size(self, cards: int) -> None:
        if self.rule:
            self.class_rule.check_size(cards)
        fewest = SMALLEST_PILE * self.piles
        if cards % self.class_count or cards < fewest:
            sizes = "52, or another even number" if self.class_count == 2 else "51 or 54"
            raise Refusal(
                f"{self.name} needs {self.class_count} equal classes and {fewest} cards or more, "
                f"and the deck has {cards}.",
                Change("cards", then=f"to {sizes}"),
            )

    def protocol(self, cards: int) -> str:
        rule = f" ({self.class_rule})" if cards == self.class_rule.cards else ""
        ending = (
            "Two piles are then thrown away, round after round, while the guests point at random "
            "to piles without their own card. The trick works when each ends with the other's "
            "card. A woven set-up is one riffle of the two classes, in equal piles."
            if self.class_count == 2
            else "The trick works when those are the chosen cards."
        )
        return (
            f"A deck is set up with {self.class_count} classes of card in strict turn{rule}, and "
            "cut. Two guests take neighbouring cards and put them back in each other's places, "
            "and it is cut again. Any riffles or routine come next, and are no part of the trick. "
            f"The deck is dealt into {self.piles} piles. The performer, who sees only the piles, "
            "picks the two cards whose class is outnumbered in their pile, by lot if there are "
            f"more or fewer. {ending}"
        )

    def pure_chance(self, cards: int) -> float:
        return 1 / comb(cards, 2)

    def perform(self, shuffling: Shuffling, rng: np.random.Generator) -> Performances:
        selected, chosen = select_two(shuffling.new_decks(), rng)
        decks = np.take_along_axis(selected, shuffling.shuffled(), axis=1)
        places = np.take_along_axis(positions_of(decks), chosen, axis=1).astype(np.int64)
        odd = odd_cards_out(np.asarray(decks % self.class_count, dtype=np.uint8), self.piles)
        picked = chances_of_picking(places, odd)
        if self.class_count != 2:
            return {WORKS: picked, TWO_STAND_OUT: picked == 1}
        ends_right, enlightened = elimination.search(places, shuffling.cards, rng)
        woven = np.take_along_axis(draw_weaves(shuffling.hands, len(decks), rng), decks, axis=1)
        return {
            WORKS: picked * ends_right,
            TWO_STAND_OUT: picked == 1,
            ENLIGHTENED: picked * (ends_right & enlightened),
            WOVEN: chances_of_picking(places, odd_cards_out(woven, self.piles)) * ends_right,
        }


def select_two(decks: Decks, rng: np.random.Generator) -> tuple[Decks, Decks]:
    """The decks after the selection and its cuts, and the cards as [deck, guest].

    Any number of cuts comes to one, and the die only moves a place that is free already.
    """
    decks = cut_anywhere(decks, rng)
    places = rng.integers(decks.shape[1] - 1, size=len(decks))
    chosen = np.take_along_axis(decks, places[:, None] + np.arange(2), axis=1)
    return cut_anywhere(move_card(decks, places, places + 1), rng), chosen


def odd_cards_out(classes: Patterns, piles: int) -> Bools:
    """For the class at each place: once dealt, is another class as common in its pile, or more?"""
    odd = np.ones(classes.shape, dtype=bool)
    for pile in range(piles):
        dealt = classes[:, pile::piles]
        counts = np.stack([(dealt == each).sum(axis=1) for each in range(classes.max() + 1)])
        has_leader = (counts == counts.max(axis=0)).sum(axis=0) == 1
        odd[:, pile::piles] = dealt != np.where(has_leader, counts.argmax(axis=0), -1)[:, None]
    return odd


def chances_of_picking(places: Ints, odd: Bools) -> Floats:
    """That two cards are those at `places`, when drawn from the odd ones while there are any."""
    cards, odd_count = odd.shape[1], odd.sum(axis=1)
    chosen_and_odd = np.take_along_axis(odd, places, axis=1).sum(axis=1)
    pairs = np.select(
        [odd_count == 0, odd_count == 1],
        [comb(cards, 2), cards - 1],
        odd_count * (odd_count - 1) // 2,
    )
    return np.asarray((chosen_and_odd == np.minimum(odd_count, 2)) / pairs)
