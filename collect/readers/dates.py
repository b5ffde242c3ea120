"""Dates as people and spreadsheets write them. 01/02/2024 is never guessed at."""

import datetime
import re
from collections.abc import Iterable
from functools import lru_cache

from dateutil import parser

from rifflelab.collect.choices import DateOrder
from rifflelab.models.refusal import Either, Give, Refusal

_SPREADSHEET_DAY_ZERO = datetime.date(1899, 12, 30)
# Parsed against two defaults, a date that lacks a part comes out differently.
_DEFAULTS = (datetime.datetime(2001, 1, 1), datetime.datetime(2002, 3, 3))


def date_order_of(texts: Iterable[str]) -> DateOrder | None:
    """The one order that reads every date of a file, where some date settles it."""
    settled = {order for text in set(texts) if len(ways := _ways(text)) == 1 for order in ways}
    return settled.pop() if len(settled) == 1 else None


def read_date(text: str, order: DateOrder | None = None) -> datetime.date:
    ways = _ways(text)
    dates = set(ways.values())
    if len(dates) == 1:
        return dates.pop()
    if not dates:
        raise Refusal(f"{text[:40]!r} is not a whole date.", "Write it as YYYY-MM-DD.")
    if order is None:
        days = " or the ".join(f"{date.day} {date:%B}" for date in ways.values())
        for_a_file = Give("dates", tuple(DateOrder), when="for a file")
        raise Refusal(f"Is {text} the {days}?", Either(("write it as YYYY-MM-DD", for_a_file)))
    return ways[order]


@lru_cache(maxsize=4096)
def _ways(text: str) -> dict[DateOrder, datetime.date]:
    """What the text means under each order that can read it."""
    if re.fullmatch(r"[2-6][0-9]{4}(\.[0-9]+)?", text):
        day = _SPREADSHEET_DAY_ZERO + datetime.timedelta(int(float(text)))
        return dict.fromkeys(DateOrder, day)
    numeric = re.match(r"([0-9]{1,2})([-/. ]) ?([0-9]{1,2})\2", text)
    ways = {}
    for order in DateOrder:
        day_first = order is DateOrder.DAY_FIRST
        date = _parsed(text, day_first=bool(numeric) and day_first)
        # dateutil falls back on the other order without saying so.
        if date and (not numeric or int(numeric[1]) == (date.day if day_first else date.month)):
            ways[order] = date
    return ways


def _parsed(text: str, *, day_first: bool) -> datetime.date | None:
    if len(text) > 60:
        return None
    try:
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first, ignoretz=True).date()
            for default in _DEFAULTS
        )
    except (ValueError, ArithmeticError):
        return None
    return one if one == other else None
