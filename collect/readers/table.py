"""A table's lines as rows: one line a recording, or one line a packet."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from rifflelab.collect.choices import Notation
from rifflelab.collect.notation.detect import tidied
from rifflelab.collect.options import EntryOptions, symbol_for
from rifflelab.collect.readers.columns import (
    HEADER_SEARCH_ROWS,
    TEXT_FIELDS,
    field_of,
    find_columns,
    header_score,
    is_comment,
    named_column,
    no_such_column,
    unguarded,
)
from rifflelab.collect.readers.labels import person_in
from rifflelab.collect.readers.layout import with_one_riffle_a_line, with_whole_names
from rifflelab.collect.readers.plain import read_plain
from rifflelab.collect.readers.rows import Contents, InFile, Line, Row
from rifflelab.models.pattern import MIN_CARDS
from rifflelab.models.refusal import Message, Refusal

_NOTATION_UNDER = {"packets": Notation.PACKETS, "order": Notation.ORDER}
_NOTHING = {"", "-", "n/a", "na", "#n/a", "nan", "none", "null"}
_FREE_TEXT = {"shuffler", "deck", "note", "sitting_note", "typed"}
_SAME_RIFFLE = ("riffle", "shuffler", "sitting", "date")
_TOO_WIDE = Message(
    "It has more cells than the header.", "Put quotes round a cell that holds a comma."
)


def read_sheet(
    lines: list[Line], options: EntryOptions, column: str | None, contents: Contents
) -> None:
    """Find the header below any title. A sheet without one is read as plain text."""
    lines = [line for line in lines if any(line.cells)]
    scores = [header_score(line.cells, column) for line in lines[:HEADER_SEARCH_ROWS]]
    if any(scores):
        top = scores.index(max(scores))
        header, body = lines[top].cells, lines[top + 1 :]
        if column or sum(map(bool, header)) > 1:
            contents.headings += [line.place for line in lines[:top] if not is_comment(line.cells)]
            rows = [line for line in body if line.cells != header and not is_comment(line.cells)]
            for line in rows:
                line.cells[:] = map(unguarded, line.cells)
            read_table(header, rows, column, contents)
            return
    if column:
        width = max((len(line.cells) for line in lines), default=0)
        if not column.isdecimal():
            raise no_such_column(column, lines[0].cells if lines else [])
        numbers = [str(number + 1) for number in range(width)]
        index = named_column(column, numbers)
        _note_names(numbers, lines, {index}, contents)
        lines = [Line(line.place, line.cells[index : index + 1]) for line in lines]
    read_plain(((line.place, _as_text(line.cells)) for line in lines), options, contents)


def _as_text(cells: list[str]) -> str:
    """Cells that could be riffles stay apart. Short ones may be a card's rank and its suit."""
    return ("\t" if max(map(len, cells), default=0) >= MIN_CARDS else " ").join(cells)


def _sample_of(lines: list[Line], column: int) -> list[str]:
    return [cell for line in lines[:1000] if (cell := line.cell(column))]


def _note_names(
    headings: Sequence[str], lines: list[Line], used: set[int], contents: Contents
) -> None:
    """A column that is passed over may be what tells the shufflers apart."""
    for at in sorted(set(range(len(headings))) - used):
        values = list(dict.fromkeys(_sample_of(lines, at)))
        if len(values) > 1 and all(person_in(one) == one for one in values):
            contents.unused_names[headings[at] or str(at + 1)] = values


def read_table(
    headings: Sequence[str], lines: list[Line], column: str | None, contents: Contents
) -> None:
    headings, lines = with_whole_names(headings, lines)
    if not column:
        headings, lines = with_one_riffle_a_line(headings, lines)
    columns = _columns(headings, lines, column)
    used = {at for field, at in columns.items() if field != "half" or "packet" in columns}
    contents.unused_columns += [name for at, name in enumerate(headings) if name and at not in used]
    if "shuffler" not in columns:
        _note_names(headings, lines, used, contents)
    rows = (_row(line, columns, len(headings)) for line in lines)
    contents.rows += _joined_packets(rows) if "packet" in columns else rows


def _columns(headings: Sequence[str], lines: list[Line], column: str | None) -> dict[str, int]:
    """Which column holds each field. A `packet` column means that each line is one packet."""
    columns = find_columns(headings)
    packet = columns.pop("packet", None)
    values = partial(_sample_of, lines)

    def holds_text(index: int) -> bool:
        return any(map(_is_text, values(index)))

    def mostly_text(index: int) -> bool:
        """A word such as `Total` under a column of row numbers does not make them riffles."""
        cells = values(index)
        return holds_text(index) and 2 * sum(map(_is_text, cells)) >= len(cells)

    def moved(field: str, index: int) -> dict[str, int]:
        return {name: at for name, at in columns.items() if at != index} | {field: index}

    labels = values(columns["riffle"]) if "riffle" in columns else []
    one_packet_a_line = bool(labels) and 2 * len(set(labels)) <= len(lines[:1000])
    if column:
        index = named_column(column, headings)
        field = field_of(headings[index])
        columns = {name: at for name, at in columns.items() if name not in TEXT_FIELDS}
        if field == "cut":
            return columns
        if one_packet_a_line and not holds_text(index):
            return moved("packet", index)
        return moved(field if field in TEXT_FIELDS else "pattern", index)
    if one_packet_a_line and "order" in columns and not holds_text(columns["order"]):
        del columns["order"]  # it numbers the packets
    if columns.keys() & TEXT_FIELDS:
        return columns
    if "riffle" in columns:
        fields = [field_of(heading) for heading in headings]
        sizes = [at for at, field in enumerate(fields) if field in ("packet", "cards")]
        sizes = [at for at in sizes if _could_be_packet_sizes(values(at))]
        if len(sizes) == 1 and one_packet_a_line:
            return moved("packet", sizes[0])
    for field in ("riffle", "riffles"):
        if field in columns and not one_packet_a_line and mostly_text(columns[field]):
            return moved("pattern", columns[field])
    unknown = [at for at, heading in enumerate(headings) if field_of(heading) is None]
    if "cut" in columns and packet is None and not any(map(holds_text, unknown)):
        return columns
    raise no_such_column(None, headings)


def _is_text(cell: str) -> bool:
    """Not a row number or a packet size, which are short."""
    return len(cell) >= (7 if cell.isdigit() else MIN_CARDS)


def _could_be_packet_sizes(values: list[str]) -> bool:
    """Not a column that numbers the packets, nor one that repeats the deck's size."""
    numbers_them = values[:4] in (["1", "2", "3", "4"], ["0", "1", "2", "3"])
    return not numbers_them and bool({"1", "2", "3", "1.0", "2.0"} & set(values))


def _row(line: Line, columns: dict[str, int], width: int) -> Row:
    if line.fault:
        return Row(line.place, "", fault=line.fault)
    cells = {}
    for field, index in columns.items():
        cell = line.cell(index)
        if cell and field in _FREE_TEXT:
            cells[field] = cell
        elif cell.casefold() not in _NOTHING:
            cells[field] = tidied(cell)
    fault = _TOO_WIDE if any(line.cells[width:]) else None
    holder = next((field for field in TEXT_FIELDS if field in cells), "pattern")
    text = cells.pop(holder, "").removeprefix("'")
    if holder in _NOTATION_UNDER:
        cells["notation"] = _NOTATION_UNDER[holder]
    return Row(line.place, text, cells, fault)


def _joined_packets(rows: Iterator[Row]) -> Iterator[Row]:
    """A label that is written only on a riffle's first line holds for the lines below it."""
    label: dict[str, str] = {}

    def riffle_of(row: Row) -> tuple[str | None, ...]:
        label.update((field, row.cells[field]) for field in _SAME_RIFFLE if field in row.cells)
        return tuple(map(label.get, _SAME_RIFFLE))

    for _, group in groupby(rows, key=riffle_of):
        packets = list(group)
        place = packets[0].place.through(packets[-1].place)
        try:
            yield _one_riffle(place, packets)
        except Refusal as refusal:
            yield Row(place, "", fault=refusal.message)


def _one_riffle(place: InFile, packets: list[Row]) -> Row:
    cells: dict[str, str] = {}
    words = []
    if len(packets) == 1 and "packet" in packets[0].cells:
        raise Refusal(
            "This packet is the only one with its riffle's label.",
            "Give it the same label as the other packets of its riffle.",
        )
    for packet in packets:
        if packet.fault or "packet" not in packet.cells:
            raise Refusal(packet.fault or "The packet has no size.", place=packet.place)
        cells = {**packet.cells, **cells}
        half = symbol_for(packet.cells.get("half", "")).upper()
        if half not in ("", "T", "B", "L", "R", "U", "D"):
            cause = f"the half is top, bottom, left or right, not {half}."
            raise Refusal(cause, place=packet.place)
        words.append(half + packet.cells["packet"].removesuffix(".0"))
    return Row(place, " ".join(words), cells | {"notation": Notation.PACKETS})
