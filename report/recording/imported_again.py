"""What `import` found when it set a file beside the rows of it that are stored already."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator

from rifflelab.collect.entry import Entry, read_backwards, with_halves_swapped
from rifflelab.collect.importing.reconcile import FileEntry, StoredEntry
from rifflelab.models.names import name_key
from rifflelab.models.recording import SeenCut, SeenPattern
from rifflelab.report.blocks.page import Note, Page, Picture, counted, listed
from rifflelab.workflows.recording.correcting import SITTING_FACTS
from rifflelab.workflows.recording.importing import Imported

_MOST_TO_LIST = 10
_MOST_IDS_IN_A_COMMAND = 200
_TURNS: dict[str, Callable[[Entry], Entry]] = {
    "--reverse": read_backwards,
    "--swap-halves": with_halves_swapped,
    "--reverse --swap-halves": lambda entry: with_halves_swapped(read_backwards(entry)),
}


def some(items: list[str]) -> str:
    more = [f"{len(items) - _MOST_TO_LIST:,} more"] if len(items) > _MOST_TO_LIST else []
    return listed(items[:_MOST_TO_LIST] + more)


def repeats_page(result: Imported) -> Page:
    page: Page = []
    if result.corrected:
        verb = "It would correct" if result.dry_run else "Corrected"
        page.append(f"{verb} {_named(result.corrected)}, as the export has a later edit.")
    for caution, commands in _findings(result):
        page.append(f"Caution: {caution}")
        if commands:
            page.append(Picture("\n".join(commands)))
    edited = [
        existing.id
        for new, existing in result.repeats
        if existing.provenance.edits > new.edits and existing.observation != new.entry.observation
    ]
    if edited:
        page.append(Note(f"The store has a later edit of {_named(edited)}, and keeps it."))
    if removed := sum(existing.removed for _, existing in result.repeats):
        page.append(Note(f"You removed {removed:,} of the old rows; `restore` brings them back."))
    if not all(new.is_distinctive or new.exported for new, _ in result.repeats):
        page.append(Note("If these are new and only look the same, give them their own --date."))
    return page


def repeats_cautions(result: Imported) -> list[str]:
    return ["\n".join([caution, *commands]) for caution, commands in _findings(result)]


def _findings(result: Imported) -> Iterator[tuple[str, list[str]]]:
    """Each with the commands that would settle it. None of them is run unasked."""
    if gone := [existing.id for existing in result.no_longer_in_file]:
        ids = " ".join(map(str, gone[:_MOST_IDS_IN_A_COMMAND]))
        yield (
            f"The store still counts {_named(gone)}, which the file no longer has. If you mended "
            "or deleted that in the file, take out the old version:",
            [f"rifflelab remove {ids}"],
        )
    if commands := _edits_to_match(result):
        yield (
            "The store has some of the old rows otherwise, and was left as it is. Where the file "
            "is right:",
            _capped(commands),
        )
    yield from _other_owners(result)
    if result.holders_of_copies:
        yield f"Riffles of this file are also stored under {some(result.holders_of_copies)}.", []


def _edits_to_match(result: Imported) -> list[str]:
    """A whole sitting is turned only if that would set every one of its recordings right."""
    by_sitting = defaultdict(list)
    for new, existing in result.repeats:
        if not existing.removed:
            by_sitting[existing.sitting].append((new, existing))
    commands = []
    for sitting, pairs in by_sitting.items():
        subject = f"rifflelab edit --sitting {sitting.id}"
        unedited = [
            (new, existing) for new, existing in pairs if existing.provenance.edits == new.edits
        ]
        different = [pair for pair in unedited if pair[1].observation != pair[0].entry.observation]
        is_whole = len(unedited) == result.sitting_sizes[sitting.id]
        if different and is_whole and (turn := _turn_between(unedited)):
            commands.append(f"{subject} {turn}")
        else:
            commands += [
                f"rifflelab edit {old.id} {_turn_between([(new, old)]) or _retyped(new, old)}"
                for new, old in different
            ]
        for fact in SITTING_FACTS:
            said = {getattr(new.details, fact) for new, _ in pairs}
            if len(said) == 1 and (value := said.pop()) not in (None, getattr(sitting, fact)):
                commands.append(f"{subject} --{fact} {shlex.quote(str(value))}")
    return commands


def _turn_between(pairs: list[tuple[FileEntry, StoredEntry]]) -> str | None:
    for option, turn in _TURNS.items():
        if all(turn(new.entry).observation == existing.observation for new, existing in pairs):
            return option
    return None


def _retyped(new: FileEntry, existing: StoredEntry) -> str:
    """The arguments of `edit` that make the recording what the file says."""
    seen, old = new.entry.observation, existing.observation
    size = "" if seen.cards == old.cards else f" --cards {seen.cards}"
    if isinstance(seen, SeenCut):
        return f"cut {seen.cut}{size}"
    if isinstance(seen, SeenPattern):
        was_separated = isinstance(old, SeenPattern) and old.separated
        flag = " --separated" if seen.separated else " --no-separated" * was_separated
        return f"{seen.pattern}{size}{flag}"
    if existing.end == hash(new.entry.end) and existing.start == hash(new.entry.start):
        return f"--riffles {seen.riffles}"
    start, end = (shlex.quote(" ".join(deck)) for deck in (new.entry.start, new.entry.end))
    return f"{end} --start {start} --riffles {seen.riffles}"


def _other_owners(result: Imported) -> Iterator[tuple[str, list[str]]]:
    names = defaultdict(set)
    for new, existing in result.repeats:
        if not existing.removed:
            names[existing.sitting].add(new.details.shuffler)
    owners, commands = [], []
    for sitting, theirs in names.items():
        if set(map(name_key, theirs)) == {name_key(sitting.shuffler)}:
            continue
        owners.append(sitting.shuffler)
        if len(theirs) == 1:
            name = shlex.quote(theirs.pop())
            commands.append(f"rifflelab edit --sitting {sitting.id} --shuffler {name}")
        else:
            commands.append(f"rifflelab remove --sitting {sitting.id}   # and import again")
    if owners:
        yield (
            f"Old rows of this file are stored under {some(list(dict.fromkeys(owners)))}, and "
            "stay there. If that is the wrong name:",
            _capped(commands),
        )


def _capped(commands: list[str]) -> list[str]:
    more = len(commands) - _MOST_TO_LIST
    return commands[:_MOST_TO_LIST] + ([f"# and {counted(more, 'other')}"] if more > 0 else [])


def _named(ids: list[int]) -> str:
    return f"recording{'s' * (len(ids) > 1)} {some(list(map(str, ids)))}"
