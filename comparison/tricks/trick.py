"""What a trick is, and the moves that tricks share."""

from typing import ClassVar, Protocol

import numpy as np

from rifflelab.models.arrays import Decks, Floats, Ints, kernel


class Trick(Protocol):
    name: ClassVar[str]
    title: ClassVar[str]

    def protocol(self, cards: int) -> str:
        """What happens after the riffles, and how the performer answers. May refuse the size."""
        ...

    def perform(self, decks: Decks, rng: np.random.Generator) -> Floats:
        """The chance of success, 0 to 1, on each deck, which began in a known order."""
        ...


def push_in_top_card(decks: Decks, cuts: Ints, rng: np.random.Generator) -> tuple[Decks, Ints]:
    """Cut each deck, then bury its top card under Binomial(n - 1, 1/2) others.

    Returns the position of each card, and the card that moved.
    """
    depths = rng.binomial(decks.shape[1] - 1, 0.5, size=len(decks))
    moved = decks[np.arange(len(decks)), cuts].astype(np.int64)
    return _positions_after(decks, cuts, depths), moved


@kernel
def _positions_after(decks: Decks, cuts: Ints, depths: Ints) -> Decks:
    positions = np.empty_like(decks)
    cards = decks.shape[1]
    for row in range(len(decks)):
        for before in range(cards):
            after_cut = before - cuts[row] + cards * (before < cuts[row])
            positions[row, decks[row, before]] = after_cut - (after_cut <= depths[row])
        positions[row, decks[row, cuts[row]]] = depths[row]
    return positions
