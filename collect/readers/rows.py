"""What every file format is read into, and the limits on a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rifflelab.models.refusal import Message, Refusal

MAX_ROWS = 500_000
MAX_COLUMNS = 1_000
MAX_LINE_LENGTH = 100_000


class InFile(NamedTuple):
    """A place in a file: a line, row, column or item, or those from `number` to `last`."""

    unit: str
    number: int
    sheet: str | None = None
    last: int | None = None
    column: str | None = None

    def __str__(self) -> str:
        rows = f"{self.unit} {self.number}" + (f" to {self.last}" if self.last else "")
        return ", ".join(filter(None, [self.sheet and f"sheet {self.sheet}", rows, self.column]))

    def through(self, end: "InFile") -> "InFile":
        last = end.last or end.number
        column = self.column if self.column == end.column else None
        return self if last == self.number else self._replace(last=last, column=column)


@dataclass(frozen=True, slots=True)
class Line:
    """One line of a table, cell by cell. `label` is the person that it may be called after."""

    place: InFile
    cells: list[str]
    fault: Message | None = None
    label: str | None = None
    opens_chain: bool = False

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""

    def follows(self, above: "Line") -> bool:
        """With no empty line between."""
        return self.place.number == (above.place.last or above.place.number) + 1


@dataclass(frozen=True)
class FileSheet:
    """The filled lines of a file, or of one sheet of several. Plain text has one cell a line.

    `headings` are given only by a format that knows them.
    """

    lines: list[Line]
    name: str | None = None
    is_hidden: bool = False
    headings: Sequence[str] | None = None


@dataclass(frozen=True, slots=True)
class Row:
    """One recording as a file has it. `cells` is keyed by the fields of `columns.FIELDS`."""

    place: InFile
    text: str
    cells: Mapping[str, str] = field(default_factory=dict)
    fault: Message | None = None
    opens_chain: bool = False


def check_row_count(rows: int) -> None:
    if rows > MAX_ROWS:
        raise Refusal(f"It has more than {MAX_ROWS:,} rows, which is the limit.", "Split it.")


def check_column_count(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise Refusal(f"It has more than {MAX_COLUMNS:,} columns, which is the limit.")
