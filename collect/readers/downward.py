"""Riffles that run down the columns of a sheet: a card, a symbol or a packet in each cell."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile, pairwise
from typing import NamedTuple

from rifflelab.collect.choices import Notation, Runs
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.readers.cells import (
    are_packet_sizes,
    begin_with_their_numbers,
    counts_up,
    has_a_riffle,
    is_blank,
    item_in,
    sum_of,
)
from rifflelab.collect.readers.columns import (
    PART_STEMS,
    RIFFLE_STEMS,
    TEXT_FIELDS,
    field_of,
    is_comment,
    named_column,
    numbered_columns,
    plain_heading,
)
from rifflelab.collect.readers.delimited import cells_in
from rifflelab.collect.readers.labels import person_in
from rifflelab.collect.readers.layout import (
    Block,
    BlockShape,
    LayoutOptions,
    PassedOver,
    Reason,
    unread_columns,
)
from rifflelab.collect.readers.rows import InFile, Line
from rifflelab.collect.readers.summaries import end_in_their_sums, names_a_summary
from rifflelab.models.pattern import MAX_CARDS, MIN_CARDS
from rifflelab.models.refusal import Give, Message, Refusal
from rifflelab.models.threads import count_threads

Items = Sequence[Sequence[str]]

_MOST_ROWS = 2 * MAX_CARDS
_WHICH_WAY = Message(
    "Does each riffle run across a row, or down a column?", Give("runs", tuple(Runs))
)


class _Grid(NamedTuple):
    """A `body` of one item a cell. `columns` has the items of those that are `used`."""

    above: list[Line]
    body: list[Line]
    below: list[Line]
    used: list[int]
    columns: Items

    @property
    def has_margin(self) -> bool:
        return self.used[0] > 0

    @property
    def rows(self) -> Items:
        lines = (line for line in self.body if line not in self.below)
        return [[cell for at in self.used if not is_blank(cell := one.cell(at))] for one in lines]

    @property
    def facts(self) -> dict[str, Line]:
        """The rows above that begin `name`, `date` and so on."""
        named = ((field_of(line.cell(0)), line) for line in self.above if self.has_margin)
        return {field: line for field, line in named if field and field not in ("riffle", "packet")}

    @property
    def header(self) -> Line:
        others = (line for line in self.above[::-1] if line not in self.facts.values())
        others = (line for line in others if not names_a_summary(line.cell(0), or_a_person=False))
        return next(others, Line(self.body[0].place, []))


def down_the_columns(lines: list[Line], options: LayoutOptions) -> Block | None:
    if len(lines) > _MOST_ROWS or options.runs is Runs.ACROSS:
        return None
    split = [Line(one.place, cells_in(one)) for one in lines if not is_comment(one.cells)]
    grid = _grid_in(split, options)
    if grid and (options.runs or _runs_down(grid, options.entries, options.deck)):
        return _turned(grid, options)
    return None


def _grid_in(lines: list[Line], options: LayoutOptions) -> _Grid | None:
    filled = [at for at, line in enumerate(lines) if _holds_items(line.cells)]
    if len(filled) < 2 or any(map(has_a_riffle, lines)):
        return None
    top, end = filled[0], filled[-1] + 1
    if 3 * len(filled) < 2 * (end - top + 1):  # headings between the lines
        return None
    top += _numbers_the_columns(lines[top], lines[top + 1])
    if not (used := _columns_of_items(lines[top:end], lines[:top], options.entries)):
        return None
    top += begin_with_their_numbers([_items(lines[top:end], at) for at in used], options.deck)
    columns = [_items(lines[top:end], at) for at in used]
    has_totals = len(columns) > 1 and end_in_their_sums(columns, options.deck)
    has_totals = has_totals and not options.keep_all
    columns = [_without_padding(column[:-1] if has_totals else column) for column in columns]
    return _Grid(lines[:top], lines[top:end], lines[end - has_totals :], used, columns)


def _without_padding(items: list[str]) -> list[str]:
    """Short columns of packets may be filled up with zeros. A numbered deck has only one."""
    sizes = list(dropwhile(lambda cell: item_in(cell) == "0", items[::-1]))[::-1]
    kinds = set(map(item_in, sizes))
    return sizes if "0" not in kinds and 1 < len(kinds) < len(sizes) - 1 else items


def _turned(grid: _Grid, options: LayoutOptions) -> Block:
    """Each column becomes a line: its riffle, and then its facts."""
    facts, header = grid.facts, grid.header
    chosen = grid.used
    if options.column:
        all_headings = [header.cell(at) for at in range(grid.used[-1] + 1)]
        chosen = [named_column(options.column, all_headings)]
    lines = []
    for at, items in zip(grid.used, grid.columns, strict=True):
        heading = header.cell(at)
        name = None if heading.isdigit() else heading
        place = InFile("column", at + 1, header.place.sheet, column=name)
        fault = _gap_in(grid.body, at, len(items), options.deck)
        cells = [" ".join(items), *(line.cell(at) for line in facts.values())]
        if at in chosen:
            lines.append(
                Line(place, cells, fault, person_in(heading), field_of(heading) == "start")
            )
    titles = (line for line in grid.above if line is not header and line not in facts.values())
    return Block(
        BlockShape.COLUMN,
        lines,
        {field: [at] for at, field in enumerate(["pattern", *facts])},
        ["", *(line.cell(0) for line in facts.values())],
        passed_over=[
            *(PassedOver(line.place, Reason.HEADING) for line in titles),
            *(PassedOver(line.place, Reason.SUMMARY) for line in grid.below),
        ],
        unread=unread_columns(header.cells, grid.body, grid.used),
    )


def _holds_items(cells: Sequence[str]) -> bool:
    """The first cell may be a label, such as `card 1`."""
    if (field_of(cells[0]) or names_a_summary(cells[0])) and not item_in(cells[0]):
        return False
    if any(field_of(cell) == "start" for cell in cells):
        return False
    filled = [cell for cell in cells[1:] if not is_blank(cell)] or cells[:1]
    return 2 * sum(map(bool, map(item_in, filled))) >= len(filled) and any(filled)


def _numbers_the_columns(line: Line, below: Line) -> bool:
    """In a grid that is numbered both ways, the corner is empty or a word."""
    return not item_in(line.cell(0)) and below.cell(0).isdecimal() and counts_up(line.cells[1:])


def _items(lines: Sequence[Line], column: int) -> list[str]:
    return [cell for line in lines if not is_blank(cell := line.cell(column))]


def _columns_of_items(body: list[Line], above: list[Line], said: EntryOptions) -> list[int]:
    """Without a column that numbers the rows. None at all if the rows have names of their own."""
    columns = {at: _items(body, at) for at in range(max(len(line.cells) for line in body))}
    columns = {at: cells for at, cells in columns.items() if cells}
    used = [
        at for at, cells in columns.items() if 2 * sum(map(bool, map(item_in, cells))) > len(cells)
    ]
    first = min(columns)
    numbers = [re.sub(r"^\D{3,}", "", cell) for cell in columns[first]]
    if len(columns) == 1 or not (counts_up(numbers) or counts_up(numbers[1:], least=MIN_CARDS)):
        return used if first in used else []
    # The numbers are a numbered deck's starting order, unless their heading says otherwise
    # and the next column is no riffle of them.
    heading = plain_heading(above[-1].cell(first)) if above else "start"
    others = [at for at in used if at != first]
    if not others or not _hold_the_same_cards(
        [start := columns[first], order := columns[others[0]]]
    ):
        return others
    may_be_places = heading in ("", *PART_STEMS, "place", "no", "n", "row", "index")
    is_start = not may_be_places or (not said.start and _is_one_riffle_from(start, order))
    return used if is_start and start != order else others


def _is_one_riffle_from(start: Sequence[str], order: Sequence[str]) -> bool:
    return count_threads([start.index(card) for card in dict.fromkeys(order) if card in start]) == 2


def _runs_down(grid: _Grid, said: EntryOptions, deck: int) -> bool:
    """Whether the columns are more like riffles of one deck than the rows are."""
    columns, rows, headings = grid.columns, grid.rows, list(map(grid.header.cell, grid.used))
    fields, stems = set(map(field_of, headings)) - {None}, numbered_columns(headings).keys()
    if fields - {*TEXT_FIELDS, "start"} or stems & {*PART_STEMS, "cut"}:
        return False
    if said.notation is Notation.CUT:
        return False
    is_headed_so = bool(fields or stems & RIFFLE_STEMS.keys())
    if _hold_the_same_cards(columns):
        is_square = len(columns) >= MIN_CARDS and _hold_the_same_cards(rows)
        # Plain text also reads a card a line, and allows for several orders that are written so.
        return (len(columns) > 1 or grid.has_margin) and (is_headed_so or not is_square)
    items = [item_in(cell) or cell for column in columns for cell in column]
    pair = dict(Counter(items).most_common(2))
    could_be_cuts = all(map(str.isdigit, pair)) and not pair.keys() <= set("012")
    is_two_symbols = (
        len(pair) == 2 and sum(pair.values()) >= 0.95 * len(items) and not could_be_cuts
    )
    if is_two_symbols and not (all(map(str.isdigit, pair)) and _deck_sizes_agree(columns, said)):
        down, across = len(rows), len(columns)
    elif are_packet_sizes([re.sub(r"\D", "", item) for item in items]) and _are_packets(items):
        if len(columns) == 1 or is_headed_so:
            return is_headed_so or bool(said.first) or said.notation is Notation.PACKETS
        down, across = _usual_sum(columns), _usual_sum(rows)
        if not down and len(rows) <= len(columns):
            return False
    else:
        return False
    return is_headed_so or _is_the_deck(down, across, deck)


def _is_the_deck(down: int, across: int, deck: int) -> bool:
    """Which of two sizes the deck has. A size is 0 if the riffles would not agree on one."""
    if deck in (across, down) and across != down:
        return down == deck
    if across < MIN_CARDS <= down:
        return True
    if across >= down > 0 or (across and not down):
        return False
    raise Refusal(_WHICH_WAY)


def _hold_the_same_cards(orders: Items) -> bool:
    """Allowing for a slip or two."""
    first, *others = ({item_in(cell) for cell in order} for order in orders)
    alike = sum(
        5 * len(first & other) >= 4 * max(map(len, orders[:2])) for other in [first, *others]
    )
    return len(first) >= MIN_CARDS and 2 * alike > len(orders)


def _are_packets(items: Sequence[str]) -> bool:
    """Cards with suits have digits too, and a numbered deck has no more 1s than 9s."""
    sizes = Counter(re.sub("[TBLRU]", "", item) for item in items)
    return 3 * (sizes["1"] + sizes["2"] + sizes["3"]) > len(items)


def _deck_sizes_agree(columns: Items, said: EntryOptions) -> bool:
    """Whether 1s and 2s are packets, as columns of several lengths with one sum must be."""
    is_ragged = len(set(map(len, columns))) > 1
    return bool(said.first and not said.top) or (is_ragged and bool(_usual_sum(columns)))


def _usual_sum(riffles: Items) -> int:
    [(total, times)] = Counter(map(sum_of, riffles)).most_common(1)
    return total if 2 * times > len(riffles) else 0


def _gap_in(body: list[Line], column: int, items: int, deck: int) -> Message | None:
    """Two riffles, one below the other, would be read as one large deck."""
    filled = [line for line in body if not is_blank(line.cell(column))][:items]
    gap = next((above for above, line in pairwise(filled) if not line.follows(above)), None)
    if gap is None or deck in (items, sum_of(_items(filled, column))):
        return None
    return Message(
        f"It has an empty cell below {gap.place.unit} {gap.place.number}.",
        "Fill it in, or give each riffle a column of its own.",
        Give("cards", when="If it is one whole riffle"),
    )
