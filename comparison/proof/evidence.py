"""What annealing has shown about the distance after one count of riffles, and what to try next.

From above: a shuffled deck with its reverse anneal, and a uniform deck with its forward one, are
two laws for an order and a path. Their likelihood ratio is the estimate W, so their distance is
E(1 - 1/W)+ under the first, and it is at least that of the orders alone. It is also the mean of
|W - 1| / (W + 1) under each in turn, which varies far less.

From below: a forward anneal sees only the order, so "W is large" is a bet like any other.
"""

from dataclasses import dataclass, field
from math import sqrt

import numpy as np
from scipy.special import ndtr, ndtri

from rifflelab.comparison.proof.batch import Batch, Estimates
from rifflelab.comparison.proof.limit import Moments, RunningLimit
from rifflelab.comparison.runner import Stream
from rifflelab.models.table import RiffleTable

MISS_CHANCE = 0.02
"""For each side of a bracket. With the quick tests' 0.001, it holds more than 95% of the time."""
FIRST_SWEEPS = 250
FEWEST_DECKS = 24
"""At one length of anneal, before a longer one is tried."""
ERRORS_IN_A_MARGIN = 3.3
"""About how many standard errors a running limit keeps from the mean."""
MEMORY = 8
"""What shorter anneals showed is carried forward as this many decks."""
BOTH_WAYS_EVERY = 4
"""Batches, when that serves only to measure the anneal's noise."""


@dataclass
class Evidence:
    """Only the two limits are relied on. The rest is guesswork, which steers the work."""

    riffles: int
    above: RunningLimit = field(default_factory=RunningLimit)
    below: RunningLimit = field(default_factory=RunningLimit)
    """For (1 - distance) / 2."""
    batches: int = 0
    work: float = 0.0
    work_per_sweep: float = 0.0
    """For one deck of each kind."""
    sweeps: int = FIRST_SWEEPS
    decks: int = 0
    """Annealed at this length."""
    terms_above: Moments = field(default_factory=lambda: Moments(1, 0.5, 0.5))
    terms_below: Moments = field(default_factory=lambda: Moments(1, 0.5, 0.5))
    disagreement: Moments = field(default_factory=lambda: Moments(0.1, 0, 0.1))
    """Between a deck's two estimates of log L."""

    def lower(self, miss_chance: float = MISS_CHANCE) -> float:
        return max(round(1 - 2 * self.below.value(miss_chance), 6), 0.0)

    def upper(self, miss_chance: float = MISS_CHANCE) -> float:
        return self.above.value(miss_chance)

    @property
    def noise(self) -> float:
        """The variance v of an estimate of log L. Two of them differ by v, with variance 2v."""
        return sqrt(1 + self.disagreement.squares / self.disagreement.weight) - 1

    @property
    def margin(self) -> float:
        """How far the upper limit lies above the mean, for want of more decks."""
        return ERRORS_IN_A_MARGIN * sqrt(self.terms_above.variance / max(self.decks, 1))

    def guess(self, known_lower: float) -> float:
        """The distance with the noise taken out, as if log L were normal."""
        spread = 2 * ndtri((1 + min(self.terms_above.mean, 0.999)) / 2)
        return max(float(2 * ndtr(sqrt(max(spread**2 - self.noise, 0)) / 2) - 1), known_lower)

    def slack(self, known_lower: float) -> float:
        """How far the mean lies above the distance, for want of longer anneals."""
        return max(self.terms_above.mean - self.guess(known_lower), 0.0)

    def batch(self, table: RiffleTable, ahead: int, wants_lower: bool, stream: Stream) -> Batch:
        """The next one, after `ahead` that are not yet back."""
        number = self.batches + ahead
        both_ways = wants_lower or number % BOTH_WAYS_EVERY == 0
        at = stream.at(self.riffles, number)
        return Batch.of_usual_size(table, self.riffles, self.sweeps, both_ways, at)

    def add(self, batch: Batch, found: Estimates, known_lower: float) -> None:
        self.batches += 1
        self.work += batch.work
        self.work_per_sweep = batch.work / batch.decks / batch.sweeps
        both = np.abs(np.tanh(np.array([found.shuffled_in_reverse, found.uniform_forward]) / 2))
        terms = both.mean(axis=0)
        self.above.add(terms, self.terms_above)
        if found.shuffled_forward is not None:
            # A forward estimate runs low by half its variance, so the bet's bar does too.
            wins = np.array([found.shuffled_forward, found.uniform_forward]) > -self.noise / 2
            losses = (1.0 - wins[0] + wins[1]) / 2
            self.below.add(losses, self.terms_below)
            self.terms_below.add(losses)
        if batch.sweeps == self.sweeps:
            self.decks += batch.decks
            self.terms_above.add(terms)
            self._measure_noise(found)
            self._lengthen_if_slack(known_lower)

    def _measure_noise(self, found: Estimates) -> None:
        """Noise matters only for decks with L near 1, which it can carry across."""
        if found.shuffled_forward is not None:
            middle = (found.shuffled_in_reverse + found.shuffled_forward) / 2
            nearness = 1.01 - np.tanh(middle / 2) ** 2
            self.disagreement.add(found.shuffled_in_reverse - found.shuffled_forward, nearness)

    def _lengthen_if_slack(self, known_lower: float) -> None:
        """Work is best split so that slack and margin are about equal."""
        excess = self.slack(known_lower) / self.margin
        if self.decks >= FEWEST_DECKS and excess > 1:
            self.sweeps, self.decks = self.sweeps * (4 if excess > 3 else 2), 0
            self.terms_above.fade(MEMORY)
            self.terms_below.fade(MEMORY)
            self.disagreement.fade(MEMORY / 4)
