"""A confidence limit that holds however often it is looked at (Waudby-Smith and Ramdas 2024).

For each candidate value, a gambler bets that the terms will come out below it. If their mean is
not below it the game is at best fair, and by Ville's inequality the gambler's money ever grows
k-fold with chance 1/k at most. So a candidate whose gambler gets rich is too high.
"""

from dataclasses import dataclass, field
from math import log

import numpy as np

from rifflelab.models.arrays import Floats

STEP = 0.0005
ALL_BUT_SURE = 1e-9
"""The smallest chance of a miss that a limit can be asked for."""
_CANDIDATES = np.arange(0, 1, STEP)
_MOST_AT_RISK = 0.75
"""The share of the money that one term may lose."""


@dataclass
class Moments:
    """The running mean and variance of some terms."""

    weight: float
    total: float
    squares: float

    @property
    def mean(self) -> float:
        return self.total / self.weight

    @property
    def variance(self) -> float:
        return max(self.squares / self.weight - self.mean**2, 1e-9)

    def add(self, terms: Floats, weights: Floats | None = None) -> None:
        weights = np.ones(len(terms)) if weights is None else weights
        self.weight += float(weights.sum())
        self.total += float((weights * terms).sum())
        self.squares += float((weights * terms**2).sum())

    def fade(self, weight: float) -> None:
        """Count all that went before as that many terms, at most."""
        share = min(weight / self.weight, 1.0)
        self.weight, self.total, self.squares = (share * each for each in vars(self).values())


@dataclass
class RunningLimit:
    """An upper limit for a number, from independent terms in [0, 1] whose means are not below it.

    The means may differ from batch to batch, and may be chosen in the light of earlier batches.
    """

    log_money: Floats = field(default_factory=lambda: np.zeros(len(_CANDIDATES)))
    log_most_money: Floats = field(default_factory=lambda: np.zeros(len(_CANDIDATES)))

    def add(self, terms: Floats, expected: Moments) -> None:
        """`expected` sets the stakes, so it must not have seen these terms."""
        playing = (expected.mean < _CANDIDATES) & (self.log_most_money < -log(ALL_BUT_SURE))
        candidates = _CANDIDATES[playing]
        edges = candidates - expected.mean
        stakes = np.minimum(
            edges / (expected.variance + edges**2), _MOST_AT_RISK / (1 - candidates)
        )
        self.log_money[playing] += np.log1p(stakes * (candidates - terms[:, None])).sum(axis=0)
        self.log_most_money = np.maximum(self.log_most_money, self.log_money)

    def value(self, miss_chance: float) -> float:
        """The number lies below this, but for that chance over the whole run."""
        standing = np.flatnonzero(self.log_most_money < -log(miss_chance))
        return round(float(standing[-1] + 1) * STEP, 6)
