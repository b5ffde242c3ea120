"""`add` and `import`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from rifflelab.cli.options import YES, AsJson, Except, Who, argument, database, flag, switch
from rifflelab.cli.output import answer
from rifflelab.collect.choices import (
    DateOrder,
    Labels,
    MendingOptions,
    NotationOptions,
    Runs,
    SittingOptions,
)
from rifflelab.models.refusal import Either, Give, Refusal


def add(
    context: typer.Context,
    who: Who,
    text: list[str] | None = argument(
        "TEXT", "A pattern, packet sizes, a deck order or pictures of one."
    ),
    *,
    written: NotationOptions,
    mending: MendingOptions,
    sitting: SittingOptions,
    new_sitting: bool = switch("--new-sitting", "Begin a sitting, as when trying a new habit."),
    yes: bool = YES,
    as_json: AsJson = False,
) -> None:
    """Add one riffle, deck order, cut or other shuffle.

    A pattern has T or B for the half that each card came from, top card first.

    \b
    rifflelab add me TBBTTB...
    rifflelab add me LRRLLR... --top L --read drop-order
    rifflelab add me "2 1 1 3 ..." --cut 24 --read drop-order
    rifflelab add me "AH KD 2H ..." --start new-deck --riffles 2
    rifflelab add me table.jpg --start new-deck --riffles 3
    rifflelab add me --cut 24
    rifflelab add me "2 9 14 6 21" --shuffle overhand
    """
    from rifflelab.cli.photos import Checker, pictures_in, without_orders
    from rifflelab.collect.notation.changes import changes_in_options
    from rifflelab.collect.notation.orders import order_as_typed
    from rifflelab.collect.options import entry_options
    from rifflelab.report.recording.echo import added_page
    from rifflelab.report.recording.listing import recording_document
    from rifflelab.report.recording.onward import to_the_answer
    from rifflelab.workflows.recording import adding
    from rifflelab.workflows.recording.expecting import expected_next
    from rifflelab.workflows.recording.readiness import readiness_of

    if not text and written.cut is None:
        cause = f"There is nothing to add for {who[:60]!r}."
        raise Refusal(cause, "Give the shuffler's name, and then the riffle.")
    checker, changes = Checker(yes, as_json), changes_in_options(mending, text or ())
    options, entry = checker.with_start_read(entry_options(written, sitting)), " ".join(text or ())
    if pictures := pictures_in(text or ()):
        order = checker.order_in(pictures, expected_next(database(context), who, options), changes)
        entry, changes = order_as_typed(order, options.read), ()
    added = adding.add(
        database(context),
        who,
        entry,
        options,
        note=sitting.note,
        repair=written.repair,
        changes=changes,
        new_sitting=new_sitting,
    )
    document = recording_document(added.stored) | {"cautions": added.cautions}
    page = without_orders(added_page(added)) if pictures and not yes else added_page(added)
    onward = to_the_answer(readiness_of(database(context), [added.stored]))
    answer(as_json, [*page, onward], document)


def import_(
    context: typer.Context,
    files: list[Path] = argument(
        "FILE",
        "Plain text, CSV, TSV, xlsx or JSON files, pictures, or a folder of them.",
        required=True,
    ),
    shuffler: str | None = flag("WHO", "Whose riffles, where the file does not say."),
    dry_run: bool = switch("--dry-run", "Preview, and store nothing."),
    skip_bad: bool = switch("--skip-bad", "Store the good rows, and list the others."),
    column: str | None = flag("NAME", "The heading or number of the column of riffles."),
    sheet: list[str] | None = flag("NAME", "Read this sheet, and no other. May be repeated."),
    runs: Runs | None = flag("WAY", "across or down: how a riffle's cells lie, if unclear."),
    dates: DateOrder | None = flag("ORDER", "day-first, month-first or year-first."),
    labels: Labels | None = flag(
        "KIND", "names, if labels, headings, sheets or files name the shufflers; or ignore."
    ),
    fill_down: bool = switch("--fill-down", "An empty name, date or deck repeats the one above."),
    keep_all: bool = switch("--keep-all", "Read what looks like a total, summary or copy too."),
    yes: bool = YES,
    *,
    written: Annotated[NotationOptions, Except("repair")],
    sitting: SittingOptions,
    as_json: AsJson = False,
) -> None:
    """Add the riffles in files or a folder. Rows that are already stored are not added again.

    A text file has a riffle on each line.
    A table has headings such as name, date and pattern.
    In a folder, each file may be called after its shuffler.

    \b
    rifflelab import riffles.txt --shuffler me
    rifflelab import class.xlsx --dry-run
    rifflelab import homework/ --skip-bad
    """
    from rifflelab.cli.photos import Checker
    from rifflelab.collect.importing.folders import files_at
    from rifflelab.collect.options import entry_options
    from rifflelab.collect.readers.layout import LayoutOptions
    from rifflelab.report.recording.imported import imported_document, imported_page
    from rifflelab.report.recording.onward import TO_THE_RANKING, to_the_answer
    from rifflelab.workflows.recording.importing import import_files, who_gained
    from rifflelab.workflows.recording.photo_chains import chains_among, with_chains_read
    from rifflelab.workflows.recording.readiness import readiness_of

    checker, found = Checker(yes, as_json), files_at(files)
    entries = entry_options(written, sitting).but(sitting_note=sitting.note)
    entries = checker.with_start_read(entries)
    options = LayoutOptions(entries, column, sheet or (), runs, labels, dates, fill_down, keep_all)
    if has_pictures := bool(chains_among(found)):
        check = partial(checker.step_of_a_chain, skip_bad=skip_bad)
        found = with_chains_read(found, entries, shuffler, check)
    take_in = partial(
        import_files, database(context), found, options, shuffler=shuffler, skip_bad=skip_bad
    )
    is_unconfirmed = has_pictures and not (yes or dry_run)
    if is_unconfirmed and not checker.agrees_to(imported_page(take_in(dry_run=True)), "Store it?"):
        to_store = Give("yes", True, then="once you have checked it")
        raise Refusal("Nothing was stored.", Either(("answer y", to_store)))
    result = take_in(dry_run=dry_run)
    page, gained = imported_page(result), who_gained(result)
    page += [TO_THE_RANKING] * (len(gained) > 1)
    for theirs in list(gained.values())[:1]:
        page.append(to_the_answer(readiness_of(database(context), theirs)))
    answer(as_json, page, imported_document(result))
