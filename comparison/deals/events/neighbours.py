"""Conditions on which cards lie together: a queen next to a five, or two equal ranks."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import comb, factorial, perm

import numpy as np
from numpy.polynomial import polynomial

from rifflelab.comparison.deals.dealing import Place
from rifflelab.comparison.deals.events.event import Condition
from rifflelab.comparison.deals.starting_deck import NEITHER
from rifflelab.models.arrays import Bools, Decks, Ints
from rifflelab.models.compiled.kernels import kernel

_EARLIER, _LATER = 1, 2
MOST_TERMS = 200_000
"""Of a sum for the exact chance. With more, a random deck is simulated."""


@dataclass(frozen=True, eq=False)
class _OfNeighbours(Condition):
    words: str
    place: Place

    order_matters = True
    fewest_cards = 2

    def __str__(self) -> str:
        return f"{self.words}{self.place}"


@dataclass(frozen=True, eq=False)
class Near(_OfNeighbours):
    """One of the `later` cards is at most `within` places after one of the `earlier`."""

    earlier: Bools
    later: Bools
    within: int
    either_way: bool

    @property
    def labels(self) -> Ints:
        return np.asarray(_EARLIER * self.earlier + _LATER * self.later)

    def judge(self, hands: Decks) -> Bools:
        return _lie_near(hands, self.labels, self.within, self.either_way)

    def uniform_chance(self, seen: int) -> Fraction | None:
        """By how many of each kind are seen. None where two kinds share only some cards."""
        cards, first, second = len(self.earlier), int(self.earlier.sum()), int(self.later.sum())
        is_one_kind = bool(np.all(self.earlier == self.later))
        if not is_one_kind and np.any(self.earlier & self.later):
            return None
        second *= not is_one_kind
        firsts, seconds = (
            range(max(held - cards + seen, 0), min(held, seen) + 1) for held in (first, second)
        )
        if len(firsts) * len(seconds) * min(first, second) > MOST_TERMS:
            return None
        apart = sum(
            _arrangements(cards - seen, first - a, second - b)
            * self._apart(seen, a, b, is_one_kind)
            for a, b in product(firsts, seconds)
        )
        return 1 - Fraction(apart, _arrangements(cards, first, second))

    def _apart(self, places: int, a: int, b: int, is_one_kind: bool) -> int:
        """The ways to lay a and b such cards with none near.

        If any two are near, so are two with no such card between them. Each of the k steps from
        one kind to the other then needs `within` other cards, which leaves C(n - k within, a + b).
        """

        def spaced(steps: int) -> int:
            room = places - steps * self.within
            return comb(room, a + b) if room >= 0 else 0

        if is_one_kind or not (a and b):
            return spaced(max(a - 1, 0) * is_one_kind)
        if not self.either_way:
            return sum(comb(a, k) * comb(b, k) * spaced(k) for k in range(min(a, b) + 1))
        return sum(
            _runs(a, (runs + lead) // 2) * _runs(b, (runs + 1 - lead) // 2) * spaced(runs - 1)
            for runs, lead in product(range(2, 2 * min(a, b) + 2), (0, 1))
        )


@dataclass(frozen=True, eq=False)
class AlikeTogether(_OfNeighbours):
    """Two cards side by side share a rank, a suit or a name. NEITHER is like no other card."""

    kinds: Ints

    @property
    def labels(self) -> Ints:
        return self.kinds

    def judge(self, hands: Decks) -> Bools:
        kinds = self.kinds.astype(np.int16)[hands]
        return np.asarray(((kinds[:, 1:] == kinds[:, :-1]) & (kinds[:, 1:] != NEITHER)).any(axis=1))

    def uniform_chance(self, seen: int) -> Fraction | None:
        """For the whole deck, by inclusion and exclusion over ways to glue each kind in blocks.

        Lah's number counts the ways to make j blocks of c cards, and k blocks have k! orders.
        """
        if seen < len(self.kinds):
            return None
        counts = Counter(self.kinds.tolist())
        sizes = [1] * counts.pop(NEITHER, 0) + list(counts.values())
        blocks = np.array([1], dtype=object)
        for c in sizes:
            lah = [(-1) ** (c - j) * _runs(c, j) * perm(c, c - j) for j in range(c + 1)]
            blocks = polynomial.polymul(blocks, np.array(lah, dtype=object))
        apart = sum(ways * factorial(k) for k, ways in enumerate(blocks))
        return 1 - Fraction(apart, factorial(seen))


def _runs(cards: int, runs: int) -> int:
    """The ways to part a line of cards into that many runs."""
    return comb(cards - 1, runs - 1) if runs else 0


def _arrangements(places: int, a: int, b: int) -> int:
    return comb(places, a + b) * comb(a + b, a)


@kernel
def _lie_near(hands: Decks, labels: Ints, within: int, either_way: bool) -> Bools:
    found = np.zeros(len(hands), dtype=np.bool_)
    for row in range(len(hands)):
        earlier = later = -within - 1
        is_near = False
        for place in range(hands.shape[1]):
            label = labels[hands[row, place]]
            is_earlier, is_later = label & _EARLIER > 0, label & _LATER > 0
            is_near |= is_later & (place - earlier <= within)
            is_near |= either_way & is_earlier & (place - later <= within)
            earlier, later = place if is_earlier else earlier, place if is_later else later
        found[row] = is_near
    return found
