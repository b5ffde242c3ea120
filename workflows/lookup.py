"""Who has recorded, and what. Reading never creates a database."""

from pathlib import Path

from rifflelab.collect.database import reading
from rifflelab.collect.shufflers import all_names, known_shuffler
from rifflelab.collect.store import recordings_by
from rifflelab.models.recording import Recording


def shuffler_names(database: Path) -> list[str]:
    with reading(database) as connection:
        return all_names(connection)


def recordings_of(database: Path, who: str) -> list[Recording]:
    """In the order recorded, without removed ones. The name ignores case and may start with @."""
    with reading(database) as connection:
        shuffler = known_shuffler(connection, who)
        return [stored.recording for stored in recordings_by(connection, shuffler)]
