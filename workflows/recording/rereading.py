"""Reading a stored recording again, from a new text or with cards changed by place."""

from dataclasses import replace

from sqlalchemy import Connection

from rifflelab.collect.choices import Direction, Notation
from rifflelab.collect.entry import Entry, ReadingHabits
from rifflelab.collect.notation.changes import Changes
from rifflelab.collect.notation.detect import is_order
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.store import recordings, shufflers
from rifflelab.collect.store.recordings import StoredRecording
from rifflelab.collect.store.remembered import Remembered
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.recording import SeenCut, SeenPattern
from rifflelab.models.refusal import Either, Give, LeaveOut, Refusal
from rifflelab.models.shuffles import CUT
from rifflelab.workflows.recording.mending import Mendable, mended

WAYS_TO_MEND = (
    *map(Give, ("insert", "delete", "change")),
    Give("reverse", True),
    Give("swap_halves", True),
)


def to_reread(entry: Entry, text: str | None, options: EntryOptions, changes: Changes) -> Mendable:
    """The new text is read as the old one was, unless an option says otherwise."""
    seen = entry.observation
    options = options.but(shuffle=options.shuffle or seen.shuffle)
    if text is None and changes:
        for name in ("read", "top", "first", "notation"):
            if getattr(options, name):
                raise Refusal(
                    "Places count from the top card of what is stored, however it was typed.",
                    LeaveOut(name),
                )
        return Mendable.of_entry(entry, options.but(read=entry.reading.read))
    if text is None and isinstance(seen, SeenPattern):
        raise Refusal("There is no new text.", Either(("type the riffle again", *WAYS_TO_MEND)))
    if text is None and isinstance(seen, SeenCut):
        text = f"cut {seen.cut if options.cut is None else options.cut}"
    elif text is None and entry.sizes and seen.shuffle == CUT and options.is_of_riffles:
        text = f"cut {entry.sizes.split()[0]}"
    elif text is None and entry.sizes:
        text = entry.sizes
        options = options.but(notation=Notation.OFF_THE_TOP)
    elif text is None:
        options = options.but(notation=Notation.ORDER, read=options.read or entry.reading.read)
        text = " ".join(entry.end if options.read is Direction.TOP_FIRST else entry.end[::-1])
    habits = ReadingHabits().after(entry.reading)
    if entry.end and is_order(text, options) and options.is_of_riffles:
        options = options.but(riffles=options.riffles or seen.riffles or 1)
    return Mendable.of_text(
        text, options, Remembered(None, habits, seen.cards, entry.start or None)
    )


def reread(
    entry: Entry, mendable: Mendable, text: str | None, repair: int | None, changes: Changes
) -> Entry:
    """It keeps whether the halves were separated, and keeps its text if none is new."""
    seen, new = entry.observation, mended(mendable, repair, changes)
    if isinstance(seen, SeenPattern) and isinstance(new.observation, SeenPattern):
        new = replace(new, observation=replace(seen, pattern=new.observation.pattern))
    return replace(new, typed=entry.typed) if text is None and (entry.end or entry.sizes) else new


def size_is_open(connection: Connection, stored: StoredRecording) -> bool:
    """Whether only this riffle's own length speaks against a standard deck.

    No earlier recording can have given it its size, and no later one has that size.
    """
    seen = stored.entry.observation
    if not isinstance(seen, SeenPattern) or seen.cards == STANDARD_DECK:
        return False
    shuffler = shufflers.known_shuffler(connection, stored.sitting.shuffler)
    *later, first = recordings.latest_ids(connection, shuffler, removed=False, also=stored.id)
    sizes = (recordings.known_recording(connection, one).sitting.cards for one in later)
    return first == stored.id and seen.cards not in sizes


def with_size_open(mendable: Mendable, changes: Changes) -> Mendable:
    """Of a standard deck, if that is how many cards it now has. A size that is given still wins."""
    if (mendable.changed(changes) if changes else mendable).draft.length != STANDARD_DECK:
        return mendable
    return replace(mendable, remembered=replace(mendable.remembered, cards=STANDARD_DECK))
