"""Deciding a file's layout: how each sheet is laid out, and which of them are read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rifflelab.collect.choices import Labels
from rifflelab.collect.readers.cells import has_a_riffle
from rifflelab.collect.readers.columns import (
    HEADER_SEARCH_ROWS,
    TEXT_FIELDS,
    named_column,
    no_such_column,
    plain_heading,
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
from rifflelab.collect.readers.restated import Holdings, copies_among, identities, summaries_among
from rifflelab.collect.readers.rows import FileSheet, Line
from rifflelab.collect.readers.summaries import count_in, heads_summaries, is_figure
from rifflelab.collect.readers.table import labelled, table_under, tables_in
from rifflelab.models.recording import name_key
from rifflelab.models.refusal import InOption, Message, Refusal

_FREQUENCY = {"frequency", "freq", "tally", "count", "times", "howmany", "häufigkeit", "anzahl"}
_COUNTS_ITS_CUTS = Message(
    "It counts how often each cut came up.",
    "Give each cut a row of its own, or rename the column of counts if it is something else.",
)


@dataclass(frozen=True, eq=False)
class _Found:
    """A block, and its sheet. `is_alone` there, it is called by the sheet's name."""

    sheet: str | None
    block: Block
    is_alone: bool

    @property
    def person(self) -> str:
        return person_in(self.sheet or "") or ""

    def __str__(self) -> str:
        return self.sheet if self.sheet and self.is_alone else str(self.block.place)


def layout_of(sheets: Sequence[FileSheet], options: LayoutOptions) -> Layout:
    sheets = [sheet for sheet in sheets if sheet.lines]
    chosen = _chosen(sheets, options.sheets)
    passed_over = [
        PassedOver(str(sheet.name), Reason.NOT_CHOSEN if options.sheets else Reason.HIDDEN)
        for sheet in sheets
        if sheet.name not in chosen
    ]
    by_sheet = {sheet.name: _blocks_of(sheet, options) for sheet in sheets if sheet.name in chosen}
    found = [
        _Found(name, block, len(theirs) == 1)
        for name, theirs in by_sheet.items()
        for block in theirs
    ]
    layout = Layout(options.labels is Labels.NAMES, options.fill_down)
    dropped = _not_recordings(found, layout, options)
    found = [one for one in found if one not in dropped]
    used = {one.sheet for one in found}
    passed_over += dict.fromkeys(
        passed._replace(what=one.sheet) if one.sheet and one.sheet not in used else passed
        for one, passed in dropped.items()
        if one.block.lines or one.sheet not in used
    )
    by_sheet_names = layout.by_labels or len(used) > 1
    blocks = [labelled(one.block, one.person * by_sheet_names) for one in found]
    for block in blocks:
        if (is_counted := _counts_its_cuts(block)) or not block.columns:
            unclear = no_such_column(options.column, block.headings)
            refusal = Refusal(_COUNTS_ITS_CUTS) if is_counted else unclear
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
        return [table_under(sheet.headings, lines, options)]
    if turned := down_the_columns(lines, options):
        return [turned]
    if tables := tables_in(lines, options):
        return tables
    if not column:
        return [plain_text(lines, options)]
    numbers = [str(at + 1) for at in range(max(len(line.cells) for line in lines))]
    if column not in numbers:
        return [Block(BlockShape.ROW, lines, {}, cells_in(lines[0]))]
    at = named_column(column, numbers)
    alone = [Line(line.place, [line.cell(at)]) for line in lines]
    return [replace(plain_text(alone, options), unread=unread_columns((), lines, [at]))]


def _not_recordings(
    found: Sequence[_Found], layout: Layout, options: LayoutOptions
) -> dict[_Found, PassedOver]:
    """Among several blocks: those that hold none, summaries and copies.

    Sheets that were asked for are compared only within themselves.
    """
    if options.sheets and len(names := dict.fromkeys(one.sheet for one in found)) > 1:
        apart = ([one for one in found if one.sheet == name] for name in names)
        return dict(pair for own in apart for pair in _not_recordings(own, layout, options).items())
    with_riffles = {one for one in found if _holds_riffles(one.block)}
    usable = [one for one in found if one in with_riffles or _holds_cuts(one.block)]
    if len(found) < 2 or not usable:
        return {}
    dropped = {one: _passed(one, Reason.NO_RIFFLES) for one in found if one not in usable}
    if options.keep_all:
        return dropped
    if len(usable) == 1:
        # It may still be the summary of a table that has yet to be filled in.
        has_empty_table = any(one.block.headings and not one.block.lines for one in found)
        [only] = usable
        if has_empty_table and only not in with_riffles and heads_summaries(only.sheet or ""):
            dropped[only] = _passed(only, Reason.SUMMARY)
        return dropped
    rows = {one: list(rows_in(one.block, layout)) for one in usable if one.block.columns}
    holdings = {one: Holdings(heads_summaries(one.sheet or "")) for one in rows}
    for one, held in holdings.items():
        for row in rows[one]:
            person = row.cells.get("shuffler") or one.person * layout.by_labels
            if one in with_riffles or "cut" in row.cells:
                held.add(person, None if one in with_riffles else count_in(row.cells["cut"]))
    dropped |= {one: _passed(one, Reason.SUMMARY) for one in summaries_among(holdings)}
    # Of two copies the one with names is kept, or else the longer.
    ranked = sorted(rows, key=lambda one: ("" in holdings[one].riffles, -len(rows[one])))
    own = {one: set(identities(rows[one], one.person)) for one in ranked if one not in dropped}
    copies = copies_among(own)
    return dropped | {one: _passed(one, Reason.COPY, str(of)) for one, of in copies.items()}


def _passed(found: _Found, reason: Reason, of: str | None = None) -> PassedOver:
    return PassedOver(found.block.place if found.block.lines else str(found.sheet), reason, of)


def _holds_riffles(block: Block) -> bool:
    """A lone figure under `packets` counts them."""
    if block.shape in (BlockShape.COLUMN, BlockShape.ROWS_OF_PACKETS) or "key" in block.columns:
        return True
    texts = [at for name in TEXT_FIELDS for at in block.columns.get(name, ()) if block.headings]
    cells = [cell for at in texts for cell in block.sample(at)]
    if cells and (len(texts) > 1 or not all(map(is_figure, cells))):
        return True
    return any(map(has_a_riffle, block.lines[:HEADER_SEARCH_ROWS]))


def _holds_cuts(block: Block) -> bool:
    return bool(block.lines) and "cut" in block.columns and not _counts_its_cuts(block)


def _counts_its_cuts(block: Block) -> bool:
    """A frequency table, in which each cut stands once."""
    headings = list(map(plain_heading, block.headings))
    if "cut" not in headings or _FREQUENCY.isdisjoint(headings) or _holds_riffles(block):
        return False
    cuts = block.sample(headings.index("cut"))
    return "shuffler" not in block.columns and len(set(cuts)) == len(cuts)


def _labels_of_the_nameless(blocks: Sequence[Block]) -> Iterator[str]:
    """A line's own name cell wins over any label above it."""
    for block in blocks:
        names = block.columns.get("shuffler", ())
        yield from (one.label for one in block.lines if one.label and not any(map(one.cell, names)))
