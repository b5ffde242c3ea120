"""What annealing has shown about the distance after one count of riffles, and what to try next.

From above: a shuffled deck with its reverse anneal, and a uniform deck with its forward one, are
two laws for an order and a path. Their likelihood ratio is the estimate W, so their distance is
E(1 - 1/W)+ under the first, and it is at least that of the orders alone. It is also the mean of
|W - 1| / (W + 1) under each in turn, which varies far less.

From below: a forward anneal sees only the order, so "W is large" is a bet like any other.
"""

from dataclasses import dataclass, field

import numpy as np

from rifflelab.comparison.proof.batch import Batch, Estimates
from rifflelab.comparison.proof.limit import RunningLimit
from rifflelab.comparison.proof.outlook import Outlook
from rifflelab.comparison.runner import Stream
from rifflelab.models.arrays import Floats
from rifflelab.models.table import RiffleTable

MISS_CHANCE = 0.02
"""For each side of a bracket. With the quick tests' 0.001, it holds more than 95% of the time."""
BOTH_WAYS_EVERY = 4
"""Batches, when that serves only to measure the anneal's noise."""


@dataclass
class Evidence:
    riffles: int
    above: RunningLimit = field(default_factory=RunningLimit)
    below: RunningLimit = field(default_factory=RunningLimit)
    """For (1 - distance) / 2."""
    outlooks: list[Outlook] = field(default_factory=lambda: [Outlook()])
    """One for each length of anneal so far."""
    batches: int = 0
    work: float = 0.0

    @property
    def outlook(self) -> Outlook:
        return self.outlooks[-1]

    def lower(self, miss_chance: float = MISS_CHANCE) -> float:
        return max(round(1 - 2 * self.below.value(miss_chance), 6), 0.0)

    def upper(self, miss_chance: float = MISS_CHANCE) -> float:
        return self.above.value(miss_chance)

    def batch(self, table: RiffleTable, ahead: int, wants_lower: bool, stream: Stream) -> Batch:
        """The next one, after `ahead` that are not yet back."""
        number = self.batches + ahead
        both_ways = wants_lower or number % BOTH_WAYS_EVERY == 0
        at = stream.at(self.riffles, number)
        return Batch.of_usual_size(table, self.riffles, self.outlook.sweeps, both_ways, at)

    def add(self, batch: Batch, found: Estimates, known_lower: float) -> None:
        self.batches += 1
        self.work += batch.work
        outlook = next(each for each in self.outlooks if each.sweeps == batch.sweeps)
        self.above.add(terms_above(found), outlook.above)
        self.below.add(terms_below(found, outlook.bar), outlook.below)
        outlook.add(batch, found)  # last, as the bar must not have seen the decks that it judges
        if longer := self.outlook.longer(known_lower):
            self.outlooks.append(longer)


def terms_above(found: Estimates) -> Floats:
    """Their mean is at least the distance."""
    log_ratios = np.array([found.shuffled_in_reverse, found.uniform_forward])
    return np.asarray(np.abs(np.tanh(log_ratios / 2)).mean(axis=0))


def terms_below(found: Estimates, bar: float) -> Floats:
    """From the bet that log W is over the bar. Their mean is at least (1 - distance) / 2."""
    if found.shuffled_forward is None:
        return np.empty(0)
    return np.asarray((1.0 - (found.shuffled_forward > bar) + (found.uniform_forward > bar)) / 2)
