"""Totals and averages among the lines of a table. Each looks like a cut or a packet."""

import re
from collections.abc import Sequence
from statistics import mean

from rifflelab.collect.readers.rows import Line

_SUMMARY = re.compile(
    r"\b((sub|grand)?totals?|totale|totaal|sums?|summe|somme|suma|gesamt|overall|count|averages?"
    r"|ave?g|means?|median|mode|range|durchschnitt|mittelwert|moyenne|promedio|m[eé]dia|gemiddelde"
    r"|s\.?d|std?\.? ?dev|std|deviation|variance|minimum|maximum|summary|statistics|stats)\b|[Σ∑]",
    re.IGNORECASE,
)
_EXTREMES = {"max": max, "min": min}  # which are also people's names
_FIGURE = re.compile(r"[-+]?[0-9]{1,5}([.,][0-9]+)? ?%?|#[A-Z/0]+[!?]?")


def names_a_summary(text: str) -> bool:
    return len(text) < 50 and bool(_SUMMARY.search(text))


def is_figure(cell: str) -> bool:
    return bool(_FIGURE.fullmatch(cell))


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


def _is_title(line: Line, above: Line | None) -> bool:
    """Words alone, after an empty line."""
    if above is None or line.follows(above) or not any(map(names_a_summary, line.cells)):
        return False
    return all(len(cell) < 20 and not re.search("[0-9]", cell) for cell in line.cells)


def _has_its_label(
    line: Line, kept: Sequence[Line], data: Sequence[int], names: Sequence[int]
) -> bool:
    """By a word that is known or, in any language, by a word among the numbers of the lines."""
    at, label = next(((at, cell) for at, cell in enumerate(line.cells) if cell), (0, ""))
    if names_a_summary(label) or at in names:
        return names_a_summary(label)
    numbers = {one.cell(at) for one in (*kept[:1], *kept[-1:])}
    are_numbered = at not in data and len(numbers) == 2 and all(map(str.isdecimal, numbers))
    return label.casefold() in _EXTREMES or (are_numbered and bool(re.fullmatch(r"\w\D+", label)))


def _is_worked_out(
    last: Line, above: Sequence[Line], data: Sequence[int], cuts: Sequence[int]
) -> bool:
    """A real cut is often the mean or the largest, so those count only with a label to match."""
    if any(last.cell(at) for at in data if at not in cuts):
        return False
    at = next((at for at in cuts if last.cell(at)), None)
    figures = [int(cell) for line in above if at is not None and _is_count(cell := line.cell(at))]
    if at is None or len(figures) < 2 or not _is_count(last.cell(at)):
        return False
    figure, label = int(last.cell(at)), last.cell(0).casefold()
    if label in _EXTREMES:
        return figure == _EXTREMES[label](figures)
    if not label and all(line.cell(0) for line in above):
        return figure == sum(figures) or abs(figure - mean(figures)) < 1
    return figure == sum(figures) and (len(figures) > 2 or len(last.cells) == 1)


def _is_count(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 9
