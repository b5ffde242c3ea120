"""Reading which cards are meant: `aces`, `red face cards`, `queen of spades`, `2..6`, `lands`.

kind = ["non"] [colour] [name] ["of" suit] ["cards"]
"""

import re
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from rifflelab.comparison.deals.starting_deck import StartingDeck
from rifflelab.models.arrays import Bools
from rifflelab.models.card_kinds import TEN_VALUES, kind_named, range_named
from rifflelab.models.decklist import card_name
from rifflelab.models.refusal import Either, Give, InOption, Mend
from rifflelab.models.scanner import Scanner

MARK_LANDS = Give("group", "lands: CARD, CARD", when="To mark more lands")
BETWEEN_KINDS = r",? ?or\b|[,/]"
_WORD = r"ten values?|\w+[♠♥♦♣]|\w+(?:(?:\.\.|-)\w+)?"
_MOST_LISTED, _MOST_SUGGESTED = 25, 3
_Y_ENDINGS = ("y", "ie", "ies")


def read_cards(text: str, deck: StartingDeck, option: str) -> Bools:
    """The cards that the whole text of an option names."""
    scanner = Scanner(text, InOption(option))
    chosen = required_kind(scanner, deck)
    while not scanner.is_done:
        if not scanner.take_sign(BETWEEN_KINDS):
            scanner.refuse(scanner.at, "a comma is missing.", "Put one between cards: twos,jokers.")
        chosen = chosen | required_kind(scanner, deck)
    return chosen


def required_kind(scanner: Scanner, deck: StartingDeck) -> Bools:
    start = scanner.at
    chosen = take_kind(scanner, deck)
    if chosen is None:
        guess = did_you_mean(scanner.text[start:].partition(" ")[0], deck)
        scanner.refuse(start, "cards of this deck were expected.", guess, *_choices(deck))
    if not chosen.any():
        scanner.refuse(start, "the deck holds no such card.", *_choices(deck))
    return chosen


def take_kind(scanner: Scanner, deck: StartingDeck) -> Bools | None:
    """For each card of the deck, whether it is of the kind named next, if one is."""
    start = scanner.at
    if (own := _own_name(scanner, deck)) is not None:
        scanner.take("cards?")
        return own
    if scanner.take_sign("non[- ]?"):
        if (others := take_kind(scanner, deck)) is not None:
            return ~others
        scanner.at = start
        return None
    parts = [deck.among(kind_named(found[0]))] if (found := scanner.take("reds?|blacks?")) else []
    if (named := _name(scanner, deck)) is not None:
        parts.append(named)
    if not parts:
        return None
    while found := scanner.take("of (spade|heart|diamond|club)s?"):
        parts.append(deck.among(kind_named(found[1])))
    scanner.take("cards?")
    return np.asarray(np.all(parts, axis=0))


def singular(name: str) -> str:
    """What `land` and `lands`, or `sorcery` and `sorceries`, have in common."""
    return re.sub("(?<=..)(?:ies|ie|y|e?s|e)$", "", name)


def did_you_mean(words: str, deck: StartingDeck) -> str:
    """Of the user's own cards: those with these words in their name, else one spelt alike."""
    typed = card_name(words)
    whole_words = re.compile(rf"\b{re.escape(singular(typed))}(?:ies|ie|y|e?s|e)?\b")
    holding = [name for name in deck.own_names if typed and whole_words.search(name)]
    close = holding[:_MOST_SUGGESTED] or get_close_matches(typed, deck.own_names, n=1)
    return f"Did you mean {' or '.join(close)}?" if close else ""


def _own_name(scanner: Scanner, deck: StartingDeck) -> Bools | None:
    # Longest first, or `goblin` would be read out of `goblin guide`.
    for name in sorted(deck.names, key=len, reverse=True):
        stem = singular(name)
        words = "[ -]".join(map(re.escape, re.split("[ -]", stem)))
        if found := scanner.take(f"{words}(ies|ie|y|s?e?s|e)?"):
            alike = {other for other in deck.names if singular(other) == stem}
            # `fury` and `fur` share a stem, and are two cards.
            has_y = (found[1] or "").lower() in _Y_ENDINGS
            meant = {each for each in alike if each.endswith(_Y_ENDINGS) == has_y} or alike
            return deck.among({card for each in meant for card in deck.names[each]})
    return None


def _name(scanner: Scanner, deck: StartingDeck) -> Bools | None:
    start = scanner.at
    if not deck.has_suits and (found := scanner.take(r"(\d+)(?:(?:\.\.|-)(\d+))?")):
        first, last = sorted((int(found[1]), int(found[2] or found[1])))
        return deck.among({c for c in deck.cards if c.isdecimal() and first <= int(c) <= last})
    if scanner.take("wild(?:cards?|s)?"):
        return deck.wild
    if found := scanner.take("(?:10|[0-9ATJQK])(?-i:s)"):
        (card,) = kind_named(found[0])
        mend = f"Write {card[:-1]} for the rank, or {card} for the one card."
        scanner.refuse(start, f"{found[0]} may be a rank or a spade.", mend)
    word = found[0].replace(" ", "-") if (found := scanner.take(_WORD)) else ""
    if (ends := range_named(word)) and ends[0] == "A" and ends[1] in TEN_VALUES:
        mend = f"Write {ends[1]}..A for the high cards, or A,2..{ends[1]} for the low ones."
        scanner.refuse(start, "the ace may be high or low here.", mend)
    if kind := kind_named(word):
        return deck.among(kind)
    scanner.at = start
    return None


def _choices(deck: StartingDeck) -> list[Mend | str]:
    if deck.own_names:
        names = list(dict.fromkeys([*dict(deck.groups), *deck.cards]))
        between = "; " if any("," in name for name in names) else ", "
        more = " and so on" * (len(names) > _MOST_LISTED)
        mark = replace(MARK_LANDS, when="To mark some as a group")
        return [f"Name one of: {between.join(names[:_MOST_LISTED])}{more}.", mark]
    if deck.has_suits:
        known = "Write them like aces, hearts, red face cards, QS or 2..6."
    else:
        known = f"Its {len(deck)} cards are numbered, so write them like 1 or 1..4."
    others = map(Give, ("lands", "holding", "decklist", "without", "jokers", "wild"))
    return [known, Either(tuple(others), when="For other cards")]
