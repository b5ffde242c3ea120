"""The entropy of a riffle, and the share of the starting order's information that is left."""

from math import lgamma, log, log1p

import numpy as np

from rifflelab.comparison.engine.runner import run_all
from rifflelab.comparison.engine.simulation import Simulation, mean_of
from rifflelab.comparison.engine.uncertainty import across_draws, widened
from rifflelab.comparison.mixing.bounds.counting import log_ways_besides_riffles
from rifflelab.comparison.mixing.measures.figure import Figure, Figures
from rifflelab.comparison.mixing.measures.old_order import threads_of
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.models.interval import Interval
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.routines.routine import ONE_RIFFLE
from rifflelab.models.routines.steps.step import Riffle
from rifflelab.models.threads import count_ways

PATTERNS = 20_000
PATTERNS_PER_DRAW = 1000


def information(study: MixingStudy, count: int) -> Figures:
    figures = {"information_left": _information_left(study, count)}
    if study.unit.riffles:
        entropy = _riffle_entropy(study, next(iter(study.unit.riffle_counts)))
        is_mixture = len(study.model.neatness_mixture()[0]) > 1
        figure = Figure.simulated(entropy) if is_mixture else Figure.computed(entropy)
        figures["bits_per_riffle"] = figure.mapped(lambda nats: nats / log(2))
    return figures


def _riffle_entropy(study: MixingStudy, riffle: Riffle) -> Interval:
    """Of one pattern, in nats. A mixture's has no recursion, so it is simulated."""

    def under(model: RiffleModel, patterns: int, draw: int) -> Interval:
        table = riffle.table_from(model.table(study.cards))
        if len(table.switch) == 1:
            return Interval.exact(table.entropy())
        sample = table.sample(patterns, study.stream.at("entropy", draw).rng())
        return mean_of(-table.log_chances(sample))

    drawn = run_all(
        lambda draw: under(study.draws[draw], PATTERNS_PER_DRAW, 1 + draw).value,
        range(len(study.draws)),
    )
    return widened(under(study.model, PATTERNS, 0), np.array(drawn), most=np.inf)


def _least_divergence(study: MixingStudy, count: int) -> float:
    """A lower bound on log n! - entropy, in nats.

    The order has no more entropy than its steps, and a distance d implies a divergence of 2 d^2
    (Pinsker) and of -log(1 - d^2) (Bretagnolle and Huber).
    """
    routine, distance = study.unit.repeated(count), min(study.after(count).lower, 1 - 1e-12)
    entropy = log_ways_besides_riffles(routine, study.cards) + sum(
        times * _riffle_entropy(study, riffle).high
        for riffle, times in routine.riffle_counts.items()
    )
    return max(lgamma(study.cards + 1) - entropy, 2 * distance**2, -log1p(-(distance**2)))


def _information_left(study: MixingStudy, count: int) -> Figure:
    if laws := study.laws(count):
        return Figure.computed(across_draws([law.information_left for law in laws]))
    log_orders = lgamma(study.cards + 1)
    highs = [law.information_left for law in study.stretches(count)]
    if riffles := min(study.unit.repeated(count).riffles_in_a_row, study.cards.bit_length()):
        each = _riffle_entropy(study, Riffle()).low
        entropies = (m * each - _mean_log_ways(study, m) for m in {max(riffles - 1, 1), riffles})
        highs.append(min(1 - max(entropies) / log_orders, 1.0))
    return Figure.bounded([_least_divergence(study, count) / log_orders], highs)


def _mean_log_ways(study: MixingStudy, riffles: int) -> float:
    """At least the entropy that is lost because several sequences of patterns make one order."""
    cards, stream = study.cards, study.stream.at("ways", riffles)
    log_ways = np.array([log(count_ways(cards, r, riffles) or 1) for r in range(cards + 1)])
    simulation = Simulation(ONE_RIFFLE.repeated(riffles), study.model, study.draws, cards, stream)
    return simulation.mean(lambda decks: log_ways[threads_of(decks)], "ways").high
