"""Poker hands: the best five of any number of cards, with wild cards and repeated cards."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from rifflelab.comparison.deals.dealing import WHOLE_HAND, Place
from rifflelab.comparison.deals.events.event import Condition
from rifflelab.comparison.deals.starting_deck import NEITHER, StartingDeck
from rifflelab.models.arrays import Bools, Decks, Ints
from rifflelab.models.card import RANKS, SUITS
from rifflelab.models.compiled.kernels import kernel

POKER_HANDS = (
    "high card",
    "pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
    "royal flush",
    "five of a kind",
)
"""Worst first."""
_HIGH, _PAIR, _TWO_PAIR, _THREE, _STRAIGHT, _FLUSH, _FULL, _FOUR = range(8)
_STRAIGHT_FLUSH, _ROYAL, _FIVE = range(8, 11)
_WILD = NEITHER - 1
MOST_CARDS_COUNTED = 7
FLUSH_CARDS = 5

_NO_RANK = len(RANKS)
_LABELS = np.array([*range(len(SUITS) * _NO_RANK), *[NEITHER] * len(SUITS)])
"""Of a card numbered four times its rank plus its suit."""


def _held_of_each_straight() -> Ints:
    """[set of ranks as bits, straight], from ace-to-five up to ten-to-ace."""
    has_rank = np.arange(2**13)[:, None] >> np.arange(13) & 1
    straights = (np.arange(10)[:, None] + np.arange(5)) % 13
    return np.asarray(has_rank[:, straights].sum(axis=2))


_HELD = _held_of_each_straight()
_OF_A_STRAIGHT, _OF_A_ROYAL = _HELD.max(axis=1), _HELD[:, -1].copy()


@dataclass(frozen=True)
class PokerHand(Condition):
    deck: StartingDeck
    name: str
    or_better: bool = False
    place: Place = WHOLE_HAND

    moves_per_card = 3
    usual_hand = 5
    heeds_wild_cards = True

    def __str__(self) -> str:
        takes_article = not self.name.startswith(("high", "two", "three", "four", "five"))
        ending = " or better" if self.or_better else " (and no better)"
        is_best = self.name in POKER_HANDS[_ROYAL:] and not self.or_better
        return f"{'a ' * takes_article}{self.name}{'' if is_best else ending}{self.place}"

    @property
    def labels(self) -> Ints:
        """Four times the rank plus the suit; else wild, or neither."""
        deck = self.deck
        plain = np.where(deck.ranks == NEITHER, NEITHER, 4 * deck.ranks + deck.suits)
        return np.where(deck.wild, _WILD, plain)

    def judge(self, hands: Decks) -> Bools:
        return self.accepts(best_hands(hands, self.labels))

    def uniform_chance(self, seen: int) -> Fraction | None:
        if self.deck.wild_cards or seen > MOST_CARDS_COUNTED:
            return None
        counts = poker_counts(self.deck, seen)
        return Fraction(int(counts[self.accepts(np.arange(len(counts)))].sum()), int(counts.sum()))

    def accepts(self, best: Ints) -> Bools:
        wanted = POKER_HANDS.index(self.name)
        return np.asarray(best >= wanted if self.or_better else best == wanted)


@kernel
def best_hands(hands: Decks, labels: Ints) -> Ints:
    """Indices into POKER_HANDS. A wild card may stand for any card, even one that is held."""
    best = np.empty(len(hands), dtype=np.int64)
    of_rank, of_suit = np.empty(13, dtype=np.int64), np.empty(4, dtype=np.int64)
    ranks_in_suit = np.empty(4, dtype=np.int64)
    for row in range(len(hands)):
        of_rank[:], of_suit[:], ranks_in_suit[:] = 0, 0, 0
        wild = 0
        for card in hands[row]:
            label = labels[card]
            if label == _WILD:
                wild += 1
            elif label != NEITHER:
                of_rank[label // 4] += 1
                of_suit[label % 4] += 1
                ranks_in_suit[label % 4] |= 1 << label // 4
        best[row] = max(_best_by_rank(of_rank, wild), _best_by_suit(of_suit, ranks_in_suit, wild))
    return best


@kernel
def _best_by_rank(of_rank: Ints, wild: int) -> int:
    most = second = 0
    for count in of_rank:
        most, second = max(most, count), max(second, min(most, count))
    # Wild cards always do most good on the commonest rank.
    most += wild
    if most >= 4:
        return _FIVE if most >= 5 else _FOUR
    if most == 3:
        return _FULL if second >= 2 else _THREE
    if most == 2:
        return _TWO_PAIR if second == 2 else _PAIR
    return _HIGH


@kernel
def _best_by_suit(of_suit: Ints, ranks_in_suit: Ints, wild: int) -> int:
    best, all_ranks, needed = _HIGH, 0, 5 - wild
    for suit in range(4):
        ranks = ranks_in_suit[suit]
        all_ranks |= ranks
        if _OF_A_ROYAL[ranks] >= needed:
            return _ROYAL
        if _OF_A_STRAIGHT[ranks] >= needed:
            best = _STRAIGHT_FLUSH
        elif of_suit[suit] >= needed:
            best = max(best, _FLUSH)
    return max(best, _STRAIGHT) if _OF_A_STRAIGHT[all_ranks] >= needed else best


@lru_cache(maxsize=4)
def poker_counts(deck: StartingDeck, cards: int) -> Ints:
    """How many hands of up to seven cards make each of POKER_HANDS, when no card is wild.

    Count by ranks alone, as if no hand held a flush. Seven cards have five of at most one suit, so
    the hands that do can then be moved to their true class suit by suit, and none is moved twice.
    """
    ranks = np.where(deck.ranks == NEITHER, _NO_RANK, deck.ranks)
    counts = np.zeros(len(POKER_HANDS), dtype=np.int64)
    scattered_suits = np.arange(cards) % len(SUITS)

    def add(hands: Decks, suits: Ints, ways: Ints) -> None:
        np.add.at(counts, best_hands((len(SUITS) * hands + suits).astype(np.int16), _LABELS), ways)

    hands, ways = _choices(ranks, cards)
    add(hands, scattered_suits, ways)
    for suit in range(len(SUITS)):
        for length in range(FLUSH_CARDS, cards + 1):
            suited, suited_ways = _choices(ranks[deck.suits == suit], length)
            others, other_ways = _choices(ranks[deck.suits != suit], cards - length)
            first, second = np.indices((len(suited), len(others))).reshape(2, -1)
            hands = np.hstack([suited[first], others[second]])
            ways = suited_ways[first] * other_ways[second]
            add(hands, scattered_suits, -ways)
            add(hands, (np.arange(cards) >= length).astype(np.int64), ways)
    return counts


def _choices(ranks: Ints, cards: int) -> tuple[Decks, Ints]:
    """The ranks that so many of these cards can have, and the ways to choose each such row."""
    rows = np.array(list(combinations_with_replacement(range(_NO_RANK + 1), cards)), dtype=np.int16)
    ways = np.ones(len(rows), dtype=np.int64)
    for rank, held in enumerate(np.bincount(ranks, minlength=_NO_RANK + 1).tolist()):
        by_count = np.array([comb(held, count) for count in range(cards + 1)])
        ways *= by_count[(rows == rank).sum(axis=1)]
    return rows[ways > 0], ways[ways > 0]
