"""Correcting an order in a chain, where each order is also the start of the next step."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from sqlalchemy import Connection

from rifflelab.collect.entry import Entry
from rifflelab.collect.notation.orders import OrderDraft
from rifflelab.collect.notation.repairs import repaired
from rifflelab.collect.store import recordings
from rifflelab.collect.store.recordings import StoredRecording
from rifflelab.models.card import Card, Deck
from rifflelab.models.refusal import Give, LeaveOut, Refusal, RunCommand
from rifflelab.models.shuffles import RIFFLE

Renaming = Mapping[Card, Card]
"""The right name of each card that had a wrong one."""

_CARDS_TO_NAME = 4
NOTHING_TO_CARRY = (
    "Only a swap or a renaming of cards in a deck order can be carried along a chain.",
    LeaveOut("carry"),
)


def follow(
    connection: Connection, old: StoredRecording, entry: Entry, *, carry: bool
) -> list[StoredRecording]:
    """The later steps that change, now that `old` has become `entry`."""
    # A riffle from the wrong start is never stored, but a wash is: its link may be false.
    leaves_the_chain = entry.observation.shuffle != RIFFLE and entry.end == old.entry.end
    needs_the_earlier = entry.start != old.entry.start and not leaves_the_chain
    if needs_the_earlier and (earlier := recordings.chain_neighbour(connection, old, later=False)):
        raise Refusal(
            f"Recording {old.id} starts from the order of recording {earlier.id}.",
            "Edit that one.",
            RunCommand("edit", (), {"sitting": old.sitting.id}, when="For the whole chain"),
        )
    later = recordings.chain_neighbour(connection, old, later=True)
    if later is None or entry.end == old.entry.end:
        return []
    is_the_same_riffle = entry.observation == old.entry.observation
    names = renaming(old.entry.end, entry.end, no_card_moved=is_the_same_riffle)
    if carry and not names:
        raise Refusal(*NOTHING_TO_CARRY)
    if carry:
        return rename(connection, list(_steps(connection, old, later=True)), names, old)
    try:
        rejoined = replace(later, entry=_read(later.entry, entry.end, later.entry.end))
    except Refusal as refusal:
        raise Refusal(
            f"Recording {later.id} starts from this order, and would no longer fit.",
            refusal.message,
            offer(names, "in the later orders too") if names else "",
            RunCommand("remove", (later.id,), when="If it is wrong too", then="to remove it first"),
        ) from None
    recordings.correct(connection, later, rejoined, f"its start, recording {old.id}, was edited")
    return [rejoined]


def renaming(before: Deck, after: Deck, *, no_card_moved: bool = False) -> Renaming:
    """Nothing if neighbours moved together: a card was misplaced, or the order reversed."""
    if not len(before) == len(after) == len(set(after)) or after == before[::-1]:
        return {}
    names = {was: now for was, now in zip(before, after, strict=True) if was != now}
    shifted = {was for was, now in names.items() if was in after and names.get(now) != was}
    together = set(pairwise(before)) & {*pairwise(after), *pairwise(after[::-1])}
    return names if no_card_moved or not any(map(shifted.issuperset, together)) else {}


def offer(names: Renaming, where: str) -> Give:
    *others, last = names
    cards = f"{', '.join(others)} and {last} were" if others else f"{last} was"
    if len(names) > _CARDS_TO_NAME:
        cards = f"these {len(names)} cards were"
    return Give("carry", True, when=f"If {cards} mixed up {where}", then="to correct them")


def slip_since(connection: Connection, old: StoredRecording, names: Renaming) -> int | None:
    """The nearest earlier step that would still follow from its start with these names."""
    for step in _steps(connection, old, later=False) if names else ():
        try:
            _read(step.entry, step.entry.start, _renamed(step.entry.end, names))
        except Refusal:
            continue
        return step.id
    return None


def rename_since(
    connection: Connection, first_id: int, names: Renaming, corrected: StoredRecording
) -> list[StoredRecording]:
    """That step keeps its start, so its riffle is the only one that changes."""
    first = recordings.known_recording(connection, first_id)
    later = list(_steps(connection, first, later=True))
    if corrected.id not in (step.id for step in later):
        raise Refusal(
            f"The chain from recording {first.id} does not go on through {corrected.id}.",
            LeaveOut("carry"),
        )
    entry = _read(first.entry, first.entry.start, _renamed(first.entry.end, names))
    mended = _stored_as(connection, first, entry, names, corrected)
    return [mended, *rename(connection, later, names, corrected)]


def rename(
    connection: Connection,
    steps: Sequence[StoredRecording],
    names: Renaming,
    corrected: StoredRecording,
) -> list[StoredRecording]:
    """In both orders of each step, which therefore keeps its riffle."""
    renamed = []
    for step in steps:
        start, end = _renamed(step.entry.start, names), _renamed(step.entry.end, names)
        entry = replace(step.entry, start=start, end=end)
        renamed.append(_stored_as(connection, step, entry, names, corrected))
    return renamed


def _stored_as(
    connection: Connection,
    step: StoredRecording,
    entry: Entry,
    names: Renaming,
    corrected: StoredRecording,
) -> StoredRecording:
    done = ", ".join(f"{was} is {now}" for was, now in names.items())
    new = replace(step, entry=repaired(entry, done))
    recordings.correct(connection, step, new, f"cards renamed with recording {corrected.id}")
    return new


def _steps(
    connection: Connection, stored: StoredRecording, *, later: bool
) -> Iterator[StoredRecording]:
    """The nearest first."""
    while step := recordings.chain_neighbour(connection, stored, later=later):
        yield (stored := step)


def _read(step: Entry, start: Deck, end: Deck) -> Entry:
    seen = step.observation
    draft = OrderDraft(step.typed, end, seen.riffles or 1, step.reading, seen.shuffle)
    return replace(draft.entry_from(start), note=step.note)


def _renamed(deck: Deck, names: Renaming) -> Deck:
    return tuple(names.get(card, card) for card in deck)
