"""Correcting what is stored. Nothing is erased: old texts are kept, and removal can be undone."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlalchemy import Connection

from rifflelab.collect.choices import Direction, Notation
from rifflelab.collect.entry import Entry, ReadingHabits, checked_name, turned, validating
from rifflelab.collect.notation.changes import Changes
from rifflelab.collect.notation.detect import is_order
from rifflelab.collect.notation.orders import OrderDraft
from rifflelab.collect.options import SITTING_FACTS, EntryOptions
from rifflelab.collect.store import recordings, shufflers
from rifflelab.collect.store.database import has_database, writing
from rifflelab.collect.store.recordings import LOOK_IT_UP, StoredRecording, details_of
from rifflelab.collect.store.remembered import Remembered
from rifflelab.models.recording import Hand, SeenCut, SeenPattern, Sitting
from rifflelab.models.refusal import Either, Give, LeaveOut, Refusal, RunCommand
from rifflelab.workflows.recording.mending import Mendable, mended, read_or_repair

_REVERSE, _SWAP, _NOTE = Give("reverse", True), Give("swap_halves", True), Give("note")
_BY_PLACE = Give("insert"), Give("delete"), Give("change")
_OTHER_HAND = {Hand.LEFT: Hand.RIGHT, Hand.RIGHT: Hand.LEFT, None: None}


class ChangedMeanwhile(Refusal):
    """A change was asked for by someone who had not seen what is stored now."""

    def __init__(self, subject: str) -> None:
        super().__init__(f"{subject} has changed since you last saw it, so that was not done.")


@dataclass(frozen=True)
class Edit:
    """What to change. None leaves a thing as it is, and an empty note or deck clears it."""

    options: EntryOptions = field(default_factory=EntryOptions)
    text: str | None = None
    repair: int | None = None
    separated: bool | None = None
    reverse: bool = False
    swap_halves: bool = False
    note: str | None = None
    shuffler: str | None = None
    cards: Changes = ()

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

    `unturned` counts its recordings that were to be reversed or swapped, and cannot be.
    """

    sitting: Sitting
    changed: list[StoredRecording]
    whole_sitting: bool = False
    forgot_habits: bool = False
    unturned: int = 0


def edit(
    database: Path,
    recording_id: int | None,
    sitting_id: int | None,
    change: Edit,
    version: str | None = None,
) -> Edited:
    """`version`, here and below, is that of what the user was looking at."""
    _check_one_subject([] if recording_id is None else [recording_id], sitting_id)
    if change == Edit():
        raise Refusal(
            "What should change?", Either(("type a new text", *_BY_PLACE, _REVERSE, _SWAP, _NOTE))
        )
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
    if change.rereads or change.cards or change.separated is not None:
        facts = map(Give, ("shuffler", *SITTING_FACTS))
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
    changed = []
    for old in recordings.recordings_in(connection, new_sitting):
        if (entry := change.turn(old.entry)) != old.entry:
            changed.append(replace(old, entry=entry))
            recordings.correct(connection, old, changed[-1], _what_changed(change))
    # The remembered habits may be what misread this sitting, so they are asked for again.
    forget = any(ReadingHabits().after(new.entry.reading) != ReadingHabits() for new in changed)
    if forget:
        shufflers.set_habits(connection, sitting.shuffler, ReadingHabits())
    shufflers.drop_unused_names(connection)
    unturned = len(entries) - len(changed) if change.reverse or change.swap_halves else 0
    return Edited(new_sitting, changed, whole_sitting=True, forgot_habits=forget, unturned=unturned)


def _edit_recording(connection: Connection, old: StoredRecording, change: Edit) -> Edited:
    if change.sitting_details:
        raise Refusal(
            "The shuffler, date, deck and technique belong to the whole sitting.",
            RunCommand("edit", (), {"sitting": old.sitting.id}, then="with the change"),
        )
    entry = _reread(old, change) if change.rereads or change.cards else old.entry
    _check_can_turn([entry], change)
    entry = change.turn(entry)
    if change.separated is not None:
        if not isinstance(entry.observation, SeenPattern):
            raise Refusal("Only a pattern can be of separated halves.")
        entry = replace(entry, observation=SeenPattern(entry.observation.pattern, change.separated))
    entry = replace(entry, note=old.entry.note if change.note is None else change.note or None)
    return _store(connection, old, entry, _what_changed(change))


def _store(connection: Connection, old: StoredRecording, entry: Entry, why: str) -> Edited:
    sitting = old.sitting
    if replace(entry, key=old.entry.key) == old.entry:
        return Edited(sitting, [])
    if entry.observation.cards != sitting.cards:
        resized = details_of(sitting, cards=entry.observation.cards)
        sitting = recordings.add_sitting(connection, resized)
    recordings.correct(connection, old, replace(old, sitting=sitting, entry=entry), why)
    new = recordings.known_recording(connection, old.id)
    following = _rejoin_chain(connection, old, entry) if entry.end and old.entry.end else []
    return Edited(sitting, [new, *following])


def _reread(old: StoredRecording, change: Edit) -> Entry:
    """The new text is read as the old one was, unless an option says otherwise."""
    entry, options, text = old.entry, change.options, change.text
    seen = entry.observation
    if text is None and change.cards:
        for name in ("read", "top", "first", "notation"):
            if getattr(options, name):
                raise Refusal(
                    "Places count from the top card of what is stored, however it was typed.",
                    LeaveOut(name),
                )
        as_stored = options.but(read=entry.reading.read)
        return mended(Mendable.of_entry(entry, as_stored), change.repair, change.cards)
    if text is None and isinstance(seen, SeenPattern):
        mend = Either(("type the riffle again", *_BY_PLACE, _REVERSE, _SWAP))
        raise Refusal("There is no new text.", mend)
    if text is None and isinstance(seen, SeenCut):
        text = f"cut {seen.cut if options.cut is None else options.cut}"
    elif text is None:
        options = options.but(notation=Notation.ORDER, read=options.read or entry.reading.read)
        text = " ".join(entry.end if options.read is Direction.TOP_FIRST else entry.end[::-1])
    remembered = Remembered(
        None, ReadingHabits().after(entry.reading), seen.cards, entry.start or None
    )
    if entry.end and is_order(text, options):
        options = options.but(riffles=options.riffles or seen.riffles)
    new = read_or_repair(text, options, remembered, change.repair, change.cards)
    if isinstance(seen, SeenPattern) and isinstance(new.observation, SeenPattern):
        new = replace(new, observation=replace(seen, pattern=new.observation.pattern))
    return new if change.text is not None or not entry.end else replace(new, typed=entry.typed)


def _rejoin_chain(
    connection: Connection, old: StoredRecording, entry: Entry
) -> list[StoredRecording]:
    """An order in a chain also starts the next step, which must still be a riffle."""
    if entry.start != old.entry.start and (
        earlier := recordings.chain_neighbour(connection, old, later=False)
    ):
        raise Refusal(
            f"Recording {old.id} starts from the order of recording {earlier.id}.",
            "Edit that one.",
            RunCommand("edit", (), {"sitting": old.sitting.id}, when="For the whole chain"),
        )
    later = recordings.chain_neighbour(connection, old, later=True)
    if later is None or entry.end == old.entry.end:
        return []
    step = later.entry
    draft = OrderDraft(step.typed, step.end, step.observation.riffles, step.reading)
    try:
        rejoined = replace(later, entry=replace(draft.entry_from(entry.end), note=step.note))
    except Refusal as refusal:
        raise Refusal(
            f"Recording {later.id} starts from this order, and would no longer fit.",
            refusal.message,
            RunCommand("remove", (later.id,), when="If it is wrong too", then="to remove it first"),
        ) from None
    recordings.correct(connection, later, rejoined, f"its start, recording {old.id}, was edited")
    return [rejoined]


def _check_can_turn(entries: Sequence[Entry], change: Edit) -> None:
    if change.swap_halves and entries and all(entry.end for entry in entries):
        raise Refusal(
            "A deck order shows which half was on top, so its halves cannot be swapped.",
            "If it was read from the wrong end, reverse it.",
            replace(_REVERSE, then="for that"),
        )
    if change.reverse and entries and not any(entry.observation.riffles for entry in entries):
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
