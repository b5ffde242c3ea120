"""How many riffles mix a deck, and how sure that count is."""

from dataclasses import dataclass
from enum import StrEnum

FEWEST_RIFFLES = 5
"""From fewer recorded riffles, a count would tell of the priors and not of the hands."""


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

    at_least: int
    enough: int | None
    """These two are for the model as fitted. They are equal unless the count is a bound."""
    low: int
    high: int | None
    """These two also allow for what else the recordings allow. None is unbounded."""
    standing: Certainty
    limited_by: LimitedBy

    @property
    def riffles(self) -> int:
        """The count to act on. If `enough` is None, it is only a lower bound."""
        return self.enough or self.at_least

    def record(self) -> dict[str, object]:
        return {"riffles": self.riffles, **vars(self)}
