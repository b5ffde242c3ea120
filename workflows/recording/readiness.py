"""Whether someone has recorded enough for an answer."""

from dataclasses import dataclass
from pathlib import Path

from rifflelab.collect.store.database import reading
from rifflelab.collect.store.shufflers import largest_group, totals_by_shuffler
from rifflelab.models.recording import FEWEST_RIFFLES


@dataclass(frozen=True)
class Readiness:
    """Of the deck size and technique that has most riffles, since a verdict pools no others."""

    who: str
    riffles: int
    cards: int
    technique: str | None
    shuffles: dict[str, int]
    """Of each other kind, whatever the deck."""

    @property
    def riffles_wanted(self) -> int:
        return max(FEWEST_RIFFLES - self.riffles, 0)


def readiness_of(database: Path, who: str) -> Readiness:
    """For someone who has a recording in use."""
    with reading(database) as connection:
        [totals] = totals_by_shuffler(connection, who)
        return Readiness(who, *largest_group(connection, who), totals.shuffles)
