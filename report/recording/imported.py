"""What `import` did, what it passed over, and where the file differs from the store."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from rifflelab.collect.importing.batch import TO_THE_NAME_ABOVE, by_fault, runs_of
from rifflelab.collect.importing.reconcile import FileEntry
from rifflelab.collect.options import SITTING_FACTS
from rifflelab.collect.readers.layout import Reason
from rifflelab.collect.slips import could_be_fewer_riffles
from rifflelab.models.person import called
from rifflelab.models.recording import name_key
from rifflelab.models.refusal import Give, LeaveOut, Message, RunCommand
from rifflelab.models.shuffles import RIFFLE, a_shuffle
from rifflelab.report.blocks.page import (
    Caution,
    Note,
    Page,
    Picture,
    Table,
    caution_page,
    counted,
    some,
)
from rifflelab.report.recording import echo
from rifflelab.report.recording.layout import (
    READ_IT_TOO,
    layout_cautions,
    layout_document,
    places_passed_over,
    sheets_passed_over,
    unused_columns,
    what_is_passed_over,
    what_is_read,
)
from rifflelab.report.voices import TERMINAL
from rifflelab.workflows.recording.importing import Imported, ImportedClass, who_gained

_SKIPPED_TO_LIST = 200
_ORDERS_TO_READ_BACK = 30
_MOST_TO_LIST = 10
_MOST_IDS_IN_A_COMMAND = 200
_TURNS = {"reverse": "backwards", "swap_halves": "with the halves swapped"}


def imported_page(result: Imported | ImportedClass, *, with_commands: bool = True) -> Page:
    """`with_commands` to paste, which only a terminal has a use for."""
    if isinstance(result, Imported):
        files, page = [result], [_headline(result), *_what_is_new(result)]
        page[2:2] = what_is_read(result.layout) if result.dry_run else ()
        page += _remarks(result, with_commands=with_commands)
    else:
        files, page = result.imported, _class_page(result, with_commands=with_commands)
    if with_commands and who_gained(result):
        page += echo.name_warnings(list({name: None for one in files for name in one.new_names}))
    return page


def _remarks(result: Imported, *, with_commands: bool) -> Page:
    page: Page = []
    if result.skipped:
        faults = by_fault(result.skipped, _SKIPPED_TO_LIST)
        page.append(Message(f"Skipped {len(result.skipped):,}:", details=faults))
    page += _repeats_page(result, with_commands=with_commands) + what_is_passed_over(result.layout)
    return page + caution_page(_cautions(result))


def _class_page(result: ImportedClass, *, with_commands: bool) -> Page:
    new = [one for file in result.imported for one in file.new]
    files = counted(len(result.imported), "file")
    rows = [
        (
            file.file,
            some(list(dict.fromkeys(one.details.shuffler for one in file.entries)), 3),
            some(sorted({one.details.cards for one in file.entries})),
            f"{len(file.new):,}",
            f"{len(file.differences.repeats):,}",
        )
        for file in result.imported
    ]
    page: Page = [
        f"{_added(new, result.dry_run)} from {files}." if new else f"Nothing new in {files}.",
        *caution_page(_class_cautions(result)),
        Table(("file", "shuffler", "cards", "new", "stored before"), rows, text_columns=2),
    ]
    ways: dict[str, list[str]] = defaultdict(list)
    for file in result.imported:
        for way in _ways_read(file.new):
            ways[way].append(file.file)
    for way, names in list(ways.items())[:_MOST_TO_LIST]:
        page.append(Note(way if len(ways) == 1 else f"{some(names, 3)}: {way}"))
    if result.passed_over:
        page.append(Note(f"Files passed over: {some(result.passed_over)}."))
    for file in result.imported:
        remarks = what_is_read(file.layout) if result.dry_run else []
        remarks += _remarks(file, with_commands=with_commands)
        page += [f"In {file.file}:", *remarks] if remarks else []
    return page


def _class_cautions(result: ImportedClass) -> list[str]:
    cautions: list[str] = []
    if result.refused:
        skipped = f"Skipped {counted(len(result.refused), 'file')}:"
        cautions.append(Message(skipped, details=result.refused))
    if result.summaries:
        cause = f"Passed over, as summaries of the other files: {some(result.summaries)}."
        cautions.append(Message(cause, READ_IT_TOO))
    if result.other_names:
        cautions.append(
            f"Files or folders are also called {some(result.other_names)}. If those are the "
            "shufflers, import each one's files alone, under that name."
        )
    if result.merged:
        cause = f"The files are called {some(result.merged)}, but all are for one shuffler."
        again = "" if result.dry_run else "after you remove their sittings"
        cautions.append(
            Message(cause, LeaveOut("shuffler", when="If those are people", then=again))
        )
    return cautions


def imported_document(result: Imported | ImportedClass) -> dict[str, object]:
    """Several files have the keys of one, added up, and each one's own under `files`."""
    if isinstance(result, Imported):
        return _document(result)
    files = list(map(_document, result.imported))
    counts = {key: sum(one[key] for one in files) for key in ("added", "riffles", "already_stored")}
    lists = {
        key: [each for one in files for each in one[key]]
        for key, value in files[0].items()
        if isinstance(value, list)
    }
    return {
        "file": ", ".join(one["file"] for one in files),
        "dry_run": result.dry_run,
        **counts,
        **lists,
        "shuffles": sum((one["shuffles"] for one in files), Counter()),
        "shufflers": list(dict.fromkeys(lists["shufflers"])),
        "cautions": _class_cautions(result) + lists["cautions"],
        "files": files,
        "unused_files": list(map(str, result.passed_over + result.summaries)),
        "skipped_files": result.refused,
    }


def _document(result: Imported) -> dict[str, Any]:
    findings = [
        f"{cause} {when}:\n{_pasteable(commands)}" if commands else cause
        for cause, when, commands in _findings(result)
    ]
    return {
        "file": result.file,
        "dry_run": result.dry_run,
        "added": len(result.new),
        "riffles": sum(new.entry.observation.riffles for new in result.new),
        "shuffles": echo.other_shuffles(new.entry.observation for new in result.new),
        "already_stored": len(result.differences.repeats),
        "corrected": result.corrected,
        "no_longer_in_file": result.differences.no_longer_in_file,
        "shufflers": list(dict.fromkeys(new.details.shuffler for new in result.new)),
        "skipped": [
            {"place": str(row.place), "cause": row.fault, "repairs": row.repairs}
            for row in result.skipped
        ],
        "headings": list(map(str, places_passed_over(result.layout, Reason.HEADING))),
        "unused_columns": unused_columns(result.layout),
        "unused_sheets": [sheet.what for sheet in sheets_passed_over(result.layout)],
        "layout": layout_document(result.layout),
        "cautions": findings + _cautions(result),
    }


def _cautions(result: Imported) -> list[str]:
    weaves: list[str] = [*result.slip_cautions]
    if len(weaves) > _MOST_TO_LIST:
        weaves[_MOST_TO_LIST:] = [f"{len(weaves) - _MOST_TO_LIST:,} more are in doubt likewise."]
    doubts = [*layout_cautions(result.layout), *_name_cautions(result)] if result.new else []
    return [*doubts, *result.size_cautions, *weaves]


def _name_cautions(result: Imported) -> Iterator[str]:
    if nameless := result.nameless:
        places, who = runs_of([new.place for new in nameless]), nameless[0].details.shuffler
        got = f"{'would get' if result.dry_run else 'got'} {counted(len(nameless), 'recording')}"
        cause = f"There is no name in {some(places)}, so {called(who)} {got}."
        if result.dry_run:
            yield Message(cause, TO_THE_NAME_ABOVE)
        else:
            remove = RunCommand(
                "remove", tuple(result.nameless_ids), when="If they belong to the name above"
            )
            yield Message(
                cause, remove, replace(TO_THE_NAME_ABOVE, when="Then", then="and import again")
            )
    spellings = defaultdict(list)
    for name in result.names_in_file:
        spellings["".join(filter(str.isalnum, name_key(name)))].append(name)
    for alike in (names for names in spellings.values() if len(names) > 1):
        rename = RunCommand(
            "edit", (), {"sitting": "N", "shuffler": alike[0]}, when="If they are one"
        )
        yield Message(f"The file names {some(list(map(repr, alike)))} as different people.", rename)
    given_to = {one.name for one in result.entries}
    if unused := [name for name in result.names_in_file if name_key(name) not in given_to]:
        others = some(list(dict.fromkeys(new.details.shuffler for new in result.new)))
        yield f"The file names {some(unused)}, but its riffles go to {others}."


def _headline(result: Imported) -> str:
    repeats = len(result.differences.repeats)
    if not result.new and result.corrected:
        return (
            f"There are no new rows in {result.file}.{' Nothing is changed yet.' * result.dry_run}"
        )
    if not result.new:
        return f"Nothing new: {result.file} is already stored ({counted(repeats, 'recording')})."
    old = f" The other {repeats:,} {_was(repeats)} already stored." if repeats else ""
    return f"{_added(result.new, result.dry_run)} from {result.file}.{old}"


def _added(entries: Sequence[FileEntry], dry_run: bool) -> str:
    seen = [new.entry.observation for new in entries]
    what = echo.tally(seen, echo.shared_technique(new.details.technique for new in entries))
    if any(one.riffles > 1 for one in seen):
        what = f"{counted(len(entries), 'recording')} ({what})"
    if any(new.details.simulated for new in entries):
        what += ", simulated ones among them,"
    return f"{'Nothing is stored yet. It would add' if dry_run else 'Added'} {what}"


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
    orders = [new for new in result.new if new.entry.end]
    if not first.entry.end:
        page += echo.pictures(first.entry)
    if orders:
        page.append(echo.spread(orders[0].entry.start, "The starting order"))
    for new in orders[:_ORDERS_TO_READ_BACK]:
        shuffle = new.entry.observation.shuffle
        after = f", after {a_shuffle(shuffle)}" * (shuffle != RIFFLE)
        page.append(echo.spread(new.entry.end, f"{new.place}{after}"))
    if len(orders) > _ORDERS_TO_READ_BACK:
        show = RunCommand("show", ("ID",), when="To read one back")
        page.append(Note(Message("The later orders are not shown.", show)))
    if fewer := [new.place for new in orders if could_be_fewer_riffles(new.entry.observation)]:
        asked = f"Was it one riffle fewer at {some(fewer)}? That would do to make the order."
        page.append(Message(asked, RunCommand("edit", ("ID",), {"riffles": "N"}, when="If so")))
    riffled = (new.entry.observation for new in orders if new.entry.observation.riffles)
    if ambiguous := sum(not seen.patterns for seen in riffled):
        page.append(Note(f"{counted(ambiguous, 'order')} could have been made in several ways."))
    return page + list(map(Note, _ways_read(result.new)))


def _ways_read(entries: Sequence[FileEntry]) -> list[str]:
    one_of_each = list({new.entry.reading: new.entry for new in entries}.values())
    return list(dict.fromkeys(map(echo.how_read, one_of_each[:_MOST_TO_LIST])))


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
        page.append(Note(f"Your later edit of {_named(edited)} is kept."))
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
            f"{_named(gone).capitalize()} {'are' if gone[1:] else 'is'} still counted, but no "
            "longer in the file.",
            "To take out what you mended or deleted in the file",
            [RunCommand("remove", tuple(gone[:_MOST_IDS_IN_A_COMMAND]))],
        )
    if found.edits:
        cause = f"{_how_they_were_stored(found.edits)} That was not changed."
        yield cause, "If the file is right", found.edits
    if found.moves:
        owners = some(list(dict.fromkeys(sitting.shuffler for sitting in found.moves)))
        cause = f"Old rows of this file are stored under {owners}, and stay there."
        yield cause, "If that is the wrong name", list(found.moves.values())
    if holders := found.holders_of_copies:
        yield f"Riffles of this file are also stored under {some(holders)}.", "", []


def _how_they_were_stored(edits: Sequence[RunCommand]) -> str:
    """`Sitting 3 was stored with another date than the file has.`"""
    subjects: dict[tuple[str, str], dict[object, None]] = defaultdict(dict)
    for edit in edits:
        fact = next((name for name in edit.options if name in SITTING_FACTS), None)
        way = f"with {f'another {fact}' if fact else 'other cards'} than the file has"
        if "shuffle" in edit.options:
            way = "as another kind of shuffle than the file now gives"
        if turns := [words for name, words in _TURNS.items() if name in edit.options]:
            way = f"{' and '.join(turns)}, compared with the file"
        if "sitting" in edit.options:
            subjects["sitting", way][edit.options["sitting"]] = None
        else:
            subjects["recording", way][edit.arguments[0]] = None
    return " ".join(
        f"{_named(list(ids), noun).capitalize()} {_was(len(ids))} stored {way}."
        for (noun, way), ids in subjects.items()
    )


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


def _named(ids: Sequence[object], noun: str = "recording") -> str:
    return f"{noun}{'s' * (len(ids) > 1)} {some(ids)}"


def _was(count: int) -> str:
    return "was" if count == 1 else "were"
