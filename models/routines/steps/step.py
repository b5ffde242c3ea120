"""What a step of a routine is: a riffle by the hands in question, or any other shuffle."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import log

import numpy as np

from rifflelab.models.arrays import Decks, Floats, Outcomes
from rifflelab.models.estimate import Shuffle
from rifflelab.models.refusal import Either, Give, Refusal
from rifflelab.models.riffles.table import RiffleTable

FIRST_TO_FALL = ("top-falls-first", "bottom-falls-first")
"""Indexed by half, as in a table."""


@dataclass(frozen=True)
class Riffle:
    first_half: int | None = None
    """The half that is made to fall first, if that is not left to habit."""

    def __str__(self) -> str:
        return "riffle" if self.first_half is None else f"riffle:{FIRST_TO_FALL[self.first_half]}"

    def assumption(self) -> str:
        if self.first_half is None:
            return ""
        return "the rest of the riffle goes as it does when that half falls first by chance"

    def by(self, hands: Shuffle) -> Shuffle:
        if isinstance(hands, RiffleTable):
            return self.table_from(hands)
        if self.first_half is not None:
            cause = f"A replay cannot change a habit, as {self} does."
            raise Refusal(cause, "Leave out `:replay`.")
        return hands

    def table_from(self, hands: RiffleTable) -> RiffleTable:
        return hands if self.first_half is None else hands.with_first_half(self.first_half)


class Step(ABC):
    """Any shuffle but a riffle. `str` gives it as a routine spells it."""

    @property
    def habit(self) -> str | None:
        """The kind of shuffle whose recordings may take its place. A setting leaves it none."""
        return None

    def under_draw(self, draw: int | None) -> "Step":
        """As it is under that draw of a fit, or with None as fitted."""
        return self

    @abstractmethod
    def assumption(self) -> str:
        """How it is modelled, as a clause."""

    @abstractmethod
    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        """Each deck shuffled once, independently."""

    @abstractmethod
    def one_card_moves(self, cards: int) -> Floats:
        """The exact chance that it takes the card at [position] to [position]."""

    @abstractmethod
    def outcomes(self, cards: int) -> Outcomes:
        """Every result, for a deck small enough to list them."""

    @abstractmethod
    def ways(self, cards: int) -> int:
        """It has at most this many results."""

    def log_ways(self, cards: int, times: int) -> float:
        """The same, for doing it several times in a row."""
        return times * log(self.ways(cards))

    def draw_log_chances(
        self, count: int, cards: int, times: int, rng: np.random.Generator
    ) -> Floats:
        """Do it `times` in a row to `count` decks: how likely was the way that each one went?

        Treating all its ways as equally likely keeps a counting bound valid, but weakens it.
        """
        return np.full(count, -self.log_ways(cards, times))

    def fewest_cards(self) -> int:
        return 0

    def check_size(self, cards: int) -> None:
        if cards < (fewest := self.fewest_cards()):
            raise Refusal(
                f"The step {self} needs {fewest} cards or more, and the deck has {cards}.",
                Either(("give it a smaller number after a colon", Give("cards", how="more"))),
            )


def is_fixed(step: Step | Riffle, cards: int) -> bool:
    """Whether it always makes the same order, as a faro or a counted cut does."""
    return isinstance(step, Step) and step.ways(cards) == 1
