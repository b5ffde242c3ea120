"""What `import` did, and what it passed over."""

from collections import Counter
from dataclasses import asdict

from rifflelab.collect.importing.problems import problem_lines
from rifflelab.collect.notation.order_faults import riffles_needed
from rifflelab.collect.slips import about_a_guessed_size, about_the_weave
from rifflelab.models.names import name_key
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.recording import SeenOrder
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


def imported_page(result: Imported, *, with_next_step: bool = True) -> Page:
    page: Page = [_headline(result), *_what_is_new(result)]
    if result.skipped:
        lines = problem_lines(result.skipped, _SKIPPED_TO_LIST)
        page.append(Picture("\n".join([f"Skipped {len(result.skipped):,}:", *lines])))
    page += repeats_page(result) + _notes_on_the_file(result)
    page += caution_page(_cautions(result))
    names = list(dict.fromkeys(incoming.details.shuffler for incoming in result.new))
    if names and with_next_step and not result.dry_run:
        page += name_warnings(result.new_names)
        page.append(Picture(f"Next: {next_command('compare', names[0])}"))
    return page


def imported_document(result: Imported) -> dict[str, object]:
    return {
        "file": result.file,
        "dry_run": result.dry_run,
        "added": len(result.new),
        "riffles": sum(incoming.entry.observation.riffles for incoming in result.new),
        "already_stored": len(result.repeats),
        "corrected": result.corrected,
        "no_longer_in_file": [existing.id for existing in result.no_longer_in_file],
        "shufflers": list(dict.fromkeys(incoming.details.shuffler for incoming in result.new)),
        "skipped": [asdict(problem) for problem in result.skipped],
        "headings": result.passed_over.headings,
        "unused_columns": result.passed_over.unused_columns,
        "unused_sheets": result.passed_over.unused_sheets,
        "cautions": repeats_cautions(result) + _cautions(result),
    }


def _cautions(result: Imported) -> list[str]:
    mend = f"remove the sitting, mend the file and import it with --cards {STANDARD_DECK}."
    sizes = result.guessed_sizes & {new.details.cards for new in result.new}
    weaves = [
        f"{new.place}: {caution}"
        for new in result.new
        for caution in about_the_weave(new.entry.observation)
    ]
    if len(weaves) > _NAMES_TO_LIST:
        weaves[_NAMES_TO_LIST:] = [f"{len(weaves) - _NAMES_TO_LIST:,} more do not interleave."]
    names = [
        f"Column {column} holds {some(values)}, and was not used. If those are the shufflers, "
        "remove the sitting, head that column `name` and import the file again."
        for column, values in result.passed_over.unused_names.items()
        if result.new
    ]
    guesses = [one for cards in sorted(sizes) for one in about_a_guessed_size(cards, mend)]
    return names + guesses + weaves


def _headline(result: Imported) -> str:
    if not result.new and result.corrected:
        return f"{'Dry run. ' * result.dry_run}There are no new rows in {result.file}."
    if not result.new:
        return f"Nothing new: {result.file} is already stored ({_recordings(len(result.repeats))})."
    riffles = sum(incoming.entry.observation.riffles for incoming in result.new)
    what = counted(riffles, "riffle")
    if any(incoming.entry.observation.riffles != 1 for incoming in result.new):
        what = f"{_recordings(len(result.new))} ({what})"
    if any(incoming.details.simulated for incoming in result.new):
        what += ", simulated ones among them,"
    verb = "Dry run, so nothing was stored. It would add" if result.dry_run else "Added"
    old = f" The other {len(result.repeats):,} were already stored." if result.repeats else ""
    return f"{verb} {what} from {result.file}.{old}"


def _recordings(count: int) -> str:
    return counted(count, "recording")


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
    page += [rows_of_13(new.entry.end, new.place) for new in orders[:_ORDERS_TO_READ_BACK]]
    if len(orders) > _ORDERS_TO_READ_BACK:
        page.append(Note("`rifflelab show ID` reads back the later orders."))
    fewer = [
        new.place
        for new in orders
        if isinstance(seen := new.entry.observation, SeenOrder)
        and riffles_needed(seen.order) < seen.riffles
    ]
    if fewer:
        page.append(
            f"Was it one riffle fewer at {some(fewer)}? That would do to make the order. If so, "
            "correct it with `rifflelab edit ID --riffles N`."
        )
    if ambiguous := sum(not new.entry.observation.patterns for new in orders):
        page.append(Note(f"{counted(ambiguous, 'order')} could have been made in several ways."))
    one_of_each = {new.entry.reading: new.entry for new in result.new}
    return page + [Note(how_read(entry)) for entry in list(one_of_each.values())[:_NAMES_TO_LIST]]


def _notes_on_the_file(result: Imported) -> Page:
    passed = result.passed_over
    notes = {
        "Read as headings": passed.headings,
        "Columns not used": list(dict.fromkeys(passed.unused_columns)),
        "Sheets not used": passed.unused_sheets,
    }
    stored_as = {name_key(incoming.details.shuffler) for incoming in result.new}
    if result.new:
        unused = [name for name in result.names_in_file if name_key(name) not in stored_as]
        notes["Named in the file, but given nothing new"] = unused
    return [Note(f"{what}: {some(items)}.") for what, items in notes.items() if items]
