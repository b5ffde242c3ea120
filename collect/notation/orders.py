"""A deck order, read against the order that the deck was in before."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rifflelab.collect.choices import Direction, Notation
from rifflelab.collect.entry import Entry, Reading
from rifflelab.collect.notation.order_faults import (
    NO_JOKERS,
    RIFFLES_IN_WORDS,
    another_shuffle,
    card_faults,
    mended_cards,
    mended_swaps,
    riffles_needed,
    what_happened,
)
from rifflelab.collect.notation.repairs import Misread, Route
from rifflelab.collect.options import EntryOptions
from rifflelab.models.card import Deck, card_named, card_words, starting_positions
from rifflelab.models.pattern import checked_size
from rifflelab.models.recording import MAX_RIFFLES_PER_ORDER, SeenOrder
from rifflelab.models.refusal import Refusal
from rifflelab.models.stacks import NUMBERED, stack_named, stack_names

_READINGS = {read: Reading(notation=Notation.ORDER, read=read) for read in Direction}
_GO_ON_FROM_HERE = {
    Route.COMMAND: "It is not recorded. Give it as the --start of the next order.",
    Route.SITTING: "Type `start` to go on from this order.",
    Route.FILE: "To go on from this order, give --skip-bad or, in plain text, put a line `start:` "
    "above it.",
}
_MOST_JOKERS = 2


@dataclass(frozen=True, slots=True)
class OrderDraft:
    """`deck` is top first. A word that is no card stays in it, so that it can be named later."""

    typed: str
    deck: Deck
    riffles: int
    reading: Reading

    @property
    def content(self) -> str:
        as_typed = self.deck if self.reading.read is Direction.TOP_FIRST else self.deck[::-1]
        return " ".join(as_typed)

    @property
    def length(self) -> int:
        return len(self.deck)

    def check_cards(self, whole: Deck) -> None:
        """Refuse unless this order holds each card of `whole` once."""
        if fault := card_faults(self.deck, whole):
            raise Refusal(fault)

    def as_start(self) -> Deck:
        self.check_cards(tuple(card for card in Counter(self.deck) if card_named(card)))
        checked_size(self.length)
        return self.deck

    def entry_from(self, start: Deck, opening: Deck | None = None) -> Entry:
        """`opening` is the first order of the chain, if this is a step of one."""
        if fault := card_faults(self.deck, start):
            raise Misread(fault, lambda: self._card_repairs(start))
        order = starting_positions(start, self.deck)
        if not (fault := what_happened(order, self.riffles)):
            return self._entry(start)
        if another_shuffle(order, self.riffles):
            raise Misread(fault, mends=_GO_ON_FROM_HERE)
        mends = self._other_start(opening) if self.deck != start else {}
        raise Misread(fault, lambda: self._order_repairs(start), mends)

    def _other_start(self, opening: Deck | None) -> dict[Route, str]:
        """Advice for someone who puts the deck back in order before every riffle."""
        said = RIFFLES_IN_WORDS[self.riffles]
        for name in stack_names():
            if self._follows(stack_named(name, self.length)):
                fits = f"It is {said} from {name}."
                return {
                    Route.COMMAND: f"{fits} If it began there, give --start {name}.",
                    Route.SITTING: f"{fits} If it began there, first type `start {name}`.",
                    Route.FILE: f"{fits} If each order began there, put a line `start: {name}` "
                    "above each, or give a table a column `start`.",
                }
        if not self._follows(opening):
            return {}
        return {
            Route.FILE: f"It is {said} from the first order. If each order began there, put "
            "`start:` and that order above each, or give a table a column `start`."
        }

    def _follows(self, start: Deck | None) -> bool:
        if start is None or set(start) != set(self.deck):
            return False
        return not what_happened(starting_positions(start, self.deck), self.riffles)

    def _entry(self, start: Deck) -> Entry:
        seen = SeenOrder(starting_positions(start, self.deck), self.riffles)
        return Entry(self.typed, seen, self.reading, start, self.deck)

    def _card_repairs(self, start: Deck) -> Iterator[tuple[str, Entry]]:
        for description, deck in mended_cards(self.deck, start, self.riffles):
            yield from replace(self, deck=deck)._if_a_riffle(description, start)

    def _order_repairs(self, start: Deck) -> Iterator[tuple[str, Entry]]:
        needed = riffles_needed(starting_positions(start, self.deck))
        if needed <= self.riffles:
            return
        other_way = self.reading.read.opposite
        yield from replace(self, deck=self.deck[::-1], reading=_READINGS[other_way])._if_a_riffle(
            f"read it in reverse (--read {other_way})", start
        )
        if needed <= MAX_RIFFLES_PER_ORDER:
            yield from replace(self, riffles=needed)._if_a_riffle(
                f"it was {needed} riffles with no cut (--riffles {needed})", start
            )
        for description, deck in mended_swaps(self.deck, start, self.riffles):
            yield from replace(self, deck=deck)._if_a_riffle(description, start)

    def _if_a_riffle(self, description: str, start: Deck) -> Iterator[tuple[str, Entry]]:
        order = starting_positions(start, self.deck)
        if riffles_needed(order) <= self.riffles and not what_happened(order, self.riffles):
            yield description, self._entry(start)


def draft_order(typed: str, text: str, options: EntryOptions) -> OrderDraft:
    if options.riffles == 0:
        raise Refusal(f"An order is 1 to {MAX_RIFFLES_PER_ORDER} riffles from the last, not 0.")
    if options.separated:
        raise Refusal("A riffle of separated halves is entered as a pattern, not as an order.")
    read = options.read or Direction.TOP_FIRST
    deck = tuple(card_named(word) or word[:20] for word in card_words(text))
    top_first = deck if read is Direction.TOP_FIRST else deck[::-1]
    return OrderDraft(typed, top_first, options.riffles or 1, _READINGS[read])


def starting_order(text: str, options: EntryOptions, cards: int) -> Deck:
    """A named order, or one typed from the same end as the orders that follow it."""
    if named := stack_named(text, checked_size(cards) if text.lower() == NUMBERED else cards):
        return named
    if not any(map(card_named, card_words(text))) or len(card_words(text)) < 4:
        raise Refusal(
            f"No starting order is called {text[:40]!r}. Type its cards, or name one of: "
            f"{', '.join(stack_names())}."
        )
    try:
        return draft_order(text, text, options).as_start()
    except Refusal as refusal:
        raise Refusal(f"In the starting order: {refusal}") from None


def check_start_size(start: Deck, options: EntryOptions) -> None:
    if options.cards not in (None, checked_size(len(start))):
        room_for_jokers = 0 < (options.cards or 0) - len(start) <= _MOST_JOKERS
        is_named = any(start == stack_named(name, 0) for name in stack_names())
        mend = NO_JOKERS if room_for_jokers and is_named else "Correct the order, or --cards."
        raise Refusal(
            f"The starting order has {len(start)} cards, but the deck is said to have "
            f"{options.cards}. {mend}"
        )
