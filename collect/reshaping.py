"""Tables that spread one thing over several columns, brought to one column for each."""

from collections.abc import Iterator, Sequence

from rifflelab.collect.answers import symbol_for
from rifflelab.collect.columns import TEXT_FIELDS, field_of, numbered_columns, plain_heading
from rifflelab.collect.rows import Line
from rifflelab.models.pattern import MIN_CARDS

Table = tuple[Sequence[str], list[Line]]

_FIRST_NAME = ("firstname", "givenname", "forename", "name", "first")
_LAST_NAME = ("lastname", "surname", "familyname", "last")
_PARTS_OF_A_RIFFLE = {
    "card": "pattern",
    "position": "pattern",
    "pos": "pattern",
    "packet": "packets",
}


def with_whole_names(headings: Sequence[str], lines: list[Line]) -> Table:
    """`First` beside `Last` is a name, unless it holds halves."""
    plain = list(map(plain_heading, headings))
    first, last = (
        next((plain.index(name) for name in names if name in plain), None)
        for names in (_FIRST_NAME, _LAST_NAME)
    )
    if first is None or last is None:
        return headings, lines
    has_a_name = any(field_of(one) == "shuffler" for at, one in enumerate(headings) if at != first)
    firsts = {symbol_for(_cell(line, first)).upper() for line in lines[:1000]}
    if has_a_name or firsts <= {"", "T", "B", "L", "R"}:
        return headings, lines
    return _joined(headings, lines, [first, last], "name")


def with_one_riffle_a_line(headings: Sequence[str], lines: list[Line]) -> Table:
    """`card 1`, `card 2` ... are one riffle, and `riffle 1`, `riffle 2` ... are one each."""
    stem, series = numbered_columns(headings)
    if not series or any(field_of(heading) in TEXT_FIELDS for heading in headings):
        return headings, lines
    if not stem and all(len(_cell(one, at)) < MIN_CARDS for one in lines[:10] for at in series):
        stem = "card"
    if stem in _PARTS_OF_A_RIFFLE:
        return _joined(headings, lines, series, _PARTS_OF_A_RIFFLE[stem])
    heading = stem if stem in ("cut", "order") else "pattern"
    spread = [one for line in lines for one in _spread(line, headings, series)]
    return _with(headings, series, heading), spread


def _joined(headings: Sequence[str], lines: list[Line], parts: list[int], heading: str) -> Table:
    def joined(line: Line) -> Line:
        text = " ".join(filter(None, (_cell(line, at) for at in parts)))
        return Line(line.place, _with(line.cells, parts, text), line.fault)

    return _with(headings, parts, heading), list(map(joined, lines))


def _spread(line: Line, headings: Sequence[str], series: list[int]) -> Iterator[Line]:
    """A starting order is for the row's first riffle, and the others go on from there."""
    cells = line.cells
    filled = [at for at in series if _cell(line, at)]
    if not filled:
        yield line
    for at in filled:
        yield Line(f"{line.place}, {headings[at]}", _with(cells, series, line.cells[at]))
        starts = [n for n, heading in enumerate(headings) if field_of(heading) == "start"]
        cells = _with(cells, starts, "") if starts else cells


def _with(cells: Sequence[str], parts: list[int], text: str) -> list[str]:
    """`text` in the first of `parts`, and the others empty."""
    changed = [*cells, *[""] * (max(parts) + 1 - len(cells))]
    for at in parts:
        changed[at] = ""
    changed[parts[0]] = text
    return changed


def _cell(line: Line, at: int) -> str:
    return line.cells[at] if at < len(line.cells) else ""
