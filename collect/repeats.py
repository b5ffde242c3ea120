"""Recognising the rows of a file that are in the store already.

A full-sized riffle is one of billions, so the same text is the same riffle. Cuts, small decks and
near-perfect weaves repeat by chance: those match only in the same row, on the same date, and when
most of an earlier sitting matches with them.

An imported recording's key is the fingerprint of its row, a dash and a random part. A file's row
is known by the fingerprint, and an export's row by the whole key.
"""

import datetime
import hashlib
import secrets
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rifflelab.collect.entry import Entry, SittingDetails
from rifflelab.collect.store import Filing, Stored, fingerprint_in
from rifflelab.models.names import name_key
from rifflelab.models.recording import Hand, Observation, SeenCut, SeenPattern, Sitting

_CARDS_TO_TELL = 20
_CLUMPS_TO_TELL = 3

_name_key = lru_cache(maxsize=4096)(name_key)


@dataclass(frozen=True, slots=True)
class Naming:
    """The name that a row is for, and the name in its file, each as a `name_key`."""

    used: str
    in_file: str | None

    @property
    def is_from_the_file(self) -> bool:
        return self.used == self.in_file

    @property
    def names(self) -> tuple[str, ...]:
        return (self.used,) if self.in_file in (None, self.used) else (self.used, str(self.in_file))


@dataclass(frozen=True, slots=True)
class Arrival:
    """An entry from a file. `telling` if no other riffle is likely to have its fingerprint.

    `edits` counts the corrections that an export's row has had.
    """

    place: str
    details: SittingDetails
    sitting_label: str | None
    top_hand: Hand | None
    entry: Entry
    telling: bool
    naming: Naming
    exported: bool = False
    edits: int = 0


@dataclass(frozen=True, slots=True)
class Twin:
    """What is kept of a stored recording, in order to match a file against it.

    `start` and `end` are hashes, since the cards of a long chain would double the memory needed.
    """

    id: int
    key: str
    sitting: Sitting
    observation: Observation
    start: int
    end: int
    removed: bool
    filing: Filing

    @classmethod
    def of(cls, stored: Stored) -> "Twin":
        entry = stored.entry
        orders = hash(entry.start), hash(entry.end)
        about = stored.id, str(entry.key), stored.sitting, entry.observation
        return cls(*about, *orders, stored.removed, stored.filing)

    def answers_to(self, name: str) -> bool:
        """Also to the names that it was imported under, which outlast a rename or a move."""
        return name == _name_key(self.sitting.shuffler) or name in self.filing.names

    def is_exported_as(self, arrival: Arrival) -> bool:
        return arrival.exported and arrival.entry.key == self.key


Matched = list[tuple[Arrival, Twin | None]]


def key_for(
    content: str, seen: Observation, row_number: int, date: datetime.date | None
) -> tuple[str, bool]:
    """A new key, and whether it is telling. Stored keys rely on the fingerprint never changing."""
    telling = seen.cards >= _CARDS_TO_TELL and not isinstance(seen, SeenCut)
    if isinstance(seen, SeenPattern):
        pattern = seen.pattern
        clumps = pattern.count("TTB") + pattern.count("BBT") + (pattern[-1] == pattern[-2])
        telling = telling and clumps >= _CLUMPS_TO_TELL
    identity = content if telling else f"{content}|{seen.cards}|{row_number}|{date}"
    fingerprint = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:32]
    return f"{fingerprint}-{secrets.token_hex(6)}", telling


def matched_with(arrivals: Sequence[Arrival], stored: Sequence[Twin]) -> Matched:
    """Each arrival with the stored recording that it repeats, if any. `stored` is whole sittings.

    A stored recording is matched once, so two equal riffles in one file both count. The surest
    matches are made first. Another shuffler's recording is the same riffle too, unless an option
    names whom the row is for: that asks for a copy.
    """
    free: dict[str, list[Twin]] = defaultdict(list)
    for twin in stored:
        free[fingerprint_in(twin.key)].append(twin)
    alike = _sittings_much_alike(arrivals, stored, free)
    found: list[Twin | None] = [None] * len(arrivals)

    def match(fits: Callable[[Arrival, Twin], bool]) -> None:
        for index, arrival in enumerate(arrivals):
            twins = () if found[index] else free.get(fingerprint_in(str(arrival.entry.key)), ())
            if twin := next((twin for twin in twins if fits(arrival, twin)), None):
                found[index] = twin
                free[fingerprint_in(twin.key)].remove(twin)

    def repeats(arrival: Arrival, twin: Twin) -> bool:
        unlikely_by_chance = arrival.telling or (arrival.naming.used, twin.sitting.id) in alike
        return unlikely_by_chance and not _is_superseded(twin, arrival)

    def own(arrival: Arrival, twin: Twin) -> bool:
        return twin.answers_to(arrival.naming.used) and repeats(arrival, twin)

    def anothers(arrival: Arrival, twin: Twin) -> bool:
        return arrival.naming.is_from_the_file and not twin.removed and repeats(arrival, twin)

    match(lambda new, twin: twin.is_exported_as(new))
    match(lambda new, twin: twin.observation == new.entry.observation and own(new, twin))
    match(own)
    match(lambda new, twin: new.telling and anothers(new, twin))
    proven = {
        (new.naming.used, twin.sitting.id)
        for new, twin in zip(arrivals, found, strict=True)
        if twin and new.telling
    }
    match(lambda new, twin: (new.naming.used, twin.sitting.id) in proven and anothers(new, twin))
    return list(zip(arrivals, found, strict=True))


def _is_superseded(twin: Twin, arrival: Arrival) -> bool:
    """A misreading that was removed makes room, and so does a step whose start has been mended."""
    entry = arrival.entry
    if twin.observation == entry.observation:
        return False
    has_a_new_start = twin.end == hash(entry.end) and twin.start != hash(entry.start)
    return twin.removed or (has_a_new_start and not twin.filing.edits)


def _sittings_much_alike(
    arrivals: Sequence[Arrival], stored: Sequence[Twin], by_fingerprint: dict[str, list[Twin]]
) -> set[tuple[str, int]]:
    """Each name in the file, with the sittings that share most of their rows with it."""
    rows = Counter(arrival.naming.used for arrival in arrivals)
    sizes = Counter(twin.sitting.id for twin in stored)
    arriving = {(one.naming.used, fingerprint_in(str(one.entry.key))): one for one in arrivals}
    shared = Counter(
        (name, twin.sitting.id)
        for (name, fingerprint), arrival in arriving.items()
        for twin in by_fingerprint.get(fingerprint, ())
        if not twin.removed or twin.observation == arrival.entry.observation
    )
    return {
        (name, sitting)
        for (name, sitting), count in shared.items()
        if 2 * count > min(sizes[sitting], rows[name])
    }
