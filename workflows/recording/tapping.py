"""What the browser's recorder asks of the store, besides adding a riffle."""

import datetime
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from rifflelab.collect.choices import Direction, Half
from rifflelab.collect.entry import checked_name, validating
from rifflelab.collect.notation.detect import CUT_PREFIX, draft_of, tidied
from rifflelab.collect.notation.orders import OrderDraft
from rifflelab.collect.notation.packets import PacketsDraft
from rifflelab.collect.notation.side_by_side import SideBySide
from rifflelab.collect.notation.symbols import SymbolsDraft
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.store.database import reading
from rifflelab.collect.store.recordings import StoredRecording, recording_before, riffles_in
from rifflelab.collect.store.remembered import remembered_of, start_of
from rifflelab.collect.store.set_up import SetUp, set_up_of, sitting_fields
from rifflelab.collect.store.shufflers import find_shuffler
from rifflelab.models.card import Deck
from rifflelab.models.pattern import BOTTOM, MAX_CARDS, STANDARD_DECK, TOP
from rifflelab.models.recording import Observation
from rifflelab.models.refusal import Refusal
from rifflelab.workflows.recording.mending import NO_CARDS_TO_MEND

_MOST_CARDS_TO_SHOW = 2 * MAX_CARDS


@dataclass(frozen=True)
class SittingSoFar:
    """As seen from one of its recordings. Only those in use count."""

    before: Observation | None
    is_new: bool
    riffles: int


@dataclass(frozen=True)
class TypedCards:
    """The cards in a text that need not add up, as they were typed.

    An order has the `deck` that it should hold. A riffle has `symbols`, the top half's first.
    `prefix` is the cut, where the text began with it.
    """

    draft: OrderDraft | SymbolsDraft | PacketsDraft
    cards: tuple[str, ...]
    size: int
    prefix: str
    symbols: str = ""
    deck: Deck = ()


def stored_name(database: Path, who: str) -> str:
    """As it is stored or, for someone new, as it would be."""
    with reading(database) as connection:
        shuffler = find_shuffler(connection, who)
    return shuffler.name if shuffler else checked_name(who)


def set_up(database: Path, who: str, day: datetime.date, latest: int = 0) -> SetUp:
    with reading(database) as connection:
        return set_up_of(connection, who, day, latest)


def sitting_so_far(database: Path, stored: StoredRecording) -> SittingSoFar:
    with reading(database) as connection:
        before = recording_before(connection, stored)
        riffles = riffles_in(connection, stored.sitting)
    if before is None:
        return SittingSoFar(None, False, riffles)
    return SittingSoFar(before.entry.observation, before.sitting.id != stored.sitting.id, riffles)


def to_try_again(taken_back: StoredRecording, now: SetUp, day: datetime.date) -> dict[str, str]:
    """The fields that a recording was made with, unless later ones have gone on from it."""
    fields = sitting_fields(taken_back.sitting, day) if taken_back.id > now.latest else {}
    if taken_back.entry.start and taken_back.id > now.latest_order:
        fields["start"] = " ".join(taken_back.entry.start)
    return fields


def typed_cards(database: Path, who: str, text: str, options: EntryOptions) -> TypedCards:
    with reading(database) as connection:
        remembered = remembered_of(connection, who, options.deck, options.date)
    with validating():
        draft = draft_of(text, options, remembered.habits)
    draft = draft.joined if isinstance(draft, SideBySide) else draft
    if not isinstance(draft, OrderDraft | SymbolsDraft | PacketsDraft):
        raise Refusal(NO_CARDS_TO_MEND)
    if draft.length > _MOST_CARDS_TO_SHOW:
        raise Refusal(f"That is {draft.length:,} cards, too many to show.", "Correct the text.")
    prefix = f"cut {cut[1]}: " if (cut := CUT_PREFIX.match(tidied(text))) else ""
    if isinstance(draft, OrderDraft):
        start = start_of(draft, options, remembered)
        is_top_first = draft.reading.read is Direction.TOP_FIRST
        return TypedCards(
            draft, draft.deck[:: 1 if is_top_first else -1], len(start), prefix, deck=start
        )
    size = options.cards or remembered.cards_of(options.deck) or STANDARD_DECK
    symbols = draft.reading.symbols or TOP + BOTTOM
    if isinstance(draft, SymbolsDraft):
        return TypedCards(draft, tuple(draft.content), size, prefix, symbols)
    halves = cycle(symbols[::-1] if draft.first is Half.BOTTOM else symbols)
    cards = "".join(next(halves) * packet for packet in draft.sizes)
    return TypedCards(draft, tuple(cards), size, prefix, symbols)
