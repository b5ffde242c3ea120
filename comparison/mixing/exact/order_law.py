"""An exact law for the whole order, its distances, and how a small deck's is found by listing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, reduce
from math import factorial, inf, lgamma, log, log1p
from typing import Self

import numpy as np
from scipy.special import logsumexp

from rifflelab.comparison.mixing.leak import Leak, Sign
from rifflelab.models.arrays import Decks, Floats, Ints, every_order
from rifflelab.models.routines.routine import RoutineShuffle

MAX_ENUMERATED_CARDS = 6


@dataclass(frozen=True, eq=False)
class OrderLaw:
    """Orders fall into classes that are equally likely within themselves."""

    cards: int
    chances: Floats
    """Of each class."""
    log_ratios: Floats
    """The log of an order's chance over 1/n!, in each class."""
    leak: Leak | None = None
    """What tells the classes apart, if that has a name."""

    @classmethod
    def counted(cls, cards: int, orders: Sequence[int], ways: Sequence[int], sign: Sign) -> Self:
        """Each class has `orders` orders, and each of those is reached in `ways` equal ways."""
        shares = [alike * each for alike, each in zip(orders, ways, strict=True)]
        total, every = sum(shares), factorial(cards)
        return cls(
            cards,
            np.array([share / total for share in shares]),
            np.array([_log_ratio(each * every, total) for each in ways]),
            Leak(sign),
        )

    @property
    def distance(self) -> float:
        """Total variation."""
        return min(abs(float(self.chances @ np.expm1(-np.maximum(self.log_ratios, 0)))), 1.0)

    @property
    def separation(self) -> float:
        """How far the least likely order falls short of 1/n!."""
        return abs(float(np.expm1(min(self.log_ratios.min(), 0))))

    @property
    def information_left(self) -> float:
        """1 - entropy / log n! (Trefethen and Trefethen 2000)."""
        reached = self.chances > 0
        divergence = float(self.chances[reached] @ self.log_ratios[reached])
        return min(max(divergence / lgamma(self.cards + 1), 0.0), 1.0)

    @property
    def log_match_chance(self) -> float:
        """That two decks, each shuffled this way from one order, come out the same."""
        return min(float(logsumexp(self.log_ratios, b=self.chances)) - lgamma(self.cards + 1), 0.0)


def _log_ratio(above: int, below: int) -> float:
    """For numbers too large for a float, and too close together for two logarithms."""
    if not above:
        return -inf
    if abs(above.bit_length() - below.bit_length()) <= 1:
        return log1p((above - below) / below)
    return log(above) - log(below)


def enumerated_law(unit: RoutineShuffle, count: int) -> OrderLaw:
    cards, runs = unit.cards, []
    for (orders, chances), times in unit.outcomes_by_run():
        law = np.bincount(_ranks(orders), chances, factorial(cards)).astype(float)
        runs.append(_repeated(law, times))
    chances = _repeated(reduce(_in_turn, runs), count)
    with np.errstate(divide="ignore"):
        return OrderLaw(cards, chances, np.log(chances * len(chances)))


def _repeated(law: Floats, times: int) -> Floats:
    if times == 1:
        return law
    half = _repeated(law, times // 2)
    twice = _in_turn(half, half)
    return _in_turn(twice, law) if times % 2 else twice


def _in_turn(first: Floats, second: Floats) -> Floats:
    both = first @ second[_steps_between(len(first))]
    return np.asarray(both / both.sum())


@cache
def _steps_between(orders: int) -> Ints:
    """The order that, applied as a shuffle, takes [order] to [order]."""
    cards = next(size for size in range(orders + 1) if factorial(size) == orders)
    every = every_order(cards)
    return _ranks(np.argsort(every).astype(np.int16)[:, every])


def _ranks(orders: Decks) -> Ints:
    cards = orders.shape[-1]
    digits = cards ** np.arange(cards)[::-1]
    return np.asarray(np.searchsorted(every_order(cards) @ digits, orders @ digits))
