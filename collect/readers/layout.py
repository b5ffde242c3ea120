"""A file's layout: what is read as what, and what is passed over. It is decided once."""

import datetime
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from rifflelab.collect.choices import DateOrder, Labels, Runs
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.readers.rows import InFile, Line
from rifflelab.models.pattern import STANDARD_DECK


@dataclass(frozen=True)
class LayoutOptions:
    """What the user has said of a file. None means "not said".

    `keep_all` reads what looks like a total, a summary or a copy as recordings too.
    """

    entries: EntryOptions = field(default_factory=EntryOptions)
    column: str | None = None
    sheets: Sequence[str] = ()
    runs: Runs | None = None
    labels: Labels | None = None
    dates: DateOrder | None = None
    fill_down: bool = False
    keep_all: bool = False

    @property
    def deck(self) -> int:
        return self.entries.cards or STANDARD_DECK


class BlockShape(Enum):
    """What makes one recording."""

    ROW = auto()
    CELL = auto()
    COLUMN = auto()
    ROWS_OF_PACKETS = auto()
    LINE_OF_TEXT = auto()
    ORDER_IN_TEXT = auto()


class Reason(Enum):
    HEADING = auto()
    NUMBERING = auto()
    SUMMARY = auto()
    NO_RIFFLES = auto()
    HIDDEN = auto()
    COPY = auto()
    NOT_CHOSEN = auto()


class PassedOver(NamedTuple):
    """`what` is a place, or a whole sheet's name. A copy is `of` another sheet or table."""

    what: InFile | str
    reason: Reason
    of: str | None = None


@dataclass(frozen=True)
class Block:
    """Lines of one sheet that are all read in the same way.

    `columns` says which cells hold each field of `columns.FIELDS`. Several are joined, except
    that each of the `one_each` field's is a recording. Without `columns`, nothing can be read.
    `unread` has the first cells of each other column, by its heading or else its number.
    """

    shape: BlockShape
    lines: list[Line]
    columns: Mapping[str, Sequence[int]]
    headings: Sequence[str] = ()
    one_each: str | None = None
    passed_over: Sequence[PassedOver] = ()
    unread: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def place(self) -> InFile:
        return self.lines[0].place.through(self.lines[-1].place)

    def sample(self, column: int) -> list[str]:
        return _sample(self.lines, column)


def unread_columns(
    headings: Sequence[str], lines: Sequence[Line], read: Collection[int]
) -> dict[str, list[str]]:
    width = max([len(headings), *(len(line.cells) for line in lines[:1000])])
    names = [*headings, *[""] * width]
    others = ((at, _sample(lines, at)) for at in range(width) if at not in read)
    return {names[at] or str(at + 1): cells for at, cells in others if names[at] or cells}


def _sample(lines: Sequence[Line], column: int) -> list[str]:
    return [cell for line in lines[:1000] if (cell := line.cell(column))]


@dataclass(frozen=True)
class Layout:
    """The lines' labels are their shufflers if `by_labels`.

    `dates` is the order of a date's parts, and `days` how those in any doubt are therefore read.
    """

    by_labels: bool
    fill_down: bool
    blocks: Sequence[Block] = ()
    passed_over: Sequence[PassedOver] = ()
    dates: DateOrder | None = None
    days: Mapping[str, datetime.date] = field(default_factory=dict)

    @property
    def has_other_peoples_sheets(self) -> bool:
        return any(one.reason in (Reason.HIDDEN, Reason.NOT_CHOSEN) for one in self.passed_over)
