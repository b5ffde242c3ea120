"""Dates as people and spreadsheets write them. 01/02/2024 is never guessed at."""

import datetime
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from dateutil import parser

from rifflelab.collect.choices import DateOrder
from rifflelab.models.refusal import Either, Give, Refusal

_SPREADSHEET_DAY_ZERO = datetime.date(1899, 12, 30)
_YEARS_TOO_OLD = 5
# Parsed against two defaults, a date that lacks a part comes out differently.
_DEFAULTS = (datetime.datetime(2001, 1, 1), datetime.datetime(2002, 3, 3))


def date_order_of(texts: Iterable[str]) -> DateOrder | None:
    """The one order that reads every date of a file, where its dates settle it."""
    readable = [ways for ways in map(_ways, set(texts)) if ways]
    orders = [order for order in DateOrder if all(order in ways for ways in readable)]
    if len(orders) > 1 and not all(
        DateOrder.YEAR_FIRST in _likely(ways) for ways in readable if len(set(ways.values())) > 1
    ):
        orders = [order for order in orders if order is not DateOrder.YEAR_FIRST]
    return orders[0] if len(orders) == 1 else None


def read_date(text: str, order: DateOrder | None = None) -> datetime.date:
    ways = _ways(text)
    if order in ways:
        return ways[order]
    likely = _likely(ways)
    dates = dict.fromkeys(likely.values())
    if len(dates) == 1:
        return next(iter(dates))
    if not dates:
        raise Refusal(
            f"{text[:40]!r} is not a date with a day, a month and a year.",
            "Write it as YYYY-MM-DD.",
        )
    for_a_file = Give("dates", tuple(likely), when="for a file")
    days = " or ".join(map(in_words, dates))
    raise Refusal(f"Is {text} {days}?", Either(("write it as YYYY-MM-DD", for_a_file)))


def checked_past(date: datetime.date) -> datetime.date:
    """As the day of a sitting must be."""
    if _is_to_come(date):
        raise Refusal(f"{in_words(date)} is still to come.", "Give the day of the riffles.")
    return date


def days_in_doubt(texts: Iterable[str], order: DateOrder | None) -> dict[str, datetime.date]:
    """Those that could be read in several ways, as they are read."""
    days = {}
    for text in (text for text in texts if len(set(_ways(text).values())) > 1):
        with suppress(Refusal):  # its row is refused, and asks
            days[text] = read_date(text, order)
    return days


def in_words(date: datetime.date) -> str:
    return f"{date.day} {date:%B} {date.year}"


def _is_to_come(date: datetime.date) -> bool:
    """A phone, or a file's author, may be a day ahead of this computer."""
    return (date - datetime.date.today()).days > 1


def _likely(ways: dict[DateOrder, datetime.date]) -> dict[DateOrder, datetime.date]:
    """A two-digit year seldom comes first, so that reading must be past and far later."""
    usual = dict(ways)
    date = usual.pop(DateOrder.YEAR_FIRST, None)
    past = [one for one in usual.values() if not _is_to_come(one)]
    is_later = (
        date
        and not _is_to_come(date)
        and all(one.year + _YEARS_TOO_OLD < date.year for one in past)
    )
    return ways if is_later or not usual else usual


@lru_cache(maxsize=4096)
def _ways(text: str) -> dict[DateOrder, datetime.date]:
    """What the text means under each order that can read it."""
    if re.fullmatch(r"[2-6][0-9]{4}(\.[0-9]+)?", text):
        day = _SPREADSHEET_DAY_ZERO + datetime.timedelta(int(float(text)))
        return dict.fromkeys(DateOrder, day)
    if re.fullmatch("1[0-9]{7}00000", text):  # a data frame's JSON has milliseconds since 1970
        moment = datetime.datetime.fromtimestamp(int(text) // 1000, datetime.UTC)
        return dict.fromkeys(DateOrder, moment.date())
    text = re.sub(r"^(\d\d)(\d\d)(\d\d)$", r"\1/\2/\3", text)
    short = re.match(r"([0-9]{1,2})([-/. ]) ?(?:([0-9]{1,2})|\w{3}(?=\2[0-9]{2}\b))\2", text)
    if not short or (short[2] == " " and not short[3]):
        date = _parsed(text, DateOrder.MONTH_FIRST)
        return dict.fromkeys(DateOrder, date) if date else {}
    # dateutil falls back on another order without saying so.
    return {
        order: date
        for order in DateOrder
        if (date := _parsed(text, order)) and int(short[1]) == _first_part(date, order)
        if order is not DateOrder.YEAR_FIRST or not re.search("[0-9]{4}", text[:11])
    }


def _first_part(date: datetime.date, order: DateOrder) -> int:
    parts = {DateOrder.DAY_FIRST: date.day, DateOrder.MONTH_FIRST: date.month}
    return parts.get(order, date.year % 100)


def _parsed(text: str, order: DateOrder) -> datetime.date | None:
    if len(text) > 60:
        return None
    first = {"dayfirst": order is DateOrder.DAY_FIRST, "yearfirst": order is DateOrder.YEAR_FIRST}
    try:
        one, other = (
            parser.parse(text, default=default, ignoretz=True, **first).date()  # type: ignore[call-overload]
            for default in _DEFAULTS
        )
    except (ValueError, ArithmeticError):
        return None
    return one if one == other else None
