"""Mending by place: a card is inserted, deleted or changed.

Place 1 is the top card, whichever end was typed first. Changes that are given together all count
the places as they were before any of them.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from rifflelab.collect.choices import MendingOptions
from rifflelab.collect.notation.keys import HOME_ROW
from rifflelab.collect.options import LEFT, RIGHT, symbol_for
from rifflelab.models.card import Card, Deck, card_named, card_words
from rifflelab.models.pattern import BOTTOM, MIN_CARDS, TOP, Pattern
from rifflelab.models.refusal import Either, Give, InOption, Refusal

_PLACE_AND_CARD = re.compile(r"([0-9]{1,4})(?:(?:\s*[:=]\s*|\s+)(\S.*))?")
_ONLY_PLACES = re.compile(r"[0-9\s,]+")
_HALVES = {TOP: "top", BOTTOM: "bottom"}


class Verb(StrEnum):
    INSERT = "insert"
    DELETE = "delete"
    CHANGE = "change"


@dataclass(frozen=True)
class CardChange:
    """An inserted card goes above the one at `place`. `card` is as typed, and may be left out."""

    verb: Verb
    place: int
    card: str = ""


Changes = Sequence[CardChange]


def changes_in_options(given: MendingOptions, words: Sequence[str]) -> tuple[CardChange, ...]:
    """`words` are those of the entry's text, as the shell split them."""
    changes: list[CardChange] = []
    for verb in Verb:
        for text in getattr(given, verb) or ():
            try:
                changes += _read(verb, text)
            except Refusal as refusal:
                raise refusal.at(InOption(verb)) from None
    _check_none_strayed(words, changes)
    return tuple(changes)


def _check_none_strayed(words: Sequence[str], changes: Changes) -> None:
    """A card with a space between it and its place arrives as the end of the text, and may fit."""
    is_spelt_out = len(words) >= MIN_CARDS and all(map(_is_one_card, words))
    if is_spelt_out or not (words and _is_one_card(stray := words[-1])):
        return
    meant = [
        Give(one.verb, f"{one.place}{',' if one.verb is Verb.DELETE else ':'}{stray}")
        for one in changes
        if not one.card and (one.verb is not Verb.DELETE or stray.isdecimal())
    ]
    if meant:
        raise Refusal(
            f"{stray!r} stands by itself, so it would be read as part of the entry.",
            Either(tuple(meant), when="If it goes with a place"),
            "If not, put the whole entry in quotes.",
        )


def _is_one_card(word: str) -> bool:
    return len(symbol_for(word)) == 1 or bool(card_named("".join(card_words(word))))


def changes_in_words(line: str) -> tuple[CardChange, ...]:
    """Such as `delete 5, insert 30 l`. The line begins with a verb."""
    _, *parts = re.split(rf"\b({'|'.join(Verb)})\b", line, flags=re.IGNORECASE)
    said = zip(parts[::2], parts[1::2], strict=True)
    return tuple(change for verb, text in said for change in _read(Verb(verb.lower()), text))


def _read(verb: Verb, text: str) -> list[CardChange]:
    text = text.strip(" ,;")
    if verb is Verb.DELETE and _ONLY_PLACES.fullmatch(text):
        parts = text.replace(",", " ").split()
    else:
        parts = text.split(",")
    found = [_PLACE_AND_CARD.fullmatch(part.strip()) for part in parts]
    changes = [CardChange(verb, int(one[1]), one[2] or "") for one in found if one]
    if len(changes) < len(parts) or (verb is Verb.DELETE and any(one.card for one in changes)):
        like = "17" if verb is Verb.DELETE else "17:top for a riffle, or 17:7H for an order"
        raise Refusal(f"{text[:40]!r} does not say where to {verb}.", f"Write it like {like}.")
    return changes


def changed_order(deck: Deck, changes: Changes) -> tuple[Deck, str]:
    """The new order, and what was done in words."""

    def card_for(change: CardChange) -> Card:
        words = card_words(change.card)
        if len(words) == 1 and (card := card_named(words[0])):
            return card
        cause = f"{change.card[:20]!r} is not a card." if change.card else "Which card?"
        raise Refusal(cause, f"Name it after its place, like {change.place}:7H.")

    return _changed(deck, changes, card_for, str)


def changed_pattern(pattern: Pattern, changes: Changes, symbols: str | None) -> tuple[Pattern, str]:
    """With no half named, a change is to the other half and an insertion makes a packet larger."""

    def half_for(change: CardChange) -> str:
        if change.card:
            return _half_named(change.card, symbols or "")
        there = pattern[min(change.place, len(pattern)) - 1]
        if there not in _HALVES:
            raise Refusal("From which half?", f"Name it after its place, like {change.place}:top.")
        return there if change.verb is Verb.INSERT else TOP if there == BOTTOM else BOTTOM

    def in_words(half: str) -> str:
        return f"a {_HALVES[half]}-half card" if half in _HALVES else "a stray symbol"

    cards, done = _changed(pattern, changes, half_for, in_words)
    if not _HALVES.keys() <= set(cards):
        raise Refusal("That would leave cards from only one half, which is no riffle.")
    return "".join(cards), done


def _half_named(word: str, symbols: str) -> str:
    """By the riffle's own `symbols`, the top half's first, or as T, B, top or bottom."""
    symbol = symbol_for(word)
    if len(word) > 1 and symbol in _HALVES:
        return symbol
    own = dict(zip(symbols, _HALVES, strict=False))
    if own.keys() == {LEFT, RIGHT}:
        symbol = symbol.upper().translate(HOME_ROW)
    meant = _HALVES.keys() & {own.get(symbol) or own.get(symbol.upper(), ""), symbol.upper()}
    if len(meant) == 1:
        return meant.pop()
    if meant:
        raise Refusal(f"In this riffle {word} could be either half.", "Write top or bottom.")
    raise Refusal(
        f"{word[:20]!r} is not a half of this riffle.",
        f"Write {', '.join([*sorted(own.keys() - _HALVES.keys()), 'top'])} or bottom.",
    )


def _changed(
    cards: Sequence[str],
    changes: Changes,
    card_for: Callable[[CardChange], str],
    in_words: Callable[[str], str],
) -> tuple[tuple[str, ...], str]:
    _check_places(changes, len(cards))
    above: list[list[str]] = [[] for _ in range(len(cards) + 1)]
    there = [[card] for card in cards] + [[]]
    done = []
    for change in sorted(changes, key=lambda change: change.place):
        at, which = change.place - 1, f"the card at place {change.place}"
        if change.verb is Verb.DELETE:
            there[at] = []
            done.append(f"took out {which} ({in_words(cards[at])})")
        elif change.verb is Verb.INSERT:
            above[at].append(card := card_for(change))
            where = f"above {which}" if at < len(cards) else "at the bottom"
            done.append(f"put {in_words(card)} {where}")
        elif (card := card_for(change)) == cards[at]:
            raise Refusal(f"The card at place {change.place} is {in_words(card)} already.")
        else:
            there[at] = [card]
            done.append(f"changed {which} to {in_words(card)}")
    changed = tuple(card for new, old in zip(above, there, strict=True) for card in new + old)
    return changed, ", ".join(done)


def _check_places(changes: Changes, cards: int) -> None:
    for change in changes:
        if not 1 <= change.place <= cards + (change.verb is Verb.INSERT):
            raise Refusal(
                f"There is no place {change.place}: the top card is 1 and the bottom card {cards}.",
                f"Insert at {cards + 1} for a new bottom card." * (change.verb is Verb.INSERT),
            )
    touched = Counter(change.place for change in changes if change.verb is not Verb.INSERT)
    for place, times in touched.items():
        if times > 1:
            raise Refusal(
                f"Card {place} is deleted or changed {times} times.",
                "Places count the cards as they were before any change, so name each card once.",
            )
