"""The ready events, by name."""

from collections.abc import Callable
from functools import partial

from rifflelab.comparison.deals.events import bridge
from rifflelab.comparison.deals.events.blackjack import Natural
from rifflelab.comparison.deals.events.event import Condition
from rifflelab.comparison.deals.events.poker import POKER_HANDS, PokerHand
from rifflelab.comparison.deals.starting_deck import StartingDeck

CARD_GAME_EVENTS: dict[str, Callable[[StartingDeck], Condition]] = {
    **{name: partial(PokerHand, name=name) for name in POKER_HANDS},
    "blackjack": Natural,
    "balanced": lambda deck: bridge.in_any_suits(deck, "a balanced bridge hand", *bridge.BALANCED),
    "singleton": lambda deck: bridge.with_a_suit_of(deck, "a bridge hand with a singleton", 1),
    "void": lambda deck: bridge.with_a_suit_of(deck, "a bridge hand with a void", 0),
}

LAND_EVENTS = {
    "keepable": "2 to 4 lands in my opening 7",
    "land screw": "at most 1 land in my opening 7",
    "land flood": "at least 5 lands in my opening 7",
    "land run": "4 lands in a row",
}
"""Each is short for a sentence of the grammar."""

OTHER_NAMES = {
    "one pair": "pair",
    "1 pair": "pair",
    "2 pair": "two pair",
    "2 pairs": "two pair",
    "3 of a kind": "three of a kind",
    "4 of a kind": "four of a kind",
    "two pairs": "two pair",
    "trips": "three of a kind",
    "quads": "four of a kind",
    "natural": "blackjack",
    "blackjack natural": "blackjack",
    "land clump": "land run",
    "clumped lands": "land run",
    "mana screw": "land screw",
    "mana flood": "land flood",
}
