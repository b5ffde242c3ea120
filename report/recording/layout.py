"""A file's layout in words: what is read as what, and what is passed over."""

from collections.abc import Iterator, Sequence

from rifflelab.collect.importing.batch import runs_of
from rifflelab.collect.readers.cells import holds_a_riffle
from rifflelab.collect.readers.dates import in_words
from rifflelab.collect.readers.labels import person_in
from rifflelab.collect.readers.layout import Block, BlockShape, Layout, PassedOver, Reason
from rifflelab.collect.readers.rows import InFile
from rifflelab.models.refusal import Give, Message
from rifflelab.report.blocks.page import Note, Page, Table, some

_SHAPES = {
    BlockShape.ROW: "a recording in each row",
    BlockShape.CELL: "a recording in each cell",
    BlockShape.COLUMN: "a recording down each column",
    BlockShape.ROWS_OF_PACKETS: "a packet in each row",
    BlockShape.LINE_OF_TEXT: "a recording on each line",
    BlockShape.ORDER_IN_TEXT: "deck orders, one after another",
}
_FIELDS = {
    "pattern": "the riffle",
    "packets": "packet sizes",
    "order": "the deck order",
    "packet": "the packet's size",
    "riffle": "the riffle's label",
    "shuffle": "the kind of shuffle",
    "riffles": "the number of riffles",
    "cards": "the deck's size",
    "first": "the first packet's half",
    "read": "the end that comes first",
    "top": "the top half",
    "start": "the starting order",
    "sitting_note": "the sitting's note",
    "separated": "whether the halves were prepared",
    "simulated": "whether it is simulated",
} | dict.fromkeys(["typed", "reading", "key", "edits"], "part of an export")
_LINES = {
    Reason.HEADING: "Read as headings",
    Reason.NUMBERING: "Read as numbering",
    Reason.NO_RIFFLES: "Passed over, with no riffles",
}
_DOUBTFUL_LINES = {
    Reason.SUMMARY: "Passed over as totals or averages",
    Reason.COPY: "Passed over as a copy",
}
READ_IT_TOO = Give("keep_all", True, when="If those are recordings")
_SHEETS = {
    Reason.SUMMARY: "a summary",
    Reason.NO_RIFFLES: "no riffles",
    Reason.HIDDEN: "hidden",
    Reason.COPY: "a copy",
    Reason.NOT_CHOSEN: "not chosen",
}
_BLOCKS_TO_SHOW = 3


def what_is_read(layout: Layout) -> Page:
    rows = [row for block in layout.blocks[:_BLOCKS_TO_SHOW] for row in _rows(block)]
    rows += ((str(block.place), _SHAPES[block.shape]) for block in layout.blocks[_BLOCKS_TO_SHOW:])
    return [Table(("in the file", "read as"), rows, text_columns=2)] if rows else []


def _rows(block: Block) -> Iterator[tuple[str, str]]:
    yield str(block.place), _SHAPES[block.shape]
    for field, headings in _headings_of(block).items():
        which = (
            f"s {headings[0]} to {headings[-1]}"
            if len(headings) > 2
            else f"{'s' * (len(headings) > 1)} {some(headings)}"
        )
        unit = "row" if block.shape is BlockShape.COLUMN else "column"
        yield f"{unit}{which}", _FIELDS.get(field, f"the {field}")


def _headings_of(block: Block) -> dict[str, list[str]]:
    in_order = sorted(block.columns.items(), key=lambda item: item[1][0]) if block.headings else ()
    named = {field: [block.headings[at] for at in columns] for field, columns in in_order}
    return {field: headings for field, headings in named.items() if any(headings)}


def what_is_passed_over(layout: Layout) -> Page:
    notes = {
        words: runs_of(places_passed_over(layout, reason)) for reason, words in _LINES.items()
    } | {
        "Columns not used": unused_columns(layout),
        "Sheets not used": [f"{one.what} ({_why(one)})" for one in sheets_passed_over(layout)],
        "Dates": [f"{text} is {in_words(date)}" for text, date in list(layout.days.items())[:1]],
    }
    return [Note(f"{what}: {some(items)}.") for what, items in notes.items() if items]


def _why(sheet: PassedOver) -> str:
    return _SHEETS[sheet.reason] + (f" of {sheet.of}" if sheet.of else "")


def places_passed_over(layout: Layout, reason: Reason) -> list[InFile]:
    places = (one.what for one in layout.passed_over if one.reason is reason)
    return list(dict.fromkeys(place for place in places if isinstance(place, InFile)))


def sheets_passed_over(layout: Layout) -> list[PassedOver]:
    return [one for one in layout.passed_over if isinstance(one.what, str)]


def unused_columns(layout: Layout) -> list[str]:
    return list(dict.fromkeys(heading for block in layout.blocks for heading in block.unread))


def layout_cautions(layout: Layout) -> list[str]:
    """What was passed over, and may have been meant."""
    cautions: list[str] = [
        Message(f"{words}: {some(places)}.", READ_IT_TOO)
        for reason, words in _DOUBTFUL_LINES.items()
        if (places := runs_of(places_passed_over(layout, reason)))
    ]
    for block in layout.blocks:
        for heading, cells in block.unread.items():
            values = list(dict.fromkeys(cells))
            if "key" not in block.columns and any(map(holds_a_riffle, values[:20])):
                cause = f"Column {heading} seems to hold riffles, and was not used."
                cautions.append(
                    Message(
                        cause,
                        Give("column", heading, when="To read it too", then="and import again"),
                    )
                )
            elif "shuffler" not in block.columns and _are_names(values):
                cautions.append(
                    f"Column {heading} holds {some(values)}, and was not used. If those are the "
                    "shufflers, remove the sitting, head that column `name` and import the file "
                    "again."
                )
    for sheet in sheets_passed_over(layout):
        if sheet.reason in (Reason.SUMMARY, Reason.HIDDEN, Reason.COPY):
            read_it = Give(
                "sheet", sheet.what, when="If it has recordings of its own", then="to read it"
            )
            cautions.append(
                Message(f"Sheet {sheet.what} was passed over, as {_why(sheet)}.", read_it)
            )
    return list(dict.fromkeys(cautions))


def _are_names(values: Sequence[str]) -> bool:
    return len(values) > 1 and all(person_in(one) == one for one in values)


def layout_document(layout: Layout) -> dict[str, object]:
    return {
        "read": [
            {"place": str(one.place), "shape": one.shape.name.lower(), "columns": _headings_of(one)}
            for one in layout.blocks
        ],
        "passed_over": [
            {
                "place": f"sheet {one.what}" if isinstance(one.what, str) else str(one.what),
                "reason": one.reason.name.lower(),
            }
            for one in layout.passed_over
        ],
        "dates": dict(layout.days),
    }
