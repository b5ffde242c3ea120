"""What the store remembers of a shuffler, and reading one more entry in that light."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlalchemy import Connection

from rifflelab.collect.entry import Entry, Reading, ReadingHabits, validating, with_orders
from rifflelab.collect.notation.detect import Draft, commonest_size
from rifflelab.collect.notation.orders import OrderDraft, read_start, start_before
from rifflelab.collect.notation.sizes import SizesDraft
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.store.recordings import decks_used, latest_order
from rifflelab.collect.store.shufflers import find_shuffler, known_shuffler, set_habits
from rifflelab.models.card import Deck
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.recording import Technique


@dataclass(frozen=True)
class Remembered:
    """`name` is None for someone new. The sizes and `order` are from their latest recordings."""

    name: str | None = None
    habits: ReadingHabits = field(default_factory=ReadingHabits)
    cards: int | None = None
    order: Deck | None = None
    deck_sizes: Mapping[str, int] = field(default_factory=dict)
    mashed_cards: int | None = None
    order_is_old: bool = False
    """Whether it is of another day, so that it may not be the order of the deck in hand."""

    def known_size(self, deck: str | None) -> int | None:
        return self.deck_sizes.get(deck.casefold()) if deck else None

    def cards_of(self, deck: str | None) -> int | None:
        """The size that this deck had last, or else the size of the last deck."""
        return self.known_size(deck) or self.cards


def remembered_of(
    connection: Connection, who: str, deck: str | None = None, day: datetime.date | None = None
) -> Remembered:
    """`order` is the last order of `deck`, if it has one, for an entry of that `day` or today."""
    shuffler = find_shuffler(connection, who)
    if shuffler is None:
        return Remembered()
    decks = decks_used(connection, shuffler)
    mashed = [cards for _, technique, cards in decks if technique == Technique.MASH]
    # Matched here, since SQLite's lower() knows only ASCII.
    same = [name for name, _, _ in decks if name and deck and name.casefold() == deck.casefold()]
    last = latest_order(connection, shuffler, same, day := day or datetime.date.today())
    return Remembered(
        shuffler.name,
        shuffler.habits,
        cards=decks[-1][2] if decks else None,
        order=(last and last.entry.end) or None,
        deck_sizes={name.casefold(): cards for name, _, cards in decks if name},
        mashed_cards=mashed[-1] if mashed else None,
        order_is_old=bool(last and last.sitting.date != day),
    )


def remember(connection: Connection, who: str, reading: Reading, *, tapped: bool = False) -> None:
    habits = known_shuffler(connection, who).habits
    set_habits(connection, who, habits.after(reading, tapped=tapped))


def entry_of(draft: Draft, options: EntryOptions, remembered: Remembered) -> Entry:
    with validating():
        if isinstance(draft, OrderDraft):
            return draft.entry_from(start_of(draft, options, remembered))
        known = options.cards or remembered.cards_of(options.deck)
        if isinstance(draft, SizesDraft) and options.start:
            start = read_start(options.start, options, draft.length or known or STANDARD_DECK)
            return with_orders(draft.entry(len(start)), start)
        entry = draft.entry(known or commonest_size([draft.length]))
        in_hand = () if remembered.order_is_old else remembered.order or ()
        is_in_a_chain = entry.sizes and len(in_hand) == entry.observation.cards
        return with_orders(entry, in_hand) if is_in_a_chain else entry


def start_of(draft: OrderDraft, options: EntryOptions, remembered: Remembered) -> Deck:
    """An order goes on from the start given, else from the shuffler's last order of its cards."""
    last = remembered.order or ()
    is_the_same_deck = 2 * len(set(last) & set(draft.deck)) > draft.length
    if options.start is None and is_the_same_deck and options.cards in (None, len(last)):
        return last
    known = options.cards or remembered.cards_of(options.deck)
    return start_before(draft.deck, options.start, options, known)
