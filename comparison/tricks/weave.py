"""Two equal piles riffled together by real hands, which were meant to alternate exactly."""

import numpy as np

from rifflelab.comparison.tricks.shuffling import SizedHands, draw_patterns
from rifflelab.models.arrays import Patterns
from rifflelab.models.table import RiffleTable


def draw_weaves(hands: SizedHands, count: int, rng: np.random.Generator) -> Patterns:
    half = hands.cards // 2
    if isinstance(hands.riffle, RiffleTable):
        only_half = np.asarray(np.arange(hands.cards + 1) == half, dtype=float)
        return hands.riffle.with_cuts(only_half).sample(count, rng)
    return with_equal_halves(draw_patterns(hands.riffle, count, hands.cards, rng))


def with_equal_halves(patterns: Patterns) -> Patterns:
    """A replay has its own cuts. Its cards drop as recorded until a pile is used up."""
    drops, half = patterns[:, ::-1], patterns.shape[1] // 2
    from_bottom = drops.cumsum(axis=1)
    from_top = np.arange(1, 2 * half + 1) - from_bottom
    is_surplus = np.where(drops, from_bottom, from_top) > half
    return np.asarray(drops ^ is_surplus, dtype=np.uint8)[:, ::-1]
