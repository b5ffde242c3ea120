"""Importing a file: all of it or none of it, and nothing twice."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection

from rifflelab.collect.choices import DateOrder, Labels
from rifflelab.collect.entry import checked_name
from rifflelab.collect.importing.batch import ImportBatch, read_batch, shufflers_named
from rifflelab.collect.importing.problems import Problem, problem_lines
from rifflelab.collect.importing.reconcile import (
    FileEntry,
    Placement,
    StoredEntry,
    group_of,
    holders_of_copies,
    matched_with,
    no_longer_in_file,
    placement_of,
)
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.readers.detect import file_bytes, read_contents
from rifflelab.collect.readers.rows import Contents
from rifflelab.collect.store import recordings as store
from rifflelab.collect.store.database import reading, writing
from rifflelab.collect.store.recordings import Provenance, add_entries
from rifflelab.collect.store.remembered import Remembered, remember, remembered_of
from rifflelab.models.names import name_key
from rifflelab.models.recording import Sitting
from rifflelab.models.refusal import Refusal

_PROBLEMS_TO_LIST = 20


@dataclass(frozen=True)
class Imported:
    """`new` was stored, or in a dry run would have been. `repeats` were in the store already.

    `corrected` are the ids of repeats that took a later edit from an export. `sitting_sizes` counts
    the recordings in use in each sitting that has a repeat.
    """

    file: str
    dry_run: bool
    new: list[FileEntry]
    repeats: list[tuple[FileEntry, StoredEntry]]
    corrected: list[int]
    no_longer_in_file: list[StoredEntry]
    holders_of_copies: list[str]
    sitting_sizes: Counter[int]
    skipped: list[Problem]
    passed_over: Contents
    names_in_file: list[str]
    new_names: list[str]
    guessed_sizes: set[int]


def import_file(
    database: Path,
    file: Path,
    options: EntryOptions,
    *,
    shuffler: str | None = None,
    column: str | None = None,
    dates: DateOrder | None = None,
    labels: Labels | None = None,
    dry_run: bool = False,
    skip_bad: bool = False,
    uploaded: bytes | None = None,
) -> Imported:
    """With `uploaded`, those are the file's bytes, and `file` is a name that is never opened."""
    try:
        data = file_bytes(file) if uploaded is None else uploaded
        contents = read_contents(data, options, column, labels)
    except Refusal as refusal:
        raise Refusal(f"{file}: {refusal} Nothing was stored.") from None
    names_in_file = shufflers_named(contents.rows)
    memories = _memories(database, [*names_in_file, shuffler or ""])
    if shuffler is not None:
        shuffler = memories(shuffler).name or checked_name(shuffler)
    batch = read_batch(contents.rows, options, shuffler, memories, dates)
    contents.rows.clear()
    _check_usable(file, batch, skip_bad)

    source = file.name.encode(errors="replace").decode()
    fingerprints = {
        store.fingerprint_in(str(incoming.entry.key)) for incoming in batch.file_entries
    }
    with (reading if dry_run else writing)(database) as connection:
        stored = list(map(StoredEntry.of, store.sittings_sharing(connection, fingerprints, source)))
        matched = matched_with(batch.file_entries, stored)
        placement = placement_of(matched, lambda name: memories(name).name is not None)
        repeats = [(incoming, existing) for incoming, existing in matched if existing]
        corrected = [
            (new, existing) for new, existing in repeats if new.edits > existing.provenance.edits
        ]
        if connection is not None and not dry_run:
            _correct(connection, corrected, source)
            _store(connection, placement, source)
    names = dict.fromkeys(incoming.details.shuffler for incoming in batch.file_entries)
    return Imported(
        file=str(file),
        dry_run=dry_run,
        new=placement.new,
        repeats=repeats,
        corrected=[existing.id for _, existing in corrected],
        no_longer_in_file=no_longer_in_file(matched, stored, source),
        holders_of_copies=holders_of_copies(matched, stored),
        sitting_sizes=Counter(existing.sitting.id for existing in stored if not existing.removed),
        skipped=batch.problems,
        passed_over=contents,
        names_in_file=names_in_file,
        new_names=[name for name in names if memories(name).name is None],
        guessed_sizes=batch.guessed_sizes,
    )


def _memories(database: Path, names: Sequence[str]) -> Callable[[str], Remembered]:
    """Fetched beforehand, so that the database is not held while a long file is read."""
    with reading(database) as connection:
        memories = {name_key(name): remembered_of(connection, name) for name in names}
    return lambda name: memories[name_key(name)]


def _check_usable(file: Path, batch: ImportBatch, skip_bad: bool) -> None:
    file_entries, problems = batch.file_entries, batch.problems
    if not file_entries and not problems:
        raise Refusal(f"{file} holds no riffles. Put one on each line, such as TBBTTB...")
    if problems and not (skip_bad and file_entries):
        advice = f"Mend the file, or give --skip-bad to store the other {len(file_entries):,}."
        lines = [f"Nothing from {file} was stored.", *problem_lines(problems, _PROBLEMS_TO_LIST)]
        raise Refusal(
            "\n".join([*lines, advice] if file_entries and not batch.wrong_end else lines)
        )


def _correct(
    connection: Connection, corrected: list[tuple[FileEntry, StoredEntry]], source: str
) -> None:
    """As with any edit, the recording keeps its id and its earlier text."""
    resized: dict[tuple[int, int], Sitting] = {}
    for incoming, existing in corrected:
        old = store.known_recording(connection, existing.id)
        sitting, cards = old.sitting, incoming.details.cards
        if cards != sitting.cards:
            if (sitting.id, cards) not in resized:
                details = store.details_of(sitting, cards=cards)
                resized[sitting.id, cards] = store.add_sitting(connection, details)
            sitting = resized[sitting.id, cards]
        if incoming.top_hand not in (None, sitting.top_hand):
            details = store.details_of(sitting, top_hand=incoming.top_hand)
            sitting = store.change_sitting(connection, sitting.id, details)
        provenance = replace(old.provenance, edits=incoming.edits)
        new = replace(old, sitting=sitting, entry=incoming.entry, provenance=provenance)
        store.correct(connection, old, new, f"corrected by {source}")


def _store(connection: Connection, placement: Placement, source: str) -> None:
    sittings = dict(placement.sittings)
    groups = defaultdict(list)
    for incoming in placement.new:
        groups[group_of(incoming)].append(incoming)
    for group, file_entries in groups.items():
        details = file_entries[0].details
        if group not in sittings:
            [(top_hand, _)] = Counter(incoming.top_hand for incoming in file_entries).most_common(1)
            details = details.model_copy(update={"top_hand": top_hand})
            sittings[group] = store.add_sitting(connection, details)
        [(usual, _)] = Counter(incoming.entry.reading for incoming in file_entries).most_common(1)
        remember(connection, details.shuffler, usual)
    entries = ((sittings[group_of(incoming)], incoming.entry) for incoming in placement.new)
    provenances = (
        Provenance(source, incoming.naming.names, incoming.edits, position)
        for incoming, position in zip(placement.new, placement.positions, strict=True)
    )
    add_entries(connection, entries, provenances)
