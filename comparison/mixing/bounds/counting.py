"""A lower bound that catches neat hands and short routines, which cannot reach most orders.

An order's chance is at least q, that of the way in which each step went: TV >= E(1 - 1/(n! q))+.
"""

from math import exp, lgamma, log

import numpy as np

from rifflelab.comparison.engine.runner import Stream, in_chunks, run_all
from rifflelab.comparison.engine.simulation import DECKS_PER_DRAW, Simulation
from rifflelab.comparison.mixing.bounds.bets import Bound, bound_from_rates, limits
from rifflelab.comparison.mixing.leak import Leak, Sign
from rifflelab.models.interval import Interval
from rifflelab.models.riffles.table import RiffleTable
from rifflelab.models.routines.routine import Routine
from rifflelab.models.routines.steps.step import Step

COUNTING = Leak(Sign.COUNTING)
COUNTING_DECKS = 10_000


def log_ways_besides_riffles(routine: Routine, cards: int) -> float:
    runs = routine.runs
    return sum(step.log_ways(cards, times) for step, times in runs if isinstance(step, Step))


def share_within_reach(routine: Routine, cards: int) -> float:
    """Of all orders, at most this share can come out, whatever the hands."""
    log_ways = routine.riffles * cards * log(2) + log_ways_besides_riffles(routine, cards)
    return exp(min(log_ways - lgamma(cards + 1), 0))


def counting_bound(simulation: Simulation, to_beat: float) -> Bound:
    """Where it cannot pass `to_beat`, the draws are spared and its `lower` is 0."""
    routine, cards, stream = simulation.routine, simulation.cards, simulation.stream.at("counting")

    def wins(table: RiffleTable, count: int, stream: Stream) -> int:
        rng, log_q = stream.rng(), np.zeros(count)
        for riffle, times in routine.riffle_counts.items():
            own = riffle.table_from(table)
            for _ in range(times):
                log_q += own.log_chances(own.sample(count, rng))
        for step, times in routine.runs:
            if isinstance(step, Step):
                log_q += step.draw_log_chances(count, cards, times, rng)
        # A win with chance (1 - 1/(n! q))+ keeps the mean, and makes the count binomial.
        return int(np.sum(rng.exponential(size=count) < log_q + lgamma(cards + 1)))

    table, draws = simulation.model.table(cards), simulation.draws
    decks, per_draw = map(simulation.affordable, (COUNTING_DECKS, DECKS_PER_DRAW))
    rate = limits(sum(in_chunks(lambda *chunk: wins(table, *chunk), decks, cards, stream)), decks)
    if rate.low <= to_beat:
        return Bound(COUNTING, rate.low, 0.0)
    drawn = run_all(
        lambda draw: wins(draws[draw].table(cards), per_draw, stream.at("draw", draw)),
        range(len(draws)),
    )
    return bound_from_rates(COUNTING, rate, Interval.exact(0), np.array(drawn) / per_draw, per_draw)
