"""The chance that two decks, shuffled alike from one order, match: the sum of squared chances."""

from collections.abc import Callable
from itertools import product
from math import lgamma, log, log1p, log10

import numpy as np

from rifflelab.comparison.engine.runner import run_all
from rifflelab.comparison.engine.uncertainty import across_draws
from rifflelab.comparison.mixing.bounds.counting import log_ways_besides_riffles
from rifflelab.comparison.mixing.measures.figure import Figure, Figures
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.models.arrays import Floats, kernel
from rifflelab.models.interval import Interval
from rifflelab.models.riffles.table import RiffleTable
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
    chances = run_all(
        lambda model: log(chance_of_same_pattern(riffle.table_from(model.table(study.cards)))),
        [study.model, *study.draws],
    )
    return across_draws(chances, -np.inf, 0)


def chance_of_same_pattern(table: RiffleTable) -> float:
    return sum(
        _both_drop_alike(table.start[one] * table.start[other], *table.switch[[one, other]])
        for one, other in product(range(len(table.switch)), repeat=2)
    )


@kernel
def _both_drop_alike(start: Floats, one: Floats, other: Floats) -> float:
    """Backwards: `rest` is the chance that two riffles in a state finish the same way."""
    classes, cards = one.shape[1], one.shape[-1] - 1
    rest = np.ones((2, classes, cards + 1, cards + 1))
    for top in range(1, cards):
        for bottom in range(1, cards - top):
            for packet in range(classes):
                longer = min(packet + 1, classes - 1)
                for half in range(2):
                    a, b = one[half, packet, top, bottom], other[half, packet, top, bottom]
                    switched = rest[1 - half, 0, top - half, bottom - 1 + half]
                    stayed = rest[half, longer, top - 1 + half, bottom - half]
                    rest[half, packet, top, bottom] = a * b * switched + (1 - a) * (1 - b) * stayed
    total = 0.0
    for top in range(cards):
        total += start[top + 1, 0] * rest[0, 0, top, cards - 1 - top]
        total += start[top, 1] * rest[1, 0, top, cards - 1 - top]
    return total
