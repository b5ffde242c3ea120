"""Taking a shoe through its zones, one after another, while their cards stay in the cache.

How a zone is shuffled does not depend on its cards. So that is drawn first, for all zones of one
size in a batch, and a zone's **row** is its place when they are sorted by size.
"""

import numpy as np
from numpy.typing import NDArray

from rifflelab.models.arrays import Bools, Decks, Ints
from rifflelab.models.compiled.blocks import copy_block
from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.compiled.lanes import WORD_BITS, Shorts, at, count_ones
from rifflelab.models.compiled.weaving import SOURCES, STEP, Packed, weave

PILE, UPPER, LOWER = range(3)
"""Where a grab comes from: the finished pile, the stack that was on top, or the other."""


@kernel
def judge_grabs(meant: Ints, cards: int, slips: NDArray[np.int8]) -> Ints:
    """[shoe, zone, source]. Every grab that was `meant` takes a card, while any is left."""
    grabs, meant_in_all = np.zeros(slips.shape, dtype=np.int64), meant.sum(axis=0)
    for shoe in range(len(grabs)):
        # The first zone takes nothing from the pile, so that slip is free for the split.
        split = min(max(cards // 2 + slips[shoe, 0, PILE], 1), cards - 1)
        for stack in range(UPPER, LOWER + 1):
            left, meant_left = split if stack == UPPER else cards - split, meant_in_all[stack]
            for zone in range(len(meant)):
                aim, grab = meant[zone, stack], left
                if aim == 0:
                    continue
                if aim < meant_left:
                    grab = (2 * aim * left + meant_left) // (2 * meant_left)
                    grab = min(max(grab + slips[shoe, zone, stack], 1), left)
                grabs[shoe, zone, stack], left, meant_left = grab, left - grab, meant_left - aim
        finished = 0
        for zone in range(len(meant)):
            if meant[zone, PILE]:
                grab = meant[zone, PILE] + slips[shoe, zone, PILE]
                grabs[shoe, zone, PILE] = min(max(grab, 1), finished)
            finished += grabs[shoe, zone, UPPER] + grabs[shoe, zone, LOWER]
    return grabs


@kernel
def sorted_by_size(grabs: Ints, cards: int) -> tuple[Ints, Ints, Ints]:
    """The row of each [shoe, zone]; the first row of each size, and the end; each row's cut."""
    zones, firsts = grabs.reshape(-1, 3), np.zeros(cards + 2, dtype=np.int64)
    rows, cuts = np.empty(len(zones), dtype=np.int64), np.empty(len(zones), dtype=np.int64)
    for zone in range(len(zones)):
        after = at(zones[zone, PILE] + zones[zone, UPPER] + zones[zone, LOWER] + 1)
        rows[zone] = firsts[after]
        firsts[after] += 1
    firsts = firsts.cumsum()
    for zone in range(len(zones)):
        rows[zone] += firsts[at(zones[zone, PILE] + zones[zone, UPPER] + zones[zone, LOWER])]
        cuts[at(rows[zone])] = zones[zone, PILE] if zones[zone, PILE] else zones[zone, UPPER]
    return rows.reshape(grabs.shape[:2]), firsts, cuts


@kernel
def work_through(
    decks: Decks,
    grabs: Ints,
    rows: Ints,
    is_riffle: Bools,
    patterns: Packed,
    gaps: Shorts,
    orders: Decks,
) -> Decks:
    """Each zone gets some riffles and strips, and then any order that stands for the other steps.

    `patterns` is [riffle, word, row], `gaps` [strip, gap, row] and `orders` [row, place].
    """
    cards, stacks, sources = decks.shape[1], decks.ravel(), SOURCES.copy()
    side = cards + WORD_BITS  # each step goes from one side of `held` to the other
    piles, held = np.empty_like(stacks), np.empty(2 * side, dtype=np.int16)
    for shoe in range(len(decks)):
        upper = lower = shoe * cards
        top = upper + cards  # the finished pile grows upwards
        for zone in range(grabs.shape[1]):
            lower += grabs[shoe, zone, UPPER]
        for zone in range(grabs.shape[1]):
            from_pile, from_upper = grabs[shoe, zone, PILE], grabs[shoe, zone, UPPER]
            from_lower, row = grabs[shoe, zone, LOWER], at(rows[shoe, zone])
            size = copy_block(piles, top, from_pile, held, 0)
            size = copy_block(stacks, upper, from_upper, held, size)
            size = copy_block(stacks, lower, from_lower, held, size)
            top, upper, lower = top + from_pile - size, upper + from_upper, lower + from_lower
            here, there, riffles, strips = 0, side, 0, 0
            for step in range(len(is_riffle)):
                if is_riffle[step]:
                    above, below = here, here + size
                    for word in range(patterns.shape[1]):
                        below -= count_ones(patterns[riffles, word, row])
                    for place in range(0, size, STEP):
                        bits = patterns[riffles, at(place) // at(WORD_BITS), row]
                        byte = bits >> at(place) % at(WORD_BITS) & at(2**STEP - 1)
                        choice, from_below = np.int64(byte) * STEP, count_ones(byte)
                        weave(held, above, held, below, sources, choice, held, there + place)
                        above, below = above + STEP - from_below, below + from_below
                    riffles += 1
                else:
                    place, end = there, size
                    for gap in range(gaps.shape[1] - 1, -1, -1):
                        start = np.int64(gaps[strips, at(gap), row])
                        place, end = copy_block(held, here + start, end - start, held, place), start
                    strips += 1
                here, there = there, here
            if orders.size:
                for place in range(size):
                    piles[at(top + place)] = held[at(here + orders[row, place])]
            else:
                for place in range(size):
                    piles[at(top + place)] = held[at(here + place)]
    return piles.reshape(decks.shape)
