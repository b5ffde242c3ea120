"""Looking through what is stored."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from rifflelab.collect.database import reading
from rifflelab.collect.shufflers import all_names, known_shuffler
from rifflelab.collect.store import (
    Correction,
    Stored,
    corrections_of,
    known_recording,
    recordings_by,
)
from rifflelab.models.recording import SeenCut, Sitting


@dataclass
class Tally:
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


def tally_of(recordings: Iterable[Stored]) -> Tally:
    tally = Tally()
    for stored in recordings:
        tally.count(stored)
    return tally


def everyone(database: Path) -> dict[str, Tally]:
    with reading(database) as connection:
        tallies = {name: Tally() for name in all_names(connection)}
        for stored in recordings_by(connection, None):
            tallies[stored.sitting.shuffler].count(stored)
    return tallies


def listing(database: Path, who: str, *, removed: bool = False) -> Listing:
    with reading(database) as connection:
        shuffler = known_shuffler(connection, who)
        recordings = list(recordings_by(connection, shuffler, with_removed=True))
    wanted = [stored for stored in recordings if stored.removed == removed]
    return Listing(shuffler.name, wanted, removed, len(recordings) - len(wanted))


def one_recording(database: Path, recording_id: int) -> tuple[Stored, list[Correction]]:
    with reading(database) as connection:
        stored = known_recording(connection, recording_id)
        assert connection is not None
        return stored, corrections_of(connection, recording_id)
