"""Plain, slow twins of the kernels, for decks small enough to enumerate."""

from collections import defaultdict
from itertools import pairwise, permutations, product
from math import factorial

import numpy as np
from brackets import SIX_CARD_MODELS

from rifflelab.models.arrays import as_array
from rifflelab.models.pattern import riffled
from rifflelab.models.riffles.clump import Clump
from rifflelab.models.riffles.cut import Cut
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.riffles.hands import Hands
from rifflelab.models.riffles.markov import Markov
from rifflelab.models.riffles.mash import Mash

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
    Mash(cut_centre=0.5, neatness=1.0, top_half=0.6, first_packet=-1.5, first_overhang=-0.9),
    SIX_CARD_MODELS["lopsided rhythm"],
]


def every_pattern(cards):
    return ["".join(halves) for halves in product("TB", repeat=cards)]


def pattern_chances(table):
    patterns = every_pattern(table.cards)
    chances = np.exp(table.log_chances(as_array(patterns, table.cards)))
    return dict(zip(patterns, chances, strict=True))


def order_chances(table, riffles):
    return routine_chances("riffle " * riffles, table)


def enumerated_distance(table, riffles):
    return distance_of(order_chances(table, riffles), factorial(table.cards))


def restacked(order, gaps):
    edges = [0, *sorted(gaps), len(order)]
    return [card for start, end in reversed(list(pairwise(edges))) for card in order[start:end]]


def step_by_hand(step, table):
    """Each way that a step can go, with its chance, from its definition alone."""
    name, _, setting = step.partition(":")
    cards = table.cards
    deck = list(range(cards))
    if step == "riffle":
        yield from ((riffled(deck, p), chance) for p, chance in pattern_chances(table).items())
    elif name == "riffle":
        chances, first = pattern_chances(table), setting[:1].upper()
        kept = {p: c for p, c in chances.items() if p[-1] == first or first not in p}
        for pattern, chance in kept.items():
            cut_chance, kept_chance = (
                sum(c for p, c in among.items() if p.count("T") == pattern.count("T"))
                for among in (chances, kept)
            )
            yield riffled(deck, pattern), chance * cut_chance / kept_chance
    elif name == "cut" and setting:
        depths = deck if setting == "uniform" else [int(setting)]
        yield from ((restacked(deck, [depth]), 1 / len(depths)) for depth in depths)
    elif name in ("cut", "box", "strip"):
        packets = {"cut": 2, "box": 4}.get(name) or int(setting)
        for owners in product(range(packets), repeat=cards):
            gaps = [sum(owner <= packet for owner in owners) for packet in range(packets)]
            yield restacked(deck, gaps), packets**-cards
    elif name == "overhand":
        p = float(setting or 0.5)
        for breaks in product((0, 1), repeat=cards - 1):
            gaps = [gap for gap, broken in enumerate(breaks, start=1) if broken]
            yield restacked(deck, gaps), p ** len(gaps) * (1 - p) ** (cards - 1 - len(gaps))
    elif name == "shelf":
        groups = range(1, 2 * int(setting) + 1)
        for labels in product(groups, repeat=cards):
            piles = ([c for c in deck if labels[c] == g][:: 1 if g % 2 else -1] for g in groups)
            yield [card for pile in piles for card in pile], len(groups) ** -cards
    elif name == "pile":
        piles = [[] for _ in range(int(setting))]
        for card in deck:
            piles[card % len(piles)].insert(0, card)
        yield [card for pile in piles for card in pile], 1
    elif name == "uniform":
        yield from ((list(order), 1 / factorial(cards)) for order in permutations(deck))
    else:
        half = (cards + 1) // 2 if name == "out-faro" else cards // 2
        upper, lower = deck[:half], deck[half:]
        deck[::2], deck[1::2] = (upper, lower) if name == "out-faro" else (lower, upper)
        yield deck, 1


def routine_chances(steps, table):
    """The chance of each order after steps that are written out, such as `riffle riffle cut`."""
    orders = {tuple(range(table.cards)): 1.0}
    for step in steps.split():
        ways, following = defaultdict(float), defaultdict(float)
        for moved, chance in step_by_hand(step, table):
            ways[tuple(moved)] += chance
        for (order, chance), (moved, way) in product(orders.items(), ways.items()):
            following[tuple(order[place] for place in moved)] += chance * way
        orders = following
    return orders


def distance_of(chances, outcomes):
    return sum(max(chance - 1 / outcomes, 0) for chance in chances.values())
