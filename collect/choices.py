"""The options that say how a riffle was written down. Light enough for `--help` to import."""

from dataclasses import dataclass
from enum import StrEnum

from rifflelab.models.options import OptionGroup, option
from rifflelab.models.pattern import MAX_CARDS, MIN_CARDS
from rifflelab.models.recording import MAX_RIFFLES_PER_ORDER, Technique


class Notation(StrEnum):
    SYMBOLS = "symbols"
    PACKETS = "packets"
    ORDER = "order"
    CUT = "cut"
    OFF_THE_TOP = "off-the-top"
    """The sizes of a packet shuffle, which `packets` means too when the shuffle is one."""


class Direction(StrEnum):
    TOP_FIRST = "top-first"
    DROP_ORDER = "drop-order"

    @property
    def opposite(self) -> "Direction":
        return Direction.DROP_ORDER if self is Direction.TOP_FIRST else Direction.TOP_FIRST

    @property
    def in_words(self) -> str:
        return "top card first" if self is Direction.TOP_FIRST else "bottom card first"


class Half(StrEnum):
    TOP = "top"
    BOTTOM = "bottom"


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    YEAR_FIRST = "year-first"


class Runs(StrEnum):
    ACROSS = "across"
    DOWN = "down"


class Labels(StrEnum):
    NAMES = "names"
    IGNORE = "ignore"


class Method(StrEnum):
    SPREAD = "spread"
    SLEEVES = "sleeves"
    ORDER = "order"
    PHOTO = "photo"


class ExportFormat(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"


@dataclass(frozen=True)
class NotationOptions(OptionGroup):
    heading = "How it is written"
    shuffle: str | None = option(
        "KIND",
        "riffle (the default), overhand, strip, box, cut, or any other name, such as wash. "
        "With mixed, each order is the riffle, cut or overhand that it shows.",
        "Shuffle",
    )
    top: str | None = option("SYMBOL", "The symbol of the top half, or left or right.", "Top half")
    read: Direction | None = option(
        "END",
        "top-first, or drop-order if the bottom card comes first.",
        "End that comes first",
    )
    first: str | None = option(
        "HALF", "top, bottom, left or right: the half of the first packet.", "First packet"
    )
    cut: int | None = option("N", "The number of cards in the top half.", "Cut")
    cards: int | None = option("N", f"The deck's size, {MIN_CARDS} to {MAX_CARDS}.")
    start: str | None = option(
        "ORDER", "The order before: a name such as new-deck, its cards or a picture."
    )
    riffles: int | None = option(
        "N", f"Riffles between one order and the next, 1 to {MAX_RIFFLES_PER_ORDER}."
    )
    notation: Notation | None = option(
        "KIND", "symbols, packets, order or cut, if unclear.", "Notation"
    )
    separated: bool = option(
        None, "The halves were not cut but prepared.", "Halves prepared, not cut", default=False
    )
    repair: int | None = option("N", "Apply the offered repair with this number.")


@dataclass(frozen=True)
class MendingOptions(OptionGroup):
    heading = "Mending by place, where 1 is the top card"
    insert: list[str] | None = option(
        "PLACE:CARD", "Put a card above this place: 17:top, 17:bottom or, in an order, 17:7H."
    )
    delete: list[str] | None = option("PLACE", "Take this card out.")
    change: list[str] | None = option(
        "PLACE[:CARD]", "This card is from the other half or, in an order, is CARD."
    )


@dataclass(frozen=True)
class SittingOptions(OptionGroup):
    heading = "The sitting"
    date: str | None = option("YYYY-MM-DD", "The day of the riffles.", "Date")
    deck: str | None = option("NAME", "Your name for the deck.")
    technique: Technique | None = option("KIND", "table, in-hands or mash.")
    note: str | None = option("TEXT", "Anything worth remembering.")
