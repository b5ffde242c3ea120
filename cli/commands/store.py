"""Commands on what is stored: look at it, correct it, copy it."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from rifflelab.cli.options import YES, AsJson, Except, Who, argument, database, flag, switch
from rifflelab.cli.output import answer, printable, show, show_json
from rifflelab.collect.choices import ExportFormat, MendingOptions, NotationOptions, SittingOptions
from rifflelab.models.refusal import Give, Refusal, RunCommand
from rifflelab.report.blocks.page import Page, counted


def number(typed: str) -> int:
    """Of a recording. A shuffler's name is what is most often typed in its place."""
    try:
        return int(typed)
    except ValueError:
        mend = "Run `rifflelab list WHO` to see the ids."
        raise typer.BadParameter(f"{typed[:40]!r} is not a recording's number. {mend}") from None


ANYONE = argument("WHO", "A shuffler. Without one, everyone.")
IDS = argument("ID", "Recordings, from `list WHO`.", parser=number)
SITTING = flag("N", "A whole sitting, in place of an ID.", rich_help_panel=SittingOptions.heading)


def list_(
    context: typer.Context,
    who: str | None = ANYONE,
    removed: bool = switch("--removed", "List removed recordings."),
    last: int = flag("N", "How many recordings to print. JSON has all.", default=200, min=1),
    as_json: AsJson = False,
) -> None:
    """List the shufflers, or one shuffler's sittings and recordings."""
    from rifflelab.report.recording import listing as report
    from rifflelab.workflows.recording import browsing

    if who is None:
        if removed:
            mend = RunCommand("list", ("WHO",), {"removed": True})
            raise Refusal("Whose removed recordings?", mend)
        totals = browsing.totals(database(context))
        answer(as_json, report.everyone_page(totals), report.everyone_document(totals))
        return
    listing = browsing.listing(database(context), who, removed=removed)
    if as_json:
        show_json(report.listing_document(listing))
    else:
        show(report.listing_page(listing, last))


def show_(
    context: typer.Context,
    recording: int = argument("ID", "A recording, from `list WHO`.", required=True, parser=number),
    as_json: AsJson = False,
) -> None:
    """Draw one recording, with what was typed and how it was read."""
    from rifflelab.report.recording.listing import recording_document, recording_page
    from rifflelab.workflows.recording.browsing import one_recording

    found = one_recording(database(context), recording)
    answer(as_json, recording_page(*found), recording_document(*found))


def edit(
    context: typer.Context,
    recording: int | None = argument("ID", "A recording, from `list WHO`.", parser=number),
    text: list[str] | None = argument(
        "TEXT", "What it should have been, or pictures of that order."
    ),
    reverse: bool = switch("--reverse", "It was read backwards."),
    swap_halves: bool = switch("--swap-halves", "The top half was taken for the bottom."),
    carry: bool = switch("--carry", "Swap or rename the same cards along its chain of orders."),
    separated: bool | None = flag(None, "Whether the halves were prepared, not cut."),
    shuffler: str | None = flag("WHO", "Move the sitting to this shuffler."),
    yes: bool = YES,
    *,
    written: Annotated[NotationOptions, Except("separated")],
    mending: MendingOptions,
    sitting: int | None = SITTING,
    details: SittingOptions,
    as_json: AsJson = False,
) -> None:
    """Correct one recording, or a whole sitting. The old text is kept.

    \b
    rifflelab edit 7 TBBTTB...
    rifflelab edit 7 --delete 12 --insert 30:top
    rifflelab edit --sitting 2 --reverse
    """
    from rifflelab.cli.photos import Checker, pictures_in
    from rifflelab.collect.notation.changes import changes_in_options
    from rifflelab.collect.notation.orders import order_as_typed
    from rifflelab.collect.options import entry_options
    from rifflelab.report.recording.listing import edited_document, edited_page
    from rifflelab.workflows.recording import correcting
    from rifflelab.workflows.recording.expecting import expected_in_place_of

    checker, changes = Checker(yes, as_json), changes_in_options(mending, text or ())
    options = checker.with_start_read(entry_options(written, details).but(separated=separated))
    entry = " ".join(text) if text else None
    if recording is not None and (pictures := pictures_in(text or ())):
        expected = expected_in_place_of(database(context), recording, options)
        order = checker.order_in(pictures, expected, changes)
        entry, changes = order_as_typed(order, options.read), ()
    change = correcting.Edit(
        options,
        text=entry,
        repair=written.repair,
        separated=separated,
        reverse=reverse,
        swap_halves=swap_halves,
        note=details.note,
        shuffler=shuffler,
        cards=changes,
        carry=carry,
    )
    edited = correcting.edit(database(context), recording, sitting, change)
    answer(as_json, edited_page(edited), edited_document(edited))


def remove(
    context: typer.Context,
    recordings: list[int] | None = IDS,
    sitting: int | None = SITTING,
    as_json: AsJson = False,
) -> None:
    """Leave recordings out of every answer. `restore` brings them back."""
    from rifflelab.report.recording.listing import removed_page
    from rifflelab.workflows.recording import correcting

    ids = correcting.remove(database(context), recordings or [], sitting)
    answer(as_json, removed_page(ids, sitting), {"removed": ids})


def restore(
    context: typer.Context,
    recordings: list[int] | None = IDS,
    sitting: int | None = SITTING,
    as_json: AsJson = False,
) -> None:
    """Bring back removed recordings."""
    from rifflelab.report.recording.listing import restored_page
    from rifflelab.workflows.recording import correcting

    ids = correcting.restore(database(context), recordings or [], sitting)
    answer(as_json, restored_page(ids), {"restored": ids})


def rename(
    context: typer.Context,
    who: Who,
    name: str = argument("NAME", "The new name.", required=True),
    as_json: AsJson = False,
) -> None:
    """Give a shuffler another name."""
    from rifflelab.report.recording.echo import name_warnings
    from rifflelab.workflows.recording import correcting

    old, new = correcting.rename(database(context), who, name)
    page: Page = [f"{old} is now called {new}.", *name_warnings([new])]
    answer(as_json, page, {"was": old, "shuffler": new})


def export(
    context: typer.Context,
    who: str | None = ANYONE,
    output: str | None = flag("FILE", "Without it, standard output.", "--output", "-o"),
    form: ExportFormat | None = flag(
        "KIND", "csv or jsonl, if FILE's name does not say.", "--format"
    ),
    as_json: AsJson = False,
) -> None:
    """Write recordings as CSV or JSON Lines that `import` reads back whole."""
    from rifflelab.workflows.recording import copying

    if output is not None:
        count = copying.export_file(database(context), who, _destination(output), form)
        page: Page = [f"Wrote {counted(count, 'recording')} to {output}."]
        answer(as_json, page, {"file": output, "recordings": count})
    elif as_json:
        lines = Give("format", "jsonl", when="For JSON Lines")
        raise Refusal("--json reports on a file.", Give("output", "FILE"), lines)
    else:
        text = io.StringIO(newline=None)
        copying.export(database(context), who, text, form or ExportFormat.CSV)
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8")
        sys.stdout.write(printable(text.getvalue()) if sys.stdout.isatty() else text.getvalue())


def backup(
    context: typer.Context,
    target: str | None = argument("FILE", "A file or folder. Without it, beside the database."),
    as_json: AsJson = False,
) -> None:
    """Copy the whole database, safely even while it is in use."""
    from rifflelab.workflows.recording import copying

    copy = copying.backup(database(context), _destination(target) if target else None)
    page: Page = [f"Backed up to {copy}. To use the copy, name it with --db."]
    answer(as_json, page, {"file": str(copy)})


def _destination(typed: str) -> Path:
    """A Path forgets the slash at its end, and would take a missing folder for a file."""
    if typed.endswith(("/", os.sep, "/.")) and not Path(typed).is_dir():
        raise Refusal(f"There is no folder {typed}.", "Make it first, or name a file.")
    return Path(typed)
