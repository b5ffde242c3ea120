"""Correcting what is stored. Nothing is erased: old texts are kept, and removal can be undone."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlalchemy import Connection

from rifflelab.collect.entry import Entry, ReadingHabits, checked_name, turned, validating
from rifflelab.collect.notation.changes import Changes
from rifflelab.collect.notation.orders import OrderDraft
from rifflelab.collect.options import SITTING_FACTS, EntryOptions
from rifflelab.collect.store import recordings, shufflers
from rifflelab.collect.store.database import has_database, writing
from rifflelab.collect.store.recordings import LOOK_IT_UP, StoredRecording, details_of
from rifflelab.models.recording import Hand, SeenCut, SeenPattern, SeenShuffle, Sitting
from rifflelab.models.refusal import Either, Give, Refusal, RunCommand
from rifflelab.workflows.recording import chains, habits
from rifflelab.workflows.recording.mending import Mendable
from rifflelab.workflows.recording.rereading import (
    WAYS_TO_MEND,
    reread,
    size_is_open,
    to_reread,
    with_size_open,
)

_REVERSE, _SWAP, _NOTE = Give("reverse", True), Give("swap_halves", True), Give("note")
_OTHER_HAND = {Hand.LEFT: Hand.RIGHT, Hand.RIGHT: Hand.LEFT, None: None}


class ChangedMeanwhile(Refusal):
    """A change was asked for by someone who had not seen what is stored now."""

    def __init__(self, subject: str) -> None:
        super().__init__(f"{subject} has changed since you last saw it, so that was not done.")


@dataclass(frozen=True)
class Edit:
    """What to change. None leaves a thing as it is, and an empty note or deck clears it.

    With `carry`, cards that are swapped or renamed in an order are so along its chain too.
    """

    options: EntryOptions = field(default_factory=EntryOptions)
    text: str | None = None
    repair: int | None = None
    separated: bool | None = None
    reverse: bool = False
    swap_halves: bool = False
    note: str | None = None
    shuffler: str | None = None
    cards: Changes = ()
    carry: bool = False

    @property
    def rereads(self) -> bool:
        said = self.options.model_dump(exclude_defaults=True).keys()
        return bool(said - {*SITTING_FACTS, "separated"}) or self.text is not None

    def turn(self, entry: Entry) -> Entry:
        return turned(entry, reverse=self.reverse, swap_halves=self.swap_halves)

    @property
    def sitting_details(self) -> dict[str, object]:
        said = {name: getattr(self.options, name) for name in SITTING_FACTS}
        said["shuffler"] = self.shuffler
        return {name: value or None for name, value in said.items() if value is not None}


@dataclass(frozen=True)
class Edited:
    """`whole_sitting` if the sitting was the subject, not one recording.

    `unturned` counts its recordings that were to be reversed or swapped, and cannot be. `carried`
    if the others that `changed` had cards renamed. `cards_before` is set if the size changed.
    """

    sitting: Sitting
    changed: list[StoredRecording]
    whole_sitting: bool = False
    forgot_habits: bool = False
    unturned: int = 0
    carried: bool = False
    cards_before: int | None = None


def edit(
    database: Path,
    recording_id: int | None,
    sitting_id: int | None,
    change: Edit,
    version: str | None = None,
) -> Edited:
    """`version`, here and below, is that of what the user was looking at."""
    _check_one_subject([] if recording_id is None else [recording_id], sitting_id)
    if change == Edit(carry=change.carry):
        raise Refusal("What should change?", Either(("type a new text", *WAYS_TO_MEND, _NOTE)))
    with _changing(database) as connection, validating():
        if recording_id is not None:
            old = recordings.known_recording(connection, recording_id)
            _check_version(version, old)
            return _edit_recording(connection, old, change)
        sitting = recordings.known_sitting(connection, sitting_id or 0)
        facts_only = not (change.reverse or change.swap_halves)
        _check_sitting_version(connection, version, sitting, facts_only=facts_only)
        return _edit_sitting(connection, sitting, change)


def replace_entry(database: Path, seen: StoredRecording, entry: Entry, why: str) -> StoredRecording:
    """Give a recording other cards, if it is still as it was `seen`."""
    with _changing(database) as connection, validating():
        old = recordings.known_recording(connection, seen.id)
        _check_version(seen.version, old)
        _store(connection, old, replace(entry, note=old.entry.note), why)
        return recordings.known_recording(connection, seen.id)


def remove(
    database: Path, ids: Sequence[int], sitting_id: int | None = None, version: str | None = None
) -> list[int]:
    """Returns the ids that were not removed already."""
    with _changing(database) as connection:
        subjects = _subjects(connection, ids, sitting_id, version)
        kept = [old.id for old in subjects if not old.removed]
        recordings.set_removed(connection, kept, removed=True)
    return kept


def restore(
    database: Path, ids: Sequence[int], sitting_id: int | None = None, version: str | None = None
) -> list[int]:
    """For a sitting this undoes its latest removal, so a slip removed earlier stays out."""
    with _changing(database) as connection:
        gone = {
            old.id: old.removed_at
            for old in _subjects(connection, ids, sitting_id, version)
            if old.removed_at
        }
        latest = max(gone.values(), default=None)
        back = [recording_id for recording_id, when in gone.items() if ids or when == latest]
        recordings.set_removed(connection, back, removed=False)
    return back


def rename(database: Path, who: str, name: str) -> tuple[str, str]:
    """Returns the old name and the new, as stored."""
    name = checked_name(name)
    with _changing(database) as connection:
        shuffler = shufflers.known_shuffler(connection, who)
        taken = shufflers.find_shuffler(connection, name)
        if taken and taken.id != shuffler.id:
            move = {"sitting": "N", "shuffler": "WHO"}
            raise Refusal(
                f"There is already a shuffler called {taken.name}.",
                RunCommand("edit", (), move, when="If they are one person", then="on each sitting"),
            )
        shufflers.set_name(connection, shuffler, name)
    return shuffler.name, name


def _changing(database: Path) -> AbstractContextManager[Connection]:
    """Like `writing`, but a correction never creates a database."""
    if not has_database(database):
        raise Refusal(f"Nothing is recorded in {database} yet.", Give("database", how="another"))
    return writing(database)


def _check_one_subject(ids: Sequence[int], sitting_id: int | None) -> None:
    if bool(ids) == (sitting_id is not None):
        cause = "Name either a recording, by its ID, or a sitting."
        raise Refusal(cause, Give("sitting", "N", when="For a sitting"), LOOK_IT_UP)


def _subjects(
    connection: Connection, ids: Sequence[int], sitting_id: int | None, version: str | None
) -> list[StoredRecording]:
    _check_one_subject(ids, sitting_id)
    if sitting_id is not None:
        sitting = recordings.known_sitting(connection, sitting_id)
        _check_sitting_version(connection, version, sitting)
        return recordings.recordings_in(connection, sitting)
    named = [recordings.known_recording(connection, one) for one in dict.fromkeys(ids)]
    for old in named:
        _check_version(version, old)
    return named


def _check_version(version: str | None, old: StoredRecording) -> None:
    if version not in (None, old.version):
        raise ChangedMeanwhile(f"Recording {old.id}")


def _check_sitting_version(
    connection: Connection, version: str | None, sitting: Sitting, *, facts_only: bool = False
) -> None:
    """A riffle that was added meanwhile is no reason to refuse a new date or note."""
    if version is None or (facts_only and version == recordings.facts_version(sitting)):
        return
    if version != recordings.sitting_version(connection, sitting):
        raise ChangedMeanwhile(f"Sitting {sitting.id}")


def _edit_sitting(connection: Connection, sitting: Sitting, change: Edit) -> Edited:
    shuffle = change.options.shuffle
    change = replace(change, options=change.options.model_copy(update={"shuffle": None}))
    if change.rereads or change.cards or change.carry or change.separated is not None:
        facts = map(Give, ("shuffler", "shuffle", *SITTING_FACTS))
        raise Refusal(
            "A whole sitting takes no such change.",
            Either((_REVERSE, _SWAP, *facts, _NOTE)),
            "For anything else, give a recording's ID.",
        )
    entries = [old.entry for old in recordings.recordings_in(connection, sitting)]
    _check_can_turn(entries, change)
    details = change.sitting_details
    if change.shuffler and (known := shufflers.find_shuffler(connection, change.shuffler)):
        details["shuffler"] = known.name
    if change.note is not None:
        details["notes"] = change.note or None
    if change.swap_halves:
        details["top_hand"] = _OTHER_HAND[sitting.top_hand]
    new_sitting = recordings.change_sitting(connection, sitting, **details)
    renamed = _as_another_shuffle(connection, new_sitting, shuffle) if shuffle else []
    changed, forget = [], False
    for old in recordings.recordings_in(connection, new_sitting):
        if (entry := change.turn(old.entry)) != old.entry:
            changed.append(replace(old, entry=entry))
            recordings.correct(connection, old, changed[-1], _what_changed(change))
            forget |= habits.may_have_read(connection, old)
    if forget:
        shufflers.set_habits(connection, sitting.shuffler, ReadingHabits())
    shufflers.drop_unused_names(connection)
    unturned = len(entries) - len(changed) if change.reverse or change.swap_halves else 0
    changed = list({one.id: one for one in renamed + changed}.values())
    return Edited(new_sitting, changed, whole_sitting=True, forgot_habits=forget, unturned=unturned)


def _as_another_shuffle(
    connection: Connection, sitting: Sitting, shuffle: str
) -> list[StoredRecording]:
    """A wash can be any order, so in a sitting of several kinds each would pass for one."""
    in_use = [old for old in recordings.recordings_in(connection, sitting) if not old.removed]
    if len({old.entry.observation.shuffle for old in in_use}) > 1:
        cause = f"Sitting {sitting.id} has several kinds of shuffle."
        raise Refusal(cause, "Edit each recording that is wrong, by its ID.")
    changed = []
    for old in in_use:
        try:
            changed += _edit_recording(connection, old, Edit(EntryOptions(shuffle=shuffle))).changed
        except Refusal as refusal:
            mend = "Nothing was changed."
            raise Refusal(refusal.message, mend, place=f"recording {old.id}") from None
    return changed


def _edit_recording(connection: Connection, old: StoredRecording, change: Edit) -> Edited:
    if change.sitting_details:
        raise Refusal(
            "The shuffler, date, deck and technique belong to the whole sitting.",
            RunCommand("edit", (), {"sitting": old.sitting.id}, then="with the change"),
        )
    if change.carry and not old.entry.end:
        raise Refusal(*chains.NOTHING_TO_CARRY)
    entry = old.entry
    if change.rereads or change.cards:
        mendable = to_reread(entry, change.text, change.options, change.cards)
        if size_is_open(connection, old):
            mendable = with_size_open(mendable, change.cards)
        try:
            entry = reread(entry, mendable, change.text, change.repair, change.cards)
        except Refusal as refusal:
            return _edit_from_further_back(connection, old, mendable, change, refusal)
    _check_can_turn([entry], change)
    entry = change.turn(entry)
    if change.separated is not None:
        if not isinstance(entry.observation, SeenPattern):
            raise Refusal("Only a pattern can be of separated halves.")
        entry = replace(entry, observation=SeenPattern(entry.observation.pattern, change.separated))
    entry = replace(entry, note=old.entry.note if change.note is None else change.note or None)
    edited = _store(connection, old, entry, _what_changed(change), carry=change.carry)
    is_turned = change.reverse or change.swap_halves
    if not (edited.changed and habits.are_in_doubt(connection, old, entry, is_turned=is_turned)):
        return edited
    shufflers.set_habits(connection, old.sitting.shuffler, ReadingHabits())
    sitting, hand = edited.sitting, EntryOptions().top_hand(entry.reading)
    if sitting.top_hand and hand and habits.is_alone(connection, edited.changed[0]):
        sitting = recordings.change_sitting(connection, sitting, top_hand=hand)
    return replace(edited, sitting=sitting, forgot_habits=True)


def _edit_from_further_back(
    connection: Connection, old: StoredRecording, mendable: Mendable, change: Edit, refusal: Refusal
) -> Edited:
    """A swap that does not fit its start may fit if the same slip was made in earlier orders."""
    said = change.options
    is_an_order = old.entry.end and isinstance(mendable.draft, OrderDraft)
    if not is_an_order or change.repair or change.reverse or said.start or said.riffles:
        raise refusal
    wanted = (mendable.changed(change.cards) if change.cards else mendable).places.order
    names = chains.renaming(old.entry.end, wanted)
    if (first := chains.slip_since(connection, old, names)) is None:
        raise refusal
    if not change.carry:
        fault, offer = refusal.message, chains.offer(names, f"from recording {first} onward")
        raise Refusal(fault.cause, offer, *fault.mends, repairs=fault.repairs) from None
    changed = chains.rename_since(connection, first, names, old)
    own = recordings.known_recording(connection, old.id)
    note = own.entry.note if change.note is None else change.note or None
    _store(connection, own, replace(own.entry, note=note), "details changed")
    others = [one for one in changed if one.id != old.id]
    own = recordings.known_recording(connection, old.id)
    return Edited(old.sitting, [own, *others], carried=True)


def _store(
    connection: Connection, old: StoredRecording, entry: Entry, why: str, *, carry: bool = False
) -> Edited:
    sitting = old.sitting
    if replace(entry, key=old.entry.key) == old.entry:
        return Edited(sitting, [])
    if entry.observation.cards != sitting.cards:
        resized = details_of(sitting, cards=entry.observation.cards)
        sitting = recordings.add_sitting(connection, resized)
    recordings.correct(connection, old, replace(old, sitting=sitting, entry=entry), why)
    new = recordings.known_recording(connection, old.id)
    is_in_a_chain = entry.end and old.entry.end
    later = chains.follow(connection, old, entry, carry=carry) if is_in_a_chain else []
    before = None if sitting.cards == old.sitting.cards else old.sitting.cards
    return Edited(sitting, [new, *later], carried=carry and bool(later), cards_before=before)


def _check_can_turn(entries: Sequence[Entry], change: Edit) -> None:
    are_others = all(isinstance(entry.observation, SeenShuffle) for entry in entries)
    if change.swap_halves and entries and are_others:
        backwards = replace(_REVERSE, when="If it was typed from the wrong end")
        raise Refusal("That shuffle has no halves to swap.", backwards)
    if change.swap_halves and entries and all(entry.end for entry in entries):
        raise Refusal(
            "A deck order shows which half was on top, so its halves cannot be swapped.",
            "If it was read from the wrong end, reverse it.",
            replace(_REVERSE, then="for that"),
        )
    if change.reverse and entries and all(isinstance(one.observation, SeenCut) for one in entries):
        mend = "If it counts the bottom half, swap the halves."
        raise Refusal("A cut alone has no direction.", mend, replace(_SWAP, then="for that"))


def _what_changed(change: Edit) -> str:
    done = {
        "read again": change.rereads,
        "mended by place": change.cards,
        "reversed": change.reverse,
        "halves swapped": change.swap_halves,
    }
    return ", ".join(what for what, was in done.items() if was) or "details changed"
