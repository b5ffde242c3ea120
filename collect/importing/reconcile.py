"""Recognising the rows of a file that are in the store already.

A full-sized riffle is one of billions, so the same text is the same riffle. Cuts, strips, small
decks and near-perfect weaves repeat by chance: those match only in the same row, on the same date,
and when most of an earlier sitting matches with them.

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
from rifflelab.collect.readers.rows import InFile, Row
from rifflelab.collect.store.recordings import Provenance, StoredRecording, fingerprint_in
from rifflelab.models.packets.restacking import packet_sizes
from rifflelab.models.recording import (
    Hand,
    Observation,
    SeenCut,
    SeenPattern,
    SeenShuffle,
    Sitting,
    name_key,
)
from rifflelab.models.refusal import Message
from rifflelab.models.shuffles import RIFFLE

_CARDS_TO_BE_DISTINCTIVE = 20
_CLUMPS_TO_BE_DISTINCTIVE = 3
_PACKETS_TO_BE_DISTINCTIVE = 7
_WHAT_WAS_SEEN = ("shuffle", "cut", "start", "riffles", "separated")

_name_key = lru_cache(maxsize=4096)(name_key)
Group = tuple[SittingDetails, str | None]
"""What the rows of one sitting share: its details, and its label in the file."""


@dataclass(frozen=True, slots=True)
class FileEntry:
    """An entry from a file. `is_distinctive` if no other riffle is likely to have its fingerprint.

    `name` is whom it is for and `name_in_file` whom its row names, each as a `name_key`. `edits`
    counts the corrections that an export's row has had.
    """

    place: InFile
    details: SittingDetails
    sitting_label: str | None
    top_hand: Hand | None
    entry: Entry
    is_distinctive: bool
    name: str
    name_in_file: str | None
    exported: bool = False
    edits: int = 0

    @property
    def group(self) -> Group:
        return self.details, self.sitting_label

    @property
    def fingerprint(self) -> str:
        return fingerprint_in(str(self.entry.key))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([self.name, self.name_in_file or self.name]))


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
    def of(cls, stored: StoredRecording) -> "StoredEntry":
        entry = stored.entry
        orders = hash(entry.start), hash(entry.end)
        about = stored.id, str(entry.key), stored.sitting, entry.observation
        return cls(*about, *orders, stored.removed, stored.provenance)

    def is_under(self, name: str) -> bool:
        """Also the names that it was imported under, which outlast a rename or a move."""
        return name == _name_key(self.sitting.shuffler) or name in self.provenance.names

    def is_exported_as(self, new: FileEntry) -> bool:
        return new.exported and new.entry.key == self.key


Matched = list[tuple[FileEntry, StoredEntry | None]]


def key_for(
    content: str, seen: Observation, row_number: int, date: datetime.date | None
) -> tuple[str, bool]:
    """A new key, and whether it is distinctive. Stored keys rely on an unchanging fingerprint."""
    is_distinctive = seen.cards >= _CARDS_TO_BE_DISTINCTIVE and not isinstance(seen, SeenCut)
    if isinstance(seen, SeenPattern):
        pattern = seen.pattern
        clumps = pattern.count("TTB") + pattern.count("BBT") + (pattern[-1] == pattern[-2])
        is_distinctive = is_distinctive and clumps >= _CLUMPS_TO_BE_DISTINCTIVE
    if isinstance(seen, SeenShuffle):
        is_distinctive &= len(packet_sizes(seen.order)) >= _PACKETS_TO_BE_DISTINCTIVE
    identity = content if is_distinctive else f"{content}|{seen.cards}|{row_number}|{date}"
    fingerprint = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:32]
    return f"{fingerprint}-{secrets.token_hex(6)}", is_distinctive


def matched_with(file_entries: Sequence[FileEntry], stored: Sequence[StoredEntry]) -> Matched:
    """Each entry with the stored recording that it repeats, if any. `stored` is whole sittings.

    A stored recording is matched once, so two equal riffles in one file both count. The surest
    matches are made first. Another shuffler's recording is the same riffle too, unless an option
    names whom the row is for: that asks for a copy.
    """
    free: dict[str, list[StoredEntry]] = defaultdict(list)
    for old in stored:
        free[fingerprint_in(old.key)].append(old)
    alike = _sittings_much_alike(file_entries, stored, free)
    found: list[StoredEntry | None] = [None] * len(file_entries)

    def match(fits: Callable[[FileEntry, StoredEntry], bool]) -> None:
        for index, new in enumerate(file_entries):
            candidates = [] if found[index] else free.get(new.fingerprint, [])
            if old := next((old for old in candidates if fits(new, old)), None):
                found[index] = old
                candidates.remove(old)

    def repeats(new: FileEntry, old: StoredEntry) -> bool:
        unlikely_by_chance = new.is_distinctive or (new.name, old.sitting.id) in alike
        return unlikely_by_chance and not _is_superseded(old, new)

    def own(new: FileEntry, old: StoredEntry) -> bool:
        return old.is_under(new.name) and repeats(new, old)

    def anothers(new: FileEntry, old: StoredEntry) -> bool:
        return new.name == new.name_in_file and not old.removed and repeats(new, old)

    match(lambda new, old: old.is_exported_as(new))
    match(lambda new, old: old.observation == new.entry.observation and own(new, old))
    match(own)
    match(lambda new, old: new.is_distinctive and anothers(new, old))
    so_far = zip(file_entries, found, strict=True)
    proven = {(new.name, old.sitting.id) for new, old in so_far if old and new.is_distinctive}
    match(lambda new, old: (new.name, old.sitting.id) in proven and anothers(new, old))
    return list(zip(file_entries, found, strict=True))


def _is_superseded(old: StoredEntry, new: FileEntry) -> bool:
    """A misreading that was removed makes room, and so does a step whose start has been mended."""
    entry = new.entry
    if old.observation == entry.observation:
        return False
    has_a_new_start = old.end == hash(entry.end) and old.start != hash(entry.start)
    return old.removed or (has_a_new_start and not old.provenance.edits)


def _sittings_much_alike(
    file_entries: Sequence[FileEntry],
    stored: Sequence[StoredEntry],
    by_fingerprint: dict[str, list[StoredEntry]],
) -> set[tuple[str, int]]:
    """Each name in the file, with the sittings that share most of their rows with it."""
    rows = Counter(new.name for new in file_entries)
    sizes = Counter(old.sitting.id for old in stored)
    in_file = {(new.name, new.fingerprint): new for new in file_entries}
    shared = Counter(
        (name, old.sitting.id)
        for (name, fingerprint), new in in_file.items()
        for old in by_fingerprint.get(fingerprint, ())
        if not old.removed or old.observation == new.entry.observation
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


def placement_of(matched: Matched, is_known: Callable[[str], bool]) -> Placement:
    """New rows join the sitting of the old rows beside them, whoever has that sitting now."""
    homes: dict[Group, Sitting] = {}
    owners: dict[str, set[str]] = defaultdict(set)
    for new, old in matched:
        if old and _leads(old, new):
            owners[new.details.shuffler].add(old.sitting.shuffler)
            if old.sitting.cards == new.details.cards:
                homes[new.group] = old.sitting
    renamed = {
        name: min(now) for name, now in owners.items() if len(now) == 1 and not is_known(name)
    }
    added, sittings = [], {}
    for new in (new for new, old in matched if old is None):
        home, name = homes.get(new.group), new.details.shuffler
        if (owner := home.shuffler if home else renamed.get(name, name)) != name:
            details = new.details.model_copy(update={"shuffler": owner})
            new = replace(new, details=details)
        if home:
            sittings[new.group] = home
        added.append(new)
    return Placement(added, _positions(matched), sittings)


def _leads(old: StoredEntry, new: FileEntry) -> bool:
    """One row that a student copied from another must not draw the rest after it."""
    return old.is_under(new.name) or old.is_exported_as(new)


def _positions(matched: Matched) -> list[float | None]:
    """Rows that stand above an old row in the file go just before it in the store."""
    positions: list[float | None] = []
    waiting: dict[str, list[int]] = defaultdict(list)
    above: dict[str, float] = {}
    for new, old in matched:
        name = new.name
        if old is None:
            waiting[name].append(len(positions))
            positions.append(None)
        elif _leads(old, new):
            high = old.id if old.provenance.position is None else old.provenance.position
            low: float = math.ceil(high) - 1
            if low < above.get(name, low) < high:
                low = above[name]
            rows = waiting.pop(name, [])
            for step, index in enumerate(rows, 1):
                positions[index] = low + (high - low) * step / (len(rows) + 1)
            above[name] = high
    return positions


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
            fault = Message(
                f"It has the rifflelab_key of {other.place}, but another riffle.",
                "If it is a new riffle, empty that cell. Otherwise delete the wrong row.",
            )
            kept.append(replace(row, fault=fault))
        elif _edits(row) >= _edits(other):
            kept[index_of[key]] = row
    return kept


def _edits(row: Row) -> int:
    count = row.cells.get("edits", "").removesuffix(".0")
    return int(count[:10]) if count.isdecimal() else 0


def _seen(row: Row) -> list[str]:
    cells = {"shuffle": RIFFLE, **row.cells}  # the first exports name none
    return [row.text, *(cells.get(field, "").casefold() for field in _WHAT_WAS_SEEN)]
