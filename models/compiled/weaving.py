"""Doing riffles to decks, eight cards at a time."""

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from rifflelab.models.arrays import Decks, Patterns
from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.compiled.lanes import WORD_BITS, Node, count_ones, intrinsic

Packed = NDArray[np.uint64]
"""Patterns as [word, riffle]: bit i, counting on through the words, is the card at position i."""

_STEP = 8
_HALVES = np.arange(2**_STEP)[:, None] >> np.arange(_STEP) & 1
_SOURCES = np.where(
    _HALVES, _STEP + _HALVES.cumsum(axis=1) - 1, (1 - _HALVES).cumsum(axis=1) - 1
).astype(np.int16)
"""For a byte of a pattern, each card's place among the top half's next eight, then the bottom's."""


def riffle_decks(decks: Decks, patterns: Patterns) -> Decks:
    whole_words = np.pad(patterns, ((0, 0), (0, -patterns.shape[1] % WORD_BITS)))
    packed = np.packbits(whole_words, axis=1, bitorder="little").view("<u8")
    return riffle_by_packed(decks, np.ascontiguousarray(packed.T))


def riffle_by_packed(decks: Decks, packed: Packed) -> Decks:
    flat = np.ascontiguousarray(decks, dtype=np.int16).ravel()
    return _weave_decks(flat, packed, decks.shape[1], _SOURCES.ravel()).reshape(decks.shape)


def unpacked(packed: Packed, cards: int) -> Patterns:
    as_bytes = np.ascontiguousarray(packed.T, dtype="<u8").view(np.uint8)
    return np.unpackbits(as_bytes, axis=1, count=cards, bitorder="little")


@kernel
def _weave_decks(decks: Decks, packed: Packed, cards: int, sources: Decks) -> Decks:
    """A deck's last step runs over into the next deck, so the last few need room after them."""
    riffled = np.empty(len(decks) + _STEP, dtype=np.int16)
    safe = max(packed.shape[1] - (_STEP + cards - 1) // cards, 0)
    last = np.append(decks[safe * cards :], np.zeros(_STEP, dtype=np.int16))
    _weave_rows(decks, packed[:, :safe], cards, sources, riffled)
    _weave_rows(last, packed[:, safe:], cards, sources, riffled[safe * cards :])
    return riffled[: len(decks)]


@kernel
def _weave_rows(decks: Decks, packed: Packed, cards: int, sources: Decks, riffled: Decks) -> None:
    for row in range(packed.shape[1]):
        top, bottom = row * cards, (row + 1) * cards
        for word in range(len(packed)):
            bottom -= count_ones(packed[word, row])
        for word in range(len(packed)):
            bits = packed[word, row]
            for position in range(word * WORD_BITS, min((word + 1) * WORD_BITS, cards), _STEP):
                byte = bits & np.uint64(2**_STEP - 1)
                order = np.int64(byte) * _STEP
                _weave(decks, top, decks, bottom, sources, order, riffled, row * cards + position)
                from_bottom = count_ones(byte)
                top, bottom = top + _STEP - from_bottom, bottom + from_bottom
                bits >>= np.uint64(_STEP)


@intrinsic
def _weave(typing: Node, *kinds: Node) -> Node:
    """Takes four arrays, each with an index: the two halves, their `_SOURCES`, and the result.

    Most processors pick from a vector in one instruction, which LLVM finds for itself.
    """
    eight = ir.VectorType(ir.IntType(16), _STEP)

    def write(context: Node, builder: Node, signature: Node, values: Node) -> None:
        given, pointers = cgutils.unpack_tuple(builder, values[0]), []
        for kind, value, index in zip(kinds[::2], given[::2], given[1::2], strict=True):
            array = context.make_array(kind)(context, builder, value)
            if context.enable_boundscheck:
                last = builder.add(index, index.type(_STEP - 1))
                cgutils.do_boundscheck(context, builder, last, array.nitems)
            pointers.append(builder.bitcast(builder.gep(array.data, [index]), eight.as_pointer()))
        top, bottom, sources = (builder.load(pointer, align=2) for pointer in pointers[:-1])
        places = builder.and_(sources, eight([_STEP - 1] * _STEP))

        def picked(half: Node) -> Node:
            cards = eight(None)
            for card in map(ir.IntType(32), range(_STEP)):
                place = builder.extract_element(places, card)
                cards = builder.insert_element(cards, builder.extract_element(half, place), card)
            return cards

        from_top = builder.icmp_unsigned("==", places, sources)
        builder.store(builder.select(from_top, picked(top), picked(bottom)), pointers[-1], align=2)

    return types.void(types.StarArgTuple(kinds)), write
