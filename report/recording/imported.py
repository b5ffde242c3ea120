"""What `import` did, what it passed over, and where the file differs from the store."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rifflelab.collect.importing.batch import by_fault, first_few
from rifflelab.collect.slips import could_be_fewer_riffles
from rifflelab.models.recording import SeenOrder, name_key
from rifflelab.models.refusal import Give, Message, RunCommand
from rifflelab.report.blocks.page import (
    Caution,
    Note,
    Page,
    Picture,
    Table,
    caution_page,
    counted,
    listed,
)
from rifflelab.report.recording import echo
from rifflelab.report.voices import TERMINAL
from rifflelab.workflows.recording.importing import Imported

_SKIPPED_TO_LIST = 200
_ORDERS_TO_READ_BACK = 30
_MOST_TO_LIST = 10
_MOST_IDS_IN_A_COMMAND = 200


def imported_page(result: Imported, *, with_commands: bool = True) -> Page:
    """`with_commands` to paste, which only a terminal has a use for."""
    page: Page = [_headline(result), *_what_is_new(result)]
    if result.skipped:
        faults = by_fault(result.skipped, _SKIPPED_TO_LIST)
        page.append(Message(f"Skipped {len(result.skipped):,}:", details=faults))
    page += _repeats_page(result, with_commands=with_commands) + _notes_on_the_file(result)
    page += caution_page(_cautions(result))
    if result.new and with_commands and not result.dry_run:
        page += echo.name_warnings(result.new_names)
        command = echo.next_command("compare", result.new[0].details.shuffler)
        page.append(Picture(f"Next: {command}"))
    return page


def imported_document(result: Imported) -> dict[str, object]:
    findings = [
        f"{cause} {when}:\n{_pasteable(commands)}" if commands else cause
        for cause, when, commands in _findings(result)
    ]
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
        "cautions": findings + _cautions(result),
    }


def _cautions(result: Imported) -> list[str]:
    weaves: list[str] = [*result.weave_cautions]
    if len(weaves) > _MOST_TO_LIST:
        weaves[_MOST_TO_LIST:] = [f"{len(weaves) - _MOST_TO_LIST:,} more do not interleave."]
    names = [
        f"Column {column} holds {_some(values)}, and was not used. If those are the shufflers, "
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
        f"The first ({first.place}): {echo.describe(first.entry)}",
    ]
    orders = [new for new in result.new if isinstance(new.entry.observation, SeenOrder)]
    if not first.entry.end:
        page += echo.pictures(first.entry)
    if orders:
        page.append(echo.spread(orders[0].entry.start, "The starting order"))
    page += [echo.spread(new.entry.end, str(new.place)) for new in orders[:_ORDERS_TO_READ_BACK]]
    if len(orders) > _ORDERS_TO_READ_BACK:
        show = RunCommand("show", ("ID",), when="To read one back")
        page.append(Note(Message("The later orders are not shown.", show)))
    if fewer := [new.place for new in orders if could_be_fewer_riffles(new.entry.observation)]:
        asked = f"Was it one riffle fewer at {_some(fewer)}? That would do to make the order."
        page.append(Message(asked, RunCommand("edit", ("ID",), {"riffles": "N"}, when="If so")))
    if ambiguous := sum(not new.entry.observation.patterns for new in orders):
        page.append(Note(f"{counted(ambiguous, 'order')} could have been made in several ways."))
    one_of_each = list({new.entry.reading: new.entry for new in result.new}.values())
    return page + [Note(echo.how_read(entry)) for entry in one_of_each[:_MOST_TO_LIST]]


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
    return [Note(f"{what}: {_some(items)}.") for what, items in notes.items() if items]


def _repeats_page(result: Imported, *, with_commands: bool) -> Page:
    page: Page = []
    found = result.differences
    if result.corrected:
        verb = "It would correct" if result.dry_run else "Corrected"
        page.append(f"{verb} {_named(result.corrected)}, as the export has a later edit.")
    for cause, when, commands in _findings(result):
        if not commands:
            page.append(Caution(cause))
        elif with_commands:
            page += [Caution(f"{cause} {when}:"), Picture(_pasteable(commands))]
        else:
            steps = [Message("", one, place=_subject(one)) for one in commands[:_MOST_TO_LIST]]
            page += [Caution(f"{cause} {when}:"), *steps]
    if edited := found.edited_in_store:
        page.append(Note(f"The store has a later edit of {_named(edited)}, and keeps it."))
    if found.removed:
        restore = RunCommand("restore", ("ID",), when="To bring one back")
        page.append(Note(Message(f"You removed {found.removed:,} of the old rows.", restore)))
    if found.may_be_chance:
        own_date = Give("date", how="their own", when="If these are new and only look the same")
        page.append(Note(Message("", own_date)))
    return page


def _findings(result: Imported) -> Iterator[tuple[str, str, list[RunCommand]]]:
    """Each cause, with the commands that would settle it and when to run them."""
    found = result.differences
    if gone := found.no_longer_in_file:
        yield (
            f"The store still counts {_named(gone)}, which the file no longer has.",
            "To take out an old version that you mended or deleted in the file",
            [RunCommand("remove", tuple(gone[:_MOST_IDS_IN_A_COMMAND]))],
        )
    if found.edits:
        subjects = _some(list(dict.fromkeys(map(_subject, found.edits))))
        cause = f"The store differs from the file in {subjects}, and was left as it is."
        yield cause, "Where the file is right", found.edits
    if found.moves:
        owners = _some(list(dict.fromkeys(sitting.shuffler for sitting in found.moves)))
        cause = f"Old rows of this file are stored under {owners}, and stay there."
        yield cause, "If that is the wrong name", list(found.moves.values())
    if holders := found.holders_of_copies:
        yield f"Riffles of this file are also stored under {_some(holders)}.", "", []


def _subject(mend: RunCommand) -> str:
    if "sitting" in mend.options:
        return f"sitting {mend.options['sitting']}"
    return _named(mend.arguments if mend.command == "remove" else mend.arguments[:1])


def _pasteable(commands: list[RunCommand]) -> str:
    lines = [
        TERMINAL.command_line(command) + (command.then and f"   # {command.then}")
        for command in commands[:_MOST_TO_LIST]
    ]
    more = len(commands) - _MOST_TO_LIST
    return "\n".join(lines + [f"# and {counted(more, 'other')}"] * (more > 0))


def _named(ids: Sequence[object]) -> str:
    return f"recording{'s' * (len(ids) > 1)} {_some(ids)}"


def _some(items: Sequence[object]) -> str:
    return listed(list(map(str, first_few(items, _MOST_TO_LIST))))
