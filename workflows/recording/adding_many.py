"""Adding several recordings, as if one after another, but all of them or none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from rifflelab.collect.entry import Entry, SittingDetails, checked_name, validating
from rifflelab.collect.notation.changes import Changes
from rifflelab.collect.notation.detect import commonest_size, draft_of
from rifflelab.collect.notation.orders import OrderDraft
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.slips import could_be_fewer_riffles, size_cautions, slip_cautions
from rifflelab.collect.store import recordings
from rifflelab.collect.store.database import reading, writing
from rifflelab.collect.store.recordings import Provenance, StoredRecording
from rifflelab.collect.store.remembered import Remembered, remember, remembered_of
from rifflelab.collect.store.shufflers import Totals, totals_by_shuffler
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.refusal import Message, Refusal, RunCommand
from rifflelab.workflows.recording.adding import sitting_to_join
from rifflelab.workflows.recording.mending import read_or_repair

_IDS_TO_NAME = 10


@dataclass(frozen=True)
class Submission:
    """One text to add. `if_refused` is advice that only its sender can give."""

    text: str
    options: EntryOptions
    place: str | None = None
    note: str | None = None
    repair: int | None = None
    changes: Changes = ()
    if_refused: str = ""


@dataclass(frozen=True)
class AddedMany:
    stored: list[StoredRecording]
    cautions: list[Message]


def add_many(database: Path, who: str, submissions: Sequence[Submission]) -> AddedMany:
    """They share one day and deck. Each is read in the light of those before it."""
    if not submissions:
        checked_name(who)
        return AddedMany([], [])
    shared = submissions[0].options
    # First without the lock, so that a refusal neither waits for a writer nor makes a database.
    with reading(database) as connection:
        remembered = remembered_of(connection, who, shared.deck, shared.date)
    read = list(_read(who, submissions, remembered))
    with writing(database) as connection:
        if (now := remembered_of(connection, who, shared.deck, shared.date)) != remembered:
            remembered, read = now, list(_read(who, submissions, now))
        for details, alike in groupby(read, key=lambda each: each[0]):
            sitting, entries = sitting_to_join(connection, details), [entry for _, entry in alike]
            for usual, _ in groupby(entry.reading for entry in entries):
                remember(connection, details.shuffler, usual)
            recordings.add_entries(connection, ((sitting, one, Provenance()) for one in entries))
        stored = recordings.last_added(connection, len(read))
        [totals] = totals_by_shuffler(connection, who)
    cautions = [*_slips(stored), *_pooling_cautions(totals)]
    if not (shared.cards or shared.start or remembered.cards):
        again = RunCommand("edit", (stored[0].id, "TEXT"), {"cards": STANDARD_DECK})
        cautions += size_cautions(stored[0].sitting.cards, again)
    return AddedMany(stored, cautions)


def _read(
    who: str, submissions: Sequence[Submission], remembered: Remembered
) -> Iterator[tuple[SittingDetails, Entry]]:
    name = remembered.name or checked_name(who)
    if not remembered.cards:
        remembered = replace(remembered, cards=_size_among(submissions, remembered))
    for each in submissions:
        try:
            with validating():
                entry = read_or_repair(
                    each.text, each.options, remembered, each.repair, each.changes
                )
                entry = replace(entry, note=each.note or None)
            details = each.options.sitting_now(name, entry.observation.cards, entry.reading)
        except Refusal as refusal:
            if each.place is None:
                raise
            alone = "A repair is for an entry that is added by itself."
            alone *= bool(refusal.message.repairs) and len(submissions) > 1
            raise refusal.at(each.place, alone, each.if_refused, "Nothing was stored.") from None
        yield details, entry
        remembered = replace(
            remembered,
            habits=remembered.habits.after(entry.reading),
            cards=details.cards,
            deck_sizes={},  # they all name one deck, whose size is now `cards`
            order=None if entry.sizes else entry.end or remembered.order,
            order_is_old=remembered.order_is_old and not entry.end,
        )


def _size_among(submissions: Sequence[Submission], remembered: Remembered) -> int | None:
    """For a first deck, so that a dropped key in the first text is not blamed on the others."""
    if len(submissions) == 1 or submissions[0].options.cards:
        return None
    lengths = []
    for each in submissions:
        with suppress(Refusal), validating():  # it is refused later, by its place
            draft = draft_of(each.text, each.options, remembered.habits)
            if isinstance(draft, OrderDraft):
                return None  # an order has the size of its start
            lengths.append(draft.length)
    with suppress(Refusal):
        return commonest_size(lengths)
    return None


def _slips(stored: Sequence[StoredRecording]) -> Iterator[Message]:
    """Each kind once, with the recordings that have it. Nobody typed a simulated riffle."""
    ids = defaultdict(list)
    fewer = Message(
        "One riffle fewer would do to make this order.",
        RunCommand("edit", when="If it had fewer"),
    )
    for each in stored:
        if not each.sitting.simulated:
            seen = each.entry.observation
            for caution in slip_cautions(seen) + [fewer] * could_be_fewer_riffles(seen):
                ids[caution].append(str(each.id))
    for caution, which in ids.items():
        more = f" and {len(which) - _IDS_TO_NAME:,} more" * (len(which) > _IDS_TO_NAME)
        place = f"recording{'s' * (len(which) > 1)} {', '.join(which[:_IDS_TO_NAME])}{more}"
        yield Message(caution.cause, *caution.mends, place=place)


def _pooling_cautions(totals: Totals) -> Iterator[Message]:
    if 0 < totals.simulated < totals.riffles:
        yield Message(
            f"{totals.name} has both simulated and measured riffles, and a fit may pool them.",
            "Keep simulated riffles under a name of their own.",
        )
