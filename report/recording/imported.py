"""What `import` did, and what it passed over."""

from collections import Counter
from collections.abc import Sequence

from rifflelab.collect.importing.problems import by_fault
from rifflelab.collect.slips import could_be_fewer_riffles
from rifflelab.models.mends import RunCommand
from rifflelab.models.names import name_key
from rifflelab.models.recording import SeenOrder
from rifflelab.models.refusal import Message
from rifflelab.report.blocks.page import Note, Page, Picture, Table, caution_page, counted
from rifflelab.report.recording.echo import (
    describe,
    how_read,
    name_warnings,
    next_command,
    pictures,
    rows_of_13,
)
from rifflelab.report.recording.imported_again import repeats_cautions, repeats_page, some
from rifflelab.workflows.recording.importing import Imported

_SKIPPED_TO_LIST = 200
_ORDERS_TO_READ_BACK = 30
_NAMES_TO_LIST = 10


def imported_page(result: Imported, *, with_commands: bool = True) -> Page:
    """`with_commands` to paste, which only a terminal has a use for."""
    page: Page = [_headline(result), *_what_is_new(result)]
    if result.skipped:
        faults = by_fault(result.skipped, _SKIPPED_TO_LIST)
        page.append(Message(f"Skipped {len(result.skipped):,}:", details=faults))
    page += repeats_page(result, with_commands=with_commands) + _notes_on_the_file(result)
    page += caution_page(_cautions(result))
    names = list(dict.fromkeys(new.details.shuffler for new in result.new))
    if names and with_commands and not result.dry_run:
        page += name_warnings(result.new_names)
        page.append(Picture(f"Next: {next_command('compare', names[0])}"))
    return page


def imported_document(result: Imported) -> dict[str, object]:
    return {
        "file": result.file,
        "dry_run": result.dry_run,
        "added": len(result.new),
        "riffles": sum(new.entry.observation.riffles for new in result.new),
        "already_stored": len(result.differences.repeats),
        "corrected": result.corrected,
        "no_longer_in_file": result.differences.no_longer_in_file,
        "shufflers": list(dict.fromkeys(new.details.shuffler for new in result.new)),
        "skipped": [
            {"place": str(row.place), "cause": row.fault, "repairs": row.repairs}
            for row in result.skipped
        ],
        "headings": list(map(str, result.passed_over.headings)),
        "unused_columns": result.passed_over.unused_columns,
        "unused_sheets": result.passed_over.unused_sheets,
        "cautions": repeats_cautions(result) + _cautions(result),
    }


def _cautions(result: Imported) -> list[str]:
    weaves: list[str] = [*result.weave_cautions]
    if len(weaves) > _NAMES_TO_LIST:
        weaves[_NAMES_TO_LIST:] = [f"{len(weaves) - _NAMES_TO_LIST:,} more do not interleave."]
    names = [
        f"Column {column} holds {some(values)}, and was not used. If those are the shufflers, "
        "remove the sitting, head that column `name` and import the file again."
        for column, values in result.passed_over.unused_names.items()
        if result.new
    ]
    return [*names, *result.size_cautions, *weaves]


def _headline(result: Imported) -> str:
    repeats = len(result.differences.repeats)
    if not result.new and result.corrected:
        return f"{'Dry run. ' * result.dry_run}There are no new rows in {result.file}."
    if not result.new:
        return f"Nothing new: {result.file} is already stored ({counted(repeats, 'recording')})."
    riffles = sum(new.entry.observation.riffles for new in result.new)
    what = counted(riffles, "riffle")
    if any(new.entry.observation.riffles != 1 for new in result.new):
        what = f"{counted(len(result.new), 'recording')} ({what})"
    if any(new.details.simulated for new in result.new):
        what += ", simulated ones among them,"
    verb = "Dry run, so nothing was stored. It would add" if result.dry_run else "Added"
    old = f" The other {repeats:,} were already stored." if repeats else ""
    return f"{verb} {what} from {result.file}.{old}"


def _what_is_new(result: Imported) -> Page:
    if not result.new:
        return []
    counts = Counter((new.details.shuffler, new.details.cards) for new in result.new)
    rows = [(name, str(cards), f"{count:,}") for (name, cards), count in counts.items()]
    first = result.new[0]
    page: Page = [
        Table(("shuffler", "cards", "recordings"), rows),
        f"The first ({first.place}): {describe(first.entry)}",
    ]
    orders = [new for new in result.new if isinstance(new.entry.observation, SeenOrder)]
    if not first.entry.end:
        page += pictures(first.entry)
    if orders:
        page.append(rows_of_13(orders[0].entry.start, "The starting order"))
    page += [rows_of_13(new.entry.end, str(new.place)) for new in orders[:_ORDERS_TO_READ_BACK]]
    if len(orders) > _ORDERS_TO_READ_BACK:
        page.append(
            Note(Message("", RunCommand("show", ("ID",), when="To read a later order back")))
        )
    if fewer := [new.place for new in orders if could_be_fewer_riffles(new.entry.observation)]:
        asked = f"Was it one riffle fewer at {some(fewer)}? That would do to make the order."
        page.append(Message(asked, RunCommand("edit", ("ID",), {"riffles": "N"}, when="If so")))
    if ambiguous := sum(not new.entry.observation.patterns for new in orders):
        page.append(Note(f"{counted(ambiguous, 'order')} could have been made in several ways."))
    one_of_each = {new.entry.reading: new.entry for new in result.new}
    return page + [Note(how_read(entry)) for entry in list(one_of_each.values())[:_NAMES_TO_LIST]]


def _notes_on_the_file(result: Imported) -> Page:
    passed = result.passed_over
    notes: dict[str, Sequence[object]] = {
        "Read as headings": passed.headings,
        "Columns not used": list(dict.fromkeys(passed.unused_columns)),
        "Sheets not used": passed.unused_sheets,
    }
    stored_as = {name_key(new.details.shuffler) for new in result.new}
    if result.new:
        unused = [name for name in result.names_in_file if name_key(name) not in stored_as]
        notes["Named in the file, but given nothing new"] = unused
    return [Note(f"{what}: {some(items)}.") for what, items in notes.items() if items]
