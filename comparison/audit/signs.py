"""What an audit counts in some shuffled decks, and the exact law of those counts that have one."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from math import comb, factorial

import numpy as np

from rifflelab.comparison.mixing.exact.formulas import orders_by_threads, orders_by_valleys
from rifflelab.models.arrays import Decks, Floats
from rifflelab.models.compiled.kernels import kernel

FOLLOWS_WITHIN = 4
ZONES = 6


class AuditSign(StrEnum):
    """All but the last two are counted deck by deck, and added up."""

    THREADS = "threads"
    ZIGZAGS = "zigzags"
    """Cards that began above both of their new neighbours."""
    NEIGHBOURS = "neighbours"
    """Pairs that are still side by side, either way round."""
    END_CARDS = "end cards"
    """The top card on top, and the bottom card on the bottom."""
    FOLLOWERS = "followers"
    """Cards that the next one of the old order still follows within FOLLOWS_WITHIN."""
    PLACES = "places"
    """Pearson's chi-square, for the zone that a card starts in against the zone that it ends in."""
    REPEATS = "repeats"
    """Pairs of shuffles that took a card from one place to the same other place."""

    @property
    def is_two_sided(self) -> bool:
        """A deck that was reversed or dealt into piles has too many of these, not too few."""
        return self in (AuditSign.THREADS, AuditSign.ZIGZAGS)

    @property
    def is_by_deck(self) -> bool:
        return self not in (AuditSign.PLACES, AuditSign.REPEATS)


@kernel
def count_signs(decks: Decks, trials: int) -> Floats:
    """[audit, sign], where each audit is of the next so many decks."""
    cards = decks.shape[1]
    zones = min(ZONES, cards // 2)
    zone = np.arange(cards) * zones // cards
    zone_sizes = np.bincount(zone)
    expected = np.outer(zone_sizes, zone_sizes) * trials / cards
    counts = np.empty((len(decks) // trials, 7))
    position, went = np.empty(cards, dtype=np.int64), np.zeros((cards, cards), dtype=np.int32)
    for audit in range(len(counts)):
        threads, zigzags, neighbours, ends, followers, repeats = trials, 0, 0, 0, 0, 0
        own, zoned = decks[audit * trials : (audit + 1) * trials], np.zeros((zones, zones))
        for deck in own:
            for place, card in enumerate(deck):
                position[card] = place
                zoned[zone[card], zone[place]] += 1
                repeats += went[card, place]
                went[card, place] += 1
            for card in range(1, cards):
                gap = position[card] - position[card - 1]
                threads += gap < 0
                neighbours += abs(gap) == 1
                followers += (gap > 0) & (gap <= FOLLOWS_WITHIN)
            for place in range(1, cards - 1):
                zigzags += deck[place] < min(deck[place - 1], deck[place + 1])
            ends += int(deck[0] == 0) + int(deck[-1] == cards - 1)
        for deck in own:
            for place, card in enumerate(deck):
                went[card, place] = 0
        # Rounded, so that tables which tie are not parted by the order of the sum.
        places = round(((zoned - expected) ** 2 / expected).sum(), 6)
        counts[audit, :5] = threads, zigzags, neighbours, ends, followers
        counts[audit, 5], counts[audit, 6] = places, repeats
    return counts


@cache
def exact_laws(cards: int) -> dict[AuditSign, Floats]:
    """The chance of 0, 1, 2 ... in one random deck."""
    both_ends = factorial(cards - 2)
    one_end = 2 * (factorial(cards - 1) - both_ends)
    orders: dict[AuditSign, Sequence[int]] = {
        AuditSign.THREADS: (0, *orders_by_threads(cards)),
        AuditSign.ZIGZAGS: orders_by_valleys(cards),
        AuditSign.NEIGHBOURS: _orders_by_neighbours(cards),
        AuditSign.END_CARDS: (factorial(cards) - one_end - both_ends, one_end, both_ends),
    }
    every = factorial(cards)
    return {sign: np.array([count / every for count in each]) for sign, each in orders.items()}


def _orders_by_neighbours(cards: int) -> list[int]:
    """By inclusion and exclusion: j chosen pairs lie in some blocks, each either way round."""
    chosen = [factorial(cards)] + [
        factorial(cards - j)
        * sum(
            comb(j - 1, blocks - 1) * comb(cards - j, blocks) << blocks
            for blocks in range(1, j + 1)
        )
        for j in range(1, cards)
    ]
    return [
        sum((-1) ** (j - kept) * comb(j, kept) * chosen[j] for j in range(kept, cards))
        for kept in range(cards)
    ]
