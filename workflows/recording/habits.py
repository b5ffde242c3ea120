"""When a correction casts doubt on the remembered answers: which end first, and which half."""

from sqlalchemy import Connection

from rifflelab.collect.entry import Entry, ReadingHabits
from rifflelab.collect.store import recordings, shufflers
from rifflelab.collect.store.recordings import StoredRecording
from rifflelab.models.recording import SeenPattern


def are_in_doubt(
    connection: Connection, old: StoredRecording, entry: Entry, *, is_turned: bool
) -> bool:
    """Now that `old` has become `entry`. One slip among later riffles says nothing of a habit."""
    was_misread = may_have_read(connection, old) if is_turned else _is_turned_by_hand(old, entry)
    return was_misread and (is_alone(connection, old) or _is_the_latest(connection, old))


def may_have_read(connection: Connection, stored: StoredRecording) -> bool:
    """A pattern whose text was replaced no longer shows how it was first read."""
    entry = stored.entry
    if _rests_on_habits(entry):
        return True
    if not (isinstance(entry.observation, SeenPattern) and stored.provenance.edits):
        return False
    corrections = recordings.corrections_of(connection, stored.id)
    return any(one.typed_before != entry.typed for one in corrections)


def _rests_on_habits(entry: Entry) -> bool:
    return ReadingHabits().after(entry.reading) != ReadingHabits()


def _is_turned_by_hand(old: StoredRecording, entry: Entry) -> bool:
    """It was typed again, with the other end or the other half named."""
    was, now = old.entry.reading, entry.reading
    is_swapped = was.symbols is not None and now.symbols == was.symbols[::-1]
    is_other = is_swapped or now.read is not was.read
    return is_other and _rests_on_habits(old.entry) and _rests_on_habits(entry)


def is_alone(connection: Connection, stored: StoredRecording) -> bool:
    ids = recordings.latest_ids(connection, stored.sitting, removed=False, also=stored.id)
    return len(ids) <= 1


def _is_the_latest(connection: Connection, stored: StoredRecording) -> bool:
    """A later cut, order or T/B pattern does not count, since it needs no answers."""
    shuffler = shufflers.known_shuffler(connection, stored.sitting.shuffler)
    ids = recordings.latest_ids(connection, shuffler, removed=False, also=stored.id)
    later = (recordings.known_recording(connection, one) for one in ids[: ids.index(stored.id)])
    return not any(_rests_on_habits(one.entry) for one in later)
