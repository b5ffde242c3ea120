"""Totals and averages among the lines of a table. Each looks like a cut or a packet."""

import re
from collections.abc import Sequence
from statistics import mean

from rifflelab.collect.notation.detect import without_decimals
from rifflelab.collect.readers.cells import sum_of
from rifflelab.collect.readers.rows import Line
from rifflelab.models.pattern import MIN_CARDS

_SUMMARY = re.compile(
    r"\b((sub|grand)?totals?|totale|totaal|sums?|summe|somme|suma|gesamt|overall|count|averages?"
    r"|ave?g|means?|median|mode|range|durchschnitt|mittelwert|moyenne|promedio|m[eé]dia|gemiddelde"
    r"|s\.?d|std?\.? ?dev|std|deviation|variance|minimum|maximum|summary|statistics|stats)\b|[Σ∑]",
    re.IGNORECASE,
)
_SUMMARY_BY_ITSELF = re.compile(
    "all|everyone|(whole )?(class|group)|expected|ideal|target|(high|low|larg|small|bigg)est",
    re.IGNORECASE,
)
_SMALLEST_USUAL_DECK = 20
_EXTREMES = {"max": max, "min": min}  # which are also people's names
_FIGURE = re.compile(r"[-+]?[0-9]{1,5}([.,][0-9]+)? ?%?|#[A-Z/0]+[!?]?")


def names_a_summary(text: str) -> bool:
    return len(text) < 50 and bool(_SUMMARY.search(text))


def ends_in_its_sum(packets: Sequence[str], least: int = _SMALLEST_USUAL_DECK) -> bool:
    """In a small deck, the last packet may really be as large as all the others."""
    return len(packets) > 3 and least <= sum_of(packets[-1:]) == sum_of(packets[:-1])


def is_worked_out_from(figure: int, figures: Sequence[int]) -> bool:
    return len(figures) > 1 and (figure == sum(figures) or abs(figure - mean(figures)) < 1)


def is_figure(cell: str) -> bool:
    return bool(_FIGURE.fullmatch(without_decimals(cell)))


def split_off_summaries(
    lines: Sequence[Line], data: Sequence[int], names: Sequence[int] = (), cuts: Sequence[int] = ()
) -> tuple[list[Line], list[Line]]:
    """The recordings, and the summaries: figures alone, in a line that is unlike the others.

    `data` are the columns that recordings are in, and `cuts` those of them that hold cuts.
    """
    kept: list[Line] = []
    summaries: list[Line] = []
    is_under_a_title = False
    for above, line in zip([None, *lines], lines, strict=False):
        cells = (cell for at in data if (cell := line.cell(at)))
        is_figures = all(is_figure(cell) or names_a_summary(cell) for cell in cells)
        is_under_a_title = (is_under_a_title and is_figures) or _is_title(line, above)
        is_summary = is_under_a_title or (is_figures and _has_its_label(line, kept, data, names))
        (summaries if is_summary else kept).append(line)
    while len(kept) > 2 and cuts and _is_worked_out(kept[-1], kept[:-1], data, cuts):
        summaries.append(kept.pop())
    return kept, sorted(summaries, key=lambda line: line.place.number)


def split_off_totals(lines: Sequence[Line], size: int) -> tuple[list[Line], list[Line]]:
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
        (totals if ends_a_riffle and ends_in_its_sum(sizes, least) else kept).append(line)
    return kept, totals


def _is_bare(line: Line) -> bool:
    return sum(map(bool, line.cells)) == 1


def _is_title(line: Line, above: Line | None) -> bool:
    """Words alone, after an empty line."""
    if above is None or line.follows(above) or not any(map(names_a_summary, line.cells)):
        return False
    return all(len(cell) < 20 and not re.search("[0-9]", cell) for cell in line.cells)


def _has_its_label(
    line: Line, kept: Sequence[Line], data: Sequence[int], names: Sequence[int]
) -> bool:
    """A known word at the left or as a name, or any word where other lines have their numbers."""
    labels = {at: cell for at, cell in enumerate(line.cells) if cell}
    first = min(labels, default=0)
    heads = [line.cell(at) for at in (first, *names)]
    if any(names_a_summary(one) or _SUMMARY_BY_ITSELF.fullmatch(one) for one in heads):
        return True
    if first not in names and line.cell(first).casefold() in _EXTREMES:
        return True
    for at in labels.keys() - {*data, *names}:
        numbers = {one.cell(at) for one in (*kept[:1], *kept[-1:])}
        is_any_word = at == first and len(numbers) == 2 and re.fullmatch(r"[^\W\d]\D*", labels[at])
        if (
            numbers
            and all(map(is_figure, numbers))
            and (is_any_word or names_a_summary(labels[at]))
        ):
            return True
    return False


def _is_worked_out(
    last: Line, above: Sequence[Line], data: Sequence[int], cuts: Sequence[int]
) -> bool:
    """A real cut is often the mean or the largest, so those count only in a line that differs."""
    if any(last.cell(at) for at in data if at not in cuts):
        return False
    at = next((at for at in cuts if last.cell(at)), cuts[0])
    figures = [count for line in above if (count := _count_in(line.cell(at)))]
    if len(figures) < 2 or not (figure := _count_in(last.cell(at))):
        return False
    if extreme := _EXTREMES.get(last.cell(0).casefold()):
        return figure == extreme(figures)
    always_filled = (at for at in range(len(above[0].cells)) if all(one.cell(at) for one in above))
    lacks_a_cell = not all(map(last.cell, always_filled))
    stands_alone = not any(cell for at, cell in enumerate(last.cells) if at not in cuts)
    if figure == sum(figures):
        return len(figures) > 2 or stands_alone or lacks_a_cell
    lacks_a_riffle = all(any(line.cell(at) for at in data if at not in cuts) for line in above)
    is_a_stranger = not last.cell(0).isdecimal() and all(
        one.cell(0) != last.cell(0) for one in above
    )
    differs = (stands_alone and lacks_a_cell) or (lacks_a_riffle and is_a_stranger)
    return differs and is_worked_out_from(figure, figures)


def _count_in(cell: str) -> int:
    cell = without_decimals(cell)
    return int(cell) if cell.isdecimal() and len(cell) < 9 else 0
