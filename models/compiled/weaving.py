"""Doing riffles to decks, eight cards at a time."""

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from rifflelab.models.arrays import Decks, Ints, Patterns
from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.compiled.lanes import WORD_BITS, Node, count_ones, intrinsic

Packed = NDArray[np.uint64]
"""Patterns as [word, riffle]: bit i, counting on through the words, is the card at position i."""
Bytes = NDArray[np.uint8]

STEP = 8
_FROM_BOTTOM = 128
"""The sign of a byte, by which a processor chooses between two vectors."""
_HALVES = np.arange(2**STEP)[:, None] >> np.arange(STEP) & 1
_PLACES = np.where(_HALVES, _HALVES.cumsum(axis=1), (1 - _HALVES).cumsum(axis=1)) - 1
_FIRST_BYTES = 2 * _PLACES + _FROM_BOTTOM * _HALVES
SOURCES = (_FIRST_BYTES[..., None] + [0, 1]).astype(np.uint8).view(np.int16).ravel()
"""For a byte of a pattern, where both bytes of each card lie among its half's next eight cards."""


def riffle_decks(decks: Decks, patterns: Patterns) -> Decks:
    whole_words = np.pad(patterns, ((0, 0), (0, -patterns.shape[1] % WORD_BITS)))
    packed = np.packbits(whole_words, axis=1, bitorder="little").view("<u8")
    return riffle_by_packed(decks, np.ascontiguousarray(packed.T))


def riffle_by_packed(decks: Decks, packed: Packed) -> Decks:
    flat = np.ascontiguousarray(decks, dtype=np.int16).ravel()
    riffled = _weave_decks(flat, packed, _as_bytes(packed), decks.shape[1], SOURCES)
    return riffled.reshape(decks.shape)


def unpacked(packed: Packed, cards: int) -> Patterns:
    return np.unpackbits(_as_bytes(packed), axis=1, count=cards, bitorder="little")


def _as_bytes(packed: Packed) -> Bytes:
    """[riffle, byte]"""
    return np.ascontiguousarray(packed.T, dtype="<u8").view(np.uint8)


@kernel
def _weave_decks(
    decks: Decks, packed: Packed, as_bytes: Bytes, cards: int, sources: Decks
) -> Decks:
    """A deck's last step runs over into the next deck, so the last few need room after them."""
    cuts = np.full(len(as_bytes), cards)
    for word in range(len(packed)):
        for row in range(len(cuts)):
            cuts[row] -= count_ones(packed[word, row])
    riffled = np.empty(len(decks) + STEP, dtype=np.int16)
    safe = max(len(cuts) - (STEP + cards - 1) // cards, 0)
    last = np.append(decks[safe * cards :], np.zeros(STEP, dtype=np.int16))
    _weave_rows(decks, cuts[:safe], as_bytes[:safe], cards, sources, riffled)
    _weave_rows(last, cuts[safe:], as_bytes[safe:], cards, sources, riffled[safe * cards :])
    return riffled[: len(decks)]


@kernel
def _weave_rows(
    decks: Decks, cuts: Ints, as_bytes: Bytes, cards: int, sources: Decks, riffled: Decks
) -> None:
    steps = (cards + STEP - 1) // STEP
    for row in range(len(cuts)):
        top, bottom = row * cards, row * cards + cuts[row]
        for step in range(steps):
            byte, position = np.uint64(as_bytes[row, step]), row * cards + step * STEP
            weave(decks, top, decks, bottom, sources, np.int64(byte) * STEP, riffled, position)
            from_bottom = count_ones(byte)
            top, bottom = top + STEP - from_bottom, bottom + from_bottom


@intrinsic
def weave(typing: Node, *kinds: Node) -> Node:
    """Takes four arrays, each with an index: the two halves, their `SOURCES`, and the result.

    Most processors pick from a vector in one instruction, which LLVM finds for itself.
    """
    size = 2 * STEP
    eight = ir.VectorType(ir.IntType(8), size)  # cards, of two bytes each

    def write(context: Node, builder: Node, signature: Node, values: Node) -> None:
        given, pointers = cgutils.unpack_tuple(builder, values[0]), []
        for kind, value, index in zip(kinds[::2], given[::2], given[1::2], strict=True):
            array = context.make_array(kind)(context, builder, value)
            if context.enable_boundscheck:
                last = builder.add(index, index.type(STEP - 1))
                cgutils.do_boundscheck(context, builder, last, array.nitems)
            pointers.append(builder.bitcast(builder.gep(array.data, [index]), eight.as_pointer()))
        top, bottom, sources = (builder.load(pointer, align=2) for pointer in pointers[:-1])
        places = builder.and_(sources, eight([size - 1] * size))

        def picked(half: Node) -> Node:
            cards = eight(None)
            for card in map(ir.IntType(32), range(size)):
                place = builder.extract_element(places, card)
                cards = builder.insert_element(cards, builder.extract_element(half, place), card)
            return cards

        from_top = builder.icmp_signed(">=", sources, eight(None))
        builder.store(builder.select(from_top, picked(top), picked(bottom)), pointers[-1], align=2)

    return types.void(types.StarArgTuple(kinds)), write
