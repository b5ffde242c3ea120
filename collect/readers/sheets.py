"""Deciding a file's layout: how each sheet is laid out, and which of them are read."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum, auto

from rifflelab.collect.choices import Labels
from rifflelab.collect.readers.cells import holds_a_riffle
from rifflelab.collect.readers.columns import (
    HEADER_SEARCH_ROWS,
    TEXT_FIELDS,
    named_column,
    no_such_column,
)
from rifflelab.collect.readers.dates import date_order_of, days_in_doubt
from rifflelab.collect.readers.delimited import cells_in
from rifflelab.collect.readers.downward import down_the_columns
from rifflelab.collect.readers.labels import check_labels_are_no_class, person_in
from rifflelab.collect.readers.layout import (
    Block,
    BlockShape,
    Layout,
    LayoutOptions,
    PassedOver,
    Reason,
    unread_columns,
)
from rifflelab.collect.readers.plain import plain_text
from rifflelab.collect.readers.reading import rows_in
from rifflelab.collect.readers.rows import FileSheet, Line
from rifflelab.collect.readers.summaries import is_worked_out_from, names_a_summary
from rifflelab.collect.readers.table import table_under, tables_in
from rifflelab.models.recording import name_key
from rifflelab.models.refusal import Give, InOption, Refusal

_TOO_LONG_TO_REPEAT_BY_CHANCE = 20


class _Holds(IntEnum):
    NOTHING = auto()
    CUTS = auto()
    RIFFLES = auto()


def layout_of(sheets: Sequence[FileSheet], options: LayoutOptions) -> Layout:
    sheets = [sheet for sheet in sheets if sheet.lines]
    chosen = _chosen(sheets, options.sheets)
    passed_over = [
        PassedOver(str(sheet.name), Reason.NOT_CHOSEN if options.sheets else Reason.HIDDEN)
        for sheet in sheets
        if sheet.name not in chosen
    ]
    found = {sheet.name: _blocks_of(sheet, options) for sheet in sheets if sheet.name in chosen}
    layout = Layout(options.labels is Labels.NAMES, options.fill_down)
    if not options.sheets:
        passed_over += _drop_all_but_recordings(found)
        passed_over += _drop_averages(found, layout)
        passed_over += _drop_copies(found, layout)
    blocks = [block for name, theirs in found.items() for block in _labelled(theirs, name, found)]
    for block in blocks:
        if not block.columns:
            refusal = no_such_column(options.column, block.headings)
            sheet = block.lines and block.place.sheet
            raise refusal.at(f"sheet {sheet}") if sheet else refusal
    if options.labels is None:
        check_labels_are_no_class(_labels_of_the_nameless(blocks))
    passed_over += (each for block in blocks for each in block.passed_over)
    dated = ((block, at) for block in blocks for at in block.columns.get("date", ()))
    texts = dict.fromkeys(line.cell(at) for block, at in dated for line in block.lines)
    dates = options.dates or date_order_of(texts)
    return replace(
        layout,
        blocks=[block for block in blocks if block.lines],
        passed_over=passed_over,
        dates=dates,
        days=days_in_doubt(texts, dates),
    )


def _chosen(sheets: Sequence[FileSheet], asked_for: Sequence[str]) -> set[str | None]:
    """Several names may be given as one, with commas between."""
    names = {name_key(sheet.name): sheet.name for sheet in sheets if sheet.name}
    if not (asked_for and names):
        return {sheet.name for sheet in sheets if not (sheet.is_hidden and names)}
    asked = [
        part for one in asked_for for part in ([one] if name_key(one) in names else one.split(","))
    ]
    if unknown := next((one for one in asked if name_key(one) not in names), None):
        mend = f"Its sheets are {', '.join(names.values())}."
        raise Refusal(f"it has no sheet {unknown.strip()!r}.", mend, place=InOption("sheet"))
    return {names[name_key(one)] for one in asked}


def _blocks_of(sheet: FileSheet, options: LayoutOptions) -> list[Block]:
    lines, column = sheet.lines, options.column
    if sheet.headings is not None:
        return [table_under(sheet.headings, lines, column)]
    if turned := down_the_columns(lines, options):
        return [turned]
    if tables := tables_in(lines, column):
        return tables
    if not column:
        return [plain_text(lines, options)]
    numbers = [str(at + 1) for at in range(max(len(line.cells) for line in lines))]
    if column not in numbers:
        return [Block(BlockShape.ROW, lines, {}, cells_in(lines[0]))]
    at = named_column(column, numbers)
    alone = [Line(line.place, [line.cell(at)]) for line in lines]
    return [replace(plain_text(alone, options), unread=unread_columns((), lines, [at]))]


def _holds(block: Block) -> _Holds:
    lines = block.lines[:HEADER_SEARCH_ROWS]
    if block.shape in (BlockShape.COLUMN, BlockShape.ROWS_OF_PACKETS) or "key" in block.columns:
        return _Holds.RIFFLES
    if block.headings and any(
        block.sample(at) for name in TEXT_FIELDS for at in block.columns.get(name, ())
    ):
        return _Holds.RIFFLES
    if any(holds_a_riffle(cell) for line in lines for cell in line.cells):
        return _Holds.RIFFLES
    return _Holds.CUTS if lines and "cut" in block.columns else _Holds.NOTHING


def _drop_all_but_recordings(found: dict[str | None, list[Block]]) -> list[PassedOver]:
    """Cuts that stand apart from the riffles are taken to be worked out from them."""

    def standing(sheet: str | None, block: Block) -> tuple[_Holds, bool]:
        holds = _holds(block)
        return holds, holds is _Holds.RIFFLES or not names_a_summary(sheet or "")

    standings = {name: [standing(name, block) for block in found[name]] for name in found}
    best = max((one for theirs in standings.values() for one in theirs), default=None)
    passed_over = []
    for name, theirs in standings.items():
        rated = list(zip(found[name], theirs, strict=True))
        found[name] = [block for block, one in rated if one == best]
        for block, (holds, _) in (pair for pair in rated if pair[1] != best):
            reason = Reason.SUMMARY if holds is _Holds.CUTS else Reason.NO_RIFFLES
            if not found[name]:
                passed_over.append(PassedOver(str(name), reason))
            elif block.lines:
                passed_over.append(PassedOver(block.place, reason))
        if not found[name]:
            del found[name]
    return list(dict.fromkeys(passed_over))


def _drop_averages(found: dict[str | None, list[Block]], layout: Layout) -> list[PassedOver]:
    """Whatever it is called, a sheet is a summary if it has each person's mean or total cut."""
    if len(found) < 2 or any(_holds(theirs[0]) is not _Holds.CUTS for theirs in found.values()):
        return []
    cuts: dict[str | None, dict[str, list[int]]] = {name: defaultdict(list) for name in found}
    for name, blocks in found.items():
        for row in (row for block in blocks for row in rows_in(block, layout)):
            if re.fullmatch("[0-9]{1,5}", cut := row.cells.get("cut", "")):
                cuts[name][name_key(row.cells.get("shuffler") or name or "")].append(int(cut))

    def follows(name: str | None, person: str, own: list[int]) -> bool:
        others = [cut for other in cuts if other != name for cut in cuts[other].get(person, ())]
        return len(own) == 1 and is_worked_out_from(own[0], others)

    summaries = [
        name
        for name, theirs in cuts.items()
        if len(theirs) > 1 and all(follows(name, *each) for each in theirs.items())
    ]
    if len(summaries) > 1:  # a sheet a week, with steady hands
        return []
    for name in summaries:
        del found[name]
    return [PassedOver(str(name), Reason.SUMMARY) for name in summaries]


def _drop_copies(found: dict[str | None, list[Block]], layout: Layout) -> list[PassedOver]:
    """A sheet is a copy if a longer or earlier one has all its recordings."""
    if len(found) < 2:
        return []
    held = {name: Counter(_identities(name, blocks, layout)) for name, blocks in found.items()}
    holder_of: dict[Hashable, str | None] = {}
    copies = []
    for name in sorted(held, key=lambda name: -held[name].total()):
        shared = [each for each in held[name] if each in holder_of]
        long = [each for each in shared if isinstance(each, str)]
        if len(shared) == len(held[name]) and (long or len(shared) > 1):
            copies.append(PassedOver(str(name), Reason.COPY, holder_of[shared[0]]))
            del found[name]
        elif 2 * len(long) >= len(held[name]) > 0:
            raise Refusal(
                f"Sheet {name} has {len(long)} of the riffles of sheet {holder_of[long[0]]}, and "
                "others besides.",
                Give("sheet", then="with the sheets to read"),
            )
        else:
            holder_of |= dict.fromkeys(held[name], name)
    return copies


def _identities(sheet: str | None, blocks: list[Block], layout: Layout) -> Iterator[Hashable]:
    """Cuts and small riffles are the same only in the same row, with the same facts."""
    rows = (row for block in blocks if block.columns for row in rows_in(block, layout))
    for number, row in enumerate(row for row in rows if row.text or "start" not in row.cells):
        if len(row.text) >= _TOO_LONG_TO_REPEAT_BY_CHANCE and _is_irregular(row.text):
            yield row.text.casefold()
        else:
            person = row.cells.get("shuffler") or person_in(sheet or "")
            yield number, row.text, person, *row.cells.items()


def _is_irregular(text: str) -> bool:
    """Not a perfect weave, which anyone may make."""
    return text[2:] != text[:-2]


def _labelled(
    blocks: list[Block], sheet: str | None, found: dict[str | None, list[Block]]
) -> list[Block]:
    person = person_in(sheet) if sheet and len(found) > 1 else None
    if not person:
        return blocks
    return [
        replace(block, lines=[replace(one, label=one.label or person) for one in block.lines])
        for block in blocks
    ]


def _labels_of_the_nameless(blocks: Sequence[Block]) -> Iterator[str]:
    """A line's own name cell wins over any label above it."""
    for block in blocks:
        names = block.columns.get("shuffler", ())
        yield from (one.label for one in block.lines if one.label and not any(map(one.cell, names)))
