"""How many riffles mix a deck, and how sure that count is."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from rifflelab.comparison.mixing.deck_verdict import DeckVerdict
from rifflelab.comparison.mixing.leak import Leak
from rifflelab.comparison.proof.brackets import Proof


class Certainty(StrEnum):
    PROVED = "proved"
    """One fewer is shown to be too few, and this many to be enough."""
    ESTIMATED = "estimated"
    BOUND = "bound"
    """The count is enough, though fewer may do; or else no count is known to be enough."""


class LimitedBy(StrEnum):
    DECK = "deck"
    CARD = "card"


@dataclass(frozen=True)
class RifflesNeeded:
    """Mixed means a whole-deck distance under one half, and no card's own distance over 0.1."""

    KEYS = ("riffles", "low", "high", "standing", "limited_by", "at_least", "enough", "guess")

    at_least: int
    enough: int | None
    """These two are for the model as fitted. They differ where a count is left undecided."""
    low: int
    high: int | None
    """The same two, widened by the fit's uncertainty. None is unbounded."""
    standing: Certainty
    limited_by: LimitedBy
    deck: DeckVerdict | None = None
    """The count for the whole deck alone, whether shown or estimated."""
    leak: Leak | None = None
    """What gives the deck away after one riffle too few."""
    distances: Mapping[int, float] = field(default_factory=dict)
    """Estimates of the whole deck's, by riffles, where one is good enough to quote."""
    guess: int | None = None
    """Where no count is known to be enough: the most that a rough reckoning suggests."""
    proof: Proof | None = field(default=None, compare=False, repr=False)
    """The brackets that prove the count, if they were made for it."""

    @property
    def riffles(self) -> int:
        """The count to act on. If `enough` is None, it is only a lower bound."""
        return self.enough or self.at_least

    @property
    def too_few(self) -> int:
        """The most that are too few for any hands that the recordings allow."""
        return self.low - 1

    @property
    def has_wider_range(self) -> bool:
        """Whether the recordings allow counts that the model as fitted does not."""
        return (self.low, self.high) != (self.at_least, self.enough)

    def is_slowed_by_one_card(self, textbook: int) -> bool:
        return self.limited_by is LimitedBy.CARD and self.at_least > textbook

    def record(self) -> dict[str, object]:
        words = {"standing": self.standing.value, "limited_by": self.limited_by.value}
        return {key: getattr(self, key) for key in self.KEYS} | words
