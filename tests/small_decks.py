"""Plain, slow twins of the kernels, for decks small enough to enumerate."""

from collections import defaultdict
from itertools import product
from math import factorial

import numpy as np

from rifflelab.models.arrays import as_array
from rifflelab.models.clump import Clump
from rifflelab.models.cut import Cut
from rifflelab.models.gsr import Gsr
from rifflelab.models.hands import Hands
from rifflelab.models.markov import Markov
from rifflelab.models.pattern import riffled

# Lopsided on purpose: a symmetric model would hide a pattern scored upside down.
EXAMPLES = [
    Gsr(),
    Markov.staying(0.2),
    Markov.staying(0.7),
    Cut(cut_centre=-0.4, cut_spread=-0.5),
    Clump(cut_centre=0.3, bottom_first=1, neatness=0.8, from_2=-1.4, from_3=2.1, from_4=-2.5),
    Hands(
        cut_centre=-0.2,
        bottom_first=-0.7,
        neatness=0.5,
        top_half=0.9,
        drift=-0.8,
        middle=0.6,
        start_bottom=-1.2,
        finish_top=1.1,
        neatness_spread=-0.3,
    ),
]


def every_pattern(cards):
    return ["".join(halves) for halves in product("TB", repeat=cards)]


def pattern_chances(table):
    patterns = every_pattern(table.cards)
    chances = np.exp(table.log_chances(as_array(patterns, table.cards)))
    return dict(zip(patterns, chances, strict=True))


def order_chances(table, riffles):
    one_riffle = pattern_chances(table)
    orders = {tuple(range(table.cards)): 1.0}
    for _ in range(riffles):
        following = defaultdict(float)
        for order, chance in orders.items():
            for pattern, step in one_riffle.items():
                following[tuple(riffled(order, pattern))] += chance * step
        orders = following
    return orders


def enumerated_distance(table, riffles):
    uniform = 1 / factorial(table.cards)
    return sum(max(chance - uniform, 0) for chance in order_chances(table, riffles).values())
