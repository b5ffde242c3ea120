"""Importing a file: all of it or none of it, and nothing twice."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection

from rifflelab.collect.choices import DateOrder, Labels
from rifflelab.collect.entry import checked_name
from rifflelab.collect.importing import reconcile
from rifflelab.collect.importing.batch import BadRow, ImportBatch, by_fault, shufflers_named
from rifflelab.collect.importing.differences import Differences, RepeatedRows
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.readers.detect import file_bytes, read_contents
from rifflelab.collect.readers.rows import Contents
from rifflelab.collect.slips import size_cautions, weave_cautions
from rifflelab.collect.store import recordings
from rifflelab.collect.store.database import reading, writing
from rifflelab.collect.store.recordings import Provenance, details_of
from rifflelab.collect.store.remembered import Remembered, remember, remembered_of
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.recording import Sitting, name_key
from rifflelab.models.refusal import Either, Give, Message, Refusal

_FAULTS_TO_LIST = 20


@dataclass(frozen=True)
class Imported:
    """`new` was stored, or in a dry run would have been. The `skipped` rows could not be read."""

    file: str
    dry_run: bool
    new: list[reconcile.FileEntry]
    differences: Differences
    skipped: list[BadRow]
    passed_over: Contents
    names_in_file: list[str]
    new_names: list[str]
    guessed_sizes: set[int]

    @property
    def corrected(self) -> list[int]:
        """The recordings that took a later edit from an export."""
        return [old.id for _, old in self.differences.corrected]

    @property
    def size_cautions(self) -> list[Message]:
        again = Give("cards", STANDARD_DECK, then="after you remove the sitting and mend the file")
        sizes = self.guessed_sizes & {new.details.cards for new in self.new}
        return [caution for cards in sorted(sizes) for caution in size_cautions(cards, again)]

    @property
    def weave_cautions(self) -> list[Message]:
        return [one for new in self.new for one in weave_cautions(new.entry.observation, new.place)]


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
        raise refusal.at(file, "Nothing was stored.") from None
    contents.rows = reconcile.latest_versions(contents.rows)
    names_in_file = shufflers_named(contents.rows)
    # Fetched beforehand, so that the database is not held while a long file is read.
    with reading(database) as connection:
        names = [*names_in_file, shuffler or ""]
        by_key = {name_key(name): remembered_of(connection, name) for name in names}

    def remembered(name: str) -> Remembered:
        return by_key[name_key(name)]

    if shuffler is not None:
        shuffler = remembered(shuffler).name or checked_name(shuffler)
    batch = ImportBatch(contents.rows, options, shuffler, remembered, dates)
    contents.rows.clear()
    _check_usable(file, batch, skip_bad)

    source = file.name.encode(errors="replace").decode()
    fingerprints = {new.fingerprint for new in batch.file_entries}
    with (reading if dry_run else writing)(database) as connection:
        related = recordings.sittings_sharing(connection, fingerprints, source)
        stored = list(map(reconcile.StoredEntry.of, related))
        matched = reconcile.matched_with(batch.file_entries, stored)
        placement = reconcile.placement_of(matched, lambda name: remembered(name).name is not None)
        differences = Differences(matched, stored, source)
        if not dry_run:
            _correct(connection, differences.corrected, source)
            _store(connection, placement, source)
    shufflers = dict.fromkeys(new.details.shuffler for new in batch.file_entries)
    return Imported(
        file=str(file),
        dry_run=dry_run,
        new=placement.new,
        differences=differences,
        skipped=batch.bad_rows,
        passed_over=contents,
        names_in_file=names_in_file,
        new_names=[name for name in shufflers if remembered(name).name is None],
        guessed_sizes=batch.guessed_sizes,
    )


def _check_usable(file: Path, batch: ImportBatch, skip_bad: bool) -> None:
    good = len(batch.file_entries)
    if not good and not batch.bad_rows:
        raise Refusal(f"{file} holds no riffles.", "Put one on each line, such as TBBTTB...")
    if batch.bad_rows and not (skip_bad and good):
        skip = Give("skip_bad", True, then=f"to store the other {good:,}")
        raise Refusal(
            f"Nothing from {file} was stored.",
            Either(("mend the file", skip)) if good and not batch.wrong_end else "",
            details=by_fault(batch.bad_rows, _FAULTS_TO_LIST),
        )


def _correct(connection: Connection, corrected: RepeatedRows, source: str) -> None:
    """As with any edit, the recording keeps its id and its earlier text."""
    resized: dict[tuple[int, int], Sitting] = {}
    for new, match in corrected:
        old = recordings.known_recording(connection, match.id)
        sitting, cards = old.sitting, new.details.cards
        if cards != sitting.cards:
            if (sitting.id, cards) not in resized:
                details = details_of(sitting, cards=cards)
                resized[sitting.id, cards] = recordings.add_sitting(connection, details)
            sitting = resized[sitting.id, cards]
        if new.top_hand not in (None, sitting.top_hand):
            sitting = recordings.change_sitting(connection, sitting, top_hand=new.top_hand)
        provenance = replace(old.provenance, edits=new.edits)
        after = replace(old, sitting=sitting, entry=new.entry, provenance=provenance)
        recordings.correct(connection, old, after, f"corrected by {source}")


def _store(connection: Connection, placement: reconcile.Placement, source: str) -> None:
    sittings = dict(placement.sittings)
    groups = defaultdict(list)
    for new in placement.new:
        groups[new.group].append(new)
    for group, file_entries in groups.items():
        details = file_entries[0].details
        if group not in sittings:
            [(top_hand, _)] = Counter(new.top_hand for new in file_entries).most_common(1)
            details = details.model_copy(update={"top_hand": top_hand})
            sittings[group] = recordings.add_sitting(connection, details)
        [(usual, _)] = Counter(new.entry.reading for new in file_entries).most_common(1)
        remember(connection, details.shuffler, usual)
    entries = (
        (sittings[new.group], new.entry, Provenance(source, new.names, new.edits, position))
        for new, position in zip(placement.new, placement.positions, strict=True)
    )
    recordings.add_entries(connection, entries)
