"""The deck orders of a file, read one after another: each is the start of the next."""

from collections import Counter
from collections.abc import Sequence

from rifflelab.collect.entry import Entry
from rifflelab.collect.notation.order_faults import card_faults, looks_reversed
from rifflelab.collect.notation.orders import OrderDraft, check_start_size, counted_like, read_start
from rifflelab.collect.options import EntryOptions
from rifflelab.models.card import Deck, card_named, starting_positions
from rifflelab.models.refusal import Give, Refusal
from rifflelab.models.stacks import stack_named
from rifflelab.models.threads import Order


class WrongEnd(Refusal):
    """The whole chain runs against its named start, so no part of it is worth storing."""


class Chain:
    """An order starts the next step also when it was not reached by a riffle.

    Two orders that are both read from the wrong end are a valid riffle, the mirror image of the
    true one. So once an order looks reversed, every step is held back until the chain turns again.
    """

    _opening: Deck | None
    _before: Deck | None
    _last_whole: Deck | None
    _mirrored: bool

    def __init__(self, orders: Sequence[OrderDraft], start: str | None) -> None:
        self._cards = _usual_cards(orders)
        self._orders = len(orders)
        self.start_from(start)
        self._begin(None)

    def start_from(self, start: str | None) -> None:
        self._next_start = start
        self._unseen_steps: list[Order | None] = []

    def start_afresh(self) -> None:
        """The next order is only a start."""
        self.start_from(None)
        self._begin(None)

    def pass_through(self, order: Order | None) -> None:
        """A shuffle that was written as its sizes. None if those could not be read."""
        self._unseen_steps.append(order)

    def step_to(self, draft: OrderDraft, options: EntryOptions, *, own_start: bool) -> Entry | None:
        """None for an order that only opens the chain. `own_start` if its row names the start."""
        text, unseen_steps = self._next_start, self._unseen_steps
        self.start_from(None)
        if text:
            self._begin(None)
            self._is_first = False
            cards = options.cards or len(self._cards)
            self._cards = counted_like(draft.deck, read_start(text, options, cards))
            self._begin(self._cards, is_named=bool(stack_named(text, cards)))
        for order in unseen_steps:
            self._move_on(order)
        before, is_first, was_mirrored = self._before, self._is_first, self._mirrored
        self._before, self._is_first = None, False
        check_start_size(self._cards, options)
        if Counter(draft.deck) == Counter(self._cards):
            self._reach(draft)
            self._check_not_mirrored(draft, was_mirrored)
        if before is None:
            if fault := card_faults(draft.deck, self._cards):
                raise Refusal(fault)
            if not is_first:
                raise Refusal("The order before it cannot be read, so neither can this step.")
            if self._orders == 1:
                raise Refusal("What order was the deck in before this one?", Give("start"))
            return None
        if text and draft.deck == before and not own_start:
            return None
        return draft.entry_from(before, self._opening)

    def _begin(self, start: Deck | None, *, is_named: bool = False) -> None:
        self._opening = self._before = self._last_whole = start
        self._only_a_name_to_go_by = is_named
        self._is_first, self._mirrored = True, False

    def _move_on(self, order: Order | None) -> None:
        if not (deck := self._before):
            return
        if order is None:
            self._before, self._last_whole, self._is_first = None, None, False
        elif len(order) == len(deck):
            self._before = self._last_whole = tuple(deck[place] for place in order)

    def _reach(self, draft: OrderDraft) -> None:
        if self._last_whole:
            order = starting_positions(self._last_whole, draft.deck)
            self._mirrored ^= looks_reversed(order, draft.riffles, draft.shuffle)
        self._only_a_name_to_go_by &= self._mirrored
        self._before = self._last_whole = draft.deck
        self._opening = self._opening or draft.deck

    def _check_not_mirrored(self, draft: OrderDraft, was_mirrored: bool) -> None:
        other_way = draft.reading.read.opposite
        if self._mirrored and self._only_a_name_to_go_by:
            raise WrongEnd(
                "The chain fits its starting order only in reverse, so its steps are held back.",
                Give("read", other_way, when=f"If it is typed {other_way.in_words}"),
            )
        if self._mirrored and not was_mirrored:
            raise Refusal(
                "It fits the order before it only in reverse.",
                "Type the two from the same end.",
                "If the deck itself was reversed, put a line `start:` above this one.",
            )
        if was_mirrored:
            raise Refusal("Held back, since the order before it seems to run from the other end.")


def _usual_cards(orders: Sequence[OrderDraft]) -> Deck:
    """The cards that at least half of the orders hold. The rest are slips."""
    counts = Counter(card for order in orders for card in dict.fromkeys(order.deck))
    return tuple(card for card, n in counts.items() if 2 * n >= len(orders) and card_named(card))
