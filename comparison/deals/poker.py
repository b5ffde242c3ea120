"""Poker hands: the best five of any number of cards, with wild cards and repeated cards."""

from dataclasses import dataclass

import numpy as np

from rifflelab.comparison.deals.dealing import WHOLE_HAND, Place
from rifflelab.comparison.deals.events import Condition
from rifflelab.comparison.deals.starting_deck import NEITHER, StartingDeck
from rifflelab.models.arrays import Bools, Decks, Ints, kernel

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
