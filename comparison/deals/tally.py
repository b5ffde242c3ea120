"""How often an event came up in a simulation, and what may be said from that."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np
from scipy.special import chdtrc, gammaincinv

from rifflelab.comparison.uncertainty import DRAWS, widened
from rifflelab.models.arrays import Floats, Ints
from rifflelab.models.interval import TAIL, Interval

VARIANCE_ERROR = sqrt(2 / (DRAWS - 1))
"""The relative standard error of a variance across the draws."""
SURE = 4
"""Standard errors that chance all but never exceeds."""
FEWEST_FOR_A_VARIANCE = 30
FEWEST_PER_BATCH = 5
FEW_HITS = 3


@dataclass(frozen=True, eq=False)
class Tally:
    """A deck's score is the share of its rounds in which the event came up: often just 0 or 1."""

    batch_decks: Ints
    batch_scores: Floats
    """The sum of the scores in each batch."""
    squared_scores: float
    rounds: int
    under_draws: Floats
    """The mean score under each draw of a fitted model. Empty for a fixed one."""
    decks_per_draw: int

    @property
    def trials(self) -> int:
        return int(self.batch_decks.sum())

    @property
    def share(self) -> float:
        return float(self.batch_scores.sum() / self.trials)

    @property
    def variance(self) -> float:
        """Of one deck's score."""
        return max(self.squared_scores / self.trials - self.share**2, 0.0)

    @property
    def deck_worth(self) -> float:
        """How many independent rounds one deck is worth (Kish's design effect, inverted).

        Rounds from one shoe go together. Until enough shoes show how much, a shoe counts as one.
        """
        if self.rounds == 1 or self._decks_that_tell < FEWEST_FOR_A_VARIANCE:
            return 1.0
        spread = self.share * (1 - self.share)
        return spread / max(self.variance, spread / self.rounds)

    @cached_property
    def interval(self) -> Interval:
        """Wilson's, widened by the spread of the draws.

        Noise can hide a small spread, so one standard error of the noise is left in.
        """
        own = _wilson(self.share, self.trials * self.deck_worth)
        return self._widened(own, noise_removed=1 - VARIANCE_ERROR)

    @property
    def fit_floor(self) -> float:
        """The fit alone makes the interval reach at least this far, whatever the trials."""
        fit_alone = self._widened(Interval.exact(self.share), 1 + SURE * VARIANCE_ERROR)
        noise = Interval.wilson(self.share, self.trials * self.deck_worth, SURE)
        return max(fit_alone.reach - noise.reach, 0.0)

    @property
    def batch_shares(self) -> Floats:
        return self.batch_scores / self.batch_decks

    @property
    def batch_p_value(self) -> float | None:
        """Of the chi-square test that the batches share one chance. None if too few came up."""
        batches = len(self.batch_decks)
        if self._decks_that_tell < FEWEST_PER_BATCH * batches or not self.variance:
            return None
        scatter = self.batch_decks @ (self.batch_shares - self.share) ** 2
        return float(chdtrc(batches - 1, scatter / self.variance))

    @property
    def _decks_that_tell(self) -> float:
        """In effect, those with the event or those without it, whichever are fewer."""
        rarer = min(self.share, 1 - self.share)
        return self.trials * rarer**2 / (self.variance + rarer**2) if rarer else 0.0

    def _widened(self, own: Interval, noise_removed: float) -> Interval:
        decks = round(self.decks_per_draw * self.deck_worth / noise_removed)
        wider = widened(own, np.asarray(self.under_draws), decks)
        return Interval(wider.value, float(wider.low), float(wider.high))


def _wilson(share: float, trials: float) -> Interval:
    """After a few hits Wilson's lower limit is too high, so Poisson's is used. Likewise misses."""
    interval = Interval.wilson(share, trials)
    low, high, hits, misses = interval.low, interval.high, share * trials, (1 - share) * trials
    if hits > 0 and round(hits) <= FEW_HITS:
        low = min(low, float(gammaincinv(hits, TAIL)) / trials)
    if misses > 0 and round(misses) <= FEW_HITS:
        high = max(high, 1 - float(gammaincinv(misses, TAIL)) / trials)
    return Interval(share, low, high)
