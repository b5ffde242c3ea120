"""A trading-card deck, as its owner lists it."""

import unicodedata
from dataclasses import dataclass

LANDS = "lands"
USUAL_SIZES = (40, 60, 80, 98, 99, 100)
_BASIC_TYPES = ("plains", "island", "swamp", "mountain", "forest", "wastes")
BASIC_LANDS = frozenset(
    f"{snow}{land}{plural}"
    for snow in ("", "snow-covered ")
    for land in _BASIC_TYPES
    for plural in ("", "s")
)
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--")


@dataclass(frozen=True)
class ListedCard:
    count: int
    name: str
    """As `card_name` spells it."""
    group: str | None = None
    """The heading that it stands under, such as `lands`."""


@dataclass(frozen=True)
class Decklist:
    cards: tuple[ListedCard, ...]
    """Those that are shuffled."""
    left_out: int = 0
    """How many cards are in the sideboard, or start the game outside the deck."""
    by_a_blank_line: bool = False
    """Whether only an empty line marked those."""


def card_name(written: str) -> str:
    """One spelling for each: lower case, with straight quotes and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", written).translate(_PLAIN_MARKS).lower().split())
