"""A file's rows, read as its layout says. Nothing is decided here."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from rifflelab.collect.choices import Notation
from rifflelab.collect.notation.detect import tidied, without_decimals
from rifflelab.collect.options import symbol_for
from rifflelab.collect.readers.cells import is_blank
from rifflelab.collect.readers.columns import TEXT_FIELDS, unguarded
from rifflelab.collect.readers.layout import Block, BlockShape, Layout
from rifflelab.collect.readers.rows import InFile, Line, Row
from rifflelab.models.refusal import Give, Message

_NOTATION_UNDER = {"packets": Notation.PACKETS, "order": Notation.ORDER}
_FREE_TEXT = {"deck", "note", "sitting_note", "typed"}
_SAME_RIFFLE = ("riffle", "shuffler", "sitting", "date")
_FILLED_DOWN = {
    "shuffler",
    "sitting",
    "date",
    "deck",
    "cards",
    "technique",
    "top",
    "read",
    "shuffle",
}
_NEVER_DITTO = {*TEXT_FIELDS, "start", "note"}
_DITTO = re.compile(
    r"""[- ]*(["'`\u00b4“”„\u2018\u2019〃″»«^↑=…] *)+[- ]*|[- ]*(\|\||//)[- ]*|- ?ii ?-|,,"""
    r"|dit+o\.?|dt?o\.|id(em|\.)|s\. ?o\.|same|(same )?as above",
    re.IGNORECASE,
)
# As R, pandas and SQL write it: Na and Nan are people.
_NO_NAME = re.compile(r"[-\u2013\u2014?.]+|(?i:#?n/a)|<?NA>?|NaN|nan|None|NULL|null")
_TOO_WIDE = Message(
    "It has more cells than the header.", "Put quotes round a cell that holds a comma."
)
_DATA = {*TEXT_FIELDS, "packet", "cut", "start"}
_NAME_ALONE = Message(
    "There is no riffle here.", Give("fill_down", True, when="If the name is for the rows below")
)
_LONE_PACKET = Message(
    "This packet is the only one with its riffle's label.",
    "Give it the same label as the other packets of its riffle.",
)
_NOTHING_TO_REPEAT = Message("It has a ditto mark with nothing above it.", "Write the cell out.")


def rows_of(layout: Layout) -> list[Row]:
    return [row for block in layout.blocks for row in rows_in(block, layout)]


def rows_in(block: Block, layout: Layout) -> Iterator[Row]:
    rows = _rows(block, layout)
    return _joined_packets(rows) if block.shape is BlockShape.ROWS_OF_PACKETS else rows


def _rows(block: Block, layout: Layout) -> Iterator[Row]:
    above: dict[str, str] = {}
    for line in block.lines:
        fields = (field for field in block.columns if field != block.one_each)
        cells = {field: text for field in fields if (text := _text(line, block, field))}
        fault = line.fault or _fault_in(line, block)
        if "key" not in cells:  # an export means what it says
            fault = _repeat_from(above, cells, fill_down=layout.fill_down) or fault
        if layout.by_labels and line.label:
            cells.setdefault("shuffler", line.label)
        each = [
            at for at in block.columns.get(block.one_each or "", ()) if not is_blank(line.cell(at))
        ]
        if not (each or fault or cells.keys() & _DATA) and "shuffler" in cells:
            if not layout.fill_down:
                yield _row(line.place, cells, _NAME_ALONE)
        elif not each:
            yield _row(line.place, cells, fault, opens_chain=line.opens_chain)
        for at in each:
            own = {str(block.one_each): tidied(unguarded(line.cell(at)))}
            yield _row(line.place._replace(column=block.headings[at]), cells | own, fault)
            cells.pop("start", None)  # the others go on from the row's first riffle


def _text(line: Line, block: Block, field: str) -> str:
    cells = (unguarded(line.cell(at)) for at in block.columns[field])
    if field == "shuffler":  # which may be a number
        return without_decimals(" ".join(filter(None, cells)))
    if field in _FREE_TEXT:
        return " ".join(filter(None, cells))
    return " ".join(without_decimals(tidied(cell)) for cell in cells if not is_blank(cell))


def _fault_in(line: Line, block: Block) -> Message | None:
    if block.headings and any(line.cells[len(block.headings) :]):
        return _TOO_WIDE
    parts = () if block.one_each else block.columns.get("packets") or block.columns.get("pattern")
    if parts and len(parts) > 1:
        filled = [at for at in parts if not is_blank(line.cell(at))]
        for at, filled_at in zip(parts, filled, strict=False):
            if at != filled_at:
                cause = f"Its cell under {block.headings[at]} is empty, though later ones are not."
                return Message(cause, "Fill it in, or close the gap.")
    return None


def _repeat_from(
    above: dict[str, str], cells: dict[str, str], *, fill_down: bool
) -> Message | None:
    """A ditto mark repeats the cell above, and so may an empty cell. `above` is kept up to date."""
    for field in cells.keys() - _NEVER_DITTO:
        if _DITTO.fullmatch(cells[field]):
            if field not in above:
                del cells[field]
                return _NOTHING_TO_REPEAT
            cells[field] = above[field]
    if _NO_NAME.fullmatch(cells.get("shuffler", "")):
        del cells["shuffler"]
    above.update(cells)
    if fill_down:
        cells.update((field, above[field]) for field in above.keys() & _FILLED_DOWN)
    return None


def _row(
    place: InFile, cells: dict[str, str], fault: Message | None, *, opens_chain: bool = False
) -> Row:
    holder = next((field for field in TEXT_FIELDS if field in cells), "pattern")
    text = cells.pop(holder, "").removeprefix("'")
    if holder in _NOTATION_UNDER:
        cells["notation"] = _NOTATION_UNDER[holder]
    return Row(place, text, cells, fault, opens_chain)


def _joined_packets(rows: Iterator[Row]) -> Iterator[Row]:
    """A label that is written only on a riffle's first line holds for the lines below it."""
    label: dict[str, str] = {}

    def riffle_of(row: Row) -> tuple[str | None, ...]:
        label.update((field, row.cells[field]) for field in _SAME_RIFFLE if field in row.cells)
        return tuple(map(label.get, _SAME_RIFFLE))

    for _, group in groupby(rows, key=riffle_of):
        packets = list(group)
        cells = {field: text for packet in packets[::-1] for field, text in packet.cells.items()}
        riffle = Row(packets[0].place.through(packets[-1].place), "", cells)
        halves = [symbol_for(packet.cells.get("half", "")).upper() for packet in packets]
        if faulty := next(_faulty(packets, halves), None):
            yield replace(faulty, cells=cells)
        else:
            sizes = (half + one.cells["packet"] for half, one in zip(halves, packets, strict=True))
            yield replace(
                riffle, text=" ".join(sizes), cells=cells | {"notation": Notation.PACKETS}
            )


def _faulty(packets: list[Row], halves: list[str]) -> Iterator[Row]:
    """The rows of one riffle that spoil it, each with its fault."""
    if len(packets) == 1 and "packet" in packets[0].cells:
        yield replace(packets[0], fault=_LONE_PACKET)
    for packet, half in zip(packets, halves, strict=True):
        if packet.fault or "packet" not in packet.cells:
            yield replace(packet, fault=packet.fault or Message("The packet has no size."))
        if any(halves) and half not in ("T", "B", "L", "R", "U", "D"):
            cause = f"Its half is {repr(packet.cells['half']) if half else 'empty'}."
            yield replace(packet, fault=Message(cause, "Write top, bottom, left or right."))
