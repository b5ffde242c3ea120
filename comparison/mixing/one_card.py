"""Where a single card ends up: exact, from the one-card matrix of each step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rifflelab.comparison.engine.uncertainty import across_draws
from rifflelab.comparison.mixing.bounds.bets import Bound
from rifflelab.comparison.mixing.leak import End, Leak, Sign
from rifflelab.models.arrays import Floats
from rifflelab.models.interval import Interval

STICKY_TIMES_CHANCE = 2
"""A card sticks when it stays this many times as often as by chance."""
USABLE_DISTANCE = 0.1
"""Below this, where a card goes is of no use to a player."""
ROUNDING = 1e-12
"""Taken off a bound, lest rounding lift it past a distance that it equals."""


@dataclass(frozen=True)
class OneCardLaw:
    stays: Interval
    distance: Interval
    """Of its place from a uniform one."""
    likely_places: range
    """The shortest run of positions that holds it at least half the time."""
    lies_there: Interval
    is_sticky: bool
    """Even at the low end of the interval."""

    @property
    def is_hidden(self) -> bool:
        return self.distance.value < USABLE_DISTANCE


@dataclass(frozen=True, eq=False)
class Landings:
    chances: Floats
    """[model, card, position]: under the model as fitted, then under each draw."""

    @property
    def cards(self) -> int:
        return int(self.chances.shape[-1])

    @cached_property
    def distances(self) -> Floats:
        """[model, card]"""
        return np.asarray(np.abs(self.chances - 1 / self.cards).sum(axis=2) / 2)

    @cached_property
    def worst_card(self) -> int:
        """An end card wins a tie."""
        distances = self.distances[0]
        candidates = (self.cards - 1, 0, int(distances.argmax()))
        return next(card for card in candidates if distances[card] >= distances.max() - ROUNDING)

    @property
    def worst_distance(self) -> Interval:
        return across_draws(self.distances.max(axis=1))

    def law_of(self, card: int) -> OneCardLaw:
        likely_places = _shortest_half(self.chances[0, card])
        distance = across_draws(self.distances[:, card])
        stays, lies_there = self._chance(card, [card]), self._chance(card, list(likely_places))
        return OneCardLaw(
            stays, distance, likely_places, lies_there, stays.low > STICKY_TIMES_CHANCE / self.cards
        )

    @property
    def sticky_ends(self) -> dict[End, int]:
        """With the place of each."""
        ends = {End.TOP: 0, End.BOTTOM: self.cards - 1}
        return {end: card for end, card in ends.items() if self.law_of(card).is_sticky}

    def bound(self) -> Bound:
        """The exact bet that the worst-mixed card lies where it is likelier than by chance."""
        card = self.worst_card
        places = np.flatnonzero(self.chances[0, card] > 1 / self.cards).tolist()
        chance, luck = self._chance(card, places), len(places) / self.cards + ROUNDING
        leak = Leak(Sign.CARD, card + 1, {0: End.TOP, self.cards - 1: End.BOTTOM}.get(card))
        by_draw = tuple(self.distances[1:].max(axis=1))
        return Bound(leak, max(chance.value - luck, 0.0), max(chance.low - luck, 0.0), by_draw)

    def _chance(self, card: int, places: list[int]) -> Interval:
        return across_draws(np.minimum(self.chances[:, card, places].sum(axis=1), 1.0))


def _shortest_half(chances: Floats) -> range:
    above = np.concatenate([[0.0], chances.cumsum()])
    for width in range(1, len(chances)):
        held = above[width:] - above[:-width]
        if held.max() >= 0.5 - ROUNDING:
            return range(start := int(held.argmax()), start + width)
    return range(len(chances))
