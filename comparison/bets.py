"""Simulated lower bounds on distance: any bet gives TV >= P(it wins) - U(it wins).

A bet is learnt on one sample, tuned on a second and scored on a third, or the best of several
would look better than it is.
"""

from dataclasses import dataclass
from math import hypot, lgamma

import numpy as np
from scipy.special import betaincinv

from rifflelab.comparison.runner import Stream, in_chunks, run_all
from rifflelab.comparison.scores import SCORE_NAMES, Scorer, learn_scorer, tally_decks
from rifflelab.comparison.uncertainty import widened
from rifflelab.models.arrays import Decks, Floats, new_decks
from rifflelab.models.interval import Interval
from rifflelab.models.riffle_model import RiffleModel
from rifflelab.models.table import RiffleTable

LEARNING_DECKS = 30_000
TUNING_DECKS = 20_000
SCORING_DECKS = 80_000
COUNTING_DECKS = 10_000
DECKS_PER_DRAW = 400
"""Fewer than for a trick: what noise is left can only lower a bound."""

COMBINED = "combined"
COUNTING = "counting"
BET_NAMES = (*SCORE_NAMES, COMBINED)
MISS_CHANCE = 0.001 / (len(BET_NAMES) + 1)
"""Simulation noise lifts any of the bounds past the truth one time in a thousand at most."""


@dataclass(frozen=True)
class Bound:
    """A lower bound on the distance, from one test."""

    test: str
    as_fitted: float
    """Holds for the model as it stands, allowing for simulation noise."""
    lower: float
    """Allows for the fit's uncertainty too."""


@dataclass(frozen=True, eq=False)
class Bets:
    scorer: Scorer
    blend: Floats
    thresholds: Floats

    def wins(self, decks: Decks) -> Floats:
        scores = _with_blend(self.scorer.score(decks), self.blend)
        return np.asarray(np.sum(scores > self.thresholds, axis=0))


def betting_bounds(
    table: RiffleTable, draws: list[RiffleModel], landing: Floats, riffles: int, stream: Stream
) -> list[Bound]:
    """`landing` is the exact chance that [card] is at [position] after the riffles."""
    cards = table.cards
    bets = _learn_bets(table, landing, riffles, stream)
    shuffled = in_chunks(
        lambda count, at: bets.wins(_riffled(table, riffles, count, at)),
        *(SCORING_DECKS, cards, stream.at("score")),
    )
    uniform = in_chunks(
        lambda count, at: bets.wins(_uniform(cards, count, at)),
        *(SCORING_DECKS, cards, stream.at("score uniform")),
    )
    drawn = run_all(
        lambda draw: bets.wins(
            _riffled(draws[draw].table(cards), riffles, DECKS_PER_DRAW, stream.at("draw", draw))
        ),
        range(len(draws)),
    )
    drawn_rates = np.reshape(drawn, (len(draws), len(BET_NAMES))).T / DECKS_PER_DRAW
    return [
        _bound(name, _limits(wins, SCORING_DECKS), _limits(lucky, SCORING_DECKS), rates)
        for name, wins, lucky, rates in zip(
            BET_NAMES, np.sum(shuffled, axis=0), np.sum(uniform, axis=0), drawn_rates, strict=True
        )
    ]


def counting_bound(
    table: RiffleTable, draws: list[RiffleModel], riffles: int, stream: Stream, to_beat: float
) -> Bound:
    """An order's chance is at least q, that of the patterns that made it: TV >= E(1 - 1/(n! q))+.

    This catches neat hands, whose riffles are too alike to reach most orders. Where it cannot
    pass `to_beat`, the draws are spared and its `lower` is 0.
    """
    cards = table.cards

    def wins(table: RiffleTable, count: int, stream: Stream) -> int:
        rng = stream.rng()
        log_q = sum(table.log_chances(table.sample(count, rng)) for _ in range(riffles))
        # A win with chance (1 - 1/(n! q))+ keeps the mean, and makes the count binomial.
        return int(np.sum(rng.exponential(size=count) < log_q + lgamma(cards + 1)))

    total = sum(
        in_chunks(lambda *chunk: wins(table, *chunk), COUNTING_DECKS, cards, stream.at("count"))
    )
    rate = _limits(total, COUNTING_DECKS)
    if rate.low <= to_beat:
        return Bound(COUNTING, rate.low, 0.0)
    drawn = run_all(
        lambda draw: wins(draws[draw].table(cards), DECKS_PER_DRAW, stream.at("count draw", draw)),
        range(len(draws)),
    )
    return _bound(COUNTING, rate, Interval.exact(0), np.array(drawn) / DECKS_PER_DRAW)


def _learn_bets(table: RiffleTable, landing: Floats, riffles: int, stream: Stream) -> Bets:
    cards = table.cards
    tallies = in_chunks(
        lambda count, at: tally_decks(_riffled(table, riffles, count, at)),
        *(LEARNING_DECKS, cards, stream.at("learn")),
    )
    scorer = learn_scorer(np.sum(tallies, axis=0), landing)
    pairs = in_chunks(
        lambda count, at: (
            scorer.score(_riffled(table, riffles, count, at.at("shuffled"))),
            scorer.score(_uniform(cards, count, at.at("uniform"))),
        ),
        *(TUNING_DECKS, cards, stream.at("tune")),
    )
    shuffled, uniform = np.concatenate(pairs, axis=1)
    blend = _discriminant(shuffled, uniform)
    both = zip(_with_blend(shuffled, blend).T, _with_blend(uniform, blend).T, strict=True)
    return Bets(scorer, blend, np.array([_best_threshold(*scores) for scores in both]))


def _discriminant(shuffled: Floats, uniform: Floats) -> Floats:
    """Fisher's linear discriminant, with a little ridge for scores that never vary."""
    scatter = np.cov(shuffled.T) + np.cov(uniform.T)
    ridge = np.diag(1e-6 * np.diag(scatter) + 1e-12)
    return np.asarray(np.linalg.solve(scatter + ridge, (shuffled - uniform).mean(axis=0)))


def _with_blend(scores: Floats, blend: Floats) -> Floats:
    return np.column_stack([scores, scores @ blend])


def _best_threshold(shuffled: Floats, uniform: Floats) -> float:
    """Where the two samples, of equal size, are best told apart."""
    shuffled, uniform = np.sort(shuffled), np.sort(uniform)
    above = np.searchsorted(shuffled, uniform, side="right")
    best = np.argmax(np.arange(len(uniform)) - above)
    return float(uniform[best] + shuffled[min(above[best], len(shuffled) - 1)]) / 2


def _riffled(table: RiffleTable, riffles: int, count: int, stream: Stream) -> Decks:
    decks, rng = new_decks(count, table.cards), stream.rng()
    for _ in range(riffles):
        decks = table.apply(decks, rng)
    return decks


def _uniform(cards: int, count: int, stream: Stream) -> Decks:
    return stream.rng().permuted(new_decks(count, cards), axis=1)


def _limits(wins: int, trials: int) -> Interval:
    """Clopper and Pearson's limits, each missed with MISS_CHANCE."""
    low = betaincinv(wins, trials - wins + 1, MISS_CHANCE) if wins else 0.0
    high = betaincinv(wins + 1, trials - wins, 1 - MISS_CHANCE) if wins < trials else 1.0
    return Interval(float(wins / trials), float(low), float(high))


def _bound(test: str, shuffled: Interval, uniform: Interval, under_draws: Floats) -> Bound:
    def limit(rate: Interval) -> float:
        margin = hypot(rate.value - rate.low, uniform.high - uniform.value)
        return max(rate.value - uniform.value - margin, 0.0)

    return Bound(test, limit(shuffled), limit(widened(shuffled, under_draws, DECKS_PER_DRAW)))
