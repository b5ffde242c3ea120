"""Looking through what is stored."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path

from rifflelab.collect.database import reading
from rifflelab.collect.shufflers import all_names, known_shuffler
from rifflelab.collect.store import (
    Correction,
    Stored,
    corrections_of,
    known_recording,
    known_sitting,
    latest_recordings,
    recordings_by,
)
from rifflelab.collect.totals import Totals, totals_by_shuffler
from rifflelab.models.recording import SeenCut, Sitting

RECORDINGS_A_PAGE = 40


@dataclass
class RecordingCounts:
    recordings: int = 0
    riffles: int = 0
    cuts_alone: int = 0
    simulated: int = 0
    sittings: set[Sitting] = field(default_factory=set)

    def count(self, stored: Stored) -> None:
        seen = stored.entry.observation
        self.recordings += 1
        self.riffles += seen.riffles
        self.cuts_alone += isinstance(seen, SeenCut)
        self.simulated += seen.riffles * stored.sitting.simulated
        self.sittings.add(stored.sitting)


@dataclass(frozen=True)
class Listing:
    """Either the recordings in use or the `removed` ones. `others` counts those left out."""

    shuffler: str
    recordings: list[Stored]
    removed: bool
    others: int


@dataclass(frozen=True)
class Leaf:
    """One page of a shuffler's recordings, latest first."""

    totals: Totals
    recordings: list[Stored]
    removed: bool
    number: int
    pages: int


def tally_of(recordings: Iterable[Stored]) -> RecordingCounts:
    tally = RecordingCounts()
    for stored in recordings:
        tally.count(stored)
    return tally


def everyone(database: Path) -> dict[str, RecordingCounts]:
    with reading(database) as connection:
        tallies = {name: RecordingCounts() for name in all_names(connection)}
        for stored in recordings_by(connection, None):
            tallies[stored.sitting.shuffler].count(stored)
    return tallies


def listing(database: Path, who: str, *, removed: bool = False) -> Listing:
    with reading(database) as connection:
        shuffler = known_shuffler(connection, who)
        recordings = list(recordings_by(connection, shuffler, with_removed=True))
    wanted = [stored for stored in recordings if stored.removed == removed]
    return Listing(shuffler.name, wanted, removed, len(recordings) - len(wanted))


def totals(database: Path) -> list[Totals]:
    """Everyone's, without reading a recording."""
    with reading(database) as connection:
        return totals_by_shuffler(connection) if connection else []


def totals_of(database: Path, who: str) -> Totals:
    with reading(database) as connection:
        shuffler = known_shuffler(connection, who)
        assert connection is not None
        return totals_by_shuffler(connection, shuffler)[0]


def leaf(database: Path, who: str, number: int = 1, *, removed: bool = False) -> Leaf:
    """A number past either end gives the nearest page."""
    with reading(database) as connection:
        shuffler = known_shuffler(connection, who)
        assert connection is not None
        [own] = totals_by_shuffler(connection, shuffler)
        pages = max(ceil((own.removed if removed else own.recordings) / RECORDINGS_A_PAGE), 1)
        number = min(max(number, 1), pages)
        skip = (number - 1) * RECORDINGS_A_PAGE
        recordings = latest_recordings(
            connection, shuffler, removed=removed, skip=skip, count=RECORDINGS_A_PAGE
        )
    return Leaf(own, recordings, removed, number, pages)


def one_sitting(database: Path, sitting_id: int) -> Sitting:
    with reading(database) as connection:
        return known_sitting(connection, sitting_id)


def one_recording(database: Path, recording_id: int) -> tuple[Stored, list[Correction]]:
    with reading(database) as connection:
        stored = known_recording(connection, recording_id)
        assert connection is not None
        return stored, corrections_of(connection, recording_id)
