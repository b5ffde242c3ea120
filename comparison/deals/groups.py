"""Groups of cards that the user marks: `lands: Command Tower, Evolving Wilds`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import compress

from rifflelab.comparison.deals.card_text import did_you_mean, read_cards, singular
from rifflelab.comparison.deals.starting_deck import StartingDeck
from rifflelab.models.card import Card
from rifflelab.models.decklist import card_name
from rifflelab.models.options import Groups
from rifflelab.models.refusal import InOption, Refusal

_EXAMPLE = "Write a name, a colon and the cards, as in 'lands: Command Tower, Evolving Wilds'."
_PLACE = InOption("group")


def with_group(deck: StartingDeck, name: str, cards: Iterable[Card]) -> StartingDeck:
    """`land` and `lands` are one group."""
    groups = dict(deck.groups)
    name = next((each for each in groups if singular(each) == singular(name)), name)
    groups[name] = groups.get(name, frozenset()).union(cards)
    return replace(deck, groups=tuple(groups.items()))


def with_groups_marked(deck: StartingDeck, given: Groups | None) -> StartingDeck:
    for written, cards in _pairs(given):
        name = card_name(written)
        if not re.fullmatch(r"[^\W\d_][\w' -]{0,59}", name) or not cards.strip(" ,;"):
            raise Refusal(
                f"cannot read {(cards.strip() and f'{written}:{cards}') or written!r:.80}.",
                _EXAMPLE,
                place=_PLACE,
            )
        deck = with_group(deck, name, list(_cards_named(cards, deck)))
    return deck


def _pairs(given: Groups | None) -> Iterator[tuple[str, str]]:
    if isinstance(given, Mapping):
        for name, cards in given.items():
            is_several = isinstance(cards, Iterable) and not isinstance(cards, str)
            yield str(name), "; ".join(map(str, cards)) if is_several else str(cards)
        return
    texts = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
    for line in (line for text in texts if text for line in str(text).splitlines()):
        if line.strip():
            name, cards, *_ = *re.split("[:=]", line, maxsplit=1), ""
            yield name, cards


def _cards_named(text: str, deck: StartingDeck) -> Iterator[Card]:
    """A name may hold commas, so the longest run of pieces that names a card is taken."""
    for part in text.split(";"):
        pieces = part.strip(" ,").split(",")
        while pieces:
            runs = (",".join(pieces[:size]) for size in range(len(pieces), 0, -1))
            name = next((run for run in runs if card_name(run) in deck.names), pieces[0]).strip()
            pieces = pieces[name.count(",") + 1 :]
            if not name:
                continue
            yield from deck.names.get(card_name(name)) or _of_a_kind(name, deck)


def _of_a_kind(words: str, deck: StartingDeck) -> Iterator[Card]:
    """As an event would read them: `islands`, or `red face cards`."""
    try:
        return compress(deck.cards, read_cards(words, deck, "group"))
    except Refusal:
        if not deck.own_names:
            raise
    mend = did_you_mean(words, deck) or "Write its name as the deck's list has it."
    raise Refusal(f"the deck holds no {words!r:.60}.", mend, place=_PLACE)
