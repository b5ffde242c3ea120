"""Reading which cards are meant: `aces`, `red face cards`, `queen of spades`, `2..6`, `lands`.

kind = ["non"] [colour] [name] ["of" suit] ["cards"]
"""

import re

import numpy as np

from rifflelab.comparison.deals.starting_deck import StartingDeck, is_playing_card
from rifflelab.models.arrays import Bools
from rifflelab.models.card import RANKS, RANKS_BY_WORD, SUITS, card_named, is_joker
from rifflelab.models.scanner import Scanner

BETWEEN_KINDS = r",? ?or\b|[,/]"
TEN_VALUES = ("10", "J", "Q", "K")

_NICKNAMES = {"2": "|deuce", "3": "|trey"}
_RANK_PATTERNS = {
    rank: f"(?:{word}{_NICKNAMES.get(rank, '')})(?:e?s)?|{rank}"
    for word, rank in RANKS_BY_WORD.items()
}
_RANK = "|".join(_RANK_PATTERNS.values())
_SUIT_PATTERNS = dict(zip(SUITS, ("spades?", "hearts?", "diamonds?", "clubs?"), strict=True))
_SHORT_RANK = "(?:10|[2-9ATJQK])"
_Y_ENDINGS = ("y", "ie", "ies")
_THROUGH = r"(?:\.\.|-)"


def read_cards(text: str, deck: StartingDeck, option: str) -> Bools:
    """The cards that the whole text of an option names."""
    scanner = Scanner(text, option)
    chosen = required_kind(scanner, deck)
    while not scanner.is_done:
        if not scanner.take_sign(BETWEEN_KINDS):
            scanner.refuse(scanner.at, "put a comma between cards, as in twos,jokers.")
        chosen = chosen | required_kind(scanner, deck)
    return chosen


def required_kind(scanner: Scanner, deck: StartingDeck) -> Bools:
    start = scanner.at
    chosen = take_kind(scanner, deck)
    if chosen is None:
        scanner.refuse(start, f"cards of this deck were expected. {_choices(deck)}")
    if not chosen.any():
        scanner.refuse(start, f"the deck holds no such card. {_choices(deck)}")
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
    parts = [part for read in (_colour, _name) if (part := read(scanner, deck)) is not None]
    if not parts:
        return None
    parts += [
        deck.of_suits(suit) for suit, word in _SUIT_PATTERNS.items() if scanner.take(f"of {word}")
    ]
    scanner.take("cards?")
    return np.asarray(np.all(parts, axis=0))


def singular(name: str) -> str:
    """What `land` and `lands`, or `sorcery` and `sorceries`, have in common."""
    return re.sub("(?<=..)(?:ies|ie|y|e?s|e)$", "", name)


def _own_name(scanner: Scanner, deck: StartingDeck) -> Bools | None:
    # Longest first, or `goblin` would be read out of `goblin guide`.
    for name in sorted(deck.own_names, key=len, reverse=True):
        stem = singular(name)
        words = "[ -]".join(map(re.escape, re.split("[ -]", stem)))
        if found := scanner.take(f"{words}(ies|ie|y|s?e?s|e)?"):
            alike = {other for other in deck.own_names if singular(other) == stem}
            # `fury` and `fur` share a stem, and are two cards.
            has_y = (found[1] or "").lower() in _Y_ENDINGS
            return deck.among(
                {each for each in alike if each.endswith(_Y_ENDINGS) == has_y} or alike
            )
    return None


def _colour(scanner: Scanner, deck: StartingDeck) -> Bools | None:
    if scanner.take("reds?"):
        return deck.of_suits("H", "D")
    return deck.of_suits("S", "C") if scanner.take("blacks?") else None


def _name(scanner: Scanner, deck: StartingDeck) -> Bools | None:
    start = scanner.at
    if not deck.has_suits and (found := scanner.take(rf"(\d+)(?:{_THROUGH}(\d+))?")):
        first, last = sorted((int(found[1]), int(found[2] or found[1])))
        return deck.among({c for c in deck.cards if c.isdecimal() and first <= int(c) <= last})
    if found := scanner.take(f"({_SHORT_RANK})(?-i:s)"):
        scanner.refuse(
            start,
            f"{found[0]} may be a rank or a spade. Write {found[1].upper()} for the rank, or "
            f"{found[0].upper()} for the one card.",
        )
    if found := scanner.take(f"{_SHORT_RANK}[SHDC♠♥♦♣]"):
        card = card_named(found[0])
        return deck.among({card} if card and is_playing_card(card) else set())
    if found := scanner.take(f"({_RANK}){_THROUGH}({_RANK})"):
        first_rank, last_rank = _rank_named(found[1]), _rank_named(found[2])
        if first_rank == "A" and last_rank in TEN_VALUES:
            scanner.refuse(
                start,
                f"the ace may be high or low here. Write {last_rank}..A for the high cards, or "
                f"A,2..{last_rank} for the low ones.",
            )
        return deck.of_ranks(*_ranks_between(first_rank, last_rank))
    if scanner.take("ten[- ]values?"):
        return deck.of_ranks(*TEN_VALUES)
    if found := scanner.take(_RANK):
        return deck.of_ranks(_rank_named(found[0]))
    if scanner.take("(?:face|court|picture)s?"):
        return deck.of_ranks("J", "Q", "K")
    if scanner.take("jokers?"):
        return deck.among(set(filter(is_joker, deck.cards)))
    if scanner.take("wild(?:cards?|s)?"):
        return deck.wild
    suits = (suit for suit, word in _SUIT_PATTERNS.items() if scanner.take(word))
    return deck.of_suits(suit) if (suit := next(suits, None)) else None


def _rank_named(word: str) -> str:
    return next(rank for rank in RANKS if re.fullmatch(_RANK_PATTERNS[rank], word, re.IGNORECASE))


def _ranks_between(first: str, last: str) -> tuple[str, ...]:
    """The ace is low at the start of a range, and high at its end."""
    begin = RANKS.index(first)
    end = len(RANKS) if last == "A" != first else RANKS.index(last)
    return (*RANKS, "A")[min(begin, end) : max(begin, end) + 1]


def _choices(deck: StartingDeck) -> str:
    if deck.own_names:
        return f"Name one of: {', '.join(dict.fromkeys(deck.cards))}."
    if deck.has_suits:
        known = "Write them like aces, hearts, red face cards, QS or 2..6."
    else:
        known = f"Its {len(deck)} cards are numbered, so write them like 1 or 1..4."
    return f"{known} Other cards come from --lands, --holding, --without, --jokers and --wild."
