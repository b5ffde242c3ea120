"""Tables: where each one's header is, and which column holds what."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from rifflelab.collect.options import symbol_for
from rifflelab.collect.readers.cells import (
    are_packet_sizes,
    has_a_riffle,
    holds_a_riffle,
    is_blank,
    item_in,
)
from rifflelab.collect.readers.columns import (
    HEADER_SEARCH_ROWS,
    PART_STEMS,
    TEXT_FIELDS,
    WHOLE_STEMS,
    field_of,
    find_columns,
    header_score,
    is_comment,
    named_column,
    numbered_columns,
    plain_heading,
)
from rifflelab.collect.readers.labels import person_in
from rifflelab.collect.readers.layout import (
    Block,
    BlockShape,
    LayoutOptions,
    PassedOver,
    Reason,
    unread_columns,
)
from rifflelab.collect.readers.rows import Line
from rifflelab.collect.readers.summaries import (
    is_figure,
    names_a_summary,
    split_off_summaries,
    split_off_totals,
)
from rifflelab.models.pattern import MIN_CARDS
from rifflelab.models.refusal import Refusal
from rifflelab.models.shuffles import RIFFLE, usual_shuffle_in

_FIRST_NAME = ("firstname", "givenname", "forename", "name", "first")
_LAST_NAME = ("lastname", "surname", "familyname", "last")
_LONGEST_HEADING = 40


class _Table(NamedTuple):
    titles: list[Line]
    header: Line
    body: list[Line]


def tables_in(lines: list[Line], options: LayoutOptions) -> list[Block]:
    """Below any title. One heading alone, at the left, is no table: it may be over plain text."""
    column = options.column
    scores = [header_score(line.cells, column) for line in lines[:HEADER_SEARCH_ROWS]]
    # The first header that has recordings under it; failing that, the fullest.
    first_riffle = next((n for n, line in enumerate(lines[: len(scores)]) if has_a_riffle(line)), 0)
    scores = scores[:first_riffle] if any(scores[:first_riffle]) else scores
    top = scores.index(max(scores)) if any(scores) else None
    if top is None or not (column or any(lines[top].cells[1:])):
        return []
    stacked = _stacked(_Table(lines[:top], lines[top], []), lines[top + 1 :], column)
    tables = [table for one in stacked for table in _side_by_side(one)]
    blocks = []
    for titles, header, body in tables:
        block = table_under(header.cells, body, options)
        titles = [title for title in titles if not is_comment(title.cells)]
        # Over a lone table, a title is more likely the file's, unless it is `Name: Ann`.
        texts = (" ".join(title.cells) for title in titles[::-1])
        people = (person_in(text) for text in texts if len(tables) > 1 or ":" in text)
        passed_over = [
            *(PassedOver(one.place, Reason.HEADING) for one in titles),
            *block.passed_over,
        ]
        blocks.append(
            replace(labelled(block, next(filter(None, people), "")), passed_over=passed_over)
        )
    return blocks


def labelled(block: Block, person: str) -> Block:
    if not person:
        return block
    return replace(block, lines=[replace(one, label=one.label or person) for one in block.lines])


def _stacked(first: _Table, lines: list[Line], column: str | None) -> list[_Table]:
    """Another header begins another table. The same one again needs a gap or a title to do so."""
    tables = [first]
    for above, line in pairwise([first.header, *lines]):
        _, header, body = tables[-1]
        is_the_same = line.cells == header.cells
        is_words = all(len(cell) < _LONGEST_HEADING and not cell.isdigit() for cell in line.cells)
        if is_the_same or (
            is_words and header_score(line.cells, column) > 1 and not has_a_riffle(line)
        ):
            titles = [body.pop()] if body and _is_a_name_alone(body[-1]) else []
            if titles or not (is_the_same and line.follows(above)):
                tables.append(_Table(titles, line, []))
        elif not is_comment(line.cells):
            body.append(line)
    return tables


def _is_a_name_alone(line: Line) -> bool:
    text = " ".join(line.cells)
    return not (has_a_riffle(line) or any(map(is_figure, line.cells))) and bool(person_in(text))


def _side_by_side(table: _Table) -> Iterator[_Table]:
    """So does a heading that comes again beyond an empty column."""
    headings = table.header.cells
    fields = list(map(field_of, headings))
    starts = [0]
    for at in range(1, len(headings)):
        beyond = fields[at : [*headings, ""].index("", at)]
        if not headings[at - 1] and set(filter(None, beyond)) & set(fields[starts[-1] : at]):
            starts.append(at)
    if len(starts) == 1:
        yield table
        return
    for left, right in pairwise([*starts, len(headings)]):
        titles, [header], body = (
            _between(lines, left, right) for lines in (table.titles, [table.header], table.body)
        )
        yield _Table(titles, header, body)


def _between(lines: list[Line], left: int, right: int) -> list[Line]:
    """The cells keep their columns' numbers."""
    side = f"from column {left + 1}" if left else None
    return [
        replace(line, place=line.place._replace(column=side), cells=[""] * left + cells)
        for line in lines
        if any(cells := line.cells[left:right])
    ]


def table_under(headings: Sequence[str], lines: list[Line], options: LayoutOptions) -> Block:
    table, column = Block(BlockShape.ROW, lines, {}, headings), options.column
    known: dict[str, Sequence[int]] = {name: [at] for name, at in find_columns(headings).items()}
    if parts := _parts_of_a_name(table):
        known = _with(known, "shuffler", parts)
    if "shuffle" not in known and (kinds := _kinds_of_shuffle(table)):
        known = _with(known, "shuffle", kinds)
    table = (None if column else _as_series(table, known)) or _with_one_column(table, known, column)
    read = {at for columns in table.columns.values() for at in columns}
    table = replace(table, unread=unread_columns(headings, lines, read))
    # An export holds nothing but recordings, whatever they are called.
    if options.keep_all or "key" in known or not table.columns:
        return table
    kept, summaries = split_off_summaries(lines, table.columns)
    if table.shape is BlockShape.ROWS_OF_PACKETS:
        kept, totals = split_off_totals(kept, table.columns["packet"][0], options.deck)
        summaries += totals
    passed_over = [PassedOver(line.place, Reason.SUMMARY) for line in summaries]
    return replace(table, lines=kept, passed_over=passed_over)


def _with(
    known: dict[str, Sequence[int]], field: str, columns: Sequence[int]
) -> dict[str, Sequence[int]]:
    return {name: at for name, at in known.items() if at[0] not in columns} | {field: columns}


def _parts_of_a_name(table: Block) -> list[int]:
    """`First` beside `Last` is a name, unless it holds halves."""
    plain = list(map(plain_heading, table.headings))
    first, last = (
        next((plain.index(name) for name in names if name in plain), None)
        for names in (_FIRST_NAME, _LAST_NAME)
    )
    if first is None or last is None:
        return []
    has_a_name = any(field_of(one) == "shuffler" for at, one in enumerate(plain) if at != first)
    are_halves = {symbol_for(cell).upper() for cell in table.sample(first)} <= set("TBLR")
    return [] if has_a_name or are_halves else [first, last]


def _kinds_of_shuffle(table: Block) -> list[int]:
    """Under these headings a column may as well number the rows, or say how they were riffled."""
    headings = ("shuffle", "shuffletype", "kindofshuffle")
    headed = [at for at, one in enumerate(table.headings) if plain_heading(one) in headings]
    named = {usual_shuffle_in(cell) for at in headed for cell in table.sample(at)}
    return headed[:1] if named - {None, RIFFLE} else []


def _as_series(table: Block, known: dict[str, Sequence[int]]) -> Block | None:
    """`card 1`, `card 2` ... are one riffle between them. `riffle 1`, `riffle 2` are one each."""
    series = numbered_columns(table.headings)
    if not series or known.keys() & TEXT_FIELDS:
        return None
    known = {name: at for name, at in known.items() if name not in ("packet", "half")}
    whole = [
        at
        for at, heading in enumerate(table.headings)
        if not field_of(heading) and _mostly(table.sample(at), holds_a_riffle)
    ]
    stem = max(series, key=lambda stem: (bool(series[stem].keys() & whole), len(series[stem])))
    numbers = series[stem]
    columns = sorted(numbers, key=numbers.__getitem__)
    cells = [cell for at in columns for cell in table.sample(at)[:10]]
    if stem in PART_STEMS or (not stem and _mostly(cells, item_in)):
        _check_none_is_missing(stem, sorted(numbers.values()))
        return replace(table, columns=_with(known, PART_STEMS.get(stem, "pattern"), columns))
    if stem and stem not in WHOLE_STEMS and not numbers.keys() & whole:
        return None
    field = WHOLE_STEMS.get(stem, "pattern")
    # A misspelt heading is one of the series all the same.
    columns = columns if set(whole) <= set(columns) else sorted({*columns, *whole})
    return replace(
        table, shape=BlockShape.CELL, columns=_with(known, field, columns), one_each=field
    )


def _check_none_is_missing(stem: str, numbers: list[int]) -> None:
    for expected, number in enumerate(numbers, min(numbers[0], 1)):
        if number != expected:
            cause = f"It has {stem or 'column'} {number} where {expected} should be."
            raise Refusal(cause, "Correct the headings, or put back the column that is missing.")


def _with_one_column(table: Block, known: dict[str, Sequence[int]], column: str | None) -> Block:
    """One column holds the recordings, or else their packets. No `columns` if it is unclear."""
    headings, has_packets = table.headings, bool(known.pop("packet", None))

    def holds_text(at: int) -> bool:
        return any(map(_is_text, table.sample(at)))

    def rows(columns: dict[str, Sequence[int]]) -> Block:
        return replace(table, columns={name: at for name, at in columns.items() if name != "half"})

    def packets(at: int) -> Block:
        return replace(
            table, shape=BlockShape.ROWS_OF_PACKETS, columns=_with(known, "packet", [at])
        )

    labels = table.sample(known["riffle"][0]) if "riffle" in known else []
    one_packet_a_line = bool(labels) and 2 * len(set(labels)) <= len(table.lines[:1000])
    if column:
        at = named_column(column, headings)
        field = field_of(headings[at]) or ""
        known = {name: columns for name, columns in known.items() if name not in TEXT_FIELDS}
        if field != "cut" and one_packet_a_line and not holds_text(at):
            return packets(at)
        return rows(_with(known, field if field in (*TEXT_FIELDS, "cut") else "pattern", [at]))
    if one_packet_a_line and "order" in known and not holds_text(known["order"][0]):
        del known["order"]  # it numbers the packets
    if known.keys() & TEXT_FIELDS:
        return rows(known)
    sizes = [at for at, heading in enumerate(headings) if field_of(heading) in ("packet", "cards")]
    sizes = [at for at in sizes if one_packet_a_line and are_packet_sizes(table.sample(at))]
    if len(sizes) == 1:
        return packets(sizes[0])
    for [at] in (known[field] for field in ("riffle", "riffles") if field in known):
        # A word such as `Total` under a column of row numbers does not make them riffles.
        figures = [cell for cell in table.sample(at) if not names_a_summary(cell)]
        if not one_packet_a_line and _mostly(figures, _is_text):
            return rows(_with(known, "pattern", [at]))
    for [at] in (known[field] for field in ("cards", "deck") if field in known):
        if _mostly(table.sample(at), holds_a_riffle):
            return rows(_with(known, "pattern", [at]))
    unknown = (at for at, heading in enumerate(headings) if field_of(heading) is None)
    has_riffles = any(_mostly(table.sample(at), _could_be_a_riffle) for at in unknown)
    return rows(known) if "cut" in known and not (has_packets or has_riffles) else table


def _mostly(cells: Sequence[str], fits: Callable[[str], object]) -> bool:
    filled = [cell for cell in cells[:100] if not is_blank(cell)]
    return 2 * sum(bool(fits(cell)) for cell in filled) >= len(filled) > 0


def _is_text(cell: str) -> bool:
    """Not a row number or a packet size, which are short."""
    return len(cell) >= (7 if cell.isdigit() else MIN_CARDS)


def _could_be_a_riffle(cell: str) -> bool:
    return _is_text(cell) and not (names_a_summary(cell) or is_figure(cell))
