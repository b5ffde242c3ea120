"""Routines, and stretches of one, whose law has a formula.

That of GSR riffles is Bayer and Diaconis's (1992), and the shelf machine's is Diaconis, Fulman and
Holmes's (2013).
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import count, dropwhile
from math import factorial, log2

import numpy as np

from rifflelab.comparison.mixing.exact.order_law import OrderLaw
from rifflelab.comparison.mixing.leak import Sign
from rifflelab.models.arrays import Floats
from rifflelab.models.routines.routine import Routine, Run
from rifflelab.models.routines.steps.shelf import Shelf, labellings_by_valleys
from rifflelab.models.routines.steps.step import Riffle, Step, is_fixed
from rifflelab.models.routines.steps.uniform import Uniform
from rifflelab.models.threads import count_ways

THRESHOLD = 0.5
"""The distance below which the seven-shuffle rule calls a deck mixed."""
LONGEST_RUN = 64
"""A formula's numbers grow with the run, and by then no distance is left to measure."""


@cache
def orders_by_threads(cards: int) -> tuple[int, ...]:
    """The Eulerian numbers: how many orders have 1, 2, ... n threads."""
    row = [1]
    for size in range(2, cards + 1):
        padded = [0, *row, 0]
        row = [(k + 1) * padded[k + 1] + (size - k) * padded[k] for k in range(size)]
    return tuple(row)


@lru_cache(maxsize=256)
def gsr_law(cards: int, riffles: int) -> OrderLaw:
    """An order with r threads has chance C(2^m + n - r, n) / 2^(mn)."""
    ways = [count_ways(cards, threads, riffles) for threads in range(1, cards + 1)]
    return OrderLaw.counted(cards, orders_by_threads(cards), ways, Sign.THREADS)


def gsr_riffles_needed(cards: int, threshold: float = THRESHOLD) -> int:
    """Seven, for 52 cards."""
    return next(riffles for riffles in count(1) if gsr_law(cards, riffles).distance <= threshold)


def rule_of_thumb(cards: int) -> float:
    """(3/2) log2 n: where the distance falls for a large deck."""
    return 1.5 * log2(cards)


@cache
def orders_by_valleys(cards: int) -> tuple[int, ...]:
    """How many orders have 0, 1, ... valleys."""
    row = [1]
    for size in range(2, cards + 1):
        padded = [0, *row, 0]
        row = [
            (2 * k + 2) * padded[k + 1] + (size - 2 * k) * padded[k] for k in range((size + 1) // 2)
        ]
    return tuple(row)


def random_gaps(cards: int) -> Floats:
    """The chance of each gap d from -n to n: two cards can lie d apart in n - |d| ways."""
    spans = np.abs(np.arange(-cards, cards + 1))
    return np.asarray((cards - spans) * (spans > 0) / (cards * (cards - 1)))


@lru_cache(maxsize=256)
def shelf_law(cards: int, shelves: int, passes: int) -> OrderLaw:
    """Passes multiply the labels, so two through ten shelves equal one through 200."""
    labellings = labellings_by_valleys(cards, (2 * shelves) ** passes // 2)
    return OrderLaw.counted(cards, orders_by_valleys(cards), labellings, Sign.ZIGZAGS)


def law_of_routine(routine: Routine, cards: int, is_gsr: bool) -> OrderLaw | None:
    """A fixed step at either end only renames the orders, and nothing undoes a uniform one."""
    if any(isinstance(step, Uniform) for step, _ in routine.runs):
        return OrderLaw(cards, np.ones(1), np.zeros(1))
    match _from_first_random(reversed(_from_first_random(routine.moving_runs, cards)), cards):
        case []:
            return OrderLaw.counted(cards, [1, factorial(cards) - 1], [1, 0], Sign.FIXED)
        case [(step, times)] if times <= LONGEST_RUN:
            return _law_of_run(step, times, cards, is_gsr)
    return None


def laws_of_stretches(routine: Routine, cards: int, is_gsr: bool) -> list[OrderLaw]:
    """No shuffle before or after a stretch can take the deck further from uniform than it does."""
    runs = dict.fromkeys(routine.moving_runs)
    laws = (_law_of_run(step, min(times, LONGEST_RUN), cards, is_gsr) for step, times in runs)
    return [law for law in laws if law]


def _from_first_random(runs: Iterable[Run], cards: int) -> list[Run]:
    return list(dropwhile(lambda run: is_fixed(run[0], cards), runs))


def _law_of_run(step: Step | Riffle, times: int, cards: int, is_gsr: bool) -> OrderLaw | None:
    if isinstance(step, Shelf):
        return shelf_law(cards, step.shelves, times)
    return gsr_law(cards, times) if is_gsr and step == Riffle() else None
