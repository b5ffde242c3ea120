"""From the options that describe a deck to the deck itself."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress, groupby

from rifflelab.comparison.deals.card_text import read_cards
from rifflelab.comparison.deals.starting_deck import StartingDeck, is_playing_card
from rifflelab.models.card import Card, Deck, card_named, card_words, is_joker
from rifflelab.models.pattern import MAX_CARDS, MIN_CARDS, checked_size
from rifflelab.models.refusal import InOption, Refusal, check_range
from rifflelab.models.stacks import NUMBERED, stack_named, stack_names

MAX_DECKS = 8
JOKERS_PER_DECK = 2
MAX_JOKERS = 4 * MAX_DECKS
USUAL_START = "new-deck"
CLUMPED, WOVEN = "clumped", "woven"
LAND, SPELL, OTHER, JOKER = "land", "spell", "other", "JK"
WOVEN_CARDS_SHOWN = 8

_COUNT_AND_NAME = re.compile(r"(-?\d{1,9}) ?x? ([^\W_][\w' -]{0,59})")


@dataclass(frozen=True)
class DeckOptions:
    start: str | None = None
    lands: int | None = None
    holding: str | Mapping[str, int] | None = None
    decks: int | None = None
    jokers: int | None = None
    without: str | None = None
    wild: str | None = None

    def __post_init__(self) -> None:
        for option in ("start", "without", "wild"):
            if not isinstance(getattr(self, option), str | None):
                raise Refusal(f"Give `{option}` as text. For a list of cards, use ','.join(cards).")
        check_range(self.lands, 1, MAX_CARDS, InOption("lands"))
        check_range(self.decks, 1, MAX_DECKS, InOption("decks"))
        check_range(self.jokers, 0, MAX_JOKERS, InOption("jokers"))

    def build(self, cards: int | None) -> StartingDeck:
        """`cards` is the size that was asked for, if one was."""
        if cards is not None:
            checked_size(cards)
        is_listed = self.lands is not None or self.holding is not None
        deck = self._listed(cards) if is_listed else self._packs(cards)
        checked_size(len(deck))
        if self.wild is None:
            return deck
        wild = compress(deck.cards, read_cards(self.wild, deck, "--wild"))
        return replace(deck, wild_cards=frozenset(wild))

    def _listed(self, cards: int | None) -> StartingDeck:
        if (self.decks, self.jokers, self.without) != (None, None, None):
            raise Refusal(
                "--decks, --jokers and --without change a pack of playing cards, and --lands and "
                "--holding list a deck of your own. Give only one sort."
            )
        order = [LAND] * (self.lands or 0) + _held(self.holding)
        if cards is not None:
            if len(order) > cards:
                raise Refusal(
                    f"--lands and --holding list {len(order)} cards, and the deck holds {cards}. "
                    "List fewer, or give more --cards."
                )
            only_lands = self.holding is None
            order += [SPELL if only_lands else OTHER] * (cards - len(order))
        start = (self.start or CLUMPED).strip().casefold()
        if start in (CLUMPED, "sorted"):
            return StartingDeck(tuple(order), f"clumped, from the top: {_runs(order)}")
        if start != WOVEN:
            raise Refusal(
                f"A deck from --lands or --holding cannot start as {self.start!r}. Give --start "
                f"{CLUMPED} or {WOVEN}, or list the clumps in order: --holding '20 spell, 24 land'."
            )
        woven = _woven(order)
        top = ", ".join(woven[:WOVEN_CARDS_SHOWN])
        return StartingDeck(
            woven, f"with {_runs(order)} woven evenly, from the top: {top} and so on"
        )

    def _packs(self, cards: int | None) -> StartingDeck:
        name, pack = self._one_pack(cards)
        decks, jokers = self._decks_and_jokers(len(pack), cards)
        order = pack * decks + (JOKER,) * jokers
        if cards not in (None, len(order)):
            if replace(self, wild=None) == DeckOptions():
                return DeckOptions(NUMBERED).build(cards)
            raise Refusal(
                f"--cards is {cards}, and the deck described has {len(order)}. Leave out --cards, "
                "or change the deck with --decks, --jokers or --without."
            )
        shown = f"1 to {len(pack)}" if name == NUMBERED and not self.without else " ".join(pack)
        description = f"in {name} order, from the top: {shown}"
        description += f"; {decks} such packs, one on another" * (decks > 1)
        description += f"; then jokers, {jokers} in all" * (jokers > 0)
        return StartingDeck(order, description)

    def _one_pack(self, cards: int | None) -> tuple[str, Deck]:
        name = USUAL_START if self.start is None else self.start.strip().casefold()
        numbers = ((cards or 0) - (self.jokers or 0)) // (self.decks or 1)
        pack = stack_named(name, numbers)
        if pack == ():
            raise Refusal(f"--start {NUMBERED} needs a size. Give --cards too.")
        if pack is None:
            name, pack = "the typed", _typed_order(name)
        if self.without is not None:
            pack = tuple(compress(pack, ~read_cards(self.without, StartingDeck(pack), "--without")))
            if not pack:
                raise Refusal("--without takes out every card. Leave some in.")
        return name, pack

    def _decks_and_jokers(self, pack: int, cards: int | None) -> tuple[int, int]:
        """As given, else as `cards` implies: 104 is two packs, and 54 is one with its jokers."""
        if cards is None:
            return self.decks or 1, self.jokers or 0
        decks = self.decks or min(max((cards - (self.jokers or 0)) // pack, 1), MAX_DECKS)
        spare = cards - decks * pack
        if self.jokers is None and 0 < spare <= JOKERS_PER_DECK * decks:
            return decks, spare
        return decks, self.jokers or 0


def _typed_order(text: str) -> Deck:
    if text in (CLUMPED, WOVEN):
        raise Refusal(f"--start {text} arranges a deck of your own. Give --lands or --holding too.")
    words = card_words(text)
    if len(words) < MIN_CARDS:
        raise Refusal(
            f"There is no starting order called {text!r}. Choose from: "
            f"{', '.join([*stack_names(), CLUMPED, WOVEN])}. Or type the cards, top first."
        )
    order = []
    for place, word in enumerate(words, start=1):
        if (card := card_named(word)) is None:
            raise Refusal(f"In --start, card {place} is {word!r}. Write it like AS, 10H or JK.")
        order.append(card)
    return tuple(order)


def _held(holding: str | Mapping[str, int] | None) -> list[Card]:
    if holding is None:
        return []
    if isinstance(holding, str):
        items = re.split("[,;\n]", holding.strip(",; \n"))
    else:
        items = [f"{count} {name}" for name, count in holding.items()]
    order: list[Card] = []
    for place, item in enumerate(items, start=1):
        if not (found := _COUNT_AND_NAME.fullmatch(" ".join(item.lower().split()))):
            raise Refusal(
                f"In --holding, cannot read item {place}, {item.strip()!r}. Give a count and a "
                "name for each, with commas between, as in '24 land, 4 bolt'."
            )
        check_range(int(found[1]), 1, MAX_CARDS, (InOption("holding"), f"the count of {found[2]}"))
        card = card_named(found[2])
        is_standard = card is not None and (is_playing_card(card) or is_joker(card))
        order += [card if card and is_standard else found[2]] * int(found[1])
    return order


def _woven(order: list[Card]) -> Deck:
    """The k-th of n cards that are alike goes (k - 1/2) / n of the way down."""
    depths = [
        ((index + 0.5) / count, card)
        for card, count in Counter(order).items()
        for index in range(count)
    ]
    return tuple(card for _, card in sorted(depths, key=lambda pair: pair[0]))


def _runs(order: list[Card]) -> str:
    return ", ".join(f"{len(list(run))} {card}" for card, run in groupby(order))
