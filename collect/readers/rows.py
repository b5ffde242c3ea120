"""What every file format is read into, and the limits on a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rifflelab.models.refusal import Message, Refusal

MAX_FILE_BYTES = 100_000_000
MAX_ROWS = 500_000
MAX_COLUMNS = 1_000
MAX_LINE_LENGTH = 100_000


class InFile(NamedTuple):
    """A place in a file: a line, a row or an item, or those from `number` to `last`."""

    unit: str
    number: int
    sheet: str | None = None
    last: int | None = None
    column: str | None = None

    def __str__(self) -> str:
        rows = f"{self.unit} {self.number}" + (f" to {self.last}" if self.last else "")
        return ", ".join(filter(None, [self.sheet and f"sheet {self.sheet}", rows, self.column]))

    def through(self, end: "InFile") -> "InFile":
        return self if end == self else self._replace(last=end.number)


@dataclass(frozen=True, slots=True)
class Row:
    """One recording as a file has it. `cells` is keyed by the fields of `columns.FIELDS`.

    `label` is the person, if it is one, that its label, heading or sheet is called after.
    """

    place: InFile
    text: str
    cells: Mapping[str, str] = field(default_factory=dict)
    fault: Message | None = None
    opens_chain: bool = False
    label: str | None = None
    is_only_a_label: bool = False


@dataclass(frozen=True, slots=True)
class Line:
    """One line of a table, cell by cell."""

    place: InFile
    cells: list[str]
    fault: Message | None = None

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""


@dataclass
class Contents:
    """A file's rows, and what was passed over, so that the user can be told."""

    rows: list[Row] = field(default_factory=list)
    headings: list[InFile] = field(default_factory=list)
    unused_columns: list[str] = field(default_factory=list)
    unused_sheets: list[str] = field(default_factory=list)
    unused_names: dict[str, list[str]] = field(default_factory=dict)


def check_row_count(rows: int) -> None:
    if rows > MAX_ROWS:
        raise Refusal(f"It has more than {MAX_ROWS:,} rows, which is the limit.", "Split it.")


def check_column_count(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise Refusal(f"It has more than {MAX_COLUMNS:,} columns, which is the limit.")
