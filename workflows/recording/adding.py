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
    SittingDetails,
    checked_name,
    validating,
    with_halves_swapped,
)
from rifflelab.collect.notation.repairs import Misread
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.store.database import reading, writing
from rifflelab.collect.store.recordings import (
    Stored,
    add_entries,
    add_entry,
    add_sitting,
    details_of,
    latest_recording,
    recording_keyed,
)
from rifflelab.collect.store.remembered import Remembered, read_entry, remember, remembered_of
from rifflelab.collect.store.shufflers import find_shuffler
from rifflelab.models.pattern import BOTTOM, TOP
from rifflelab.models.recording import SeenPattern
from rifflelab.models.refusal import Refusal


@dataclass(frozen=True)
class Added:
    """`remembered` and `options` tell which parts of the reading were remembered or assumed."""

    stored: Stored
    options: EntryOptions
    remembered: Remembered


class RepairsOffered(Refusal):
    """A fault, and the repairs that fit it, for a front end that shows each as a button."""

    def __init__(self, misread: Misread) -> None:
        how = "Check the cards. If one of these is what happened, add --repair N"
        super().__init__(misread.offer(how))
        self.fault = str(misread)
        self.repairs = [repair.description for repair in misread.repairs]


def add(
    database: Path,
    who: str,
    text: str,
    options: EntryOptions,
    *,
    note: str | None = None,
    repair: int | None = None,
    retry_key: str | None = None,
    other_hand: bool = False,
) -> Added:
    """It joins the shuffler's latest sitting, if that has the same date, deck and technique.

    An entry sent again under the same `retry_key` is answered with the recording that it made.
    With `other_hand`, the halves are the other way round from `answers.top`, for this riffle only.
    """
    if retry_key is not None and not re.fullmatch("[0-9a-f]{32}", retry_key):
        raise Refusal("A retry key is 32 hexadecimal digits, drawn afresh for each entry.")
    with reading(database) as connection:
        remembered = remembered_of(connection, who, options.deck)
        # Before the text is read: an order would not follow from itself.
        if earlier := _sent_before(connection, retry_key):
            return Added(earlier, options, remembered)
    name = remembered.name or checked_name(who)
    with validating():
        entry = read_or_repair(text, options, remembered, repair)
        usual, entry = entry.reading, with_halves_swapped(entry) if other_hand else entry
        entry = replace(entry, note=note or None, key=retry_key)
    details = options.but(date=options.date or datetime.date.today()).sitting(
        name, entry.observation.cards, options.top_hand(usual)
    )
    with writing(database) as connection:
        # And again under the lock, since a retry can overtake the first attempt.
        if earlier := _sent_before(connection, retry_key):
            return Added(earlier, options, remembered)
        shuffler = find_shuffler(connection, name)
        latest = latest_recording(connection, shuffler) if shuffler else None
        if latest and (latest.sitting.deck or "").casefold() == (details.deck or "").casefold():
            details = details.model_copy(update={"deck": latest.sitting.deck})
        if latest and details_of(latest.sitting, top_hand=details.top_hand) == details:
            sitting = latest.sitting
        else:
            sitting = add_sitting(connection, details)
        remember(connection, name, usual)
        return Added(add_entry(connection, sitting, entry), options, remembered)


def _sent_before(connection: Connection | None, retry_key: str | None) -> Stored | None:
    return recording_keyed(connection, retry_key) if connection and retry_key else None


def read_or_repair(
    text: str, options: EntryOptions, remembered: Remembered, repair: int | None
) -> Entry:
    """A repair is applied only when it is chosen by its number."""
    try:
        return read_entry(text, options, remembered)
    except Misread as misread:
        if repair is None:
            raise RepairsOffered(misread) from None
        return misread.chosen(repair)


def store_simulated(database: Path, who: str, patterns: Sequence[str]) -> None:
    if not patterns:
        raise Refusal("There are no simulated riffles to store.")
    reading = Reading(notation=Notation.SYMBOLS, symbols=TOP + BOTTOM)
    with validating():
        details = SittingDetails(shuffler=who, cards=len(patterns[0]), simulated=True)
        entries = [Entry(pattern, SeenPattern(pattern), reading) for pattern in patterns]
    with writing(database) as connection:
        sitting = add_sitting(connection, details)
        add_entries(connection, ((sitting, entry) for entry in entries))
