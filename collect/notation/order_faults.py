"""What is wrong with a typed order, and the small changes that might mend it.

Places are counted from the top card, which is place 1.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

from rifflelab.collect.notation.repairs import MAX_REPAIRS
from rifflelab.models.card import Card, Deck, card_named, card_words, is_joker, starting_positions
from rifflelab.models.packets.restacking import out_of_turn, packet_sizes
from rifflelab.models.recording import MAX_RIFFLES_PER_ORDER
from rifflelab.models.refusal import Either, Give, Mend, Message
from rifflelab.models.shuffles import (
    CUT,
    MIXED,
    OVERHAND,
    PACKET_SHUFFLES,
    RIFFLE,
    a_shuffle,
    is_unmodelled,
)
from rifflelab.models.threads import Order, count_threads

_CARDS_TO_NAME = 6
_MOST_FAULTS_TO_MEND = 3
_MOST_FAR_SWAPS = 10
# In a smaller deck, riffles can by chance do what an overhand shuffle does.
_CARDS_TO_TELL_AN_OVERHAND = 20
# In a smaller deck, a perfect shuffle changes nothing often enough for an audit to miss it.
_CARDS_NEVER_UNCHANGED = 8
# Two threads in more pieces than this are a clumpy riffle.
_MOST_PACKETS_IN_TWO_THREADS = 4
RIFFLES_IN_WORDS = {1: "one riffle", 2: "two riffles", 3: "three riffles"}

NO_JOKERS = (
    "A named order has no jokers: take them out of the deck, or type the starting order's cards "
    "with JK1 and JK2 in their places."
)
_ANOTHER_DECK = Either((Give("start"), Give("cards")), when="If this is another deck")

MendedOrder = tuple[str, Deck]


def shuffle_in_words(riffles: int, shuffle: str) -> str:
    """`two riffles`, `an overhand shuffle`."""
    return RIFFLES_IN_WORDS[riffles] if shuffle in (RIFFLE, MIXED) else a_shuffle(shuffle)


def riffles_needed(order: Order) -> int:
    """Each riffle at most doubles the threads."""
    return (count_threads(order) - 1).bit_length()


def follows_cleanly(order: Order, riffles: int, shuffle: str = RIFFLE) -> bool:
    """With no packet out of turn. Cards may be missing: putting one in mends no order."""
    if shuffle in (RIFFLE, MIXED) and riffles_needed(order) <= riffles:
        return True
    if shuffle in (*PACKET_SHUFFLES, MIXED):
        rank = {card: place for place, card in enumerate(sorted(order))}
        closed_up = [rank[card] for card in order]
        is_a_cut = len(packet_sizes(closed_up)) <= 2
        return is_a_cut or (shuffle != CUT and not out_of_turn(closed_up))
    return shuffle != RIFFLE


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


def looks_reversed(order: Order, riffles: int, shuffle: str = RIFFLE) -> bool:
    """Whether the reverse is this shuffle or, allowing for slips, far nearer to it."""
    if shuffle in PACKET_SHUFFLES:
        return not _is_restacked(order) and _is_restacked(order[::-1])
    if shuffle not in (RIFFLE, MIXED) or another_shuffle(order, riffles):
        return False
    threads = count_threads(order)
    if threads > 2**riffles and count_threads(order[::-1]) <= max(2**riffles, threads // 3):
        return True
    return shuffle == MIXED and threads > 2**riffles and bool(another_shuffle(order[::-1], riffles))


def another_shuffle(order: Order, riffles: int) -> str | None:
    """CUT or OVERHAND, if that and not these riffles plainly made `order`."""
    packets = len(packet_sizes(order))
    if packets <= 2:
        return CUT if packets == 2 else None
    is_large = len(order) >= _CARDS_TO_TELL_AN_OVERHAND
    if strays := len(out_of_turn(order)):
        is_overhand = is_large and 2 * strays < packets <= len(order) / 2
        is_overhand &= count_threads(order) > 2**riffles
    else:
        is_overhand = is_large if packets <= 2**riffles else count_threads(order[::-1]) > 2**riffles
    return OVERHAND if is_overhand else None


def _is_restacked(order: Order) -> bool:
    """Lenient, for an order that is said to be one: most packets in turn, or few to be out."""
    packets = len(packet_sizes(order))
    if count_threads(order) == 2 and packets > _MOST_PACKETS_IN_TWO_THREADS:
        return False
    return 2 * len(out_of_turn(order)) <= packets or 3 * packets <= len(order)


def what_happened(order: Order, riffles: int, shuffle: str = RIFFLE) -> str | None:
    """Why `order` is not the work of this shuffle, or of this many riffles, if it is not."""
    is_own_kind = is_unmodelled(shuffle)
    if count_threads(order) == 1 and (len(order) >= _CARDS_NEVER_UNCHANGED or not is_own_kind):
        return Message("The deck is unchanged: it started in this order.", "Leave it out.")
    if shuffle in PACKET_SHUFFLES:
        return _why_not_restacked(order, shuffle)
    if is_own_kind or (shuffle == MIXED and another_shuffle(order, riffles)):
        return None
    return _why_not_riffled(order, riffles)


def _why_not_restacked(order: Order, shuffle: str) -> str | None:
    packets, said = len(packet_sizes(order)), a_shuffle(shuffle)
    if packets == 2 or (shuffle != CUT and _is_restacked(order)):
        return None
    if count_threads(order) == 2 and not _is_restacked(order):
        return f"That is one riffle, not {said}."
    if looks_reversed(order, 1, shuffle):
        return f"That is not {said} as typed, but its reverse is. Was it read from the other end?"
    if _is_restacked(order):
        return f"That is not a cut: {packets} packets changed places, and a cut has two."
    return (
        f"That is not {said}: the deck is in {packets} pieces, most of them out of turn. It took "
        "several shuffles, another kind, or another start."
    )


def _why_not_riffled(order: Order, riffles: int) -> str | None:
    threads, said = count_threads(order), RIFFLES_IN_WORDS[riffles]
    if (other := another_shuffle(order, riffles)) == CUT:
        return f"That is a plain cut of {order[0]} cards, not a riffle."
    if other:
        return "That is an overhand shuffle or a strip, not a riffle: whole packets changed places."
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


def mended_swaps(deck: Deck, start: Deck, riffles: int) -> list[MendedOrder]:
    """Of neighbours; failing that, of any two cards, as when 7H and 7D are taken for each other."""

    def mending(pairs: Iterable[tuple[int, int]]) -> Iterator[MendedOrder]:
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


def mended_cards(deck: Deck, start: Deck, riffles: int, shuffle: str = RIFFLE) -> list[MendedOrder]:
    """Ways to take out the extra cards and put in the missing ones."""
    missing = [card for card in start if card not in deck]
    extra = list((Counter(deck) - Counter(start)).elements())
    if max(len(missing), len(extra)) > _MOST_FAULTS_TO_MEND:
        return []

    def fits(cards: Sequence[Card]) -> bool:
        return follows_cleanly(starting_positions(start, cards), riffles, shuffle)

    if len(missing) == len(extra) == 1:
        mistyped = [
            (f"{card} at place {n + 1} is {missing[0]}", (*deck[:n], missing[0], *deck[n + 1 :]))
            for n, card in enumerate(deck)
            if card == extra[0]
        ]
        if fitting := [way for way in mistyped if fits(way[1])]:
            return fitting
    if missing and is_unmodelled(shuffle):
        return []  # it could go anywhere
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
