"""How a table is laid out: riffles that run down its columns, or spread over several of them."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, zip_longest

from rifflelab.collect.options import symbol_for
from rifflelab.collect.readers.columns import TEXT_FIELDS, field_of, numbered_columns, plain_heading
from rifflelab.collect.readers.rows import Line
from rifflelab.models.card import card_named
from rifflelab.models.pattern import MAX_CARDS, MIN_CARDS, STANDARD_DECK
from rifflelab.models.refusal import Give, Refusal

MOST_ROWS = 2 * MAX_CARDS
HeadedLines = tuple[Sequence[str], list[Line]]

_FEWEST_ROWS = 20
_LONGEST_CARD = 4
_COLUMNS_TO_COMPARE = 6
_TRANSPOSE = "Put each in a row instead: in a spreadsheet, copy them and paste them transposed."
_FIRST_NAME = ("firstname", "givenname", "forename", "name", "first")
_LAST_NAME = ("lastname", "surname", "familyname", "last")
_PARTS_OF_A_RIFFLE = {
    "card": "pattern",
    "position": "pattern",
    "pos": "pattern",
    "packet": "packets",
}


def check_runs_across(table: Sequence[Sequence[str]], cards: int | None) -> None:
    """`cards` is the size of the deck, if it was given."""
    body = [row for row in table if any(row) and max(map(len, row)) <= _LONGEST_CARD]
    columns = [list(filter(None, column)) for column in zip_longest(*body, fillvalue="")]
    columns = [column for column in columns if len(column) >= _FEWEST_ROWS]
    if not len(columns) < len(body) <= MAX_CARDS + 1:
        return
    orders = [column for column in columns if _is_order(column)]
    if any(_same_cards(*pair) for pair in combinations(orders[:_COLUMNS_TO_COMPARE], 2)):
        raise Refusal("Each deck order runs down a column.", _TRANSPOSE)
    patterns = list(filter(_is_pattern, columns))
    others = len(columns) - len(patterns) - len(orders)  # an order may be the cards' numbers
    if not patterns or others or len(patterns) in (cards, STANDARD_DECK):
        return
    if len(patterns) < _FEWEST_ROWS or abs(len(body) - (cards or STANDARD_DECK)) <= 1:
        across = Give("cards", len(patterns), when="If each row is a riffle")
        cause = "Each riffle seems to run down a column."
        raise Refusal(cause, _TRANSPOSE, across if len(patterns) >= MIN_CARDS else "")


def _is_order(column: list[str]) -> bool:
    return 10 * len(set(map(card_named, column)) - {None}) >= 9 * len(column)


def _same_cards(one: list[str], other: list[str]) -> bool:
    """In another order, since two columns may both just number the rows."""
    shared = set(map(card_named, one)) & set(map(card_named, other))
    return one[1:] != other[1:] and 10 * len(shared) >= 9 * len(one)


def _is_pattern(column: list[str]) -> bool:
    """The first cell may be a heading. A column that labels riffles hardly ever changes."""
    symbols = [cell.upper() for cell in column[1:]]
    is_two_symbols = len(set(symbols)) == 2 and max(map(len, symbols)) == 1
    could_be_cuts = all(map(str.isdigit, symbols)) and not set(symbols) <= set("012")
    return is_two_symbols and not could_be_cuts and len(list(groupby(symbols))) > 3


def with_whole_names(headings: Sequence[str], lines: list[Line]) -> HeadedLines:
    """`First` beside `Last` is a name, unless it holds halves."""
    plain = list(map(plain_heading, headings))
    first, last = (
        next((plain.index(name) for name in names if name in plain), None)
        for names in (_FIRST_NAME, _LAST_NAME)
    )
    if first is None or last is None:
        return headings, lines
    has_a_name = any(field_of(one) == "shuffler" for at, one in enumerate(headings) if at != first)
    firsts = {symbol_for(line.cell(first)).upper() for line in lines[:1000]}
    if has_a_name or firsts <= {"", "T", "B", "L", "R"}:
        return headings, lines
    return _joined(headings, lines, [first, last], "name")


def with_one_riffle_a_line(headings: Sequence[str], lines: list[Line]) -> HeadedLines:
    """`card 1`, `card 2` ... are one riffle, and `riffle 1`, `riffle 2` ... are one each."""
    stem, series = numbered_columns(headings)
    if not series or any(field_of(heading) in TEXT_FIELDS for heading in headings):
        return headings, lines
    if not stem and all(len(one.cell(at)) < MIN_CARDS for one in lines[:10] for at in series):
        stem = "card"
    if stem in _PARTS_OF_A_RIFFLE:
        return _joined(headings, lines, series, _PARTS_OF_A_RIFFLE[stem])
    heading = stem if stem in ("cut", "order") else "pattern"
    spread = [one for line in lines for one in _spread(line, headings, series)]
    return _with(headings, series, heading), spread


def _joined(
    headings: Sequence[str], lines: list[Line], parts: list[int], heading: str
) -> HeadedLines:
    def joined(line: Line) -> Line:
        text = " ".join(filter(None, (line.cell(at) for at in parts)))
        return Line(line.place, _with(line.cells, parts, text), line.fault)

    return _with(headings, parts, heading), list(map(joined, lines))


def _spread(line: Line, headings: Sequence[str], series: list[int]) -> Iterator[Line]:
    """A starting order is for the row's first riffle, and the others go on from there."""
    cells = line.cells
    filled = [at for at in series if line.cell(at)]
    if not filled:
        yield line
    for at in filled:
        yield Line(line.place._replace(column=headings[at]), _with(cells, series, line.cells[at]))
        starts = [n for n, heading in enumerate(headings) if field_of(heading) == "start"]
        cells = _with(cells, starts, "") if starts else cells


def _with(cells: Sequence[str], parts: list[int], text: str) -> list[str]:
    """`text` in the first of `parts`, and the others empty."""
    changed = [*cells, *[""] * (max(parts) + 1 - len(cells))]
    for at in parts:
        changed[at] = ""
    changed[parts[0]] = text
    return changed
