"""Adding one recording."""

import datetime
from dataclasses import dataclass, replace
from pathlib import Path

from rifflelab.collect.answers import Answers
from rifflelab.collect.database import reading, writing
from rifflelab.collect.entry import Entry, checked_name, validating
from rifflelab.collect.misread import Misread
from rifflelab.collect.past import Past, past_of, read_entry, remember
from rifflelab.collect.shufflers import find_shuffler
from rifflelab.collect.store import Stored, add_entry, add_sitting, details_of, latest_recording
from rifflelab.models.refusal import Refusal


@dataclass(frozen=True)
class Added:
    """`past` and `answers` tell which parts of the reading were remembered or assumed."""

    stored: Stored
    answers: Answers
    past: Past


def add(
    database: Path,
    who: str,
    text: str,
    answers: Answers,
    *,
    note: str | None = None,
    repair: int | None = None,
) -> Added:
    """It joins the shuffler's latest sitting, if that has the same date, deck and technique."""
    with reading(database) as connection:
        past = past_of(connection, who, answers.deck)
    name = past.name or checked_name(who)
    with validating():
        entry = replace(read_or_repair(text, answers, past, repair), note=note or None)
    details = answers.but(date=answers.date or datetime.date.today()).sitting(
        name, entry.observation.cards, answers.top_hand(entry.reading)
    )
    with writing(database) as connection:
        shuffler = find_shuffler(connection, name)
        latest = latest_recording(connection, shuffler) if shuffler else None
        if latest and details_of(latest.sitting, top_hand=details.top_hand) == details:
            sitting = latest.sitting
        else:
            sitting = add_sitting(connection, details)
        remember(connection, name, entry.reading)
        return Added(add_entry(connection, sitting, entry), answers, past)


def read_or_repair(text: str, answers: Answers, past: Past, repair: int | None) -> Entry:
    """A repair is applied only when it is chosen by its number."""
    try:
        return read_entry(text, answers, past)
    except Misread as misread:
        if repair is None:
            how = "Check the cards. If one of these is what happened, add --repair N"
            raise Refusal(misread.offer(how)) from None
        return misread.chosen(repair)
