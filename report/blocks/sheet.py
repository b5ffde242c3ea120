"""What an illustrated answer is made of. Plain data, so that it can pass between processes."""

from collections.abc import Sequence
from dataclasses import dataclass

from rifflelab.report.blocks.page import Page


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
