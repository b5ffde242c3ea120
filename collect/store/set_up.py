"""The set-up that a recorder goes on from, and the check that a page has not fallen behind it.

A page may show a set-up long after it has changed. So an entry lists the facts that it took on
trust, and is stored only if each still holds.
"""

import datetime
from collections.abc import Container
from dataclasses import dataclass
from typing import Annotated

import sqlalchemy as sa
from pydantic import Field

from rifflelab.collect.entry import Frozen, ReadingHabits
from rifflelab.collect.notation.keys import UPRIGHT, UPSIDE_DOWN
from rifflelab.collect.options import HANDS
from rifflelab.collect.store.recordings import SETS_THE_ORDER, latest_by_day
from rifflelab.collect.store.schema import corrections, recordings, shufflers, sittings
from rifflelab.collect.store.shufflers import find_shuffler
from rifflelab.models.recording import Sitting, Technique, name_key
from rifflelab.models.refusal import Refusal

RecordingId = Annotated[int, Field(ge=0, lt=2**63)]


@dataclass(frozen=True)
class SetUp:
    """`facts` are as a form would hold them, and empty where nothing is known.

    `read` and `top` are for a text, and each method of tapping has its own, such as `spread_read`.
    A person's mashes and other riffles are seldom of one deck, so there are facts of two sittings:
    `mash_cards` and `riffle_cards`, and so on. `latest` and `latest_order` are recordings' ids, or
    0. `moved_to` names whoever has the recording that the page knew as this shuffler's latest.
    """

    facts: dict[str, str]
    latest: int
    latest_order: int
    moved_to: str | None


class Seen(Frozen):
    """What a page showed when an entry was made. `repair` is the wording of the one chosen."""

    facts: dict[str, str] = Field(default_factory=dict)
    latest: RecordingId = 0
    repair: str | None = None


class OutOfDate(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "Not saved yet: something was changed elsewhere since this page last looked.",
            "Your taps are kept. Check the set-up, then save again.",
        )


def set_up_of(connection: sa.Connection, who: str, day: datetime.date, latest: int = 0) -> SetUp:
    """A sitting's size is remembered for good, and its other facts for its own `day`."""
    shuffler = find_shuffler(connection, who)
    habits = shuffler.habits if shuffler else ReadingHabits()
    theirs = sittings.c.shuffler_id == (shuffler.id if shuffler else 0)
    is_mash = sittings.c.technique.is_not_distinct_from(Technique.MASH)
    kinds = is_mash, ~is_mash, SETS_THE_ORDER
    mash, riffle, order = (latest_by_day(connection, day, theirs, kind) for kind in kinds)
    spread, sleeves = habits.of_taps(HANDS), habits.of_taps(UPRIGHT + UPSIDE_DOWN)
    corrected = sa.select(sa.func.count()).select_from(corrections.join(recordings).join(sittings))
    facts = {
        "read": habits.read or "",
        "top": habits.top_of(set(HANDS)) or "",
        "spread_read": spread.read if spread else "",
        "spread_top": str(spread.symbols)[0] if spread else "",
        "sleeves_read": sleeves.read if sleeves else "",
        "order": " ".join(order.entry.end) if order else "",
        "corrections": str(connection.scalar(corrected.where(theirs))),
    }
    for kind, stored in {"mash": mash, "riffle": riffle}.items():
        said = sitting_fields(stored.sitting if stored else None, day)
        facts |= {f"{kind}_{field}": value for field, value in said.items()}
    facts["mash_technique"] = Technique.MASH

    owner = sa.select(shufflers.c.name).select_from(recordings.join(sittings).join(shufflers))
    name = connection.scalar(owner.where(recordings.c.id == latest))
    return SetUp(
        facts,
        latest=max((stored.id for stored in (mash, riffle) if stored), default=0),
        latest_order=order.id if order else 0,
        moved_to=name if name and name_key(name) != name_key(who) else None,
    )


def sitting_fields(sitting: Sitting | None, day: datetime.date) -> dict[str, str]:
    fields = dict.fromkeys(("cards", "deck", "technique", "sitting_note"), "")
    if sitting:
        fields["cards"] = str(sitting.cards)
    if sitting and sitting.date == day:
        fields["deck"], fields["technique"] = sitting.deck or "", sitting.technique or ""
        fields["sitting_note"] = sitting.notes or ""
    return fields


def check_still_holds(seen: Seen, now: SetUp, unused: Container[str]) -> None:
    """Case does not count, since a deck keeps the spelling that it was first given."""
    for fact, value in seen.facts.items():
        if fact not in unused and value.strip().casefold() != now.facts.get(fact, "").casefold():
            raise OutOfDate
    if now.moved_to:
        raise OutOfDate
