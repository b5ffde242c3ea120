"""What answers are made of: a page of text and tables, or a sheet with pictures too. Plain data."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

SCREEN_WIDTH = 80
GUTTER = 2


@dataclass(frozen=True)
class Table:
    """The first `text_columns` columns hold words and the rest hold figures."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""
    text_columns: int = 1

    def only(self, columns: Sequence[int]) -> "Table":
        headings, *rows = ([line[at] for at in columns] for line in (self.headings, *self.rows))
        return replace(self, headings=headings, rows=rows)


@dataclass(frozen=True)
class Note:
    """Small print: a method, an assumption or a limit."""

    text: str


@dataclass(frozen=True)
class Caution:
    """A reason to trust an answer less, or to look again at what was stored."""

    text: str


@dataclass(frozen=True)
class Picture:
    """Lines that must not be wrapped: a drawing, or a command to copy."""

    text: str


@dataclass(frozen=True)
class Weave(Picture):
    """A riffle, for a front end that can draw it better than `text` does."""

    pattern: str
    title: str


@dataclass(frozen=True)
class Restack(Picture):
    """Likewise a packet shuffle: its `sizes` off the top, and which packets lie out of turn."""

    sizes: Sequence[int]
    strays: Collection[int]


@dataclass(frozen=True)
class Spread(Picture):
    """Likewise a deck, top card first."""

    cards: Sequence[str]
    title: str


Page = list[str | Table | Note | Caution | Picture]
"""A paragraph, a note or a caution may be a `Message`, which the front end words."""


@dataclass(frozen=True)
class Drawing:
    """`svg` is markup, in which users' text is already escaped. The rest is plain text."""

    title: str
    svg: str
    caption: str


@dataclass(frozen=True)
class Choice:
    """Drawings of one thing, shown one at a time."""

    label: str
    drawings: dict[str, Drawing]
    shown: str


@dataclass(frozen=True)
class Section:
    """Sentences, then pictures, then the tables and small print behind them."""

    title: str
    words: Page
    figures: Sequence[Drawing | Choice] = ()
    details: Page | None = None


@dataclass(frozen=True)
class Point:
    """One question of a verdict: a few words of answer, why, and what kind of number that is."""

    question: str
    answer: str
    reason: str
    standing: str


@dataclass(frozen=True)
class Sheet:
    title: str
    sections: Sequence[Section]
    basis: str = ""
    verdict: Sequence[Point] = ()
    cautions: Sequence[str] = ()


def caution_page(cautions: Iterable[str]) -> Page:
    return list(map(Caution, cautions))


def side_by_side(table: Table, across: int = 3) -> list[Table]:
    """A table in pieces that fit a screen, each with its first column and up to `across` more."""
    lines = [table.headings, *table.rows]
    widths = [max(map(len, column)) + GUTTER for column in zip(*lines, strict=True)]
    pieces = [[0]]
    for column in range(1, len(widths)):
        width = sum(widths[each] for each in (*pieces[-1], column)) - GUTTER
        if len(pieces[-1]) > across or (len(pieces[-1]) > 1 and width > SCREEN_WIDTH):
            pieces.append([0])
        pieces[-1].append(column)
    first, *rest = map(table.only, pieces)
    return [first, *(replace(each, title="") for each in rest)]


def counted(count: int, noun: str) -> str:
    """`1 riffle`, `1,200 riffles`."""
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def plural(noun: str) -> str:
    return f"{noun}es" if noun.endswith(("sh", "x", "ss")) else f"{noun}s"


def some(items: Sequence[object], most: int = 10) -> str:
    """`a, b and 7 more`."""
    more = [f"{len(items) - most:,} more"] * (len(items) > most)
    return listed([*map(str, items[:most]), *more])


def listed(items: Sequence[str], last: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {last} {items[-1]}"
