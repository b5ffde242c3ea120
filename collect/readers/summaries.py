"""Totals and averages among the lines of a table. Each looks like a cut or a packet."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from statistics import fmean

from rifflelab.collect.notation.detect import without_decimals
from rifflelab.collect.options import whole_number
from rifflelab.collect.readers.cells import sum_of
from rifflelab.collect.readers.columns import TEXT_FIELDS
from rifflelab.collect.readers.rows import Line
from rifflelab.models.pattern import MIN_CARDS
from rifflelab.models.refusal import Refusal

_IN_A_LABEL = re.compile(
    r"\b((sub|grand)?totals?|totale|totaal|summe|somme|overall|averages?|avg|means?|median\w?"
    r"|moyenne|promedio|média|gemiddelde|medelvärde|średnia|ortalama|средн\w+|итого"
    r"|std?\.? ?dev|deviation|variance|minimum|maximum|summary|(sum|count|number) of)\b"
    r"|gesamt|schnitt\b|mittelwert|ergebnis\b|平均|合[計计]|[Σ∑]",
    re.IGNORECASE,
)
_A_WHOLE_LABEL = re.compile(
    r"(all|everyone|(whole )?(class|group)|expected|ideal|target|(high|low|larg|small|bigg)est"
    r"|count|mode|range|std|sums|sum \w+|\w+ sum|(max|min) cut)\W*",
    re.IGNORECASE,
)
_ALSO_A_NAME = re.compile(r"(max|min|sum|suma|media|ave|s\.?d)\W*", re.IGNORECASE)
_OVER_SUMMARIES = re.compile(r"\b(statistics|stats|statistik|auswertung|pivot)", re.IGNORECASE)
_EXTREMES = {"max": max, "min": min}
_FIGURE = re.compile(r"[-+]?[0-9]{1,5}([.,][0-9]+)?([Ee][-+]?0?[0-4])? ?%?|#[A-Z/0]+[!?]?")
_WORD = re.compile(r"[^\W\d][^\d/]*")
_LONGEST_LABEL = 50
_LONGEST_TITLE = 20
_SMALLEST_USUAL_DECK = 20
_LINES_TO_SAMPLE = 100
_MOST_LINES_TO_ADD_UP = 1_000


def names_a_summary(text: str, *, or_a_person: bool = True) -> bool:
    """`or_a_person` allows for Max and the like."""
    return len(text) < _LONGEST_LABEL and bool(
        _IN_A_LABEL.search(text)
        or _A_WHOLE_LABEL.fullmatch(text)
        or (or_a_person and _ALSO_A_NAME.fullmatch(text))
    )


def heads_summaries(title: str) -> bool:
    return bool(_IN_A_LABEL.search(title) or _OVER_SUMMARIES.search(title))


def is_figure(cell: str) -> bool:
    return bool(_FIGURE.fullmatch(without_decimals(cell)))


def count_in(cell: str) -> int:
    """0 unless it is a whole number."""
    with suppress(Refusal):
        return whole_number(cell) if is_figure(cell) else 0
    return 0


def is_worked_out_from(figure: int, figures: Sequence[int]) -> bool:
    """Their sum, or their mean rounded either way."""
    return len(figures) > 1 and (figure == sum(figures) or abs(figure - fmean(figures)) < 1)


def end_in_their_sums(riffles: Sequence[Sequence[str]], deck: int) -> bool:
    """Not if that makes up the deck: a last packet may really be as large as all the others."""
    return all(_ends_in_its_sum(one) and sum_of(one) != deck for one in riffles)


def _ends_in_its_sum(packets: Sequence[str], least: int = _SMALLEST_USUAL_DECK) -> bool:
    return len(packets) > 3 and least <= sum_of(packets[-1:]) == sum_of(packets[:-1])


def split_off_totals(lines: Sequence[Line], size: int, deck: int) -> tuple[list[Line], list[Line]]:
    """In a table with a packet a row: the packets, and any bare total under a riffle's."""
    kept: list[Line] = []
    totals: list[Line] = []
    sizes: list[str] = []
    label = ""
    for line, below in zip(lines, [*lines[1:], None], strict=False):
        if size and line.cell(0) not in ("", label):
            label, sizes = line.cell(0), []
        sizes.append(line.cell(size))
        ends_a_riffle = _is_bare(line) and not (below and _is_bare(below))
        least = _SMALLEST_USUAL_DECK if not kept or _is_bare(kept[-1]) else MIN_CARDS
        is_total = ends_a_riffle and _ends_in_its_sum(sizes, least) and sum_of(sizes) != deck
        (totals if is_total else kept).append(line)
    return kept, totals


def _is_bare(line: Line) -> bool:
    return sum(map(bool, line.cells)) == 1


def split_off_summaries(
    lines: Sequence[Line], columns: Mapping[str, Sequence[int]]
) -> tuple[list[Line], list[Line]]:
    """The recordings, and the summaries.

    A summary has figures alone. It has a summary's label or stands under such a title, or else it
    is worked out from the lines above and is unlike them.
    """
    sorter = _Sorter(lines, columns)
    for above, line, below in zip([None, *lines], lines, [*lines[1:], None], strict=False):
        sorter.take(line, below, is_set_apart=above is not None and not line.follows(above))
    return sorter.kept, sorter.summaries


class _Sorter:
    def __init__(self, lines: Sequence[Line], columns: Mapping[str, Sequence[int]]) -> None:
        def columns_of(*fields: str) -> list[int]:
            return [at for field in fields for at in columns.get(field, ())]

        self.kept: list[Line] = []
        self.summaries: list[Line] = []
        self._since_a_summary: list[Line] = []
        self._is_under_a_title = False
        self._cuts, self._riffles = columns_of("cut"), columns_of(*TEXT_FIELDS, "packet")
        self._names, self._halves = columns_of("shuffler"), columns_of("half")
        self._remarks = columns_of("note", "deck", "sitting_note")
        self._label = next(iter(self._names), 0)
        self._rows_of = Counter(line.cell(self._label) for line in lines)
        sample = lines[:_LINES_TO_SAMPLE]
        width = max((len(line.cells) for line in sample), default=0)
        self._always_filled = set(range(width))
        self._numbers = {
            at
            for at in set(range(width)) - {*self._cuts, *self._riffles, *self._names}
            if len({one.cell(at) for one in sample if is_figure(one.cell(at))})
            > (at not in columns_of("riffle"))
        }

    def take(self, line: Line, below: Line | None, *, is_set_apart: bool) -> None:
        cells = (cell for at in (*self._riffles, *self._cuts) if (cell := line.cell(at)))
        is_figures = all(is_figure(cell) or names_a_summary(cell) for cell in cells)
        self._is_under_a_title = (is_set_apart and _is_title(line)) or (
            self._is_under_a_title and (is_figures or self._quotes_a_riffle(line))
        )
        if self._is_under_a_title or (
            is_figures
            and (self._has_its_label(line) or self._is_worked_out(line, below, is_set_apart))
        ):
            self.summaries.append(line)
            self._since_a_summary = []
        else:
            self.kept.append(line)
            self._since_a_summary.append(line)
            self._always_filled = set(filter(line.cell, self._always_filled))

    def _quotes_a_riffle(self, line: Line) -> bool:
        """Such as the best one."""
        cells = list(map(line.cell, self._riffles))
        recent = self.kept[-_MOST_LINES_TO_ADD_UP:]
        return any(cells == list(map(one.cell, self._riffles)) for one in recent)

    def _has_its_label(self, line: Line) -> bool:
        """A known word at the left or as a name, or any word where other lines begin numbered."""
        first = next((at for at, cell in enumerate(line.cells) if cell), 0)
        places = {first, *self._names, *self._halves, *self._numbers}.difference(self._remarks)
        return bool(first in self._numbers and _WORD.fullmatch(line.cell(first))) or any(
            names_a_summary(line.cell(at), or_a_person=at not in self._names) for at in places
        )

    def _is_worked_out(self, line: Line, below: Line | None, is_set_apart: bool) -> bool:
        """A real cut is often the mean or the largest, so those count only in an odd line."""
        at = next(filter(line.cell, self._cuts), None)
        if at is None or any(map(line.cell, self._riffles)):
            return False
        name = line.cell(self._label)
        is_stranger = self._rows_of[name] == 1 and (bool(self._names) or not is_figure(name))
        may_be_a_label = is_stranger and bool(_ALSO_A_NAME.fullmatch(name))
        if may_be_a_label and self.summaries and not self._since_a_summary:
            return True
        lacks = {column for column in self._always_filled if not line.cell(column)}
        stands_alone = not any(cell for at, cell in enumerate(line.cells) if at not in self._cuts)
        differs = (
            may_be_a_label
            or (stands_alone and bool(lacks))
            or (is_stranger and not below and (is_set_apart or not lacks.isdisjoint(self._riffles)))
        )
        if not (differs or lacks or not below) or len(self.kept) > _MOST_LINES_TO_ADD_UP:
            return False
        figure = count_in(line.cell(at))
        for group in (self.kept, self._since_a_summary):
            figures = [count for one in group if (count := count_in(one.cell(at)))]
            if len(figures) < 2:
                continue
            if may_be_a_label and (extreme := _EXTREMES.get(name.casefold())):
                return figure == extreme(figures) and self._is_no_pupil(below)
            if figure == sum(figures) and (lacks or len(figures) > 2 or _are_close(figures)):
                return True
            if differs and is_worked_out_from(figure, figures):
                return True
        return False

    def _is_no_pupil(self, below: Line | None) -> bool:
        """Max may well have the largest cut, but not as the only one with a single row."""
        lone = [name for name, rows in self._rows_of.items() if rows == 1]
        return len(lone) == 1 or bool(below and names_a_summary(below.cell(self._label)))


def _are_close(figures: Sequence[int]) -> bool:
    """Then their sum is too far from them to be one more cut."""
    return 2 * max(figures) < 3 * min(figures)


def _is_title(line: Line) -> bool:
    return any(map(heads_summaries, line.cells)) and all(
        len(cell) < _LONGEST_TITLE and not re.search("[0-9]", cell) for cell in line.cells
    )
