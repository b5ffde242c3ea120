"""Looking through what is stored. Reading never creates a database."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from math import ceil
from pathlib import Path

from sqlalchemy import Connection

from rifflelab.collect.store import recordings
from rifflelab.collect.store.database import has_database, reading
from rifflelab.collect.store.recordings import Correction, StoredRecording
from rifflelab.collect.store.shufflers import (
    Shuffler,
    Totals,
    all_names,
    known_shuffler,
    totals_by_shuffler,
)
from rifflelab.models.recording import Recording, Sitting
from rifflelab.models.refusal import Give, Refusal
from rifflelab.workflows.recording.rereading import size_is_open

RECORDINGS_A_PAGE = 40


@dataclass(frozen=True)
class Listing:
    """Either the recordings in use or the `removed` ones. `others` counts those left out."""

    shuffler: str
    recordings: list[StoredRecording]
    removed: bool
    others: int


@dataclass(frozen=True)
class RecordingsPage:
    """One page of the recordings in use, or of the `removed` ones, latest first."""

    recordings: list[StoredRecording]
    removed: bool
    number: int
    pages: int


@dataclass(frozen=True)
class SittingPage:
    """A correction names the version that it was made from: of the facts, or of the whole."""

    sitting: Sitting
    shown: RecordingsPage
    removed: int
    facts_version: str
    version: str


def listing(database: Path, who: str, *, removed: bool = False) -> Listing:
    with reading(database) as connection:
        shuffler = known_shuffler(connection, who)
        theirs = list(recordings.recordings_by(connection, shuffler, with_removed=True))
    wanted = [stored for stored in theirs if stored.removed == removed]
    return Listing(shuffler.name, wanted, removed, len(theirs) - len(wanted))


def check_exists(database: Path) -> None:
    """For a path that was written in a program, where no file is more often a slip than news."""
    if not has_database(database) and not database.exists():
        raise Refusal("There is no such file.", Give("database", how="another"), place=database)


def in_use(database: Path, who: str | None) -> list[StoredRecording]:
    """One shuffler's recordings, or everyone's, in the order recorded."""
    with reading(database) as connection:
        shuffler = None if who is None else known_shuffler(connection, who)
        return list(recordings.recordings_by(connection, shuffler))


def totals(database: Path) -> list[Totals]:
    """Everyone's, without reading a recording."""
    with reading(database) as connection:
        return totals_by_shuffler(connection)


def totals_of(database: Path, who: str) -> Totals:
    with reading(database) as connection:
        return totals_by_shuffler(connection, who)[0]


def recordings_page(
    database: Path, who: str, number: int = 1, *, removed: bool = False, kept: int | None = None
) -> RecordingsPage:
    """A number past either end gives the nearest page.

    The recording `kept` keeps its place though it has just left the list, and its page is shown.
    """
    with reading(database) as connection:
        return _page_of(connection, known_shuffler(connection, who), number, removed, kept)


def sitting_page(
    database: Path, sitting_id: int, number: int = 1, *, kept: int | None = None
) -> SittingPage:
    with reading(database) as connection:
        sitting = recordings.known_sitting(connection, sitting_id)
        return SittingPage(
            sitting,
            _page_of(connection, sitting, number, False, kept),
            len(recordings.latest_ids(connection, sitting, removed=True)),
            recordings.facts_version(sitting),
            recordings.sitting_version(connection, sitting),
        )


def _page_of(
    connection: Connection, of: Shuffler | Sitting, number: int, removed: bool, kept: int | None
) -> RecordingsPage:
    ids = recordings.latest_ids(connection, of, removed=removed, also=kept)
    pages = max(ceil(len(ids) / RECORDINGS_A_PAGE), 1)
    number = ids.index(kept) // RECORDINGS_A_PAGE + 1 if kept in ids else min(max(number, 1), pages)
    shown = ids[(number - 1) * RECORDINGS_A_PAGE : number * RECORDINGS_A_PAGE]
    latest_first = recordings.recordings_with(connection, shown)[::-1]
    return RecordingsPage(latest_first, removed, number, pages)


def chain_around(
    database: Path, stored: StoredRecording
) -> tuple[StoredRecording | None, StoredRecording | None]:
    """The order that this one starts from, and the one that starts from it."""
    with reading(database) as connection:
        earlier = recordings.chain_neighbour(connection, stored, later=False)
        return earlier, recordings.chain_neighbour(connection, stored, later=True)


def one_recording(database: Path, recording_id: int) -> tuple[StoredRecording, list[Correction]]:
    with reading(database) as connection:
        stored = recordings.known_recording(connection, recording_id)
        return stored, recordings.corrections_of(connection, recording_id)


def may_be_a_standard_deck(database: Path, stored: StoredRecording) -> bool:
    """Whether a correction may give it that many cards unasked."""
    with reading(database) as connection:
        return size_is_open(connection, stored)


def shuffler_names(database: Path) -> list[str]:
    with reading(database) as connection:
        return all_names(connection)


def last_change(database: Path) -> tuple[int, int] | None:
    """Differs after any change to the database, so an answer kept under it is never stale."""
    try:
        found = database.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size


def version_of(found: Sequence[Recording]) -> str:
    """Differs with anything that an analysis is given."""
    return sha256(repr(found).encode()).hexdigest()


def last_change_of(database: Path, who: str) -> object:
    """Like `last_change`, but other people's recordings do not move it."""
    return _version_at(database, who, last_change(database))


@lru_cache(maxsize=256)
def _version_at(database: Path, who: str, change: object) -> object:
    """Open pages ask every few seconds, so the recordings are read once for each `change`."""
    try:
        return version_of(recordings_of(database, who))
    except Refusal:  # renamed, perhaps
        return change


def recordings_of(database: Path, who: str) -> list[Recording]:
    """In the order recorded, without removed ones. The name ignores case and may start with @."""
    with reading(database) as connection:
        shuffler = known_shuffler(connection, who)
        return [stored.recording for stored in recordings.recordings_by(connection, shuffler)]
