"""The chance that two decks, shuffled alike from one order, match: the sum of squared chances."""

from collections.abc import Callable
from math import lgamma, log, log1p, log10

import numpy as np

from rifflelab.comparison.engine.uncertainty import across_draws
from rifflelab.comparison.mixing.bounds.counting import log_ways_besides_riffles
from rifflelab.comparison.mixing.measures.figure import Figure, Figures
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.models.interval import Interval
from rifflelab.models.routines.steps.step import Riffle
from rifflelab.models.threads import count_ways

DECKS_IN_HISTORY = 1e20
"""Ten billion people, one deck a second, for three centuries."""


def matching(study: MixingStudy, count: int, among: float = DECKS_IN_HISTORY) -> Figures:
    """Logarithms are given too, since past 170 cards a chance is too small for a float."""
    chance = _log_match_chance(study, count).mapped(lambda nats: nats / log(10))
    pairs = chance.mapped(lambda power: power + log10(among) + log10((among - 1) / 2))
    plain: Callable[[float], float] = (10.0).__pow__
    return {
        "match_chance": chance.mapped(plain),
        "matches_expected": pairs.mapped(plain),
        "log10_match_chance": chance,
        "log10_matches_expected": pairs,
    }


def _log_match_chance(study: MixingStudy, count: int) -> Figure:
    """Two decks match if every step does. For m riffles the chance is at most that times the most
    sequences of patterns that make one order (Cauchy and Schwarz)."""
    if laws := study.laws(count):
        return Figure.computed(across_draws([law.log_match_chance for law in laws], -np.inf, 0))
    routine, cards = study.unit.repeated(count), study.cards
    alike = {riffle: _log_chance_alike(study, riffle) for riffle in routine.riffle_counts}
    every_step = sum(times * alike[riffle].low for riffle, times in routine.riffle_counts.items())
    lows = [
        every_step - log_ways_besides_riffles(routine, cards),
        log1p(4 * study.after(count).lower ** 2) - lgamma(cards + 1),
    ]
    highs = [law.log_match_chance for law in study.stretches(count)] + [
        min(riffles * alike[Riffle()].high + log(count_ways(cards, 1, riffles)), 0.0)
        for riffles in range(1, min(routine.riffles_in_a_row, 2 * cards.bit_length()) + 1)
    ]
    return Figure.bounded(lows, highs)


def _log_chance_alike(study: MixingStudy, riffle: Riffle) -> Interval:
    chances = study.on_tables(lambda table: log(riffle.table_from(table).chance_of_same_pattern()))
    return across_draws(chances, -np.inf, 0)
