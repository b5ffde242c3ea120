"""Riffles from a known model, for a fit to recover."""

import numpy as np

from rifflelab.models.arrays import as_text, new_decks
from rifflelab.models.recording import SeenOrder
from rifflelab.workflows.context.resolve import resolve


def table_of(model, cards=52):
    return (resolve(model).model if isinstance(model, str) else model).table(cards)


def patterns_from(model, count, cards=52, seed=0):
    return as_text(table_of(model, cards).sample(count, np.random.default_rng(seed)))


def storable_from(model, count, cards):
    """A small deck may be cut at its very end, which no one would enter as a riffle."""
    drawn = patterns_from(model, 10 * count, cards)
    return [pattern for pattern in drawn if len(set(pattern)) == 2][:count]


def orders_from(model, count, riffles, cards=52, seed=0):
    rng, table, decks = np.random.default_rng(seed), table_of(model, cards), new_decks(count, cards)
    for _ in range(riffles):
        decks = table.apply(decks, rng)
    return [SeenOrder(tuple(deck), riffles) for deck in decks.tolist()]
