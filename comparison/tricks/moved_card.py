"""What the tricks share in which a spectator moves one card and the performer names it."""

import re

import numpy as np

from rifflelab.comparison.tricks.shuffling import move_card
from rifflelab.comparison.tricks.trick import Trick
from rifflelab.models.arrays import Decks, Floats, Ints
from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.compiled.sampling import count_heads
from rifflelab.models.options import DepthOptions
from rifflelab.models.refusal import InOption, Refusal

BINOMIAL, UNIFORM = "binomial", "uniform"


class MovedCardTrick(Trick, DepthOptions):
    def check_size(self, cards: int) -> None:
        is_number = re.fullmatch("[0-9]{1,3}", str(self.depth)) and int(str(self.depth)) < cards
        if self.depth not in (None, BINOMIAL, UNIFORM) and not is_number:
            raise Refusal(
                f"it cannot be {self.depth!r}.",
                f"Give {BINOMIAL}, {UNIFORM}, or the number of cards left above the moved card, "
                f"from 0 to {cards - 1}.",
                place=InOption("depth"),
            )

    def pure_chance(self, cards: int) -> float:
        return 1 / cards

    @property
    def pushed_in(self) -> str:
        """To follow "the card is"."""
        if self.depth in (None, BINOMIAL):
            return "pushed in near the middle, give or take a few cards"
        if self.depth == UNIFORM:
            return "pushed in anywhere (a uniform depth)"
        return f"pushed in at a depth of exactly {self.depth}"

    def push_in(
        self, decks: Decks, rng: np.random.Generator, places: Ints | None = None
    ) -> tuple[Decks, Ints]:
        """Move the top card, or the one at each place. Returns the decks and the moved cards."""
        count, cards = decks.shape
        places = np.zeros(count, dtype=np.int64) if places is None else places
        if self.depth in (None, BINOMIAL):
            depths = count_heads(cards - 1, count, rng)
        elif self.depth == UNIFORM:
            depths = rng.integers(1, cards, size=(count,))  # left on top, it was not pushed in
        else:
            depths = np.full(count, int(self.depth))
        return move_card(decks, places, depths), decks[np.arange(count), places].astype(np.int64)


@kernel
def sequence_scores(positions: Decks) -> Decks:
    """How far each card is out of sequence (Bayer and Diaconis 1992).

    With d(i, j) = (position of j - position of i) mod n, card i scores d(i-1, i) + d(i, i+1) - 1.
    A card in its thread scores little; a moved card sends the count round the deck, and scores n
    or more. A cut changes no score.
    """
    count, cards = positions.shape
    scores = np.empty_like(positions)
    for row in range(count):
        for card in range(cards):
            to_here = positions[row, card] - positions[row, card - 1]
            onward = positions[row, card + 1 - cards] - positions[row, card]
            scores[row, card] = to_here + cards * (to_here < 0) + onward + cards * (onward < 0) - 1
    return scores


@kernel
def chances_of_naming(scores: Decks, moved: Ints, guesses: int) -> Floats:
    """The chance that the moved card is among the highest scores, with ties drawn by lot."""
    chances = np.empty(len(scores))
    for row in range(len(scores)):
        own, higher, tied = scores[row, moved[row]], 0, 0
        for card in range(scores.shape[1]):
            higher += scores[row, card] > own
            tied += scores[row, card] == own
        chances[row] = min(max((guesses - higher) / tied, 0.0), 1.0)
    return chances


def stands_out(score: int, cards: int) -> bool:
    """Whether a card lies outside the stretch between its two neighbours of the start."""
    return score >= cards


def can_be_ranked(threads: int, cards: int) -> bool:
    """With shorter threads, cards that were never moved often look lost. Three riffles of 52
    cards, a move and a cut stay within this, and four riffles hardly ever do."""
    return cards >= 4.5 * threads
