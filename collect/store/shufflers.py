"""Shufflers in the store: their names, their reading habits and how much each has stored."""

from collections import defaultdict
from dataclasses import dataclass
from difflib import get_close_matches

from sqlalchemy import JSON, Connection, delete, func, insert, select, update

from rifflelab.collect.entry import ReadingHabits, checked_name
from rifflelab.collect.store.schema import recordings, shufflers, sittings
from rifflelab.models.recording import Technique, name_key
from rifflelab.models.refusal import Mend, Message, Refusal, RunCommand
from rifflelab.models.shuffles import RIFFLE

_NAMES_TO_LIST = 12


@dataclass(frozen=True)
class Shuffler:
    id: int
    name: str
    habits: ReadingHabits


def all_names(connection: Connection) -> list[str]:
    return list(connection.scalars(select(shufflers.c.name).order_by(shufflers.c.name_key)))


def find_shuffler(connection: Connection, who: str) -> Shuffler | None:
    key = name_key(who).encode(errors="replace").decode()
    row = connection.execute(select(shufflers).where(shufflers.c.name_key == key)).first()
    return (
        Shuffler(row.id, row.name, ReadingHabits.model_validate_json(row.habits)) if row else None
    )


def known_shuffler(connection: Connection, who: str) -> Shuffler:
    if shuffler := find_shuffler(connection, who):
        return shuffler
    names = {name_key(name): name for name in all_names(connection)}
    mend: Mend | str = RunCommand("list", then="to see the shufflers")
    if not names:
        mend = Message("Nothing is recorded yet.", RunCommand("record", ("WHO",), then="to start"))
    elif close := get_close_matches(name_key(who), names, n=1):
        mend = f"Did you mean {names[close[0]]}?"
    elif len(names) <= _NAMES_TO_LIST:
        mend = f"The shufflers are: {', '.join(names.values())}."
    raise Refusal(f"There is no shuffler called {who!r}.", mend)


def ensure_shuffler(connection: Connection, who: str) -> Shuffler:
    if shuffler := find_shuffler(connection, who):
        return shuffler
    connection.execute(insert(shufflers).values(**_name_columns(who), habits="{}"))
    return known_shuffler(connection, who)


def set_name(connection: Connection, shuffler: Shuffler, name: str) -> None:
    connection.execute(update(shufflers).filter_by(id=shuffler.id).values(_name_columns(name)))


def set_habits(connection: Connection, who: str, habits: ReadingHabits) -> None:
    theirs = update(shufflers).filter_by(id=known_shuffler(connection, who).id)
    connection.execute(theirs.values(habits=habits.model_dump_json()))


def drop_unused_names(connection: Connection) -> None:
    in_use = select(sittings.c.shuffler_id)
    connection.execute(delete(shufflers).where(shufflers.c.id.not_in(in_use)))


def _name_columns(name: str) -> dict[str, str]:
    return {"name": checked_name(name), "name_key": name_key(name)}


@dataclass(frozen=True)
class Totals:
    """All but `removed` count only what is in use."""

    name: str
    sittings: int
    recordings: int
    riffles: int
    mashes: int
    """Of the riffles."""
    simulated: int
    cuts_alone: int
    removed: int
    deck_sizes: list[int]
    shuffles: dict[str, int]
    """Of each kind but the riffle, commonest first."""

    @property
    def kinds(self) -> list[str]:
        """Of shuffle, the riffle first."""
        return [RIFFLE] * bool(self.riffles or self.cuts_alone) + list(self.shuffles)


def totals_by_shuffler(connection: Connection, who: str | None = None) -> list[Totals]:
    whose = [] if who is None else [shufflers.c.id == known_shuffler(connection, who).id]
    kept, riffles = recordings.c.removed_at.is_(None), func.sum(recordings.c.riffles)
    query = (
        select(
            shufflers.c.name,
            func.count(recordings.c.sitting_id.distinct()).filter(kept),
            func.count(recordings.c.id).filter(kept),
            func.coalesce(riffles.filter(kept), 0),
            func.coalesce(riffles.filter(kept, sittings.c.technique == Technique.MASH), 0),
            func.coalesce(riffles.filter(kept, sittings.c.simulated), 0),
            func.count(recordings.c.cut).filter(kept),
            func.count(recordings.c.removed_at),
            func.json_group_array(sittings.c.cards.distinct(), type_=JSON).filter(kept),
        )
        .select_from(shufflers.outerjoin(sittings).outerjoin(recordings))
        .where(*whose)
        .group_by(shufflers.c.id)
        .order_by(shufflers.c.name_key)
    )
    others = (
        select(shufflers.c.name, recordings.c.shuffle, func.count())
        .select_from(shufflers.join(sittings).join(recordings))
        .where(*whose, kept, recordings.c.shuffle != RIFFLE)
        .group_by(shufflers.c.id, recordings.c.shuffle)
        .order_by(func.count().desc(), recordings.c.shuffle)
    )
    shuffles: dict[str, dict[str, int]] = defaultdict(dict)
    for name, shuffle, count in connection.execute(others):
        shuffles[name][shuffle] = count
    return [Totals(*row, shuffles=shuffles[row.name]) for row in connection.execute(query)]


def riffles_by_deck(connection: Connection, who: str) -> dict[tuple[int, str | None], int]:
    """Those in use, for each deck size and technique."""
    query = (
        select(sittings.c.cards, sittings.c.technique, func.sum(recordings.c.riffles))
        .join_from(sittings, recordings)
        .where(sittings.c.shuffler_id == known_shuffler(connection, who).id)
        .where(recordings.c.removed_at.is_(None))
        .group_by(sittings.c.cards, sittings.c.technique)
    )
    return {(cards, technique): count for cards, technique, count in connection.execute(query)}
