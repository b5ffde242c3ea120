"""The cards that a picture should show, and the order that they were in before."""

from pathlib import Path

from rifflelab.collect.notation.orders import start_before
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.photo.checking import Expected
from rifflelab.collect.store.database import reading
from rifflelab.collect.store.recordings import known_recording
from rifflelab.collect.store.remembered import remembered_of
from rifflelab.models.card import PACK


def expected_of(options: EntryOptions) -> Expected:
    """The cards of the start, if one is given, and else those of a deck of that size."""
    if not options.start:
        return Expected.of_size(options.cards)
    start = start_before(PACK, options.start, options, None)
    return Expected.after(start, options.riffles, options.shuffle)


def expected_next(database: Path, who: str, options: EntryOptions) -> Expected:
    """An order goes on from the start given, or else from the shuffler's last order."""
    with reading(database) as connection:
        last = remembered_of(connection, who, options.deck, options.date).order
    if options.start or not last or options.cards not in (None, len(last)):
        last = start_before(PACK, options.start, options, None)
    return Expected.after(last, options.riffles or 1, options.shuffle)


def expected_in_place_of(database: Path, recording_id: int, options: EntryOptions) -> Expected:
    """A corrected order keeps its start, shuffle and riffles, unless `options` give others."""
    with reading(database) as connection:
        old = known_recording(connection, recording_id).entry
    start, seen = old.start, old.observation
    if options.start or not start:
        start = start_before(PACK, options.start, options, None)
    riffles = options.riffles or seen.riffles or 1
    return Expected.after(start, riffles, options.shuffle or seen.shuffle)
