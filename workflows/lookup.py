"""Who has recorded, and what. Reading never creates a database."""

from dataclasses import replace
from pathlib import Path

from rifflelab.collect.database import reading
from rifflelab.collect.entry import checked_name
from rifflelab.collect.past import Past, past_of
from rifflelab.collect.shufflers import all_names, find_shuffler, known_shuffler
from rifflelab.collect.store import latest_recording, recordings_by
from rifflelab.models.recording import Recording, Sitting


def shuffler_names(database: Path) -> list[str]:
    with reading(database) as connection:
        return all_names(connection)


def past_for(database: Path, who: str) -> Past:
    """What is remembered of a shuffler, who may be new. `name` is how it would be stored."""
    with reading(database) as connection:
        past = past_of(connection, who)
    return replace(past, name=past.name or checked_name(who))


def latest_sitting(database: Path, who: str) -> Sitting | None:
    with reading(database) as connection:
        shuffler = find_shuffler(connection, who)
        latest = latest_recording(connection, shuffler) if connection and shuffler else None
    return latest.sitting if latest else None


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
        return [stored.recording for stored in recordings_by(connection, shuffler)]
