"""What was seen of a deck, in one picture or several. It loads no numerical library."""

from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import cycle

from rifflelab.models.card import Card, Deck, is_joker

_JOKER_NAMES = ("JK1", "JK2")


@dataclass(frozen=True)
class Sighting:
    """A card, and the middle of its index as shares of the upright picture's width and height."""

    card: Card
    x: float
    y: float
    sure: bool
    picture: int | None = 0
    """Counted from 0. None for a card that the user put in."""
    up: tuple[float, float] = (0, 0)
    """From the foot of the index to its top, in the same shares."""
    alternatives: tuple[Card, ...] = ()
    """What else it looks like, the likeliest first."""


Rows = list[list[Sighting]]


def order_of(rows: Rows) -> Deck:
    """Top card first, since the most covered card of a face-up spread is the top of the deck."""
    return tuple(seen.card for row in rows for seen in row)


def joined(earlier: Rows, later: Rows, deck: Deck) -> Rows:
    """The rows of one more picture of a deck. A row that runs into both pictures is made one."""
    rows = [list(row) for row in earlier]
    for row in later:
        named = {seen.card for seen in row if not is_joker(seen.card)}
        shared = [len(named.intersection(order_of([old]))) for old in rows]
        if max(shared, default=0) >= min(2, len(row)):
            at = shared.index(max(shared))
            rows[at] = _spliced(rows[at], row)
        else:
            rows.append(list(row))
    return _each_once(_with_jokers_named(rows, deck))


def _spliced(old: list[Sighting], new: list[Sighting]) -> list[Sighting]:
    """Where two pictures of a row disagree, the cards of both are kept, and are in doubt."""
    faces = [["JK" if is_joker(seen.card) else seen.card for seen in row] for row in (old, new)]
    row: list[Sighting] = []
    for kind, a, b, c, d in SequenceMatcher(None, faces[0], faces[1]).get_opcodes():
        ours, theirs = old[a:b], new[c:d]
        pairs = list(zip(ours, theirs, strict=False))
        is_settled = len(ours) == len(theirs) and all(x.sure != y.sure for x, y in pairs)
        if kind == "equal" or is_settled:
            row += (max(pair, key=lambda seen: seen.sure) for pair in pairs)
        else:
            row += (replace(seen, sure=seen.sure and not pairs) for seen in ours + theirs)
    return row


def _with_jokers_named(rows: Rows, deck: Deck) -> Rows:
    """The namer cannot tell two jokers apart, so neither is sure where the deck has two."""
    jokers = [seen for row in rows for seen in row if is_joker(seen.card)]
    own = sorted(filter(is_joker, deck))
    if len({seen.card for seen in jokers}.intersection(own)) == len(jokers) > 1:
        return rows
    names = own if len(jokers) <= len(own) else ["JK"] if len(jokers) == 1 else list(_JOKER_NAMES)
    in_turn = cycle(names)

    def renamed(seen: Sighting) -> Sighting:
        if not is_joker(seen.card):
            return replace(seen, alternatives=tuple(c for c in seen.alternatives if c in deck))
        name = next(in_turn)
        others = tuple(other for other in names if other != name)
        return replace(seen, card=name, sure=seen.sure and len(own) < 2, alternatives=others)

    return [list(map(renamed, row)) for row in rows]


def _each_once(rows: Rows) -> Rows:
    """Of two sightings of a card the surer stays, and is in doubt if both were sure."""
    every = [seen for row in rows for seen in row]

    def settled(seen: Sighting) -> list[Sighting]:
        claims = sorted(
            (one for one in every if one.card == seen.card), key=lambda one: not one.sure
        )
        is_disputed = len(claims) > 1 and claims[1].sure
        return [replace(seen, sure=seen.sure and not is_disputed)] * (seen is claims[0])

    return list(filter(None, ([kept for seen in row for kept in settled(seen)] for row in rows)))
