"""A lower bound that catches neat hands and short routines, which cannot reach most orders.

An order's chance is at least q, that of the way in which each step went: TV >= E(1 - 1/(n! q))+.
"""

from collections.abc import Sequence
from functools import cache
from math import exp, lgamma, log

import numpy as np

from rifflelab.comparison.engine.runner import Stream, run_all
from rifflelab.comparison.engine.simulation import DECKS_PER_DRAW, effort
from rifflelab.comparison.mixing.bounds.bets import Bound, bound_from_rates, win_rate
from rifflelab.comparison.mixing.leak import Leak, Sign
from rifflelab.models.arrays import Floats, Ints
from rifflelab.models.interval import Interval
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.routines.routine import Routine
from rifflelab.models.routines.steps.step import Riffle, Step

COUNTING = Leak(Sign.COUNTING)
COUNTING_DECKS = 10_000
BATCH = 8
"""Riffles drawn at a time, so that a draw's table is seldom built again."""


def log_ways_besides_riffles(routine: Routine, cards: int) -> float:
    runs = routine.runs
    return sum(step.log_ways(cards, times) for step, times in runs if isinstance(step, Step))


def share_within_reach(routine: Routine, cards: int) -> float:
    """Of all orders, at most this share can come out, whatever the hands."""
    log_ways = routine.riffles * cards * log(2) + log_ways_besides_riffles(routine, cards)
    return exp(min(log_ways - lgamma(cards + 1), 0))


class CountingTest:
    """For one model and its draws. A longer routine adds to the riffles drawn for a shorter one.

    Hands near a faro are tested at many counts, up to dozens of riffles.
    """

    def __init__(
        self, model: RiffleModel, draws: Sequence[RiffleModel], cards: int, stream: Stream
    ) -> None:
        self.model, self.draws, self.cards, self.stream = model, draws, cards, stream
        self._batch = cache(self._draw_batch)

    def bound(self, routine: Routine, to_beat: float) -> Bound:
        """Where it cannot pass `to_beat`, the draws are spared and its `lower` is 0."""
        (wins,), decks = self._wins(routine, under_draws=False)
        rate = win_rate(int(wins), decks)
        if rate.low <= to_beat:
            return Bound(COUNTING, rate.low, 0.0)
        drawn, decks = self._wins(routine, under_draws=True)
        return bound_from_rates(COUNTING, rate, Interval.exact(0), drawn / decks, decks)

    def _wins(self, routine: Routine, *, under_draws: bool) -> tuple[Ints, int]:
        """Under each model, and out of how many decks."""
        decks = self._decks(len(routine.steps), under_draws)
        log_q = np.zeros((len(self.draws) if under_draws else 1, decks))
        if not log_q.size:
            return np.zeros(0, dtype=np.int64), decks
        for riffle, times in routine.riffle_counts.items():
            for done in range(0, times, BATCH):
                batch = self._batch(riffle, done, under_draws)
                log_q += batch[:, : times - done, :decks].sum(axis=1)
        rng = self.stream.at(len(routine.steps), under_draws).rng()
        for step, times in routine.runs:
            if isinstance(step, Step):
                for draw, row in enumerate(log_q):
                    drawn = step.under_draw(draw if under_draws else None)
                    row += drawn.draw_log_chances(decks, self.cards, times, rng)
        # A win with chance (1 - 1/(n! q))+ keeps the mean, and makes the count binomial.
        wins = rng.exponential(size=log_q.shape) < log_q + lgamma(self.cards + 1)
        return wins.sum(axis=1), decks

    def _draw_batch(self, riffle: Riffle, done: int, under_draws: bool) -> Floats:
        """[model, riffle, deck]: the log chances of the riffles that follow the first `done`."""
        models, cards = self.draws if under_draws else [self.model], self.cards
        decks = self._decks(done + 1, under_draws)
        stream = self.stream.at(repr(riffle), done, under_draws)

        def under(index: int) -> Floats:
            table, rng = riffle.table_from(models[index].table(cards)), stream.at(index).rng()
            return np.array([table.log_chances(table.sample(decks, rng)) for _ in range(BATCH)])

        return np.array(run_all(under, range(len(models))))

    def _decks(self, steps: int, under_draws: bool) -> int:
        usual = DECKS_PER_DRAW if under_draws else COUNTING_DECKS
        return round(usual * effort(steps * self.cards))
