"""Looking through what is stored. Reading never creates a database."""

from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path

from rifflelab.collect.entry import checked_name
from rifflelab.collect.store import recordings
from rifflelab.collect.store.database import reading
from rifflelab.collect.store.recordings import Correction, StoredRecording
from rifflelab.collect.store.remembered import Remembered, remembered_of
from rifflelab.collect.store.shufflers import Totals, all_names, known_shuffler, totals_by_shuffler
from rifflelab.models.recording import Recording, Sitting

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
    """One page of a shuffler's recordings, latest first."""

    totals: Totals
    recordings: list[StoredRecording]
    removed: bool
    number: int
    pages: int


def listing(database: Path, who: str, *, removed: bool = False) -> Listing:
    with reading(database) as connection:
        shuffler = known_shuffler(connection, who)
        theirs = list(recordings.recordings_by(connection, shuffler, with_removed=True))
    wanted = [stored for stored in theirs if stored.removed == removed]
    return Listing(shuffler.name, wanted, removed, len(theirs) - len(wanted))


def totals(database: Path) -> list[Totals]:
    """Everyone's, without reading a recording."""
    with reading(database) as connection:
        return totals_by_shuffler(connection)


def totals_of(database: Path, who: str) -> Totals:
    with reading(database) as connection:
        return totals_by_shuffler(connection, who)[0]


def recordings_page(
    database: Path, who: str, number: int = 1, *, removed: bool = False
) -> RecordingsPage:
    """A number past either end gives the nearest page."""
    with reading(database) as connection:
        shuffler = known_shuffler(connection, who)
        [own] = totals_by_shuffler(connection, who)
        pages = max(ceil((own.removed if removed else own.recordings) / RECORDINGS_A_PAGE), 1)
        number = min(max(number, 1), pages)
        skip = (number - 1) * RECORDINGS_A_PAGE
        shown = recordings.latest_recordings(
            connection, shuffler, removed=removed, skip=skip, count=RECORDINGS_A_PAGE
        )
    return RecordingsPage(own, shown, removed, number, pages)


def one_sitting(database: Path, sitting_id: int) -> Sitting:
    with reading(database) as connection:
        return recordings.known_sitting(connection, sitting_id)


def one_recording(database: Path, recording_id: int) -> tuple[StoredRecording, list[Correction]]:
    with reading(database) as connection:
        stored = recordings.known_recording(connection, recording_id)
        return stored, recordings.corrections_of(connection, recording_id)


def shuffler_names(database: Path) -> list[str]:
    with reading(database) as connection:
        return all_names(connection)


def remembered_for(database: Path, who: str) -> Remembered:
    """What is remembered of a shuffler, who may be new. `name` is how it would be stored."""
    with reading(database) as connection:
        remembered = remembered_of(connection, who)
    return replace(remembered, name=remembered.name or checked_name(who))


def latest_sitting(database: Path, who: str) -> Sitting | None:
    with reading(database) as connection:
        return recordings.latest_sitting(connection, who)


def last_change(database: Path) -> tuple[int, int] | None:
    """Differs after any change to the database, so an answer kept under it is never stale."""
    try:
        found = database.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size


def recordings_of(database: Path, who: str) -> list[Recording]:
    """In the order recorded, without removed ones. The name ignores case and may start with @."""
    with reading(database) as connection:
        shuffler = known_shuffler(connection, who)
        return [stored.recording for stored in recordings.recordings_by(connection, shuffler)]
