"""Recognising the rows of a file that are in the store already.

A full-sized riffle is one of billions, so the same text is the same riffle. Cuts, small decks and
near-perfect weaves repeat by chance: those match only in the same row, on the same date, and when
most of an earlier sitting matches with them.

An imported recording's key is the fingerprint of its row, a dash and a random part. A file's row
is known by the fingerprint, and an export's row by the whole key.
"""

import datetime
import hashlib
import math
import secrets
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from rifflelab.collect.entry import Entry, SittingDetails
from rifflelab.collect.readers.rows import Row
from rifflelab.collect.store.recordings import Provenance, Stored, fingerprint_in
from rifflelab.models.names import name_key
from rifflelab.models.recording import Hand, Observation, SeenCut, SeenOrder, SeenPattern, Sitting

_CARDS_TO_BE_DISTINCTIVE = 20
_CLUMPS_TO_BE_DISTINCTIVE = 3

_name_key = lru_cache(maxsize=4096)(name_key)
Group = tuple[SittingDetails, str | None]
_MOST_PAIRS_TO_COMPARE = 40_000
_CARDS_FOR_EACH_SLIP = 8
_WHAT_WAS_SEEN = ("cut", "start", "riffles", "separated")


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
class FileEntry:
    """An entry from a file. `is_distinctive` if no other riffle is likely to have its fingerprint.

    `edits` counts the corrections that an export's row has had.
    """

    place: str
    details: SittingDetails
    sitting_label: str | None
    top_hand: Hand | None
    entry: Entry
    is_distinctive: bool
    naming: Naming
    exported: bool = False
    edits: int = 0


@dataclass(frozen=True, slots=True)
class StoredEntry:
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
    provenance: Provenance

    @classmethod
    def of(cls, stored: Stored) -> "StoredEntry":
        entry = stored.entry
        orders = hash(entry.start), hash(entry.end)
        about = stored.id, str(entry.key), stored.sitting, entry.observation
        return cls(*about, *orders, stored.removed, stored.provenance)

    def answers_to(self, name: str) -> bool:
        """Also to the names that it was imported under, which outlast a rename or a move."""
        return name == _name_key(self.sitting.shuffler) or name in self.provenance.names

    def is_exported_as(self, incoming: FileEntry) -> bool:
        return incoming.exported and incoming.entry.key == self.key


Matched = list[tuple[FileEntry, StoredEntry | None]]


def key_for(
    content: str, seen: Observation, row_number: int, date: datetime.date | None
) -> tuple[str, bool]:
    """A new key, and whether it is telling. Stored keys rely on the fingerprint never changing."""
    is_distinctive = seen.cards >= _CARDS_TO_BE_DISTINCTIVE and not isinstance(seen, SeenCut)
    if isinstance(seen, SeenPattern):
        pattern = seen.pattern
        clumps = pattern.count("TTB") + pattern.count("BBT") + (pattern[-1] == pattern[-2])
        is_distinctive = is_distinctive and clumps >= _CLUMPS_TO_BE_DISTINCTIVE
    identity = content if is_distinctive else f"{content}|{seen.cards}|{row_number}|{date}"
    fingerprint = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:32]
    return f"{fingerprint}-{secrets.token_hex(6)}", is_distinctive


def matched_with(file_entries: Sequence[FileEntry], stored: Sequence[StoredEntry]) -> Matched:
    """Each arrival with the stored recording that it repeats, if any. `stored` is whole sittings.

    A stored recording is matched once, so two equal riffles in one file both count. The surest
    matches are made first. Another shuffler's recording is the same riffle too, unless an option
    names whom the row is for: that asks for a copy.
    """
    free: dict[str, list[StoredEntry]] = defaultdict(list)
    for existing in stored:
        free[fingerprint_in(existing.key)].append(existing)
    alike = _sittings_much_alike(file_entries, stored, free)
    found: list[StoredEntry | None] = [None] * len(file_entries)

    def match(fits: Callable[[FileEntry, StoredEntry], bool]) -> None:
        for index, incoming in enumerate(file_entries):
            candidates = (
                () if found[index] else free.get(fingerprint_in(str(incoming.entry.key)), ())
            )
            if existing := next(
                (existing for existing in candidates if fits(incoming, existing)), None
            ):
                found[index] = existing
                free[fingerprint_in(existing.key)].remove(existing)

    def repeats(incoming: FileEntry, existing: StoredEntry) -> bool:
        unlikely_by_chance = (
            incoming.is_distinctive or (incoming.naming.used, existing.sitting.id) in alike
        )
        return unlikely_by_chance and not _is_superseded(existing, incoming)

    def own(incoming: FileEntry, existing: StoredEntry) -> bool:
        return existing.answers_to(incoming.naming.used) and repeats(incoming, existing)

    def anothers(incoming: FileEntry, existing: StoredEntry) -> bool:
        return (
            incoming.naming.is_from_the_file
            and not existing.removed
            and repeats(incoming, existing)
        )

    match(lambda new, existing: existing.is_exported_as(new))
    match(
        lambda new, existing: existing.observation == new.entry.observation and own(new, existing)
    )
    match(own)
    match(lambda new, existing: new.is_distinctive and anothers(new, existing))
    proven = {
        (new.naming.used, existing.sitting.id)
        for new, existing in zip(file_entries, found, strict=True)
        if existing and new.is_distinctive
    }
    match(
        lambda new, existing: (
            (new.naming.used, existing.sitting.id) in proven and anothers(new, existing)
        )
    )
    return list(zip(file_entries, found, strict=True))


def _is_superseded(existing: StoredEntry, incoming: FileEntry) -> bool:
    """A misreading that was removed makes room, and so does a step whose start has been mended."""
    entry = incoming.entry
    if existing.observation == entry.observation:
        return False
    has_a_new_start = existing.end == hash(entry.end) and existing.start != hash(entry.start)
    return existing.removed or (has_a_new_start and not existing.provenance.edits)


def _sittings_much_alike(
    file_entries: Sequence[FileEntry],
    stored: Sequence[StoredEntry],
    by_fingerprint: dict[str, list[StoredEntry]],
) -> set[tuple[str, int]]:
    """Each name in the file, with the sittings that share most of their rows with it."""
    rows = Counter(incoming.naming.used for incoming in file_entries)
    sizes = Counter(existing.sitting.id for existing in stored)
    arriving = {(one.naming.used, fingerprint_in(str(one.entry.key))): one for one in file_entries}
    shared = Counter(
        (name, existing.sitting.id)
        for (name, fingerprint), incoming in arriving.items()
        for existing in by_fingerprint.get(fingerprint, ())
        if not existing.removed or existing.observation == incoming.entry.observation
    )
    return {
        (name, sitting)
        for (name, sitting), count in shared.items()
        if 2 * count > min(sizes[sitting], rows[name])
    }


@dataclass(frozen=True)
class Placement:
    """`positions` go with `new`, and None is the end. A group not in `sittings` needs one."""

    new: list[FileEntry]
    positions: list[float | None]
    sittings: dict[Group, Sitting]


def group_of(incoming: FileEntry) -> Group:
    return incoming.details, incoming.sitting_label


def placement_of(matched: Matched, is_known: Callable[[str], bool]) -> Placement:
    """New rows join the sitting of the old rows beside them, whoever has that sitting now."""
    homes: dict[Group, Sitting] = {}
    owners: dict[str, set[str]] = defaultdict(set)
    for incoming, existing in matched:
        if existing and _leads(existing, incoming):
            owners[incoming.details.shuffler].add(existing.sitting.shuffler)
            if existing.sitting.cards == incoming.details.cards:
                homes[group_of(incoming)] = existing.sitting
    renamed = {
        name: min(now) for name, now in owners.items() if len(now) == 1 and not is_known(name)
    }
    new, sittings = [], {}
    for incoming in (incoming for incoming, existing in matched if existing is None):
        home, name = homes.get(group_of(incoming)), incoming.details.shuffler
        if (owner := home.shuffler if home else renamed.get(name, name)) != name:
            details = incoming.details.model_copy(update={"shuffler": owner})
            incoming = replace(incoming, details=details)
        if home:
            sittings[group_of(incoming)] = home
        new.append(incoming)
    return Placement(new, _positions(matched), sittings)


def _leads(existing: StoredEntry, incoming: FileEntry) -> bool:
    """One row that a student copied from another must not draw the rest after it."""
    return existing.answers_to(incoming.naming.used) or existing.is_exported_as(incoming)


def _positions(matched: Matched) -> list[float | None]:
    """Rows that stand above an old row in the file go just before it in the store."""
    positions: list[float | None] = []
    waiting: dict[str, list[int]] = defaultdict(list)
    above: dict[str, float] = {}
    for incoming, existing in matched:
        name = incoming.naming.used
        if existing is None:
            waiting[name].append(len(positions))
            positions.append(None)
        elif _leads(existing, incoming):
            high = (
                existing.id
                if existing.provenance.position is None
                else existing.provenance.position
            )
            low: float = math.ceil(high) - 1
            if low < above.get(name, low) < high:
                low = above[name]
            rows = waiting.pop(name, [])
            for step, index in enumerate(rows, 1):
                positions[index] = low + (high - low) * step / (len(rows) + 1)
            above[name] = high
    return positions


def no_longer_in_file(
    matched: Matched, stored: Sequence[StoredEntry], source: str
) -> list[StoredEntry]:
    """Recordings from an earlier state of this file, whose rows were since changed or deleted.

    A file's name alone shows nothing, since people save each day's riffles under the same one.
    """
    found = {existing.id: existing for _, existing in matched if existing}
    imported = [
        existing for existing in stored if existing.provenance.source and not existing.removed
    ]
    sizes = Counter(existing.sitting.id for existing in imported)
    shared = Counter(existing.sitting.id for existing in imported if existing.id in found)
    came_back = {
        existing.sitting.shuffler
        for existing in found.values()
        if existing.provenance.source == source
    }
    left = [existing for existing in imported if existing.id not in found]
    new = [incoming for incoming, existing in matched if existing is None]
    if len(left) * len(new) > _MOST_PAIRS_TO_COMPARE:
        new = []

    def was_in_it(existing: StoredEntry) -> bool:
        if 2 * shared[existing.sitting.id] >= sizes[existing.sitting.id]:
            return True
        if existing.provenance.source == source and existing.sitting.shuffler in came_back:
            return True
        return any(
            one.is_distinctive
            and existing.answers_to(one.naming.used)
            and _differ_by_a_slip(existing.observation, one.entry.observation)
            for one in new
        )

    return list(filter(was_in_it, left))


def holders_of_copies(matched: Matched, stored: Sequence[StoredEntry]) -> list[str]:
    """The other shufflers who already have riffles that are now added."""
    new = {
        fingerprint_in(str(incoming.entry.key)): incoming.naming.used
        for incoming, existing in matched
        if existing is None and incoming.is_distinctive
    }
    holders = (
        existing.sitting.shuffler
        for existing in stored
        if (name := new.get(fingerprint_in(existing.key)))
        and not (existing.removed or existing.answers_to(name))
    )
    return list(dict.fromkeys(holders))


def _differ_by_a_slip(old: Observation, new: Observation) -> bool:
    cards: tuple[Sequence[object], Sequence[object]]
    if isinstance(old, SeenPattern) and isinstance(new, SeenPattern):
        cards = old.pattern, new.pattern
    elif isinstance(old, SeenOrder) and isinstance(new, SeenOrder):
        cards = old.order, new.order
    else:
        return False
    slips = sum(one != other for one, other in zip(*cards, strict=False))
    return old.cards == new.cards and slips * _CARDS_FOR_EACH_SLIP <= old.cards


def latest_versions(rows: list[Row]) -> list[Row]:
    """One row for each exported recording, in the place of its first, as last edited."""
    kept: list[Row] = []
    index_of: dict[str, int] = {}
    for row in rows:
        key = row.cells.get("key")
        if key is None or row.fault or index_of.setdefault(key, len(kept)) == len(kept):
            kept.append(row)
            continue
        other = kept[index_of[key]]
        if _edits(row) == _edits(other) and _seen(row) != _seen(other):
            fault = (
                f"It has the rifflelab_key of {other.place}, but another riffle. If it is a new "
                "riffle, empty that cell. Otherwise delete the wrong row."
            )
            kept.append(replace(row, fault=fault))
        elif _edits(row) >= _edits(other):
            kept[index_of[key]] = row
    return kept


def _edits(row: Row) -> int:
    count = row.cells.get("edits", "").removesuffix(".0")
    return int(count[:10]) if count.isdecimal() else 0


def _seen(row: Row) -> list[str]:
    return [row.text, *(row.cells.get(field, "").casefold() for field in _WHAT_WAS_SEEN)]
