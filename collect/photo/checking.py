"""A reading that waits to be confirmed: what it lacks, what the order before suggests, and mends.

A suggestion is only ever offered. Taking it unasked would make riffles look more ordinary.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice, permutations, product
from typing import Self

from rifflelab.collect.notation.changes import Changes, Verb, changed_order
from rifflelab.collect.notation.order_faults import follows_cleanly, what_happened
from rifflelab.collect.photo.sightings import Rows, Sighting, order_of
from rifflelab.models.card import PACK, RANKS, SUITS, Card, Deck, is_joker, starting_positions
from rifflelab.models.refusal import Give, Refusal
from rifflelab.models.shuffles import RIFFLE

_SHORT_DECKS = (20, 24, 28, 32, 36)
_JOKERS = {53: ("JK",), 54: ("JK1", "JK2")}
_MOST_ROWS_TO_PERMUTE = 6
_MOST_MISSING_TO_PLACE = 6


@dataclass(frozen=True)
class Expected:
    """The cards that should be there. With `riffles`, in the order that they had before those.

    Any other `shuffle` is done once, and has 1 for `riffles`.
    """

    deck: Deck = PACK
    riffles: int | None = None
    size: int | None = None
    """Of a deck that may be any so many of those cards."""
    shuffle: str = RIFFLE

    @classmethod
    def of_size(cls, cards: int | None) -> Self:
        """A short deck keeps its aces and its highest ranks, as in euchre and piquet."""
        if cards in _SHORT_DECKS:
            ranks = {"A", *RANKS[1 - cards // len(SUITS) :]}
            return cls(tuple(card for card in PACK if card[:-1] in ranks))
        if cards and cards > max(_JOKERS):
            raise Refusal(f"A deck of {cards} has cards that look alike.", "Type its order.")
        return cls(
            PACK + _JOKERS.get(cards or 0, ()), size=cards if cards and cards < len(PACK) else None
        )

    @classmethod
    def after(cls, start: Deck, riffles: int | None = None, shuffle: str | None = None) -> Self:
        if not all(card in PACK or is_joker(card) for card in start):
            raise Refusal(
                "The starting order has numbered cards, which cannot be read in a picture.",
                Give("start", when="If this is another deck"),
            )
        return cls(start, riffles, shuffle=shuffle or RIFFLE)

    def fault_in(self, order: Deck) -> str | None:
        """Why a whole deck is not the work of this shuffle, if it is not."""
        if not self.riffles or sorted(order) != sorted(self.deck):
            return None
        return what_happened(starting_positions(self.deck, order), self.riffles, self.shuffle)

    def fits(self, order: Iterable[Card]) -> bool:
        """Cards may be missing."""
        known = [card for card in order if card in self.deck]
        return follows_cleanly(
            starting_positions(self.deck, known), self.riffles or 0, self.shuffle
        )


@dataclass(frozen=True)
class Arrangement:
    rows: tuple[int, ...]
    """Counted from 0, in their new order."""
    backwards: bool = False
    """Whether each then runs the other way."""


@dataclass(frozen=True)
class Photographed:
    rows: Rows
    expected: Expected

    def __repr__(self) -> str:
        doubtful = [seen.card for seen in self.doubtful]
        return f"Photographed(order={self.order}, missing={self.missing}, doubtful={doubtful})"

    @property
    def order(self) -> Deck:
        return order_of(self.rows)

    @property
    def missing(self) -> list[Card]:
        order = self.order
        if len(order) == self.expected.size:
            return []
        return [card for card in self.expected.deck if card not in order]

    @property
    def is_a_short_deck(self) -> bool:
        cards = set(self.order)
        return len(cards) in _SHORT_DECKS and cards == set(Expected.of_size(len(cards)).deck)

    @property
    def strangers(self) -> list[Card]:
        """Seen, though the order before did not have them."""
        return [
            card for card in self.order if self.expected.riffles and card not in self.expected.deck
        ]

    @property
    def doubtful(self) -> list[Sighting]:
        return [seen for row in self.rows for seen in row if not seen.sure]

    @property
    def fault(self) -> str | None:
        return self.expected.fault_in(self.order)

    def places_for(self, card: Card) -> list[int]:
        """Each number of cards that the riffles allow above a missing one."""
        order = self.order
        if not self.expected.riffles or len(self.missing) > _MOST_MISSING_TO_PLACE:
            return []
        places = range(len(order) + 1)
        return [at for at in places if self.expected.fits((*order[:at], card, *order[at:]))]

    @property
    def better_arrangement(self) -> Arrangement | None:
        """The only one that fits the riffles, where the rows as they lie do not."""
        if not self.expected.riffles or self.expected.fits(self.order):
            return None
        numbers = tuple(range(len(self.rows)))
        few = len(numbers) <= _MOST_ROWS_TO_PERMUTE
        ways = product(permutations(numbers) if few else (numbers, numbers[::-1]), (False, True))
        fitting = {
            order: way
            for way in (Arrangement(*way) for way in ways)
            if self.expected.fits(order := self.arranged(way).order)
        }
        return next(iter(fitting.values())) if len(fitting) == 1 else None

    def arranged(self, way: Arrangement) -> Self:
        if sorted(way.rows) != list(range(len(self.rows))):
            raise Refusal(f"Name each of the rows 1 to {len(self.rows)} once.")
        return replace(self, rows=[self.rows[n][:: -1 if way.backwards else 1] for n in way.rows])

    def with_row_reversed(self, number: int) -> Self:
        if number not in range(len(self.rows)):
            raise Refusal(f"There is no row {number + 1}.", f"Name one of 1 to {len(self.rows)}.")
        rows = [row[::-1] if at == number else row for at, row in enumerate(self.rows)]
        return replace(self, rows=rows)

    def changed(self, changes: Changes) -> Self:
        """A card that is inserted joins the row of the card above it."""
        cards = iter(changed_order(self.order, changes)[0])
        inserts = Counter(one.place for one in changes if one.verb is Verb.INSERT)
        verbs = {one.place: one.verb for one in changes if one.verb is not Verb.INSERT}

        def put_in(count: int) -> list[Sighting]:
            return [Sighting(card, 0, 0, True, None) for card in islice(cards, count)]

        rows, place = [], 0
        for row in self.rows:
            rows.append(mended := put_in(0 if place else inserts[1]))
            for seen in row:
                place += 1
                if place not in verbs:
                    mended.append(replace(seen, card=next(cards)))
                elif verbs[place] is Verb.CHANGE:
                    mended.append(replace(seen, card=next(cards), sure=True))
                mended += put_in(inserts[place + 1])
        return replace(self, rows=list(filter(None, rows)))

    def with_jokers_fitted(self) -> Self:
        """No picture tells two jokers apart, so here the order before overrules nothing."""
        jokers = [seen.card for seen in self.doubtful if is_joker(seen.card)]
        if len(jokers) != 2 or not self.expected.riffles or self.expected.fits(self.order):
            return self
        other = dict(zip(jokers, jokers[::-1], strict=True))
        rows = [
            [
                replace(one, card=other[one.card], alternatives=(one.card,))
                if one.card in other
                else one
                for one in row
            ]
            for row in self.rows
        ]
        return replace(self, rows=rows) if self.expected.fits(order_of(rows)) else self
