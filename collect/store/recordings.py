"""Sittings and recordings in the store. The caller owns the transaction."""

import datetime
import uuid
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from hashlib import sha256
from itertools import islice
from typing import Any

import sqlalchemy as sa

from rifflelab.collect.entry import Entry, SittingDetails, reading_from_json, validating
from rifflelab.collect.store.schema import corrections, recordings, shufflers, sittings
from rifflelab.collect.store.shufflers import Shuffler, ensure_shuffler, find_shuffler
from rifflelab.models.card import card_named, starting_positions
from rifflelab.models.packets.restacking import restacked
from rifflelab.models.recording import (
    Observation,
    Recording,
    SeenCut,
    SeenOrder,
    SeenPattern,
    SeenShuffle,
    Sitting,
)
from rifflelab.models.refusal import Refusal, RunCommand
from rifflelab.models.shuffles import RIFFLE

LOOK_IT_UP = RunCommand("list", ("WHO",), then="to see the sittings and the ids")

SETS_THE_ORDER = recordings.c.end_order.is_not(None) | recordings.c.packets.is_not(None)
"""After a packet shuffle that was stored without its orders, the deck's order is not known."""

_ROWS_PER_INSERT = 2_000
_IDS_PER_QUERY = 500
_LARGEST_ID = 2**63 - 1
_KEPT = recordings.c.removed_at.is_(None)
_POSITION = sa.func.coalesce(recordings.c.position, recordings.c.id)
_BETWEEN_NAMES = ":"  # no shuffler's name has one


@dataclass(frozen=True, slots=True)
class Provenance:
    """The file that a recording came from, and the names that it came under.

    `edits` counts its corrections, those made before it was exported too. `position` stands in for
    the id in the order of recordings, so that a mended row can take its place between others.
    """

    source: str | None = None
    names: tuple[str, ...] = ()
    edits: int = 0
    position: float | None = None


@dataclass(frozen=True, slots=True)
class StoredRecording:
    """A recording with everything that the store knows about it."""

    id: int
    sitting: Sitting
    entry: Entry
    removed_at: datetime.datetime | None = None
    provenance: Provenance = Provenance()

    @property
    def removed(self) -> bool:
        return self.removed_at is not None

    @property
    def version(self) -> str:
        """Differs after each edit, even one that undoes the last, and while it is removed."""
        return _digest(self.entry.key, self.provenance.edits, self.removed_at)

    @property
    def recording(self) -> Recording:
        return Recording(self.id, self.sitting, self.entry.typed, self.entry.observation)


@dataclass(frozen=True)
class Correction:
    date: datetime.date
    change: str
    typed_before: str


def facts_version(sitting: Sitting) -> str:
    return _digest(sitting)


def sitting_version(connection: sa.Connection, sitting: Sitting) -> str:
    """Differs with its facts, and after each addition, edit, removal or return of a recording."""
    states = sa.select(recordings.c.id, recordings.c.edits, recordings.c.removed_at)
    held = connection.execute(states.filter_by(sitting_id=sitting.id).order_by(recordings.c.id))
    return _digest(sitting, *held)


def _digest(*facts: object) -> str:
    return sha256(repr(facts).encode()).hexdigest()[:16]


def details_of(sitting: Sitting, **changes: object) -> SittingDetails:
    with validating():
        return SittingDetails.model_validate(asdict(sitting) | changes)


def add_sitting(connection: sa.Connection, details: SittingDetails) -> Sitting:
    added = connection.execute(sa.insert(sittings), _sitting_columns(connection, details))
    return known_sitting(connection, added.lastrowid)


def change_sitting(connection: sa.Connection, sitting: Sitting, **changes: object) -> Sitting:
    columns = _sitting_columns(connection, details_of(sitting, **changes))
    connection.execute(sa.update(sittings).filter_by(id=sitting.id).values(columns))
    return known_sitting(connection, sitting.id)


def sitting_for(
    connection: sa.Connection, current: Sitting | None, details: SittingDetails
) -> Sitting:
    """`current`, if the top half is in the same hand. It learns the hand if it had none."""
    if current is None or len({current.top_hand, details.top_hand} - {None}) > 1:
        return add_sitting(connection, details)
    if details.top_hand and not current.top_hand:
        return change_sitting(connection, current, top_hand=details.top_hand)
    return current


def known_sitting(connection: sa.Connection, sitting_id: int) -> Sitting:
    if abs(sitting_id) <= _LARGEST_ID:
        for sitting in _sittings(connection, sittings.c.id == sitting_id).values():
            return sitting
    raise Refusal(f"There is no sitting {sitting_id}.", LOOK_IT_UP)


def add_entries(
    connection: sa.Connection, entries: Iterable[tuple[Sitting, Entry, Provenance]]
) -> None:
    now = _now()
    rows = (
        _entry_columns(sitting, entry)
        | {
            "key": entry.key or uuid.uuid4().hex,
            "recorded_at": now,
            "source": provenance.source,
            "imported_as": _BETWEEN_NAMES.join(provenance.names) or None,
            "edits": provenance.edits,
            "position": provenance.position,
        }
        for sitting, entry, provenance in entries
    )
    while batch := list(islice(rows, _ROWS_PER_INSERT)):
        connection.execute(sa.insert(recordings), batch)


def add_entry(connection: sa.Connection, sitting: Sitting, entry: Entry) -> StoredRecording:
    add_entries(connection, [(sitting, entry, Provenance())])
    return known_recording(connection, connection.scalar(sa.func.last_insert_rowid()))


def correct(
    connection: sa.Connection, before: StoredRecording, after: StoredRecording, change: str
) -> None:
    """Replace a recording under its own id, keeping the text that it had."""
    edits = max(before.provenance.edits + 1, after.provenance.edits)
    columns = _entry_columns(after.sitting, after.entry) | {"edits": edits}
    connection.execute(sa.update(recordings).filter_by(id=before.id), columns)
    connection.execute(
        sa.insert(corrections),
        {
            "recording_id": before.id,
            "corrected_at": _now(),
            "change": change,
            "typed_before": before.entry.typed,
        },
    )


def corrections_of(connection: sa.Connection, recording_id: int) -> list[Correction]:
    query = sa.select(corrections).filter_by(recording_id=recording_id).order_by(corrections.c.id)
    return [
        Correction(row.corrected_at.date(), row.change, row.typed_before)
        for row in connection.execute(query)
    ]


def set_removed(connection: sa.Connection, ids: Sequence[int], *, removed: bool) -> None:
    if ids:
        connection.execute(
            sa.update(recordings)
            .where(recordings.c.id == sa.bindparam("which"))
            .values(removed_at=_now() if removed else None),
            [{"which": recording_id} for recording_id in ids],
        )


def known_recording(connection: sa.Connection, recording_id: int) -> StoredRecording:
    if abs(recording_id) <= _LARGEST_ID:
        for stored in _stored(connection, recordings.c.id == recording_id):
            return stored
    raise Refusal(f"There is no recording {recording_id}.", LOOK_IT_UP)


def recording_with_key(connection: sa.Connection, key: str | None) -> StoredRecording | None:
    """Removed or not, so that a late retry cannot bring back what was undone."""
    return _first(connection, recordings.c.id.asc(), recordings.c.key == key) if key else None


def latest_ids(
    connection: sa.Connection, of: Shuffler | Sitting, *, removed: bool, also: int | None = None
) -> Sequence[int]:
    """Of the recordings in use, or the removed ones, and `also` one other. Latest first."""
    whose = sittings.c.id if isinstance(of, Sitting) else sittings.c.shuffler_id
    wanted = (~_KEPT if removed else _KEPT) | (recordings.c.id == also)
    query = sa.select(recordings.c.id).join(sittings).where(whose == of.id, wanted)
    return connection.scalars(query.order_by(_POSITION.desc(), recordings.c.id.desc())).all()


def recordings_with(connection: sa.Connection, ids: Sequence[int]) -> list[StoredRecording]:
    """In the order recorded."""
    return list(_stored(connection, recordings.c.id.in_(ids)))


def last_added(connection: sa.Connection, count: int) -> list[StoredRecording]:
    """Ids only rise, so these are the ones that the caller's transaction has just added."""
    newest = sa.select(recordings.c.id).order_by(recordings.c.id.desc()).limit(count)
    return list(_stored(connection, recordings.c.id.in_(newest.correlate(None))))


def recordings_by(
    connection: sa.Connection, shuffler: Shuffler | None, *, with_removed: bool = False
) -> Iterator[StoredRecording]:
    """One shuffler's recordings, or everyone's, in the order recorded."""
    whose = [sittings.c.shuffler_id == shuffler.id] if shuffler else []
    return _stored(connection, *whose, *([] if with_removed else [_KEPT]))


def recordings_in(connection: sa.Connection, sitting: Sitting) -> list[StoredRecording]:
    """Removed ones too, so that a correction still holds when they are restored."""
    return list(_stored(connection, sittings.c.id == sitting.id))


def fingerprint_in(key: str) -> str:
    return key.partition("-")[0]


def sittings_sharing(
    connection: sa.Connection, fingerprints: Container[str], source: str
) -> Iterator[StoredRecording]:
    """Every recording of each sitting that has one of these fingerprints, or this source."""
    column = recordings.c
    rows = connection.execute(sa.select(column.sitting_id, column.key, column.source))
    wanted = sorted(
        {one for one, key, file in rows if file == source or fingerprint_in(key) in fingerprints}
    )
    for at in range(0, len(wanted), _IDS_PER_QUERY):
        yield from _stored(connection, sittings.c.id.in_(wanted[at : at + _IDS_PER_QUERY]))


def latest_by_day(
    connection: sa.Connection, day: datetime.date, *which: sa.ColumnElement[bool]
) -> StoredRecording | None:
    """The last one entered, passing over any that is dated before another made by that `day`."""
    dates = sa.select(sa.func.max(sittings.c.date)).join_from(recordings, sittings)
    last_day = connection.scalar(dates.where(_KEPT, sittings.c.date <= day, *which))
    is_recent = sittings.c.date.is_(None) | (sittings.c.date >= (last_day or datetime.date.min))
    return _first(connection, _POSITION.desc(), _KEPT, is_recent, *which)


def latest_order(
    connection: sa.Connection, shuffler: Shuffler, decks: list[str], day: datetime.date
) -> StoredRecording | None:
    """Of one of these decks if they have any, and else of any deck."""
    orders = sittings.c.shuffler_id == shuffler.id, SETS_THE_ORDER
    latest = latest_by_day(connection, day, *orders, sittings.c.deck.in_(decks))
    return latest or latest_by_day(connection, day, *orders)


def latest_sitting(connection: sa.Connection, who: str) -> Sitting | None:
    if not (shuffler := find_shuffler(connection, who)):
        return None
    latest = _first(connection, _POSITION.desc(), sittings.c.shuffler_id == shuffler.id, _KEPT)
    return latest.sitting if latest else None


def recording_before(connection: sa.Connection, stored: StoredRecording) -> StoredRecording | None:
    """The same shuffler's, among those in use."""
    same_hands = shufflers.c.name == stored.sitting.shuffler
    return _first(connection, _POSITION.desc(), _position_of(stored) > _POSITION, same_hands, _KEPT)


def riffles_in(connection: sa.Connection, sitting: Sitting) -> int:
    query = sa.select(sa.func.sum(recordings.c.riffles))
    return connection.scalar(query.where(recordings.c.sitting_id == sitting.id, _KEPT)) or 0


def decks_used(
    connection: sa.Connection, shuffler: Shuffler
) -> list[tuple[str | None, str | None, int]]:
    """The name, technique and size of each deck, with the one that was used last at the end."""
    facts = (sittings.c.deck, sittings.c.technique, sittings.c.cards)
    query = sa.select(*facts).join(recordings).where(sittings.c.shuffler_id == shuffler.id, _KEPT)
    latest_last = query.group_by(*facts).order_by(sa.func.max(_POSITION))
    return [(row.deck, row.technique, row.cards) for row in connection.execute(latest_last)]


def chain_neighbour(
    connection: sa.Connection, stored: StoredRecording, *, later: bool
) -> StoredRecording | None:
    """The step that starts where this one ends or, if not `later`, ends where this one starts."""
    column, entry, here = recordings.c, stored.entry, _position_of(stored)
    if later:
        shares_an_order = (here < _POSITION) & (column.start_order == " ".join(entry.end))
    else:
        shares_an_order = (here > _POSITION) & (column.end_order == " ".join(entry.start))
    same_hands = shufflers.c.name == stored.sitting.shuffler
    nearest = _POSITION.asc() if later else _POSITION.desc()
    return _first(connection, nearest, shares_an_order, same_hands, _KEPT)


def _position_of(stored: StoredRecording) -> float:
    return stored.id if stored.provenance.position is None else stored.provenance.position


def _first(
    connection: sa.Connection, order: sa.ColumnElement[Any], *conditions: sa.ColumnElement[bool]
) -> StoredRecording | None:
    query = sa.select(recordings.c.id).select_from(recordings.join(sittings).join(shufflers))
    found = connection.scalar(query.where(*conditions).order_by(order).limit(1))
    return None if found is None else known_recording(connection, found)


def _stored(
    connection: sa.Connection, *conditions: sa.ColumnElement[bool]
) -> Iterator[StoredRecording]:
    query = sa.select(recordings).join(sittings).where(*conditions)
    needed = query.with_only_columns(recordings.c.sitting_id).correlate(None)
    sitting_of = _sittings(connection, sittings.c.id.in_(needed))
    for row in connection.execute(query.order_by(_POSITION, recordings.c.id)).mappings():
        sitting = sitting_of[row["sitting_id"]]
        try:
            entry = _entry(row, sitting.cards)
        except (ValueError, LookupError) as error:
            cause = f"Recording {row['id']} is damaged in the database."
            raise Refusal(cause, "Put a backup in its place.") from error
        provenance = _provenance(row["source"], row["imported_as"], row["edits"], row["position"])
        yield StoredRecording(row["id"], sitting, entry, row["removed_at"], provenance)


@lru_cache(maxsize=256)
def _provenance(
    source: str | None, names: str | None, edits: int, position: float | None
) -> Provenance:
    return Provenance(source, tuple(names.split(_BETWEEN_NAMES)) if names else (), edits, position)


def _sittings(connection: sa.Connection, condition: sa.ColumnElement[bool]) -> dict[int, Sitting]:
    query = sa.select(sittings, shufflers.c.name.label("shuffler")).join(shufflers).where(condition)
    with validating():
        return {
            row["id"]: Sitting(id=row["id"], **dict(SittingDetails.model_validate(dict(row))))
            for row in connection.execute(query).mappings()
        }


def _entry(row: sa.RowMapping, cards: int) -> Entry:
    start, end = (
        tuple(card_named(card) or card for card in (row[column] or "").split())
        for column in ("start_order", "end_order")
    )
    observation: Observation
    if row["pattern"] is not None:
        observation = SeenPattern(row["pattern"], row["separated"])
    elif row["cut"] is not None:
        observation = SeenCut(cards, row["cut"])
    elif row["packets"] is not None:
        observation = SeenShuffle(restacked(list(map(int, row["packets"].split()))), row["shuffle"])
    elif row["shuffle"] != RIFFLE:
        observation = SeenShuffle(starting_positions(start, end), row["shuffle"])
    else:
        observation = SeenOrder(starting_positions(start, end), row["riffles"])
    reading = reading_from_json(row["reading"])
    return Entry(row["typed"], observation, reading, start, end, row["note"], row["key"])


def _entry_columns(sitting: Sitting, entry: Entry) -> dict[str, object]:
    seen = entry.observation
    if seen.cards != sitting.cards:
        raise Refusal(f"That has {seen.cards} cards, but the sitting's deck has {sitting.cards}.")
    return {
        "sitting_id": sitting.id,
        "typed": entry.typed,
        "reading": entry.reading.model_dump_json(exclude_none=True),
        "pattern": seen.pattern if isinstance(seen, SeenPattern) else None,
        "separated": isinstance(seen, SeenPattern) and seen.separated,
        "cut": seen.cut if isinstance(seen, SeenCut) else None,
        "start_order": " ".join(entry.start) or None,
        "end_order": " ".join(entry.end) or None,
        "packets": entry.sizes or None,
        "shuffle": seen.shuffle,
        "riffles": seen.riffles,
        "note": entry.note,
    }


def _sitting_columns(connection: sa.Connection, details: SittingDetails) -> dict[str, object]:
    shuffler = ensure_shuffler(connection, details.shuffler)
    return details.model_dump(exclude={"shuffler"}) | {"shuffler_id": shuffler.id}


def _now() -> datetime.datetime:
    """In UTC, without the zone, which SQLite would drop."""
    return datetime.datetime.now(datetime.UTC).replace(tzinfo=None)
