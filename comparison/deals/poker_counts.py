"""How many hands of up to seven cards make each poker hand, when no card is wild.

Count by ranks alone, as if no hand held a flush. Seven cards have five of at most one suit, so
the hands that do can then be moved to their true class suit by suit, and none is moved twice.
"""

from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from rifflelab.comparison.deals.poker import POKER_HANDS, best_hands
from rifflelab.comparison.deals.starting_deck import NEITHER, StartingDeck
from rifflelab.models.arrays import Decks, Ints
from rifflelab.models.card import RANKS, SUITS

MOST_CARDS_COUNTED = 7
FLUSH_CARDS = 5

_NO_RANK = len(RANKS)
_LABELS = np.array([*range(len(SUITS) * _NO_RANK), *[NEITHER] * len(SUITS)])
"""Of a card numbered four times its rank plus its suit."""


@lru_cache(maxsize=4)
def poker_counts(deck: StartingDeck, cards: int) -> Ints:
    """In the order of POKER_HANDS."""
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
