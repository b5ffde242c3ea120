"""Drawing how riffles open: the part of the mixture, the cut, and the half that falls first."""

import numpy as np

from rifflelab.models.arrays import Floats, Ints
from rifflelab.models.compiled.alias import SHARE_BITS, alias_table
from rifflelab.models.compiled.kernels import inlined, kernel
from rifflelab.models.compiled.lane_maths import fill_randomly
from rifflelab.models.compiled.lanes import LANES, WORD_BITS, Words, load, look_up, store, where
from rifflelab.models.compiled.weaving import Packed


@kernel
def opening_columns(start: Floats) -> Ints:
    """An alias table for the flat `start`: a power of two of words, each of [share, alias]."""
    count = 1
    while count < start.size:
        count *= 2
    chances = np.zeros(count)
    for opening, chance in enumerate(start.flat):
        chances[opening] = chance
    shares, aliases = alias_table(chances)
    for own in range(count):
        aliases[own] |= shares[own] << SHARE_BITS
    return aliases


@kernel
def draw_openings(columns: Ints, rows: int, generators: Words) -> Words:
    """Flat indices into `start`."""
    drawn = np.empty((rows, LANES), dtype=np.uint64)
    fill_randomly(drawn, generators)
    for row in range(rows):
        random = load(drawn, row)
        own = random & len(columns) - 1
        column = look_up(columns, own)
        is_own = random >> SHARE_BITS < column >> SHARE_BITS
        store(drawn, row, where(is_own, own, column & 2**SHARE_BITS - 1))
    return drawn


@kernel
def openings_after(after_cuts: Floats, cuts: Ints, randoms: Floats) -> Words:
    """Likewise where each cut is given. `after_cuts` is [cut, part, half]. Spare lanes repeat."""
    side, parts, _ = after_cuts.shape
    drawn = np.empty(-(-len(cuts) // LANES) * LANES, dtype=np.uint64)
    for riffle, cut in enumerate(cuts):
        unspent, opening = randoms[riffle], 0
        for part in range(parts):
            for half in range(2):
                chance = after_cuts[cut, part, half]
                opening = (
                    (part * side + cut) * 2 + half if (unspent >= 0) & (chance > 0) else opening
                )
                unspent -= chance
        drawn[riffle] = opening
    drawn[len(cuts) :] = drawn[0]
    return drawn.reshape(-1, LANES)


@inlined
def first_cards(openings: Words, cards: int) -> Packed:
    """Patterns as [word, row, lane], with one card fallen. Later cards are shifted in below it."""
    packed = np.zeros(((cards + WORD_BITS - 1) // WORD_BITS, len(openings), LANES), dtype=np.uint64)
    last_words = packed[-1]
    for row in range(len(openings)):
        store(last_words, row, load(openings, row) & 1)
    return packed
