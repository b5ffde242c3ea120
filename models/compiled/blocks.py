"""Moving a block of cards at once, and the cut and the strip that are made of such moves."""

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from rifflelab.models.arrays import Decks, Ints
from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.compiled.lane_maths import fill_randomly, new_random_shorts
from rifflelab.models.compiled.lanes import LANES, Node, Shorts, Words, at, intrinsic

_STRIDE = 32
_DECKS_AT_A_TIME = 256
_NO_PACKET = np.uint32(2**32 - 1)
"""A random number that is above no gap."""


@intrinsic
def copy_block(typing: Node, *kinds: Node) -> Node:
    """Takes flat `source` cards, a start in them, how many, a flat `target`, and a place in it.

    It returns the next place, and may spoil what lies from there on: a short block is copied as
    one stride, since a loop that stopped at its last card would be guessed wrong.
    """
    if not kinds[0].dtype == kinds[3].dtype == types.int16:
        return None  # numba then refuses the call
    stride = ir.VectorType(ir.IntType(16), _STRIDE).as_pointer()

    def write(context: Node, builder: Node, signature: Node, values: Node) -> Node:
        source, start, cards, target, place = cgutils.unpack_tuple(builder, values[0])
        fits, pointers = builder.icmp_signed("<=", cards, cards.type(_STRIDE)), []
        for kind, value, index in ((kinds[0], source, start), (kinds[3], target, place)):
            array = context.make_array(kind)(context, builder, value)
            room = builder.sub(array.nitems, index)
            if context.enable_boundscheck:
                cgutils.do_boundscheck(context, builder, cards, builder.add(room, room.type(1)))
            fits = builder.and_(fits, builder.icmp_signed(">=", room, room.type(_STRIDE)))
            pointers.append(builder.gep(array.data, [index]))
        with builder.if_else(fits, likely=True) as (at_once, exactly):
            with at_once:
                block = builder.load(builder.bitcast(pointers[0], stride), align=2)
                builder.store(block, builder.bitcast(pointers[1], stride), align=2)
            with exactly:
                cgutils.raw_memmove(builder, pointers[1], pointers[0], cards, 2)
        return builder.add(place, cards)

    return types.int64(types.StarArgTuple(kinds)), write


@kernel
def cut_decks(decks: Decks, cuts: Ints) -> Decks:
    """Each has that many cards taken from its top to its bottom."""
    cards, flat, completed = decks.shape[1], decks.ravel(), np.empty(decks.size, dtype=np.int16)
    for row, cut in enumerate(cuts):
        top = row * cards
        copy_block(
            flat, top, cut, completed, copy_block(flat, top + cut, cards - cut, completed, top)
        )
    return completed.reshape(decks.shape)


@kernel
def strip_gaps(sizes: Shorts, packets: int, generators: Words) -> Shorts:
    """[packet, deck]: the cards above it. Each card draws its packet, so sizes are multinomial."""
    gaps = np.zeros((packets, len(sizes)), dtype=np.uint32)
    words, shorts = new_random_shorts(_DECKS_AT_A_TIME // LANES)
    randoms = shorts.ravel()
    for first in range(0, len(sizes), _DECKS_AT_A_TIME):
        some = sizes[first : first + _DECKS_AT_A_TIME]
        fewest = some.min()
        for card in range(some.max()):
            fill_randomly(words, generators)
            for row in range(len(some) * (card >= fewest)):
                randoms[row] = randoms[row] if card < some[row] else _NO_PACKET
            for gap in range(1, packets):
                edge, start = np.uint32((gap << 32) // packets), at(first)
                for row in range(len(some)):
                    gaps[gap, start + at(row)] += np.uint32(randoms[row] < edge)
    return gaps


@kernel
def strip_decks(decks: Decks, gaps: Shorts) -> Decks:
    cards, flat, stripped = decks.shape[1], decks.ravel(), np.empty(decks.size, dtype=np.int16)
    for row in range(len(decks)):
        top = place = row * cards
        end = cards
        for gap in range(len(gaps) - 1, -1, -1):
            start = np.int64(gaps[at(gap), row])
            place, end = copy_block(flat, top + start, end - start, stripped, place), start
    return stripped.reshape(decks.shape)
