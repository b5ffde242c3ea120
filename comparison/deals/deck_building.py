"""From the options that describe a deck to the deck itself."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import compress, groupby

from rifflelab.comparison.deals.card_text import MARK_LANDS, read_cards
from rifflelab.comparison.deals.groups import with_group, with_groups_marked
from rifflelab.comparison.deals.starting_deck import StartingDeck
from rifflelab.models.card import PACK, Card, Deck, card_named, is_joker
from rifflelab.models.decklist import BASIC_LANDS, LANDS, Decklist
from rifflelab.models.options import MAX_DECKS, DeckOptions
from rifflelab.models.pattern import MAX_CARDS, checked_size
from rifflelab.models.refusal import Change, Either, Give, InOption, LeaveOut, Refusal, check_range
from rifflelab.models.stacks import NUMBERED, stack_named, starting_order

JOKERS_PER_DECK = 2
USUAL_START, TYPED = "new-deck", "the typed"
CLUMPED, WOVEN, LISTED = "clumped", "woven", "listed"
LAND, SPELL, OTHER, JOKER = "land", "spell", "other", "JK"
CARDS_SHOWN = 8

_COUNT_AND_NAME = re.compile(r"(-?\d{1,9}) ?x? ([^\W_][\w' -]{0,59})")


def build_deck(options: DeckOptions, cards: int | None = None) -> StartingDeck:
    """`cards` is the size that was asked for, if one was."""
    if cards is not None:
        checked_size(cards)
    if isinstance(options.decklist, Decklist):
        deck = _listed_deck(options.decklist, options, cards)
    else:
        is_own = options.lands is not None or options.holding is not None
        deck = with_groups_marked((_own_deck if is_own else _packs)(options, cards), options.group)
    checked_size(len(deck))
    if options.wild is None:
        return deck
    wild = compress(deck.cards, read_cards(options.wild, deck, "wild"))
    return replace(deck, wild_cards=frozenset(wild))


def _listed_deck(listed: Decklist, options: DeckOptions, cards: int | None) -> StartingDeck:
    others = ("lands", "holding", "decks", "jokers", "without")
    if clashing := [LeaveOut(key) for key in others if vars(options)[key] is not None]:
        raise Refusal("A decklist says what the deck holds.", *clashing, MARK_LANDS)
    order = tuple(card.name for card in listed.cards for _ in range(card.count))
    if cards not in (None, len(order)):
        cause = f"The list has {len(order)} cards to shuffle, not {cards}."
        raise Refusal(cause, Either((LeaveOut("cards"), "mend the list")))
    deck = with_group(StartingDeck(order), LANDS, {*order} & {*BASIC_LANDS, LAND})
    for card in listed.cards:
        deck = with_group(deck, card.group, [card.name]) if card.group else deck
    deck = with_groups_marked(deck, options.group)
    lands = [card for card in order if card in deck.names[LANDS]]
    rest = [card for card in order if card not in deck.names[LANDS]]
    start = _own_start(options)
    if start == LISTED or (start == CLUMPED and not lands):
        return replace(deck, description="in the order listed")
    if start == CLUMPED:
        clumped = f"clumped: the {len(lands)} lands on top, then the rest in the order listed"
        return replace(deck, cards=(*lands, *rest), description=clumped)
    kinds = {True: iter(_woven(lands)), False: iter(_woven(rest))}
    woven = tuple(
        next(kinds[kind == LAND]) for kind in _woven([LAND] * len(lands) + [SPELL] * len(rest))
    )
    return replace(
        deck, cards=woven, description="woven: the lands and each card's copies evenly spaced"
    )


def _own_start(options: DeckOptions) -> str:
    start = (options.start or CLUMPED).strip().casefold()
    if start not in (CLUMPED, WOVEN, LISTED, "sorted"):
        raise Refusal(
            f"A deck of your own cannot start as {options.start!r}.",
            Give("start", (CLUMPED, WOVEN)),
            Give("holding", "20 spell, 24 land", when="To list the clumps in order"),
        )
    return CLUMPED if start == "sorted" else start


def _own_deck(options: DeckOptions, cards: int | None) -> StartingDeck:
    own = "holding" if options.lands is None else "lands"
    clashing = [key for key in ("decks", "jokers", "without") if vars(options)[key] is not None]
    if clashing:
        cause = "A deck is made from packs of playing cards, or is one of your own, not both."
        raise Refusal(cause, *map(LeaveOut, clashing), LeaveOut(own, when="Or else"))
    order = [LAND] * (options.lands or 0) + _held(options.holding)
    if cards is not None:
        if len(order) > cards:
            mend = Either((Change(own, then="to list fewer"), Give("cards", how="more")))
            raise Refusal(f"You list {len(order)} cards, and the deck holds {cards}.", mend)
        order += [SPELL if options.holding is None else OTHER] * (cards - len(order))
    if _own_start(options) != WOVEN:
        return StartingDeck(tuple(order), f"clumped, from the top: {_runs(order)}")
    woven = _woven(order)
    top = ", ".join(woven[:CARDS_SHOWN])
    return StartingDeck(woven, f"with {_runs(order)} woven evenly, from the top: {top} and so on")


def _packs(options: DeckOptions, cards: int | None) -> StartingDeck:
    name, pack = _one_pack(options, cards)
    decks, jokers = _decks_and_jokers(options, len(pack), cards)
    order = pack * decks + (JOKER,) * jokers
    if cards not in (None, len(order)):
        if replace(options, wild=None, group=None) == DeckOptions():
            return _packs(DeckOptions(start=NUMBERED), cards)
        mend = Either((LeaveOut("cards"), Change("decks"), Change("jokers"), Change("without")))
        raise Refusal(f"The deck described has {len(order)} cards, not {cards}.", mend)
    is_well_known = name != TYPED and not options.without and len(pack) > CARDS_SHOWN
    shown = " ".join([*pack[:3], "...", pack[-1]] if is_well_known else pack)
    description = f"in {name} order, from the top: {shown}"
    description += f"; {decks} such packs, one on another" * (decks > 1)
    description += f"; then jokers, {jokers} in all" * (jokers > 0)
    return StartingDeck(order, description)


def _one_pack(options: DeckOptions, cards: int | None) -> tuple[str, Deck]:
    name = USUAL_START if options.start is None else options.start.strip().casefold()
    if name in (CLUMPED, WOVEN, LISTED):
        mend = Either((Give("lands"), Give("holding"), Give("decklist")))
        raise Refusal(f"{name} arranges a deck of your own.", mend, place=InOption("start"))
    numbers = ((cards or 0) - (options.jokers or 0)) // (options.decks or 1)
    if not (pack := starting_order(name, numbers, other_names=(CLUMPED, WOVEN))):
        raise Refusal(f"{NUMBERED} needs a size.", Give("cards"), place=InOption("start"))
    if options.without is not None:
        pack = tuple(compress(pack, ~read_cards(options.without, StartingDeck(pack), "without")))
        if not pack:
            raise Refusal("every card is taken out.", "Leave some in.", place=InOption("without"))
    return name if stack_named(name, numbers) else TYPED, pack


def _decks_and_jokers(options: DeckOptions, pack: int, cards: int | None) -> tuple[int, int]:
    """As given, else as `cards` implies: 104 is two packs, and 54 is one with its jokers."""
    jokers = options.jokers or 0
    if cards is None:
        return options.decks or 1, jokers
    decks = options.decks or min(max((cards - jokers) // pack, 1), MAX_DECKS)
    spare = cards - decks * pack
    are_jokers = options.jokers is None and 0 < spare <= JOKERS_PER_DECK * decks
    return decks, spare if are_jokers else jokers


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
                f"cannot read item {place}, {item.strip()!r}.",
                "Give a count and a name for each, with commas between, as in '24 land, 4 bolt'.",
                place=InOption("holding"),
            )
        check_range(int(found[1]), 1, MAX_CARDS, (InOption("holding"), f"the count of {found[2]}"))
        card = card_named(found[2])
        order += [card if card and (card in PACK or is_joker(card)) else found[2]] * int(found[1])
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
