"""What gives a shuffled deck away. Each test of mixing looks for one leak."""

from dataclasses import dataclass
from enum import StrEnum


class End(StrEnum):
    TOP = "top"
    BOTTOM = "bottom"


class Sign(StrEnum):
    CARD = "card"
    """Where one card lands."""
    THREADS = "threads"
    ZIGZAGS = "zigzags"
    """Valleys, which the shelf machine leaves too few of."""
    POSITIONS = "positions"
    GAP = "gap"
    """How far apart two cards end that began close together."""
    ALIKE = "alike"
    """How often cards of one colour or suit lie close together."""
    COUNTING = "counting"
    """The shuffles cannot reach most orders."""
    FIXED = "fixed"
    COMBINED = "combined"


@dataclass(frozen=True)
class Leak:
    sign: Sign
    number: int | None = None
    """The card's starting place, from 1 at the top; or how far apart the two cards are."""
    end: End | None = None
    """For a card that began at an end."""

    def __str__(self) -> str:
        """Its name in JSON, such as `bottom card`, `card 17` or `gap 2`."""
        if self.end:
            return f"{self.end} card"
        return f"{self.sign} {self.number}" if self.number else str(self.sign)
