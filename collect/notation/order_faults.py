"""What is wrong with a typed order, and the small changes that might mend it.

Places are counted from the top card, which is place 1.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

from rifflelab.collect.notation.repairs import MAX_REPAIRS
from rifflelab.models.card import Card, Deck, card_named, card_words, is_joker, starting_positions
from rifflelab.models.recording import MAX_RIFFLES_PER_ORDER
from rifflelab.models.refusal import Either, Give, Mend, Message
from rifflelab.models.threads import Order, count_threads

_CARDS_TO_NAME = 6
_MOST_FAULTS_TO_MEND = 3
_MOST_FAR_SWAPS = 10
# In a smaller deck, riffles can by chance do what an overhand shuffle does.
_CARDS_TO_TELL_AN_OVERHAND = 20
RIFFLES_IN_WORDS = {1: "one riffle", 2: "two riffles", 3: "three riffles"}

NO_JOKERS = (
    "A named order has no jokers: take them out of the deck, or type the starting order's cards "
    "with JK1 and JK2 in their places."
)
_ANOTHER_DECK = Either((Give("start"), Give("cards")), when="If this is another deck")

Mended = tuple[str, Deck]


def riffles_needed(order: Order) -> int:
    """Each riffle at most doubles the threads."""
    return (count_threads(order) - 1).bit_length()


def card_faults(deck: Deck, whole: Deck, if_many: Mend | str = _ANOTHER_DECK) -> Message | None:
    """The cards that `deck` lacks, repeats or should not have. `if_many` ends a list cut short."""
    belongs, counts = set(whole), Counter(deck)
    if len(deck) == len(whole) and counts.keys() == belongs:
        return None
    if counts.keys() == belongs and len(set(counts.values())) == 1:
        return Message(
            f"That is {len(deck) // len(belongs)} orders side by side.",
            "Enter one at a time or, in a table, head their columns “start” and “order”.",
        )
    faults = [f"{card} is missing" for card in whole if card not in counts]
    for card, count in counts.items():
        if (count > 1 or card not in belongs) and len(faults) <= _CARDS_TO_NAME:
            faults.append(_extra_card(card, deck, card in belongs))
    named = "; ".join(faults[:_CARDS_TO_NAME])
    if len(faults) > _CARDS_TO_NAME:
        return Message(f"{named}; and more.", if_many)
    has_jokers = [any(map(is_joker, cards)) for cards in (deck, whole)]
    return Message(f"{named}.", NO_JOKERS if has_jokers == [True, False] else "")


def _extra_card(card: Card, deck: Deck, belongs: bool) -> str:
    places = [str(place) for place, found in enumerate(deck, 1) if found == card]
    if not card_named(card):
        return f"{card!r} (place {places[0]}) is not a card"
    if not belongs:
        return f"{card} (place {places[0]}) is not in this deck"
    times = "twice" if len(places) == 2 else f"{len(places)} times"
    advice = ": call two jokers JK1 and JK2" if card == "JK" else ""
    return f"{card} is there {times} (places {' and '.join(places[:_CARDS_TO_NAME])}){advice}"


def extra_and_missing(line: str, whole: Deck) -> tuple[list[Card], list[Card]]:
    """Of an order that is still being typed, so its last word may be unfinished."""
    cards = [card_named(word) or word for word in card_words(line)]
    finished = Counter(cards if line.endswith(" ") else cards[:-1])
    return list(finished - Counter(whole)), [card for card in whole if card not in cards]


def looks_reversed(order: Order, riffles: int) -> bool:
    """Whether the reverse is these riffles or, allowing for slips, far nearer to them."""
    threads = count_threads(order)
    return threads > 2**riffles and count_threads(order[::-1]) <= max(2**riffles, threads // 3)


def another_shuffle(order: Order, riffles: int) -> str | None:
    """The cut or overhand shuffle that made `order`, if one did."""
    blocks = [order[0]] + [card for above, card in pairwise(order) if card != above + 1]
    if len(blocks) == 2:
        return f"That is a plain cut of {order[0]} cards, not a riffle."
    if len(blocks) == 1 or blocks != sorted(blocks, reverse=True):
        return None
    if len(blocks) <= 2**riffles:
        is_overhand = len(order) >= _CARDS_TO_TELL_AN_OVERHAND
    else:
        is_overhand = count_threads(order[::-1]) > 2**riffles
    if not is_overhand:
        return None
    return (
        f"That is an overhand shuffle or a strip, not a riffle: {len(blocks)} packets changed "
        "places whole."
    )


def what_happened(order: Order, riffles: int) -> str | None:
    """Why `order` is not the work of this many riffles, if it is not."""
    threads, said = count_threads(order), RIFFLES_IN_WORDS[riffles]
    if threads == 1:
        return Message("The deck is unchanged: it started in this order.", "Leave it out.")
    if shuffle := another_shuffle(order, riffles):
        return shuffle
    if threads <= 2**riffles:
        return None
    if count_threads(order[::-1]) <= 2**riffles:
        return f"That is not {said} as typed, but its reverse is. Was it read from the other end?"
    needed = riffles_needed(order)
    cause = f"That is not {said}: it has {threads} threads, and {said} can make {2**riffles}."
    if needed > MAX_RIFFLES_PER_ORDER:
        return f"{cause} It took {needed} riffles or more, another shuffle, or another start."
    # A cut adds at most one thread, and only by carrying the last card above the first.
    could_be_cut = threads == 2**riffles + 1 and order.index(len(order) - 1) < order.index(0)
    with_a_cut = f"{said} and a cut, " if could_be_cut else ""
    return f"{cause} It could be {with_a_cut}{RIFFLES_IN_WORDS[needed]}, or a card out of place."


def mended_swaps(deck: Deck, start: Deck, riffles: int) -> list[Mended]:
    """Of neighbours; failing that, of any two cards, as when 7H and 7D are taken for each other."""

    def mending(pairs: Iterable[tuple[int, int]]) -> Iterator[Mended]:
        for upper, lower in pairs:
            cards = list(deck)
            cards[upper], cards[lower] = deck[lower], deck[upper]
            if riffles_needed(starting_positions(start, cards)) <= riffles:
                places = f"(places {upper + 1} and {lower + 1})"
                yield f"swap {deck[upper]} and {deck[lower]} {places}", tuple(cards)

    if neighbours := list(mending(pairwise(range(len(deck))))):
        return neighbours
    # A swap that mends must move a card at the end of a thread, and joins four threads at most.
    places = [deck.index(card) for card in start]
    breaks = [pair for pair in pairwise(places) if pair[0] > pair[1]]
    ends = {place for pair in breaks for place in pair} if len(breaks) < 2**riffles + 4 else set()
    pairs = {(min(end, other), max(end, other)) for end in ends for other in range(len(deck))}
    found = list(islice(mending(sorted(pairs)), _MOST_FAR_SWAPS + 1))
    return found if len(found) <= _MOST_FAR_SWAPS else []


def mended_cards(deck: Deck, start: Deck, riffles: int) -> list[Mended]:
    """Ways to take out the extra cards and put in the missing ones."""
    missing = [card for card in start if card not in deck]
    extra = list((Counter(deck) - Counter(start)).elements())
    if max(len(missing), len(extra)) > _MOST_FAULTS_TO_MEND:
        return []

    def fits(cards: Sequence[Card]) -> bool:
        """A card put in never joins two threads, so a deck that does not fit yet never will."""
        return riffles_needed(starting_positions(start, cards)) <= riffles

    if len(missing) == len(extra) == 1:
        mistyped = [
            (f"{card} at place {n + 1} is {missing[0]}", (*deck[:n], missing[0], *deck[n + 1 :]))
            for n, card in enumerate(deck)
            if card == extra[0]
        ]
        if fitting := [way for way in mistyped if fits(way[1])]:
            return fitting
    ways: dict[Deck, list[str]] = {deck: []}
    for card in extra:
        ways = {
            cards[:place] + cards[place + 1 :]: [*steps, f"take out the {card} {_at(cards, place)}"]
            for cards, steps in ways.items()
            for place in range(len(cards))
            if cards[place] == card
        }
    for card in missing:
        ways = {
            longer: [*steps, f"put {card} {_at(longer, place)}"]
            for cards, steps in ways.items()
            for place in range(len(cards) + 1)
            if fits(longer := (*cards[:place], card, *cards[place:]))
        }
        if len(ways) > MAX_REPAIRS:
            return []
    return [(", then ".join(steps), cards) for cards, steps in ways.items()]


def _at(deck: Deck, place: int) -> str:
    if place == 0:
        return "on top"
    if place == len(deck) - 1:
        return "at the bottom"
    return f"between {deck[place - 1]} and {deck[place + 1]} (place {place + 1})"
