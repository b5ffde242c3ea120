"""Peter Doyle's New Age Solitaire: a fair game that seven riffles leave far from fair."""

import numpy as np

from rifflelab.comparison.tricks.shuffling import Shuffling
from rifflelab.comparison.tricks.trick import WORKS, Performances, Trick
from rifflelab.models.arrays import Decks, Ints, positions_of
from rifflelab.models.refusal import Change, Refusal


class NewAge(Trick):
    name = "new-age"
    title = "the bet on New Age Solitaire"
    usual_riffles = range(5, 11)

    def check_size(self, cards: int) -> None:
        if cards % 2:
            cause = f"{self.name} races two equal piles, which {cards} cards cannot make."
            raise Refusal(cause, Change("cards", then="to an even number"))

    def protocol(self, cards: int) -> str:
        return (
            f"A deck numbered 1 to {cards} from the top is shuffled, with no cuts added, and dealt "
            f"through again and again. One pile is built from 1 up to {cards // 2}, and another "
            f"from {cards} down to {cards // 2 + 1}. The bet is that the first is finished first."
        )

    def pure_chance(self, cards: int) -> float:
        return 1 / 2

    def perform(self, shuffling: Shuffling, rng: np.random.Generator) -> Performances:
        upward, downward = np.hsplit(positions_of(shuffling.shuffled()), 2)
        finished = [_finishing_time(pile, shuffling.cards) for pile in (upward, downward[:, ::-1])]
        return {WORKS: finished[0] < finished[1]}


def _finishing_time(positions: Decks, cards: int) -> Ints:
    """A card that lies above the one that it must follow waits for the next pass."""
    further_passes = (np.diff(positions, axis=1) < 0).sum(axis=1)
    return np.asarray(further_passes * cards + positions[:, -1], dtype=np.int64)
