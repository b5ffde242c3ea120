"""The two ways to misread a valid riffle: backwards, or with its halves swapped."""

from dataclasses import replace

from rifflelab.collect.entry import Entry
from rifflelab.models.card import starting_positions
from rifflelab.models.pattern import BOTTOM, TOP
from rifflelab.models.recording import SeenCut, SeenOrder, SeenPattern

_SWAP = str.maketrans(TOP + BOTTOM, BOTTOM + TOP)


def read_backwards(entry: Entry) -> Entry:
    """A cut alone has no direction."""
    reading = entry.reading.model_copy(update={"read": entry.reading.read.opposite})
    match seen := entry.observation:
        case SeenPattern(pattern):
            return replace(entry, observation=replace(seen, pattern=pattern[::-1]), reading=reading)
        case SeenOrder(_, riffles):
            start, end = entry.start[::-1], entry.end[::-1]
            turned = SeenOrder(starting_positions(start, end), riffles)
            return replace(entry, observation=turned, reading=reading, start=start, end=end)
    return entry


def with_halves_swapped(entry: Entry) -> Entry:
    """A deck order shows which half was which, so it cannot have them swapped."""
    match seen := entry.observation:
        case SeenPattern(pattern):
            symbols = entry.reading.symbols
            return replace(
                entry,
                observation=replace(seen, pattern=pattern.translate(_SWAP)),
                reading=entry.reading.model_copy(update={"symbols": symbols and symbols[::-1]}),
            )
        case SeenCut(cards, cut):
            return replace(entry, observation=SeenCut(cards, cards - cut))
    return entry
