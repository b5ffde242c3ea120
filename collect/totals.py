"""How much each shuffler has stored, counted by the database so that no recording is read."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from rifflelab.collect.schema import recordings, shufflers, sittings
from rifflelab.collect.shufflers import Shuffler


@dataclass(frozen=True)
class Totals:
    """All but `removed` count only what is in use."""

    name: str
    sittings: int
    recordings: int
    riffles: int
    simulated: int
    removed: int


def totals_by_shuffler(connection: Connection, only: Shuffler | None = None) -> list[Totals]:
    kept, riffles = recordings.c.removed_at.is_(None), func.sum(recordings.c.riffles)
    query = (
        select(
            shufflers.c.name,
            func.count(recordings.c.sitting_id.distinct()).filter(kept),
            func.count(recordings.c.id).filter(kept),
            func.coalesce(riffles.filter(kept), 0),
            func.coalesce(riffles.filter(kept, sittings.c.simulated), 0),
            func.count(recordings.c.removed_at),
        )
        .select_from(shufflers.outerjoin(sittings).outerjoin(recordings))
        .where(*([shufflers.c.id == only.id] if only else []))
        .group_by(shufflers.c.id)
        .order_by(shufflers.c.name_key)
    )
    return [Totals(*row) for row in connection.execute(query)]
