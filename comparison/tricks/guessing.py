"""Guessing each card in turn, and seeing it afterwards."""

import numpy as np

from rifflelab.comparison.tricks.shuffling import Shuffling
from rifflelab.comparison.tricks.trick import WORKS, Performances, Statistic, Trick
from rifflelab.models.arrays import Decks, Floats
from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.routines.steps.shelf import Shelf

CARDS_RIGHT = Statistic("cards_right", "Cards guessed right", counts_cards=True)


class Guessing(Trick):
    """The rule for riffles is Bayer and Diaconis's (1992), and the rule for the shelf machine is
    Diaconis, Fulman and Holmes's (2013). Neither is known to be the best.
    """

    name = "guessing"
    title = "guessing"
    works = "beats chance"
    usual_riffles = range(2, 9)

    def protocol(self, cards: int) -> str:
        return (
            "A deck in known order is shuffled. Each card is guessed in turn, and then shown. The "
            "guess is the first card of the longest run of unseen cards in the starting order. "
            "After a shelf machine with no riffle, it is the nearest unseen card in the direction "
            "that the last two cards took. It beats chance when more than "
            f"{self.pure_chance(cards):.2f} guesses are right."
        )

    def pure_chance(self, cards: int) -> float:
        return sum(1 / unseen for unseen in range(1, cards + 1))

    def perform(self, shuffling: Shuffling, rng: np.random.Generator) -> Performances:
        routine = shuffling.hands.unit.routine
        is_shelved = not routine.riffles and any(isinstance(s, Shelf) for s, _ in routine.runs)
        guess = right_by_direction if is_shelved else right_by_longest_run
        right = guess(shuffling.shuffled())
        return {CARDS_RIGHT: right, WORKS: right > self.pure_chance(shuffling.cards)}


@kernel
def right_by_longest_run(decks: Decks) -> Floats:
    """Of runs that are equally long, the earliest is taken.

    The deck is undealt from its last card, so that runs only grow and none is searched for.
    """
    count, cards = decks.shape
    right = np.zeros(count)
    run_at = np.empty(cards + 2, dtype=np.int64)  # by card + 1: a run's length, at both its ends
    for row in range(count):
        run_at[:], longest, guess, hits = 0, 0, 0, 0
        for place in range(cards - 1, -1, -1):
            card = decks[row, place] + 1
            first, last = card - run_at[card - 1], card + run_at[card + 1]
            length = run_at[first] = run_at[last] = last - first + 1
            is_best = length * (cards + 1) - first > longest * (cards + 1) - guess
            longest, guess = (length, first) if is_best else (longest, guess)
            hits += card == guess
        right[row] = hits
    return right


@kernel
def right_by_direction(decks: Decks) -> Floats:
    """With no unseen card left in that direction, the guess turns round."""
    count, cards = decks.shape
    right = np.zeros(count)
    for row in range(count):
        seen = np.zeros(cards, dtype=np.bool_)
        last, direction = -1, 1
        for card in decks[row]:
            guess = last + direction
            while not 0 <= guess < cards or seen[guess]:
                if not 0 <= guess < cards:
                    direction = -direction
                guess += direction
            right[row] += card == guess
            seen[card] = True
            last, direction = card, 1 if card > last else -1
    return right
