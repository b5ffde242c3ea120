"""A deck order, read against the order that the deck was in before."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from rifflelab.collect.choices import Direction, Notation
from rifflelab.collect.entry import Entry, Reading
from rifflelab.collect.notation import order_faults
from rifflelab.collect.notation.repairs import EntryRepair, Misread
from rifflelab.collect.options import EntryOptions
from rifflelab.models.card import Deck, card_named, card_words, starting_positions
from rifflelab.models.packets.restacking import packet_sizes
from rifflelab.models.pattern import checked_size
from rifflelab.models.recording import MAX_RIFFLES_PER_ORDER, SeenOrder, SeenShuffle
from rifflelab.models.refusal import Change, Either, Give, Mend, Message, Refusal
from rifflelab.models.shuffles import (
    BOX,
    BOX_PACKETS,
    MIXED,
    OVERHAND,
    RIFFLE,
    STRIP,
    a_shuffle,
    is_unmodelled,
)
from rifflelab.models.stacks import (
    IN_THE_START,
    NUMBERED,
    stack_key,
    stack_named,
    stack_names,
    starting_order,
)
from rifflelab.models.threads import Order

_READINGS = {read: Reading(notation=Notation.ORDER, read=read) for read in Direction}
_MOST_JOKERS = 2
_CARDS_NEVER_SORTED_BY_CHANCE = 10
_LONGEST_TEXT = 20_000
"""Room for the largest deck with every card written in words."""


@dataclass(frozen=True, slots=True)
class OrderDraft:
    """`deck` is top first. A word that is no card stays in it, so that it can be named later."""

    typed: str
    deck: Deck
    riffles: int
    reading: Reading
    shuffle: str = RIFFLE

    @property
    def content(self) -> str:
        return order_as_typed(self.deck, self.reading.read)

    @property
    def length(self) -> int:
        return len(self.deck)

    def entry_from(self, start: Deck, opening: Deck | None = None) -> Entry:
        """`opening` is the first order of the chain, if this is a step of one."""
        start = counted_like(self.deck, start)
        if card_fault := order_faults.card_faults(self.deck, start):
            raise Misread(card_fault, search=lambda: self._card_repairs(start))
        order = starting_positions(start, self.deck)
        if not (fault := order_faults.what_happened(order, self.riffles, self.shuffle)):
            self._check_was_not_put_back(opening)
            return self._entry(start)
        if self.deck == start:
            raise Misread(fault)
        if shuffles := self._other_shuffles(order):
            raise self._offer_as(shuffles, fault, start)
        raise self._misread(fault, start, opening)

    def _check_was_not_put_back(self, opening: Deck | None) -> None:
        """Any order would pass for a wash, even the next trial's start."""
        if not is_unmodelled(self.shuffle) or self.length < _CARDS_NEVER_SORTED_BY_CHANCE:
            return
        if self.deck in (opening, *(stack_named(name, self.length) for name in stack_names())):
            raise Misread(
                "That is a starting order, which no shuffle makes by chance.",
                Give("start", when="If the deck was put back in it", then="with the next order"),
                in_file="If the deck was put back in it, put a line `start:` above it.",
                in_sitting=lambda _: "If the deck was put back in it, type `start`.",
            )

    def _other_shuffles(self, order: Order) -> list[str]:
        """What it plainly is, if not what it was said to be. Only the hands know which of three."""
        if (other := order_faults.another_shuffle(order, self.riffles)) == OVERHAND:
            return [OVERHAND, STRIP] + [BOX] * (len(packet_sizes(order)) == BOX_PACKETS)
        return [other] if other else [RIFFLE] * (order_faults.riffles_needed(order) == 1)

    def _offer_as(self, shuffles: list[str], fault: str, start: Deck) -> Misread:
        def repairs() -> Iterator[EntryRepair]:
            for shuffle in shuffles:
                draft = replace(self, shuffle=shuffle, riffles=1)
                yield from draft._if_it_follows(f"it was {a_shuffle(shuffle)}", start)

        past_it = (Give("skip_bad", True), "in plain text put a line `start:` above it")
        return Misread(
            fault,
            Give("shuffle", tuple(shuffles), when="To record it as one"),
            Give("start", when="To leave it out", then="with this order when you add the next"),
            search=repairs,
            is_a_slip=False,
            in_file=Message(
                "",
                Give("shuffle", shuffles[0], when="If every step is one"),
                Give("shuffle", MIXED, when="To take each step as what it is"),
                Either(past_it, when="To leave it out"),
            ),
            in_sitting=lambda _: "To leave it out and go on from this order, type `start`.",
        )

    def _misread(self, fault: str, start: Deck, opening: Deck | None) -> Misread:
        """With advice for someone who puts the deck back in order before every riffle."""
        search = partial(self._order_repairs, start)
        said = order_faults.shuffle_in_words(self.riffles, self.shuffle)
        in_file = "If each order began there, put {} above each, or give a table a column `start`."
        fitting = (name for name in stack_names() if self._follows(stack_named(name, self.length)))
        if name := next(fitting, None):
            return Misread(
                Message(fault, f"It is {said} from {name}."),
                Give("start", name, when="If it began there"),
                search=search,
                in_file=in_file.format(f"a line `start: {name}`"),
                in_sitting=lambda _: f"If it began there, first type `start {name}`.",
            )
        if self._follows(opening):
            fault = Message(fault, f"It is {said} from the first order.")
            return Misread(fault, search=search, in_file=in_file.format("`start:` and that order"))
        is_far = (
            order_faults.riffles_needed(starting_positions(start, self.deck))
            > MAX_RIFFLES_PER_ORDER
        )
        named = Give(
            "shuffle",
            "wash",
            when="If it was a wash",
            then="or any name for a machine or a whole routine",
        )
        return Misread(fault, *[named] * is_far, search=search)

    def _follows(self, start: Deck | None) -> bool:
        if start is None or set(start) != set(self.deck):
            return False
        order = starting_positions(start, self.deck)
        return not order_faults.what_happened(order, self.riffles, self.shuffle)

    def _entry(self, start: Deck) -> Entry:
        order, shuffle = starting_positions(start, self.deck), self.shuffle
        if shuffle == MIXED:
            shuffle = order_faults.another_shuffle(order, self.riffles) or RIFFLE
        seen = SeenOrder(order, self.riffles) if shuffle == RIFFLE else SeenShuffle(order, shuffle)
        return Entry(self.typed, seen, self.reading, start, self.deck)

    def _card_repairs(self, start: Deck) -> Iterator[EntryRepair]:
        ways = order_faults.mended_cards(self.deck, start, self.riffles, self.shuffle)
        for description, deck in ways:
            yield from replace(self, deck=deck)._if_it_follows(description, start)

    def _order_repairs(self, start: Deck) -> Iterator[EntryRepair]:
        needed = order_faults.riffles_needed(starting_positions(start, self.deck))
        if needed <= self.riffles:
            return
        other_way = self.reading.read.opposite
        turned = replace(self, deck=self.deck[::-1], reading=_READINGS[other_way])
        option = Give("read", other_way, when=f"If orders are typed {other_way.in_words}")
        yield from turned._if_it_follows(f"read it in reverse, {other_way.in_words}", start, option)
        if self.shuffle not in (RIFFLE, MIXED):
            return
        if needed <= MAX_RIFFLES_PER_ORDER:
            more = replace(self, riffles=needed)
            option = Give("riffles", needed, when=f"If orders are {needed} riffles apart")
            yield from more._if_it_follows(f"it was {needed} riffles with no cut", start, option)
        for description, deck in order_faults.mended_swaps(self.deck, start, self.riffles):
            yield from replace(self, deck=deck)._if_it_follows(description, start)

    def _if_it_follows(
        self, description: str, start: Deck, option: Give | str = ""
    ) -> Iterator[EntryRepair]:
        if self._follows(start):
            yield EntryRepair(description, self._entry(start), option)


def order_as_typed(order: Deck, read: Direction | None) -> str:
    """As someone would type it who reads their orders from that end."""
    return " ".join(order[::-1] if read is Direction.DROP_ORDER else order)


def draft_order(typed: str, text: str, options: EntryOptions) -> OrderDraft:
    if options.riffles == 0 and options.is_of_riffles:
        raise Refusal(f"An order is 1 to {MAX_RIFFLES_PER_ORDER} riffles from the last, not 0.")
    if options.separated:
        raise Refusal("A riffle of separated halves is entered as a pattern, not as an order.")
    read = options.read or Direction.TOP_FIRST
    deck = tuple(card_named(word) or word[:20] for word in card_words(text))
    top_first = deck if read is Direction.TOP_FIRST else deck[::-1]
    return OrderDraft(
        typed, top_first, options.riffles or 1, _READINGS[read], options.shuffle or RIFFLE
    )


def counted_like(deck: Deck, start: Deck) -> Deck:
    """Programmers number their cards from 0, and then so does `numbered`."""
    is_from_zero = _is_from_zero(deck) and str(len(start)) not in deck
    if is_from_zero and start == stack_named(NUMBERED, len(start)):
        return ("0", *start[:-1])
    return start


def _is_from_zero(deck: Deck) -> bool:
    """Not a deck from 1 in which 10 or 20 lost its first digit."""
    if "0" not in deck:
        return False
    gaps = [number for number in range(len(deck)) if str(number) not in deck]
    return not gaps or any(gap % 10 for gap in gaps)


def read_start(text: str, options: EntryOptions, cards: int) -> Deck:
    """A starting order that a riffle can be read from: one in which no card repeats.

    If it is typed, that is from the same end as the orders that follow it.
    """
    if stack_key(text) == NUMBERED:
        checked_size(cards)
    start = starting_order(text, cards, bottom_first=options.read is Direction.DROP_ORDER)
    if fault := order_faults.card_faults(start, tuple(dict.fromkeys(start))):
        raise Refusal(fault, place=IN_THE_START)
    checked_size(len(start))
    return start


def start_before(deck: Deck, text: str | None, options: EntryOptions, cards: int | None) -> Deck:
    """The order in `text`, else 1, 2, 3 ... for a numbered `deck`, of `cards` if known."""
    numbers = [int(card) for card in deck if card.isdecimal()]
    if not text and 2 * len(numbers) < len(deck):
        names = f"with its cards, or with one of: {', '.join(stack_names())}"
        raise Refusal("What order was the deck in before?", Give("start", then=names))
    # The highest number counts, so that a card left out is missed and not a smaller deck.
    highest = max(numbers, default=len(deck)) + _is_from_zero(deck)
    start = counted_like(deck, read_start(text or NUMBERED, options, cards or highest))
    check_start_size(start, options)
    return start


def check_start_size(start: Deck, options: EntryOptions) -> None:
    if options.cards not in (None, checked_size(len(start))):
        room_for_jokers = 0 < (options.cards or 0) - len(start) <= _MOST_JOKERS
        is_named = any(start == stack_named(name, 0) for name in stack_names())
        mend = Either(("correct the order", Change("cards")))
        raise Refusal(
            f"The starting order has {len(start)} cards, but the deck is said to have "
            f"{options.cards}.",
            order_faults.NO_JOKERS if room_for_jokers and is_named else mend,
        )


def read_deck(text: str, read: Direction | None, place: str) -> Deck:
    """Top card first. A word that is no card stays in it, for `check_cards` to name."""
    if len(text) > _LONGEST_TEXT:
        cause = f"there are over {_LONGEST_TEXT:,} characters."
        raise Refusal(cause, "Give one deck.", place=place)
    if not (deck := draft_order(text, text, EntryOptions(read=read)).deck):
        raise Refusal("there are no cards.", "Type them all, as in AS 7H 10D.", place=place)
    return deck


def check_cards(deck: Deck, whole: Deck, place: str, *mends: Mend | str) -> None:
    """Refuse unless `deck` holds each card of `whole` once."""
    if faults := order_faults.card_faults(deck, whole, if_many=""):
        raise Refusal(faults, *mends, place=place)
