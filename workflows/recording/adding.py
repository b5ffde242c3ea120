"""Adding one recording, or simulated riffles under a label that says so."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection

from rifflelab.collect.choices import Notation
from rifflelab.collect.entry import (
    Entry,
    Reading,
    ReadingHabits,
    SittingDetails,
    checked_name,
    turned,
    validating,
)
from rifflelab.collect.notation.changes import Changes
from rifflelab.collect.notation.detect import is_order, tidied
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.slips import repeat_cautions, size_cautions, slip_cautions, spelling_cautions
from rifflelab.collect.store import recordings
from rifflelab.collect.store.database import reading, writing
from rifflelab.collect.store.recordings import Provenance, StoredRecording, details_of
from rifflelab.collect.store.remembered import Remembered, remember, remembered_of
from rifflelab.collect.store.set_up import OutOfDate, Seen, check_still_holds, set_up_of
from rifflelab.models.pattern import BOTTOM, STANDARD_DECK, TOP
from rifflelab.models.recording import Observation, SeenCut, SeenPattern, Sitting
from rifflelab.models.refusal import Message, Refusal, RunCommand
from rifflelab.models.shuffles import CUT
from rifflelab.workflows.recording.mending import read_or_repair


@dataclass(frozen=True)
class Added:
    """`remembered` and `options` tell which parts of the reading were remembered or assumed."""

    stored: StoredRecording
    options: EntryOptions
    remembered: Remembered
    before: Observation | None = None
    """What the shuffler recorded last."""

    @property
    def used_habits(self) -> bool:
        reading, nothing = self.stored.entry.reading, ReadingHabits()
        was_said = self.options.read and (self.options.top or not reading.symbols)
        return not was_said and nothing not in (self.remembered.habits, nothing.after(reading))

    @property
    def size_is_in_doubt(self) -> bool:
        """It was assumed, and is not near enough to a full deck to have a caution."""
        seen = self.stored.entry.observation
        is_assumed = not (self.options.cards or self.remembered.cards or self._size_cautions)
        return is_assumed and (
            seen.cards != STANDARD_DECK or isinstance(seen, SeenCut) or seen.shuffle == CUT
        )

    @property
    def cautions(self) -> list[Message]:
        seen = self.stored.entry.observation
        remove = RunCommand("remove", (self.stored.id,), when="If it was entered twice")
        slips = slip_cautions(seen) + repeat_cautions(seen, self.before, remove)
        return self._size_cautions + slips + spelling_cautions(seen.shuffle)

    @property
    def _size_cautions(self) -> list[Message]:
        if self.options.cards or self.options.start or self.remembered.cards:
            return []
        again = RunCommand("edit", (self.stored.id, "TEXT"), {"cards": STANDARD_DECK})
        return size_cautions(self.stored.entry.observation.cards, again)


def add(
    database: Path,
    who: str,
    text: str,
    options: EntryOptions,
    *,
    note: str | None = None,
    repair: int | None = None,
    changes: Changes = (),
    retry_key: str | None = None,
    other_hand: bool = False,
    tapped: bool = False,
    seen: Seen | None = None,
    new_sitting: bool = False,
) -> Added:
    """It joins the shuffler's latest sitting, if that has the same date, deck, technique and hand.

    With `new_sitting` it never does, so that a new habit is told from the same day's old one.
    An entry sent again under the same `retry_key` is answered with the recording that it made.
    With `other_hand`, the halves are the other way round from `options.top`, for this riffle only.
    The answers for a riffle that was `tapped` are remembered for the next taps of its kind.
    An entry from a page is refused if what the page had `seen` is no longer so.
    """
    if retry_key is not None and not re.fullmatch("[0-9a-f]{32}", retry_key):
        raise Refusal("A retry key is 32 hexadecimal digits, drawn afresh for each entry.")

    def read(remembered: Remembered) -> tuple[Entry, Reading, SittingDetails]:
        name = remembered.name or checked_name(who)
        with validating():
            entry = read_or_repair(text, options, remembered, repair, changes)
            usual, entry = entry.reading, turned(entry, swap_halves=other_hand)
            entry = replace(entry, note=note or None, key=retry_key)
        if seen and seen.repair and seen.repair.strip() != usual.repair:
            raise OutOfDate  # its number now stands for another
        return entry, usual, options.sitting_now(name, entry.observation.cards, usual)

    # First without the lock, so that a refusal neither waits for a writer nor makes a database.
    with reading(database) as connection:
        remembered = remembered_of(connection, who, options.deck, options.date)
        # Before the text is read: an order would not follow from itself.
        if earlier := recordings.recording_with_key(connection, retry_key):
            return Added(earlier, options, remembered)
        _check_up_to_date(connection, seen, who, text, options)
    entry, usual, details = read(remembered)
    with writing(database) as connection:
        # And again under the lock, since a retry or a correction can overtake this attempt.
        if earlier := recordings.recording_with_key(connection, retry_key):
            return Added(earlier, options, remembered)
        _check_up_to_date(connection, seen, who, text, options)
        if (now := remembered_of(connection, who, options.deck, options.date)) != remembered:
            remembered, (entry, usual, details) = now, read(now)
        sitting = (recordings.add_sitting if new_sitting else sitting_to_join)(connection, details)
        remember(connection, details.shuffler, usual, tapped=tapped)
        stored = recordings.add_entry(connection, sitting, entry)
        before = recordings.recording_before(connection, stored)
    return Added(stored, options, remembered, before.entry.observation if before else None)


def sitting_to_join(connection: Connection, details: SittingDetails) -> Sitting:
    """The shuffler's latest, if it has these details, and else a new one."""
    sitting = recordings.latest_sitting(connection, details.shuffler)
    if sitting and (sitting.deck or "").casefold() == (details.deck or "").casefold():
        details = details.model_copy(update={"deck": sitting.deck})
    if sitting and details_of(sitting, top_hand=details.top_hand) != details:
        sitting = None
    return recordings.sitting_for(connection, sitting, details)


def _check_up_to_date(
    connection: Connection, seen: Seen | None, who: str, text: str, options: EntryOptions
) -> None:
    """A page cannot tell what kind of text was typed, so it lists the facts for any kind."""
    if seen:
        now = set_up_of(connection, who, options.date or datetime.date.today(), seen.latest)
        unused = ["read", "top"] if is_order(tidied(text), options) else ["order"]
        unused += [] if options.is_of_riffles else ["read", "top"]
        check_still_holds(seen, now, unused)


def store_simulated(database: Path, who: str, patterns: Sequence[str]) -> None:
    if not patterns:
        raise Refusal("There are no simulated riffles to store.")
    reading = Reading(notation=Notation.SYMBOLS, symbols=TOP + BOTTOM)
    with validating():
        details = SittingDetails(shuffler=who, cards=len(patterns[0]), simulated=True)
        entries = [Entry(pattern, SeenPattern(pattern), reading) for pattern in patterns]
    with writing(database) as connection:
        sitting = recordings.add_sitting(connection, details)
        recordings.add_entries(connection, ((sitting, entry, Provenance()) for entry in entries))
