"""What the store remembers of a shuffler, and reading one more entry in that light."""

from dataclasses import dataclass, field

from sqlalchemy import Connection

from rifflelab.collect.answers import Answers
from rifflelab.collect.entry import Entry, Habits, Reading, validating
from rifflelab.collect.notation import deck_size, draft_of
from rifflelab.collect.orders import OrderDraft, check_start_size, starting_order
from rifflelab.collect.shufflers import find_shuffler, known_shuffler, set_habits
from rifflelab.collect.store import latest_recording
from rifflelab.models.card import Deck
from rifflelab.models.refusal import Refusal
from rifflelab.models.stacks import NUMBERED, stack_names


@dataclass(frozen=True)
class Past:
    """`name` is None for someone new. `cards` and `order` are from their latest recordings."""

    name: str | None = None
    habits: Habits = field(default_factory=Habits)
    cards: int | None = None
    order: Deck | None = None


def past_of(connection: Connection | None, who: str) -> Past:
    shuffler = find_shuffler(connection, who)
    if connection is None or shuffler is None:
        return Past()
    latest = latest_recording(connection, shuffler)
    latest_order = latest_recording(connection, shuffler, orders_only=True)
    return Past(
        shuffler.name,
        shuffler.habits,
        latest.sitting.cards if latest else None,
        latest_order.entry.end if latest_order else None,
    )


def remember(connection: Connection, who: str, reading: Reading) -> None:
    shuffler = known_shuffler(connection, who)
    set_habits(connection, shuffler, shuffler.habits.after(reading))


def read_entry(text: str, answers: Answers, past: Past) -> Entry:
    with validating():
        draft = draft_of(text, answers, past.habits)
        if not isinstance(draft, OrderDraft):
            return draft.entry(deck_size(answers.cards, past.cards, [draft.length]))
        start = _start_for(draft, answers, past)
        check_start_size(start, answers)
        return draft.entry_from(start)


def _start_for(draft: OrderDraft, answers: Answers, past: Past) -> Deck:
    """The order given, else the shuffler's last order of these cards, else 1, 2, 3 ..."""
    if answers.start is None:
        shared = len(set(past.order or ()) & set(draft.deck))
        if past.order and 2 * shared > draft.length and answers.cards in (None, len(past.order)):
            return past.order
        if 2 * sum(map(str.isdigit, draft.deck)) < draft.length:
            raise Refusal(
                "What order was the deck in before? Give --start with its cards, or with one of: "
                f"{', '.join(stack_names())}."
            )
    # The highest number counts, so that a card left out is missed and not a smaller deck.
    highest = max((int(card) for card in draft.deck if card.isdecimal()), default=draft.length)
    cards = answers.cards or past.cards or highest
    return starting_order(answers.start or NUMBERED, answers, cards)
