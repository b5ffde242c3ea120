"""Scores that tell a shuffled deck from a uniform one: each a sum of log likelihood ratios."""

from math import factorial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rifflelab.comparison.mixing.exact.formulas import (
    orders_by_threads,
    orders_by_valleys,
    random_gaps,
)
from rifflelab.comparison.mixing.leak import Leak, Sign
from rifflelab.models.arrays import Decks, Floats, Ints
from rifflelab.models.compiled.kernels import kernel

MAX_APART = 6
SMOOTHING = 0.5
_GAPS = (Leak(Sign.GAP, apart) for apart in range(1, MAX_APART + 1))
SCORED_LEAKS = (Leak(Sign.THREADS), Leak(Sign.POSITIONS), *_GAPS, Leak(Sign.ZIGZAGS))


class Scorer(NamedTuple):
    by_threads: Floats
    by_position: Floats
    """[card, position]"""
    by_gap: Floats
    """[how far apart two cards began - 1, n + the later card's position - the earlier one's]"""
    by_valleys: Floats


def learn_scorer(tally: Ints, landing: Floats) -> Scorer:
    """From a `tally` of shuffled decks, and the exact chance that [card] lands at [position]."""
    cards = len(landing)
    threads = np.array([count / factorial(cards) for count in orders_by_threads(cards)])
    valleys = np.array([count / factorial(cards) for count in orders_by_valleys(cards)])
    gaps = random_gaps(cards)[:-1]
    return Scorer(
        by_threads=_log_ratios(tally[0, :cards], threads),
        by_position=np.log(np.maximum(landing * cards, 1e-6)),
        by_gap=np.array([_log_ratios(counts, gaps) for counts in tally[1:-1]]),
        by_valleys=_log_ratios(tally[-1, : len(valleys)], valleys),
    )


def _log_ratios(counts: Ints, uniform_chances: Floats) -> Floats:
    return np.asarray(np.log((counts + SMOOTHING) / (counts.sum() * uniform_chances + SMOOTHING)))


@kernel
def tally_decks(decks: Decks) -> Ints:
    """Rows: decks by threads - 1; gaps of cards that began 1, 2, ... apart; decks by valleys."""
    cards = decks.shape[1]
    tally = np.zeros((2 + MAX_APART, 2 * cards), dtype=np.int64)
    position = np.empty(cards, dtype=np.uint32)
    for deck in decks:
        tally[0, _locate(deck, position)] += 1
        tally[-1, _count_valleys(deck)] += 1
        for apart in range(1, MAX_APART + 1):
            for card in range(cards - apart):
                tally[apart, np.uint32(cards + position[card + apart] - position[card])] += 1
    return tally


@kernel
def score_decks(scorer: Scorer, decks: Decks) -> Floats:
    """[deck, score], in the order of SCORED_LEAKS."""
    by_threads, by_position, by_gap, by_valleys = scorer
    count, cards = decks.shape
    scores = np.empty((count, 3 + MAX_APART))
    position = np.empty(cards, dtype=np.uint32)
    for row in range(count):
        scores[row, 0] = by_threads[_locate(decks[row], position)]
        scores[row, -1] = by_valleys[_count_valleys(decks[row])]
        total = 0.0
        for card in range(cards):
            total += by_position[card, position[card]]
        scores[row, 1] = total
        for apart in range(1, MAX_APART + 1):
            total, later = 0.0, position[apart:]
            for card in range(len(later)):
                total += by_gap[apart - 1, np.uint32(cards + later[card] - position[card])]
            scores[row, 1 + apart] = total
    return scores


@kernel
def _locate(deck: Decks, position: NDArray[np.uint32]) -> int:
    """Fill in each card's position, and return the number of threads - 1."""
    for place in range(len(deck)):
        position[deck[place]] = place
    breaks = 0
    for card in range(1, len(deck)):
        breaks += position[card] < position[card - 1]
    return breaks


@kernel
def _count_valleys(deck: Decks) -> int:
    valleys = 0
    for place in range(1, len(deck) - 1):
        valleys += deck[place] < min(deck[place - 1], deck[place + 1])
    return valleys
