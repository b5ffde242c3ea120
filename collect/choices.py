"""The ways in which a riffle may be written down. Light enough for `--help` to import."""

from enum import StrEnum


class Notation(StrEnum):
    SYMBOLS = "symbols"
    PACKETS = "packets"
    ORDER = "order"
    CUT = "cut"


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


class Labels(StrEnum):
    NAMES = "names"
    IGNORE = "ignore"


class Method(StrEnum):
    SPREAD = "spread"
    SLEEVES = "sleeves"
    ORDER = "order"


class ExportFormat(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
