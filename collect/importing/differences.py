"""Where a file that is imported again differs from the store, and what would make them agree."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from rifflelab.collect.entry import turned
from rifflelab.collect.importing.reconcile import FileEntry, Matched, StoredEntry
from rifflelab.collect.options import SITTING_FACTS
from rifflelab.collect.store.recordings import fingerprint_in
from rifflelab.models.recording import (
    Observation,
    SeenCut,
    SeenOrder,
    SeenPattern,
    SeenShuffle,
    Sitting,
    name_key,
)
from rifflelab.models.refusal import RunCommand

RepeatedRows = list[tuple[FileEntry, StoredEntry]]

_MOST_PAIRS_TO_COMPARE = 40_000
_CARDS_FOR_EACH_SLIP = 8
_TURNS = ({"reverse": True}, {"swap_halves": True}, {"reverse": True, "swap_halves": True})


class Differences:
    """`repeats` are the rows that are stored already, and `corrected` those with a later edit.

    `stored` is whole sittings, and `source` the file's name. No command here is run unasked.
    """

    def __init__(self, matched: Matched, stored: Sequence[StoredEntry], source: str) -> None:
        self.repeats = [(new, old) for new, old in matched if old]
        self.corrected = [
            (new, old) for new, old in self.repeats if new.edits > old.provenance.edits
        ]
        self.edited_in_store = [
            old.id
            for new, old in self.repeats
            if old.provenance.edits > new.edits and old.observation != new.entry.observation
        ]
        self.removed = sum(old.removed for _, old in self.repeats)
        self.may_be_chance = not all(new.is_distinctive or new.exported for new, _ in self.repeats)
        self._added = [new for new, old in matched if old is None]
        self._in_use = [old for old in stored if not old.removed]
        self._source = source
        self._by_sitting: dict[Sitting, RepeatedRows] = defaultdict(list)
        for new, old in self.repeats:
            if not old.removed:
                self._by_sitting[old.sitting].append((new, old))

    @cached_property
    def no_longer_in_file(self) -> list[int]:
        """Recordings from an earlier state of this file, whose rows were since changed or deleted.

        A file's name alone shows nothing, since people save each day's riffles under the same one.
        """
        found = {old.id for _, old in self.repeats}
        imported = [old for old in self._in_use if old.provenance.source]
        sizes = Counter(old.sitting.id for old in imported)
        shared = Counter(old.sitting.id for old in imported if old.id in found)
        came_back = {
            old.sitting.shuffler for _, old in self.repeats if old.provenance.source == self._source
        }
        left = [old for old in imported if old.id not in found]
        added = self._added if len(left) * len(self._added) <= _MOST_PAIRS_TO_COMPARE else []

        def was_in_it(old: StoredEntry) -> bool:
            if 2 * shared[old.sitting.id] >= sizes[old.sitting.id]:
                return True
            if old.provenance.source == self._source and old.sitting.shuffler in came_back:
                return True
            rivals = (new for new in added if new.is_distinctive and old.is_under(new.name))
            return any(_differ_by_a_slip(old.observation, new.entry.observation) for new in rivals)

        return [old.id for old in left if was_in_it(old)]

    @cached_property
    def holders_of_copies(self) -> list[str]:
        """The other shufflers who already have riffles that are now added."""
        names = {new.fingerprint: new.name for new in self._added if new.is_distinctive}
        holders = (
            old.sitting.shuffler
            for old in self._in_use
            if (name := names.get(fingerprint_in(old.key))) and not old.is_under(name)
        )
        return list(dict.fromkeys(holders))

    @cached_property
    def edits(self) -> list[RunCommand]:
        """A whole sitting is turned only if that would set every one of its recordings right."""
        sizes = Counter(old.sitting.id for old in self._in_use)
        edits = []
        for sitting, pairs in self._by_sitting.items():
            unedited = [(new, old) for new, old in pairs if old.provenance.edits == new.edits]
            wrong = [
                (new, old) for new, old in unedited if old.observation != new.entry.observation
            ]
            if wrong and len(unedited) == sizes[sitting.id] and (turn := _turn_between(unedited)):
                edits.append(RunCommand("edit", (), {"sitting": sitting.id, **turn}))
            else:
                edits += (_edit_of_one(new, old) for new, old in wrong)
            for fact in SITTING_FACTS:
                said = {getattr(new.details, fact) for new, _ in pairs}
                if len(said) == 1 and (value := said.pop()) not in (None, getattr(sitting, fact)):
                    edits.append(RunCommand("edit", (), {"sitting": sitting.id, fact: value}))
        return edits

    @cached_property
    def moves(self) -> dict[Sitting, RunCommand]:
        """The sittings that are under another name than the file's, and how to put each right."""
        moves = {}
        for sitting, pairs in self._by_sitting.items():
            names, which = {new.details.shuffler for new, _ in pairs}, {"sitting": sitting.id}
            if set(map(name_key, names)) == {name_key(sitting.shuffler)}:
                continue
            if len(names) == 1:
                moves[sitting] = RunCommand("edit", (), {**which, "shuffler": names.pop()})
            else:
                moves[sitting] = RunCommand("remove", (), which, then="and import again")
        return moves


def _turn_between(pairs: RepeatedRows) -> dict[str, bool]:
    for turn in _TURNS:
        if all(turned(new.entry, **turn).observation == old.observation for new, old in pairs):
            return turn
    return {}


def _edit_of_one(new: FileEntry, old: StoredEntry) -> RunCommand:
    if turn := _turn_between([(new, old)]):
        return RunCommand("edit", (old.id,), turn)
    seen, was = new.entry.observation, old.observation
    options: dict[str, object] = {} if seen.cards == was.cards else {"cards": seen.cards}
    kind = {"shuffle": seen.shuffle} if seen.shuffle != was.shuffle else {}
    options |= kind
    if new.entry.sizes:
        return RunCommand("edit", (old.id, new.entry.sizes), options)
    if isinstance(seen, SeenCut):
        return RunCommand("edit", (old.id, "cut", seen.cut), options)
    if isinstance(seen, SeenPattern):
        if seen.separated or (isinstance(was, SeenPattern) and was.separated):
            options["separated"] = seen.separated
        return RunCommand("edit", (old.id, seen.pattern), options)
    how: dict[str, object] = {**kind, "riffles": seen.riffles} if seen.riffles else {**kind}
    if (old.start, old.end) == (hash(new.entry.start), hash(new.entry.end)):
        return RunCommand("edit", (old.id,), how)
    start, end = " ".join(new.entry.start), " ".join(new.entry.end)
    return RunCommand("edit", (old.id, end), {"start": start, **how})


def _differ_by_a_slip(old: Observation, new: Observation) -> bool:
    match old, new:
        case (SeenPattern(was), SeenPattern(now)) | (
            SeenOrder(was) | SeenShuffle(was),
            SeenOrder(now) | SeenShuffle(now),
        ):
            slips = sum(one != other for one, other in zip(was, now, strict=False))
            return old.cards == new.cards and slips * _CARDS_FOR_EACH_SLIP <= old.cards
    return False
