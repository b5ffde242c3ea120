"""Adding one recording."""

import datetime
import re
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection

from rifflelab.collect.answers import Answers
from rifflelab.collect.database import reading, writing
from rifflelab.collect.entry import Entry, checked_name, validating
from rifflelab.collect.misread import Misread
from rifflelab.collect.past import Past, past_of, read_entry, remember
from rifflelab.collect.shufflers import find_shuffler
from rifflelab.collect.store import (
    Stored,
    add_entry,
    add_sitting,
    details_of,
    latest_recording,
    recording_keyed,
)
from rifflelab.collect.turning import with_halves_swapped
from rifflelab.models.refusal import Refusal


@dataclass(frozen=True)
class Added:
    """`past` and `answers` tell which parts of the reading were remembered or assumed."""

    stored: Stored
    answers: Answers
    past: Past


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
    answers: Answers,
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
        past = past_of(connection, who, answers.deck)
        # Before the text is read: an order would not follow from itself.
        if earlier := _sent_before(connection, retry_key):
            return Added(earlier, answers, past)
    name = past.name or checked_name(who)
    with validating():
        entry = read_or_repair(text, answers, past, repair)
        usual, entry = entry.reading, with_halves_swapped(entry) if other_hand else entry
        entry = replace(entry, note=note or None, key=retry_key)
    details = answers.but(date=answers.date or datetime.date.today()).sitting(
        name, entry.observation.cards, answers.top_hand(usual)
    )
    with writing(database) as connection:
        # And again under the lock, since a retry can overtake the first attempt.
        if earlier := _sent_before(connection, retry_key):
            return Added(earlier, answers, past)
        shuffler = find_shuffler(connection, name)
        latest = latest_recording(connection, shuffler) if shuffler else None
        if latest and (latest.sitting.deck or "").casefold() == (details.deck or "").casefold():
            details = details.model_copy(update={"deck": latest.sitting.deck})
        if latest and details_of(latest.sitting, top_hand=details.top_hand) == details:
            sitting = latest.sitting
        else:
            sitting = add_sitting(connection, details)
        remember(connection, name, usual)
        return Added(add_entry(connection, sitting, entry), answers, past)


def _sent_before(connection: Connection | None, retry_key: str | None) -> Stored | None:
    return recording_keyed(connection, retry_key) if connection and retry_key else None


def read_or_repair(text: str, answers: Answers, past: Past, repair: int | None) -> Entry:
    """A repair is applied only when it is chosen by its number."""
    try:
        return read_entry(text, answers, past)
    except Misread as misread:
        if repair is None:
            raise RepairsOffered(misread) from None
        return misread.chosen(repair)
