"""The exact law of any routine on a deck small enough to list every order."""

from functools import cache, reduce
from math import factorial

import numpy as np

from rifflelab.comparison.mixing.exact.order_law import OrderLaw
from rifflelab.models.arrays import Decks, Floats, Ints, every_order
from rifflelab.models.riffles.table import RiffleTable
from rifflelab.models.routines.routine import Routine
from rifflelab.models.routines.steps.step import Riffle

MAX_ENUMERATED_CARDS = 6


def enumerated_law(unit: Routine, count: int, table: RiffleTable) -> OrderLaw:
    cards, runs = table.cards, []
    for step, times in unit.runs:
        orders, chances = (
            step.table_from(table).outcomes() if isinstance(step, Riffle) else step.outcomes(cards)
        )
        law = np.bincount(_ranks(orders), chances, factorial(cards)).astype(float)
        runs.append(_repeated(law, times))
    chances = _repeated(reduce(_in_turn, runs), count)
    with np.errstate(divide="ignore"):
        return OrderLaw(cards, chances, np.log(chances * len(chances)))


def _repeated(law: Floats, times: int) -> Floats:
    if times == 1:
        return law
    half = _repeated(law, times // 2)
    twice = _in_turn(half, half)
    return _in_turn(twice, law) if times % 2 else twice


def _in_turn(first: Floats, second: Floats) -> Floats:
    both = first @ second[_steps_between(len(first))]
    return np.asarray(both / both.sum())


@cache
def _steps_between(orders: int) -> Ints:
    """The order that, applied as a shuffle, takes [order] to [order]."""
    cards = next(size for size in range(orders + 1) if factorial(size) == orders)
    every = every_order(cards)
    return _ranks(np.argsort(every).astype(np.int16)[:, every])


def _ranks(orders: Decks) -> Ints:
    cards = orders.shape[-1]
    digits = cards ** np.arange(cards)[::-1]
    return np.asarray(np.searchsorted(every_order(cards) @ digits, orders @ digits))
