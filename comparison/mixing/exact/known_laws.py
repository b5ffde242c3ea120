"""Which routines, and which stretches of a routine, have a law with a formula."""

from collections.abc import Iterable
from itertools import dropwhile
from math import factorial, lcm

import numpy as np

from rifflelab.comparison.mixing.exact.gsr import gsr_law
from rifflelab.comparison.mixing.exact.order_law import OrderLaw
from rifflelab.comparison.mixing.exact.shelf import shelf_law
from rifflelab.comparison.mixing.leak import Sign
from rifflelab.models.routines.routine import Routine, Run
from rifflelab.models.routines.steps.shelf import Shelf
from rifflelab.models.routines.steps.step import Riffle, Step, is_fixed
from rifflelab.models.routines.steps.uniform import Uniform

LONGEST_RUN = 64
"""A formula's numbers grow with the run, and by then no distance is left to measure."""


def law_of_routine(routine: Routine, cards: int, is_gsr: bool) -> OrderLaw | None:
    """A fixed step at either end only renames the orders, and nothing undoes a uniform one."""
    if any(isinstance(step, Uniform) for step, _ in routine.runs):
        return OrderLaw(cards, np.ones(1), np.zeros(1))
    match _from_first_random(reversed(_from_first_random(routine.runs, cards)), cards):
        case []:
            return OrderLaw.counted(cards, [1, factorial(cards) - 1], [1, 0], Sign.FIXED)
        case [(step, times)] if times <= LONGEST_RUN:
            return _law_of_run(step, times, cards, is_gsr)
    return None


def laws_of_stretches(routine: Routine, cards: int, is_gsr: bool) -> list[OrderLaw]:
    """No shuffle before or after a stretch can take the deck further from uniform than it does."""
    runs = dict.fromkeys(routine.runs)
    laws = (_law_of_run(step, min(times, LONGEST_RUN), cards, is_gsr) for step, times in runs)
    return [law for law in laws if law]


def cycle_length(routine: Routine, cards: int) -> int | None:
    """How many repeats restore the deck, if nothing in the routine is random."""
    if not routine.is_fixed(cards):
        return None
    order = np.arange(cards)
    for step in routine.steps:
        assert isinstance(step, Step)
        order = order[step.one_card_moves(cards).argmax(axis=0)]
    lengths, places = np.zeros(cards, dtype=int), np.arange(cards)
    for repeats in range(1, cards + 1):
        places = order[places]
        lengths[(places == np.arange(cards)) & (lengths == 0)] = repeats
    return lcm(*lengths.tolist())


def _from_first_random(runs: Iterable[Run], cards: int) -> list[Run]:
    return list(dropwhile(lambda run: is_fixed(run[0], cards), runs))


def _law_of_run(step: Step | Riffle, times: int, cards: int, is_gsr: bool) -> OrderLaw | None:
    if isinstance(step, Shelf):
        return shelf_law(cards, step.shelves, times)
    return gsr_law(cards, times) if is_gsr and step == Riffle() else None
