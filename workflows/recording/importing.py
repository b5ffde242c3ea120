"""Importing files: all of them or none, and nothing twice."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection

from rifflelab.collect.choices import Labels
from rifflelab.collect.entry import checked_name
from rifflelab.collect.importing import reconcile
from rifflelab.collect.importing.batch import BadRow, ImportBatch, by_fault, shufflers_named
from rifflelab.collect.importing.differences import Differences, RepeatedRows
from rifflelab.collect.importing.folders import File, people_of
from rifflelab.collect.photo.limits import is_picture
from rifflelab.collect.readers.detect import sheets_of
from rifflelab.collect.readers.layout import Layout, LayoutOptions
from rifflelab.collect.readers.reading import rows_of
from rifflelab.collect.readers.restated import Holdings, summaries_among
from rifflelab.collect.readers.rows import InFile
from rifflelab.collect.readers.sheets import layout_of
from rifflelab.collect.readers.summaries import heads_summaries
from rifflelab.collect.slips import size_cautions, slip_cautions, spelling_cautions
from rifflelab.collect.store import recordings
from rifflelab.collect.store.database import back_up, has_database, reading, writing
from rifflelab.collect.store.recordings import Provenance, details_of
from rifflelab.collect.store.remembered import Remembered, remember, remembered_of
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.person import called
from rifflelab.models.recording import SeenCut, Sitting, name_key
from rifflelab.models.refusal import Either, Give, Message, Refusal

_FAULTS_TO_LIST = 20
_IDS_TO_LIST = 200
_WHAT_A_FILE_HOLDS = (
    "Put one on each line, such as TBBTTB..., or write deck orders as AS 10H KD ..., with the "
    "suits S, H, D and C or their signs."
)


@dataclass(frozen=True)
class Imported:
    """`new` was stored, or in a dry run would have been. The `skipped` rows could not be read.

    `nameless` are the new rows that have no name, in a file whose other names were used.
    """

    file: str
    dry_run: bool
    new: list[reconcile.FileEntry]
    differences: Differences
    skipped: list[BadRow]
    layout: Layout
    names_in_file: list[str]
    new_names: list[str]
    guessed_sizes: set[int]
    nameless: list[reconcile.FileEntry]
    nameless_ids: list[int]

    @property
    def corrected(self) -> list[int]:
        """The recordings that took a later edit from an export."""
        return [old.id for _, old in self.differences.corrected]

    @property
    def entries(self) -> list[reconcile.FileEntry]:
        return [*self.new, *(entry for entry, _ in self.differences.repeats)]

    @property
    def size_cautions(self) -> list[Message]:
        again = Give("cards", STANDARD_DECK, then="after you remove the sitting and mend the file")
        first: dict[tuple[str, int], InFile] = {}
        for new in (new for new in self.new if new.details.cards in self.guessed_sizes):
            first.setdefault((new.details.shuffler, new.details.cards), new.place)
        return [
            caution
            for (who, cards), place in first.items()
            for caution in size_cautions(cards, again, place, f"for {called(who)}")
        ]

    @property
    def slip_cautions(self) -> list[Message]:
        kinds = dict.fromkeys(new.entry.observation.shuffle for new in self.new)
        slips = (one for new in self.new for one in slip_cautions(new.entry.observation, new.place))
        return [*(one for kind in kinds for one in spelling_cautions(kind)), *slips]


@dataclass(frozen=True)
class ImportedClass:
    """The `refused` files were skipped. Those `passed_over` lay in a folder, and hold no riffles.

    The `summaries` only restate the other files.
    `merged` are the people that the files are called after, if all went to one shuffler.
    `other_names` are on files or folders, beside the name that was used.
    """

    dry_run: bool
    imported: list[Imported]
    refused: list[Message]
    passed_over: list[Path]
    summaries: list[Path]
    merged: list[str]
    other_names: list[str]


@dataclass(frozen=True)
class _ReadFile:
    path: Path
    layout: Layout
    batch: ImportBatch
    names_in_file: list[str]
    remembered: Mapping[str, Remembered]

    def is_known(self, name: str) -> bool:
        return self.remembered[name_key(name)].name is not None


def import_files(
    database: Path,
    files: Sequence[File],
    options: LayoutOptions,
    *,
    shuffler: str | None = None,
    renames: bool = True,
    dry_run: bool = False,
    skip_bad: bool = False,
) -> Imported | ImportedClass:
    """`shuffler` has the rows with no name and, if it `renames`, a lone file's lone name too."""
    if len(files) != 1 or files[0].folder:
        return _import_a_class(database, files, options, shuffler, dry_run, skip_bad)
    read = _read(database, files[0], options, shuffler, renames=renames)
    _check_usable(read, skip_bad)
    with (reading if dry_run else writing)(database) as connection:
        return _take_in(connection, read, stores=not dry_run)


def who_gained(result: Imported | ImportedClass) -> dict[str, list[reconcile.FileEntry]]:
    """Those who have new recordings in the store, with those recordings."""
    files = [result] if isinstance(result, Imported) else result.imported
    gained = defaultdict(list)
    for new in (new for file in files for new in file.new):
        gained[new.details.shuffler].append(new)
    return {} if result.dry_run else dict(gained)


def _import_a_class(
    database: Path,
    files: Sequence[File],
    options: LayoutOptions,
    shuffler: str | None,
    dry_run: bool,
    skip_bad: bool,
) -> ImportedClass:
    """A row with no name is for `shuffler`, or else for whoever its file is called after."""
    usable, refused, passed_over = [], [], []
    people, lacks_a_name = people_of(files), False
    for file, person in people.items():
        who = shuffler or (None if options.labels else person)
        if options.labels is Labels.NAMES:
            who = person or who or file.own_name
        try:
            read = None if file.is_of_another_kind else _read(database, file, options, who)
            if read is None or (file.folder and not read.layout.blocks):
                passed_over.append(file.path)
            else:
                _check_usable(read, skip_bad)
                usable.append((file, read))
        except Refusal as refusal:
            refused.append(refusal.message)
            lacks_a_name |= not who
    if not usable or (refused and not skip_bad):
        raise _nothing_stored(len(usable), refused, lacks_a_name, passed_over)
    summaries = [] if options.keep_all else _summaries([read for _, read in usable])
    usable = [(file, read) for file, read in usable if file.path not in summaries]
    with _trial_copy(database, dry_run) as target, writing(target) as connection:
        imported = [_take_in(connection, read, stores=True) for _, read in usable]
    nameless = [file for file, read in usable if not (read.names_in_file or options.labels)]
    used = {name_key(person): person for file in nameless if (person := people[file])}
    merged = list(used.values()) if shuffler and len(used) > 1 else []
    names = (name for file in nameless for name in (file.person, file.folders_person) if name)
    others = dict.fromkeys(name for name in names if name_key(name) not in used)
    imported = [replace(one, dry_run=dry_run) for one in imported]
    return ImportedClass(
        dry_run, imported, refused, passed_over, summaries, merged, [] if shuffler else list(others)
    )


def _summaries(files: Sequence[_ReadFile]) -> list[Path]:
    """A person's own file of cuts is no summary, whatever else they handed in."""
    held = {file.path: _holdings_of(file) for file in files}
    found = summaries_among(held)
    return [path for path in found if held[path].is_called_a_summary or len(held[path].cuts) > 1]


def _holdings_of(read: _ReadFile) -> Holdings:
    held = Holdings(heads_summaries(read.path.stem.replace("_", " ")))
    for new in read.batch.file_entries:
        seen = new.entry.observation
        held.add(new.details.shuffler, seen.cut if isinstance(seen, SeenCut) else None)
    return held


@contextmanager
def _trial_copy(database: Path, dry_run: bool) -> Iterator[Path]:
    """A file may repeat one before it, so a dry run of several stores them, but in a copy."""
    if not dry_run:
        yield database
        return
    with TemporaryDirectory() as folder:
        if has_database(database):
            back_up(database, Path(folder, "trial.db"))
        yield Path(folder, "trial.db")


def _nothing_stored(
    usable: int, refused: Sequence[Message], lacks_a_name: bool, passed_over: Sequence[Path]
) -> Refusal:
    to_read_pictures = "To read the pictures there, name them, or give them a folder of their own."
    to_read_pictures *= any(map(is_picture, passed_over))
    if not refused:
        return Refusal(
            "There is no file of riffles there.",
            "Save each as text, CSV, xlsx or JSON.",
            to_read_pictures,
        )
    skip = Give("skip_bad", True, then="to store the rest")
    return Refusal(
        f"Nothing was stored: {len(refused):,} of {usable + len(refused):,} files cannot be read.",
        Either(("mend what is named", skip)) if usable else "",
        Give("labels", Labels.NAMES, when="If each file is one person's") if lacks_a_name else "",
        to_read_pictures,
        details=refused,
    )


def _read(
    database: Path,
    file: File,
    options: LayoutOptions,
    shuffler: str | None,
    *,
    renames: bool = False,
) -> _ReadFile:
    try:
        layout = layout_of(sheets_of(file.data(), options.column), options)
    except Refusal as refusal:
        raise refusal.at(file.path, "Nothing from it was stored.") from None
    rows = reconcile.latest_versions(rows_of(layout))
    names_in_file = shufflers_named(rows)
    # Fetched beforehand, so that the database is not held while a long file is read.
    with reading(database) as connection:
        names = [*names_in_file, shuffler or ""]
        remembered = {name_key(name): remembered_of(connection, name) for name in names}
    if shuffler is not None:
        shuffler = remembered[name_key(shuffler)].name or checked_name(shuffler)
    batch = ImportBatch(
        rows,
        options.entries,
        shuffler,
        lambda name: remembered[name_key(name)],
        layout.dates,
        # The one name that is left of a class's sheets is no name for the whole file.
        renames=renames and not (layout.by_labels and layout.has_other_peoples_sheets),
    )
    rows.clear()
    return _ReadFile(file.path, layout, batch, names_in_file, remembered)


def _check_usable(read: _ReadFile, skip_bad: bool) -> None:
    good, bad_rows = len(read.batch.file_entries), read.batch.bad_rows
    if not good and not bad_rows:
        raise Refusal(f"{read.path} holds no riffles.", _WHAT_A_FILE_HOLDS)
    if bad_rows and not (skip_bad and good):
        skip = Give("skip_bad", True, then=f"to store the other {good:,}")
        raise Refusal(
            f"Nothing from {read.path} was stored.",
            Either(("mend the file", skip)) if good and not read.batch.wrong_end else "",
            details=by_fault(bad_rows, _FAULTS_TO_LIST),
        )


def _take_in(connection: Connection, read: _ReadFile, *, stores: bool) -> Imported:
    entries, source = read.batch.file_entries, read.path.name.encode(errors="replace").decode()
    related = recordings.sittings_sharing(connection, {new.fingerprint for new in entries}, source)
    stored = list(map(reconcile.StoredEntry.of, related))
    matched = reconcile.matched_with(entries, stored)
    placement = reconcile.placement_of(matched, read.is_known)
    differences = Differences(matched, stored, source)
    if stores:
        _correct(connection, differences.corrected, source)
        _store(connection, placement, source)
    shufflers = dict.fromkeys(new.details.shuffler for new in entries)
    names_were_used = any(new.name == new.name_in_file for new in entries)
    nameless = [new for new in placement.new if names_were_used and not new.name_in_file]
    nameless = nameless if len(shufflers) > 1 else []
    ids = (
        recordings.recording_with_key(connection, new.entry.key) for new in nameless[:_IDS_TO_LIST]
    )
    return Imported(
        nameless=nameless,
        nameless_ids=[one.id for one in ids if one],
        file=str(read.path),
        dry_run=not stores,
        new=placement.new,
        differences=differences,
        skipped=read.batch.bad_rows,
        layout=read.layout,
        names_in_file=read.names_in_file,
        new_names=[name for name in shufflers if not read.is_known(name)],
        guessed_sizes=read.batch.guessed_sizes,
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
