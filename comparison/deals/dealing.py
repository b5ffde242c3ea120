"""Who gets which cards: the positions in the shuffled deck that an event looks at."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from rifflelab.models.arrays import Ints
from rifflelab.models.refusal import Change, Either, Give, Refusal


class Part(Enum):
    HAND = auto()
    TOP = auto()
    BOTTOM = auto()


@dataclass(frozen=True)
class Place:
    """The first cards of a hand, or cards at one end of the deck. With no size, all of them."""

    part: Part
    size: int | None = None

    def __str__(self) -> str:
        """To follow a condition. The hand as a whole goes without saying."""
        if self.size is None:
            return "" if self.part is Part.HAND else " anywhere in the deck"
        end = "first" if self.part is Part.HAND else self.part.name.lower()
        return f" in the {end} {'card' if self.size == 1 else f'{self.size} cards'}"


WHOLE_HAND = Place(Part.HAND)
WHOLE_DECK = Place(Part.TOP)


@dataclass(frozen=True)
class Dealing:
    """After the burn, each round gives every player a hand, and then lays out a shared board."""

    cards: int
    hand: int
    players: int = 1
    packet: int = 1
    """How many cards a player gets at a time."""
    board: int = 0
    burn: int = 0
    penetration: float | None = None
    """Rounds are dealt while they fit in this share of the deck. Without it there is one."""

    def __post_init__(self) -> None:
        needed = self.burn + self.cards_per_round
        if needed <= self.depth:
            return
        parts = [f"{self.players} hands of {self.hand}" if self.players > 1 else "the hand"]
        parts += ["the board"] * bool(self.board) + ["the burn"] * bool(self.burn)
        wanted = f"Dealing {' and '.join(parts)} takes {needed:,} cards"
        if needed > self.cards:
            less = Give("players", how="fewer"), Give("hand", how="a smaller"), "use a larger deck"
            raise Refusal(f"{wanted}, and the deck holds {self.cards}.", Either(less))
        mend = Change("penetration", then="to deal deeper")
        raise Refusal(f"{wanted}, and the deal stops at {self.depth}.", mend)

    @property
    def cards_per_round(self) -> int:
        return self.players * self.hand + self.board

    @property
    def depth(self) -> int:
        """How many cards lie above the cut card."""
        return self.cards if self.penetration is None else round(self.penetration * self.cards)

    @property
    def rounds(self) -> int:
        return 1 if self.penetration is None else (self.depth - self.burn) // self.cards_per_round

    def positions(self, place: Place) -> Ints:
        """[round, seat, card]. A place in the deck is the same for all, so it has one of each."""
        if place.part is Part.HAND:
            return self._hands()[:, :, : place.size]
        size = place.size or self.depth
        first = 0 if place.part is Part.TOP else self.cards - size
        return np.arange(first, first + size).reshape(1, 1, size)

    def _hands(self) -> Ints:
        seats, cards = np.arange(self.players)[:, None], np.arange(self.hand)
        before = cards // self.packet * self.packet
        # The last packet is short where the packet does not divide the hand.
        packets = np.minimum(self.packet, self.hand - before)
        own = before * self.players + seats * packets + cards - before
        board = np.tile(self.players * self.hand + np.arange(self.board), (self.players, 1))
        starts = self.burn + self.cards_per_round * np.arange(self.rounds)
        return np.asarray(starts[:, None, None] + np.hstack([own, board]))
