"""A deal: one event, for one seat or for the table, with the cards dealt in one way."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rifflelab.comparison.deals.dealing import WHOLE_HAND, Dealing, Part, Place
from rifflelab.comparison.deals.events.bridge import BRIDGE_HAND, BRIDGE_PLAYERS
from rifflelab.comparison.deals.events.event import Event, Function, HandFunction, LookAt
from rifflelab.comparison.deals.events.parse import read_event
from rifflelab.comparison.deals.starting_deck import StartingDeck
from rifflelab.models.arrays import Bools, Decks, Floats, Ints
from rifflelab.models.options import TableOptions
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.refusal import Change, Either, Give, Refusal

ANY_SEAT, EVERY_SEAT, EACH_SEAT = "any", "every", "each"
USUAL_HAND = 5
OPENING_HAND = 7
HAND_WITH_A_BOARD = 2

Seat = int | str
"""From 1, which gets the first card; else ANY_SEAT or EVERY_SEAT."""


@dataclass(frozen=True, eq=False)
class Deal:
    name: str
    """The event as it was asked for."""
    event: Event
    dealing: Dealing
    seat: Seat

    def __str__(self) -> str:
        players = self.dealing.players
        if players == 1 or not self.looks_at_hands:
            return self.what
        if isinstance(self.seat, int):
            return f"{self.what} for seat {self.seat} of {players}"
        who = "at least one" if self.seat == ANY_SEAT else "every one"
        return f"{self.what} for {who} of {players} players"

    @property
    def what(self) -> str:
        """In words, without the seat."""
        if WHOLE_HAND not in self.positions:
            return str(self.event)
        board = f" and a board of {self.dealing.board}" * bool(self.dealing.board)
        joint = "in" if len(self.positions) == 1 else "with"
        return f"{self.event} {joint} a hand of {self.dealing.hand}{board}"

    @cached_property
    def positions(self) -> dict[Place, Ints]:
        """Of each place that the event looks at, as [round, seat, card]."""
        own = slice(self.seat - 1, self.seat) if isinstance(self.seat, int) else slice(None)
        return {
            place: self.dealing.positions(place)[:, own if place.part is Part.HAND else slice(None)]
            for place in (condition.place for condition in self.event.conditions)
        }

    @property
    def looks_at_hands(self) -> bool:
        return any(place.part is Part.HAND for place in self.positions)

    @property
    def rounds(self) -> int:
        """How many times the event is judged on one shuffled deck."""
        return self.dealing.rounds if self.looks_at_hands else 1

    @property
    def moves_per_deck(self) -> int:
        return sum(
            condition.moves_per_card * self.positions[condition.place].size
            for condition in self.event.conditions
        )

    def record(self) -> dict[str, object]:
        """The keys that say which deal a row is about."""
        return {"event": self.name, "seat": self.seat if self.looks_at_hands else None}

    def holds(self, look: LookAt) -> Bools:
        """[deck, round]."""
        by_seat = self.event.holds(look)
        return np.asarray(by_seat.all(axis=2) if self.seat == EVERY_SEAT else by_seat.any(axis=2))

    def scores(self, decks: Decks) -> Floats:
        """For each shuffled deck, the share of its rounds in which the event comes up."""
        held = self.holds(lambda place: decks.take(self.positions[place], axis=1))
        return np.asarray(held.mean(axis=1))


def deals_of(asked: str | HandFunction, deck: StartingDeck, table: TableOptions) -> list[Deal]:
    """One for each seat that is asked about."""
    if not (isinstance(asked, str) or callable(asked)):
        raise Refusal(f"{asked!r} is no event.", "Give text such as 'flush', or a function.")
    event = read_event(asked, deck) if isinstance(asked, str) else Function(deck, asked)
    name = event.name if isinstance(event, Function) else str(asked)
    players = table.players or _usual_players(table, event, deck)
    dealing = Dealing(
        len(deck),
        table.hand or _usual_hand(table, event, deck, players),
        players,
        table.packet or 1,
        table.board or 0,
        table.burn or 0,
        table.penetration,
    )
    _check_room(event, dealing)
    deals = [Deal(name, event, dealing, seat) for seat in _seats(table, players)]
    return deals if deals[0].looks_at_hands else deals[:1]


def _usual_players(table: TableOptions, event: Event, deck: StartingDeck) -> int:
    """Thirteen cards from one pack are a bridge hand, however the event is worded."""
    whole_pack = deck.has_suits and len(deck) == STANDARD_DECK and not (table.board or table.burn)
    if whole_pack and table.hand == BRIDGE_HAND and table.penetration is None:
        return BRIDGE_PLAYERS
    return max(condition.usual_players for condition in event.conditions)


def _usual_hand(table: TableOptions, event: Event, deck: StartingDeck, players: int) -> int:
    in_hand = [each for each in event.conditions if each.place.part is Part.HAND]
    if not in_hand:
        return 1
    if table.board:
        return HAND_WITH_A_BOARD
    if isinstance(event, Function):
        return max((len(deck) - (table.burn or 0)) // players, 1)
    sizes = [size for each in in_hand if (size := each.place.size or each.usual_hand)]
    return max(sizes, default=OPENING_HAND if deck.own_names else USUAL_HAND)


def _seats(table: TableOptions, players: int) -> list[Seat]:
    seat = "1" if table.seat is None else str(table.seat).strip().casefold()
    numbers: list[Seat] = list(range(1, players + 1))
    if seat == EACH_SEAT:
        return numbers
    if seat in (ANY_SEAT, EVERY_SEAT):
        return [seat]
    if seat in map(str, numbers):
        return [int(seat)]
    choices = (
        f"to one from 1 to {players}, `{ANY_SEAT}` (at least one player), `{EVERY_SEAT}` (all of "
        f"them at once) or `{EACH_SEAT}` (seat by seat)"
    )
    mend = Either((Give("players", how="more"), Change("seat", then=choices)))
    raise Refusal(f"There is no seat {seat} at a table of {players}.", mend)


def _check_room(event: Event, dealing: Dealing) -> None:
    for condition in event.conditions:
        place, in_hand = condition.place, condition.place.part is Part.HAND
        room = dealing.hand + dealing.board if in_hand else dealing.cards
        needed = max(place.size or 0, condition.fewest_cards)
        if needed > room:
            whole = "a hand" if in_hand else "the deck"
            larger = Give("hand", how="a larger") if in_hand else "use a larger deck"
            cause = f"Getting {condition} takes {needed:,} cards, and {whole} holds {room}."
            raise Refusal(cause, Either(("ask for fewer", larger)))
        if place.size and needed > place.size:
            cause = f"Getting {condition} takes {needed} cards."
            raise Refusal(cause, "Look at more, or ask for fewer.")
