"""A confidence limit that holds however often it is looked at (Waudby-Smith and Ramdas 2024).

For each candidate value, a gambler bets that the terms will come out below it. If their mean is
not below it the game is at best fair, and by Ville's inequality the gambler's wealth ever grows
k-fold with chance 1/k at most. So a candidate whose gambler gets rich is too high.
"""

from dataclasses import dataclass, field
from math import ceil, log
from typing import Self

import numpy as np

from rifflelab.models.arrays import Floats

STEP = 0.0005
ALL_BUT_SURE = 1e-9
"""The smallest chance of a miss that a limit can be asked for."""
_CANDIDATES = np.arange(0, 1, STEP)
_MOST_AT_RISK = 0.75
"""The share of the wealth that one term may lose."""
_STAKES_HOLD_FOR = 0.25
"""Times as many terms as they were learnt from."""


@dataclass
class Moments:
    """The running mean and variance of some terms."""

    weight: float
    total: float
    squares: float

    @classmethod
    def guessed(cls, mean: float, variance: float, weight: float) -> Self:
        """To count as that many terms."""
        return cls(weight, weight * mean, weight * (variance + mean**2))

    @property
    def mean(self) -> float:
        return self.total / self.weight

    @property
    def variance(self) -> float:
        return max(self.squares / self.weight - self.mean**2, 1e-9)

    def add(self, terms: Floats) -> None:
        self.weight += len(terms)
        self.total += float(terms.sum())
        self.squares += float((terms**2).sum())


@dataclass
class RunningLimit:
    """An upper limit for a number, from independent terms in [0, 1] whose means are not below it.

    The means may differ from batch to batch, and may be chosen in the light of earlier batches.
    """

    log_wealth: Floats = field(default_factory=lambda: np.zeros(len(_CANDIDATES)))
    log_peak_wealth: Floats = field(default_factory=lambda: np.zeros(len(_CANDIDATES)))

    def add(self, terms: Floats, expected: Moments) -> None:
        """`expected` sets the stakes, and learns of each term only once it has been bet on."""
        while len(terms):
            piece, terms = np.split(terms, [ceil(expected.weight * _STAKES_HOLD_FOR)])
            self._bet(piece, expected)
            expected.add(piece)

    def value(self, miss_chance: float) -> float:
        """The number lies below this, but for that chance over the whole run."""
        unrejected = np.flatnonzero(self.log_peak_wealth < -log(miss_chance))
        return round(float(unrejected[-1] + 1) * STEP, 6)

    def _bet(self, terms: Floats, expected: Moments) -> None:
        playing = (expected.mean < _CANDIDATES) & (self.log_peak_wealth < -log(ALL_BUT_SURE))
        candidates = _CANDIDATES[playing]
        edges = candidates - expected.mean
        stakes = np.minimum(
            edges / (expected.variance + edges**2), _MOST_AT_RISK / (1 - candidates)
        )
        self.log_wealth[playing] += np.log1p(stakes * (candidates - terms[:, None])).sum(axis=0)
        self.log_peak_wealth = np.maximum(self.log_peak_wealth, self.log_wealth)
