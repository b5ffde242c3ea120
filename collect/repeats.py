"""Recognising the rows of a file that are in the store already.

A full-sized riffle is one of billions, so the same text is the same riffle. Cuts, small decks and
near-perfect weaves repeat by chance: those match only in the same row, on the same date, and when
most of an earlier sitting matches with them.
"""

import datetime
import hashlib
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rifflelab.collect.entry import Entry, SittingDetails
from rifflelab.collect.store import Stored
from rifflelab.models.recording import Hand, Observation, SeenCut, SeenPattern, Sitting

_CARDS_TO_TELL = 20
_CLUMPS_TO_TELL = 3


@dataclass(frozen=True, slots=True)
class Arrival:
    """An entry from a file. `telling` if no other riffle is likely to have its key."""

    place: str
    details: SittingDetails
    sitting_label: str | None
    top_hand: Hand | None
    entry: Entry
    telling: bool


@dataclass(frozen=True, slots=True)
class Twin:
    """What is kept of a stored recording, in order to match a file against it."""

    sitting: Sitting
    observation: Observation
    removed: bool


def key_for(
    content: str, seen: Observation, row_number: int, date: datetime.date | None
) -> tuple[str, bool]:
    """The key, and whether it is telling. Stored keys rely on this never changing."""
    telling = seen.cards >= _CARDS_TO_TELL and not isinstance(seen, SeenCut)
    if isinstance(seen, SeenPattern):
        pattern = seen.pattern
        clumps = pattern.count("TTB") + pattern.count("BBT") + (pattern[-1] == pattern[-2])
        telling = telling and clumps >= _CLUMPS_TO_TELL
    identity = content if telling else f"{content}|{seen.cards}|{row_number}|{date}"
    return hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:32], telling


def twins_of(arrivals: Sequence[Arrival], stored: Iterable[Stored]) -> list[Twin | None]:
    """For each of one shuffler's arrivals, the stored recording that it repeats, if any.

    A stored recording is matched once, so two equal riffles in one file both count.
    """
    arriving = {arrival.entry.key: arrival for arrival in arrivals}
    candidates: dict[str | None, list[Twin]] = defaultdict(list)
    sizes: Counter[int] = Counter()
    shared: Counter[int] = Counter()
    for old in stored:
        sizes[old.sitting.id] += 1
        arrival = arriving.get(old.entry.key)
        # Removing a misread import makes room for the same file, read the right way.
        if arrival and not (old.removed and old.entry.observation != arrival.entry.observation):
            shared[old.sitting.id] += 1
            candidates[old.entry.key].append(Twin(old.sitting, old.entry.observation, old.removed))

    def same_file(sitting: Sitting) -> bool:
        return 2 * shared[sitting.id] > min(sizes[sitting.id], len(arrivals))

    unmatched = {
        key: deque(twin for twin in twins if arriving[key].telling or same_file(twin.sitting))
        for key, twins in candidates.items()
    }
    return [
        twins.popleft() if (twins := unmatched.get(arrival.entry.key)) else None
        for arrival in arrivals
    ]
