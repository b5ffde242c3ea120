"""What `import` found when it set a file beside the rows of it that are stored already."""

from collections.abc import Iterator, Sequence

from rifflelab.collect.options import SITTING_FACTS
from rifflelab.models.mends import Give, RunCommand
from rifflelab.models.refusal import Message
from rifflelab.report.blocks.page import Caution, Note, Page, Picture, counted, listed
from rifflelab.report.voices import TERMINAL
from rifflelab.workflows.recording.importing import Imported

_MOST_TO_LIST = 10
_MOST_IDS_IN_A_COMMAND = 200


def some(items: Sequence[object]) -> str:
    more = [f"{len(items) - _MOST_TO_LIST:,} more"] if len(items) > _MOST_TO_LIST else []
    return listed([*map(str, items[:_MOST_TO_LIST]), *more])


def repeats_page(result: Imported, *, with_commands: bool) -> Page:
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
            page.append(Caution(Message(cause, RunCommand(commands[0].command, when=when))))
    if edited := found.edited_in_store:
        page.append(Note(f"The store has a later edit of {_named(edited)}, and keeps it."))
    if found.removed:
        restore = RunCommand("restore", ("ID",), when="To bring one back")
        page.append(Note(Message(f"You removed {found.removed:,} of the old rows.", restore)))
    if found.may_be_chance:
        own_date = Give("date", how="another", when="If these are new and only look the same")
        page.append(Note(Message("", own_date)))
    return page


def repeats_cautions(result: Imported) -> list[str]:
    return [
        f"{cause} {when}:\n{_pasteable(commands)}" if commands else cause
        for cause, when, commands in _findings(result)
    ]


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
        subjects = some(list(dict.fromkeys(map(_subject, found.edits))))
        cause = f"The store differs from the file in {subjects}, and was left as it is."
        yield cause, "Where the file is right", found.edits
    if found.moves:
        owners = some(list(dict.fromkeys(sitting.shuffler for sitting in found.moves)))
        cause = f"Old rows of this file are stored under {owners}, and stay there."
        yield cause, "If that is the wrong name", list(found.moves.values())
    if found.holders_of_copies:
        yield f"Riffles of this file are also stored under {some(found.holders_of_copies)}.", "", []


def _subject(edit: RunCommand) -> str:
    if edit.arguments:
        return f"recording {edit.arguments[0]}"
    facts = (f"the {fact} of " for fact in SITTING_FACTS if fact in edit.options)
    return f"{''.join(facts)}sitting {edit.options['sitting']}"


def _pasteable(commands: list[RunCommand]) -> str:
    lines = [
        TERMINAL.command_line(command) + (command.then and f"   # {command.then}")
        for command in commands[:_MOST_TO_LIST]
    ]
    more = len(commands) - _MOST_TO_LIST
    return "\n".join(lines + [f"# and {counted(more, 'other')}"] * (more > 0))


def _named(ids: list[int]) -> str:
    return f"recording{'s' * (len(ids) > 1)} {some(ids)}"
