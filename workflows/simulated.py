"""Storing riffles that no hands made, under a label that says so."""

from collections.abc import Sequence
from pathlib import Path

from rifflelab.collect.choices import Notation
from rifflelab.collect.database import writing
from rifflelab.collect.entry import Entry, Reading, SittingDetails, validating
from rifflelab.collect.store import add_entries, add_sitting
from rifflelab.models.pattern import BOTTOM, TOP
from rifflelab.models.recording import SeenPattern
from rifflelab.models.refusal import Refusal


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
