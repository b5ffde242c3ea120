"""Which card of a spread was moved: Bayes' rule over every way of putting each card back.

After m textbook riffles, with a = 2^m, an order of n cards with r threads has the chance
C(a + n - r, n) / a^n. If a uniform cut came first it has C(a + n - 1 - k, n - 1) / (n a^(n-1)),
where k counts the threads round the deck, with the first card following the last (Bayer and
Diaconis 1992), and further cuts change nothing. A cut deck is one cut before the riffles and after
the move, which allows every spread that cuts at any other moment would.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import comb

import numpy as np
from scipy.special import gammaln

from rifflelab.comparison.tricks.moved_card import can_be_ranked
from rifflelab.models.arrays import Decks, Floats, Ints
from rifflelab.models.options import MOST_RIFFLES_IN_A_SPREAD, MovedFrom, SpreadOptions
from rifflelab.models.threads import count_threads

TOP_CARD_SHARE: dict[str | None, float] = {MovedFrom.TOP: 1.0, MovedFrom.ANYWHERE: 0.0, None: 0.9}
"""How often the moved card is the top one, and not one drawn from anywhere."""
MIDDLE_SHARE = 0.2
"""How often it goes in near the middle (a binomial depth), and not just anywhere. More gains little
where it did, and loses where it did not."""
CUT_SHARE = 0.9
"""The weight of a cut deck when nobody says. It is high, so that a cut deck is read no worse than
by Premo's score, which ignores where the top is. An uncut deck soon outweighs it."""
CUT_SHARE_IN_SHORT_THREADS = 0.98
"""Short threads hide a cut, and hands neater than the textbook's then often look uncut."""


@dataclass(frozen=True)
class Suspicion:
    """The joint chance of the spread and of each card's being the moved one, up to a factor.

    Both are by the card's place in the starting order. A card that cannot have been moved has 0.
    """

    uncut: Floats
    cut: Floats
    cut_share: float

    def chances(self, was_cut: bool | None) -> Floats:
        """They add up to 1, unless no card fits."""
        share = self.cut_share if was_cut is None else float(was_cut)
        weights = (1 - share) * self.uncut + share * self.cut
        return np.asarray(weights / (weights.sum() or 1))

    def likeliest_first(self, was_cut: bool | None, scores: Decks, lots: Ints) -> Ints:
        """Premo's `scores` part equal chances, and then the `lots`."""
        chances = [to_compare(chance) for chance in self.chances(was_cut).tolist()]
        return np.lexsort((lots, -scores, -np.array(chances)))

    @property
    def chance_of_a_cut(self) -> float:
        """By the spread alone, from even odds."""
        return float(self.cut.sum() / (self.cut.sum() + self.uncut.sum() or 1))


def to_compare(chance: float) -> float:
    """Equal chances are summed in different orders, so their last digits are dropped."""
    return chance and float(f"{chance:.9e}")


def suspicion_of(order: Sequence[int], told: SpreadOptions) -> Suspicion:
    cards, places = len(order), np.argsort(order)
    threads, threads_round = _threads_if_put_back(places)
    uncut, cut = _log_chances_by_threads(cards, told.riffles)
    # Large decks' chances underflow, so they are taken relative to the best that occurs.
    best = max(uncut[threads.min()], cut[threads_round.min()])
    if best == -np.inf:
        return Suspicion(np.zeros(cards), np.zeros(cards), CUT_SHARE)

    moves, travels = _moves_and_travels(cards, told.moved)
    moves_round = travels[(places[:, None] - np.arange(cards - 1)) % (cards - 1)] / cards
    return Suspicion(
        (moves.T[places] * np.exp(uncut[threads] - best)).sum(axis=1),
        (moves_round * np.exp(cut[threads_round[:, :-1]] - best)).sum(axis=1),
        CUT_SHARE if can_be_ranked(count_threads(order), cards) else CUT_SHARE_IN_SHORT_THREADS,
    )


def _threads_if_put_back(places: Ints) -> tuple[Ints, Ints]:
    """By card, and by the number of others above it: the threads, and those round the deck."""
    cards = len(places)
    before, after = np.roll(places, 1), np.roll(places, -1)
    breaks = (after < places).astype(np.int64)
    elsewhere = (breaks.sum() - breaks - np.roll(breaks, 1))[:, None]
    above = np.arange(cards)
    break_before = (before - (before > places))[:, None] >= above
    break_after = (after - (after > places))[:, None] < above
    threads_round = elsewhere + break_before + break_after
    # Along the deck, a thread always ends at the last card, wherever the first one lies.
    break_at_end = np.full((cards, cards), breaks[-1])
    break_at_end[0], break_at_end[-1] = break_before[0], break_after[-1]
    return threads_round + 1 - break_at_end, threads_round


@lru_cache(maxsize=4)
def _log_chances_by_threads(cards: int, riffles: int | None) -> tuple[Floats, Floats]:
    """Of one order, uncut and cut. Riffles that are not told are each as likely as another."""
    counts = range(MOST_RIFFLES_IN_A_SPREAD + 1) if riffles is None else [riffles]
    packets, breaks = 2.0 ** np.array(counts)[:, None], np.arange(cards + 1) - 1
    cut = _log_chance(packets, cards - 1, breaks) - np.log(cards)
    return _log_chance(packets, cards, breaks), cut


def _log_chance(packets: Floats, cards: int, breaks: Ints) -> Floats:
    """log of C(a + n - 1 - breaks, n) / a^n, summed over the values of a."""
    spare = packets - breaks
    ways = gammaln(np.maximum(spare, 1) + cards) - gammaln(np.maximum(spare, 1))
    each = np.where(spare > 0, ways - gammaln(cards + 1) - cards * np.log(packets), -np.inf)
    return np.asarray(np.logaddexp.reduce(each, axis=0))


@lru_cache(maxsize=4)
def _moves_and_travels(cards: int, moved: str | None) -> tuple[Floats, Floats]:
    """The chance of each move, by the cards above the moved one before it and after it.

    And by how far round the other cards it travelled, which is all that a later cut leaves.
    """
    above, top = np.arange(cards), TOP_CARD_SHARE[moved]
    taken = top * (above == 0) + (1 - top) / cards
    binomial = np.array([comb(cards - 1, depth) / 2 ** (cards - 1) for depth in range(cards)])
    put = MIDDLE_SHARE * binomial + (1 - MIDDLE_SHARE) / cards
    moves = np.outer(taken, put)
    np.fill_diagonal(moves, 0)  # put back where it was, it was not moved
    moves /= moves.sum()
    distances = (above - above[:, None]) % (cards - 1)
    return moves, np.asarray(np.bincount(distances.ravel(), moves.ravel()), dtype=float)
