"""Simulated lower bounds on distance: any bet gives TV >= P(it wins) - U(it wins).

A bet is learnt on one sample, tuned on a second and scored on a third, or the best of several
would look better than it is.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot

import numpy as np

from rifflelab.comparison.engine.simulation import DECKS_PER_DRAW, Simulation, Work
from rifflelab.comparison.engine.uncertainty import widened
from rifflelab.comparison.mixing.bounds.scores import (
    SCORED_LEAKS,
    learn_scorer,
    score_decks,
    tally_decks,
)
from rifflelab.comparison.mixing.leak import Leak, Sign
from rifflelab.models.arrays import Decks, Floats
from rifflelab.models.interval import Interval

LEARNING_DECKS = 30_000
TUNING_DECKS = 20_000
SCORING_DECKS = 80_000

BET_MISS_CHANCE = 0.001 / (len(SCORED_LEAKS) + 2)
"""Simulation noise lifts any of the bounds past the truth one time in a thousand at most."""


@dataclass(frozen=True)
class Bound:
    """A lower bound on the distance, from one test."""

    test: Leak
    as_fitted: float
    """Holds for the model as it stands, allowing for simulation noise."""
    lower: float
    """Allows for the fit's uncertainty too."""
    by_draw: tuple[float, ...] = ()
    """The test's edge under each draw of the fit, with no margin. Empty if not worked out."""


def betting_bounds(simulation: Simulation, landing: Floats) -> list[Bound]:
    """`landing` is the exact chance that [card] ends at [position]."""
    tallies = simulation.on_decks(tally_decks, simulation.affordable(LEARNING_DECKS), "learn")
    scorer = learn_scorer(np.sum(tallies, axis=0), landing)
    return bounds_from_scores(simulation, lambda decks: score_decks(scorer, decks), SCORED_LEAKS)


def bounds_from_scores(
    simulation: Simulation, score: Work[Floats], leaks: Sequence[Leak]
) -> list[Bound]:
    """Bet that each [deck, score] is high, and then that the best blend of them is."""
    ideal, tuning_decks = simulation.uniform(), simulation.affordable(TUNING_DECKS)
    shuffled, uniform = (
        np.concatenate(source.on_decks(score, tuning_decks, "tune"))
        for source in (simulation, ideal)
    )
    blend = _discriminant(shuffled, uniform)
    both = zip(_with_blend(shuffled, blend).T, _with_blend(uniform, blend).T, strict=True)
    thresholds = np.array([_best_threshold(*scores) for scores in both])

    def wins(decks: Decks) -> Floats:
        return np.asarray(np.sum(_with_blend(score(decks), blend) > thresholds, axis=0))

    decks, per_draw = map(simulation.affordable, (SCORING_DECKS, DECKS_PER_DRAW))
    won = np.sum(simulation.on_decks(wins, decks, "score"), axis=0)
    lucky = np.sum(ideal.on_decks(wins, SCORING_DECKS, "score"), axis=0)
    drawn = np.reshape(simulation.on_draws(wins, per_draw, "score"), (-1, len(thresholds)))
    return [
        bound_from_rates(
            leak,
            win_rate(won[bet], decks),
            win_rate(lucky[bet], SCORING_DECKS),
            drawn[:, bet] / per_draw,
            per_draw,
        )
        for bet, leak in enumerate((*leaks, Leak(Sign.COMBINED)))
    ]


def win_rate(wins: int, decks: int) -> Interval:
    return Interval.clopper_pearson(wins, decks, BET_MISS_CHANCE)


def bound_from_rates(
    test: Leak, shuffled: Interval, uniform: Interval, under_draws: Floats, decks_per_draw: int
) -> Bound:
    def limit(rate: Interval) -> float:
        margin = hypot(rate.value - rate.low, uniform.high - uniform.value)
        return max(rate.value - uniform.value - margin, 0.0)

    lower = limit(widened(shuffled, under_draws, decks_per_draw))
    return Bound(test, limit(shuffled), lower, tuple(under_draws - uniform.value))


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
