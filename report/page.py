"""What every report is made of: paragraphs and tables of plain text, for a front end to draw."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    """The first `text_columns` columns hold words and the rest hold figures."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""
    text_columns: int = 1


@dataclass(frozen=True)
class Note:
    """Small print: a method, an assumption or a limit."""

    text: str


@dataclass(frozen=True)
class Picture:
    """Lines that must not be wrapped: a drawing, or a command to copy."""

    text: str


Page = list[str | Table | Note | Picture]


def side_by_side(table: Table, across: int) -> list[Table]:
    """A wide table in pieces, each with its first column and up to `across` others."""

    def piece(start: int) -> Table:
        headings, *rows = ([row[0], *row[start : start + across]] for row in lines)
        return Table(headings, rows, table.title if start == 1 else "")

    lines = [table.headings, *table.rows]
    return [piece(start) for start in range(1, len(table.headings), across)]


def counted(count: int, noun: str) -> str:
    """`1 riffle`, `1,200 riffles`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], last: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {last} {items[-1]}"
