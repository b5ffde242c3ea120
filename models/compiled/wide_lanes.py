"""Lanes of 128 bits, for a word with one bit a card when a deck has more than 64.

They take the bit operators, subtraction, `load`, `store`, `count_ones` and `where`, so one kernel
serves both widths: numba compiles it for whichever `new_words` made.
"""

import operator
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numba import extending

from rifflelab.models.arrays import Bools
from rifflelab.models.compiled.lanes import (
    LANES,
    WORD_BITS,
    Lanes,
    Node,
    Words,
    count_ones,
    load,
    store,
    where,
)

MOST_BITS = 2 * WORD_BITS
_LAST_BIT = WORD_BITS - 1


class Wide(NamedTuple):
    low: Lanes
    high: Lanes


def new_words(rows: int, bits: int) -> Words:
    """Zeros. Wide ones are [row, low or high, lane]."""
    return np.zeros((rows, LANES) if bits <= WORD_BITS else (rows, 2, LANES), dtype=np.uint64)


def words_of(flags: Bools, bits: int) -> Words:
    """Each row of flags as a word, the same in every lane."""
    words = new_words(len(flags), bits)
    padded = np.pad(flags, ((0, 0), (0, MOST_BITS - flags.shape[1])))
    halves = np.packbits(padded, axis=1, bitorder="little").view("<u8")
    words[:] = halves[:, :1] if bits <= WORD_BITS else halves[:, :, None]
    return words


def low_word(lanes: Lanes) -> Lanes:
    """The lowest 64 bits, whatever the width."""
    raise TypeError("lanes exist only in a kernel")


def _high_word(lanes: Lanes) -> Lanes:
    raise TypeError("lanes exist only in a kernel")


def _is_wide(kind: Node) -> bool:
    """Of the type of a value, or of an array."""
    return getattr(kind, "instance_class", None) is Wide or getattr(kind, "ndim", 0) == 3


def _define(name: Node, for_wide: Callable[..., Lanes], for_rest: Node = None) -> None:
    """What a kernel does for `name` when an argument is wide, and otherwise."""

    def choose(*kinds: Node) -> Node:
        return for_wide if any(map(_is_wide, kinds)) else for_rest

    extending.overload(name, strict=False, jit_options={"forceinline": True})(choose)


def _bitwise(each_word: Callable[[Lanes, Lanes], Lanes]) -> Callable[[Lanes, Lanes], Wide]:
    return lambda left, right: Wide(
        each_word(low_word(left), low_word(right)), each_word(_high_word(left), _high_word(right))
    )


def _minus(left: Wide, right: Lanes) -> Wide:
    high = left.high - _high_word(right)
    return Wide(left.low - low_word(right), where(left.low < low_word(right), high - 1, high))


def _shifted_up(lanes: Wide, places: Lanes) -> Wide:
    by = lanes.low & 0 | places
    within, is_far = by & _LAST_BIT, by > _LAST_BIT
    low, high = lanes.low << within, lanes.high << within | lanes.low >> 1 >> _LAST_BIT - within
    return Wide(where(is_far, 0, low), where(is_far, low, high))


def _shifted_down(lanes: Wide, places: Lanes) -> Wide:
    by = lanes.low & 0 | places
    within, is_far = by & _LAST_BIT, by > _LAST_BIT
    low, high = lanes.low >> within | lanes.high << 1 << _LAST_BIT - within, lanes.high >> within
    return Wide(where(is_far, high, low), where(is_far, 0, high))


def _where(flags: Lanes, if_true: Wide, if_false: Wide) -> Wide:
    return Wide(where(flags, if_true.low, if_false.low), where(flags, if_true.high, if_false.high))


def _store(words: Words, row: int, lanes: Wide) -> None:
    store(words[row], 0, lanes.low)
    store(words[row], 1, lanes.high)


_define(low_word, lambda lanes: lanes.low, lambda lanes: lanes)
_define(_high_word, lambda lanes: lanes.high, lambda lanes: 0)
_define(load, lambda words, row: Wide(load(words[row], 0), load(words[row], 1)))
_define(store, _store)
_define(count_ones, lambda lanes: count_ones(lanes.low) + count_ones(lanes.high))
_define(where, _where)
_define(operator.and_, _bitwise(operator.and_))
_define(operator.or_, _bitwise(operator.or_))
_define(operator.xor, _bitwise(operator.xor))
_define(operator.invert, lambda lanes: Wide(~lanes.low, ~lanes.high))
_define(operator.sub, _minus)
_define(operator.lshift, _shifted_up)
_define(operator.rshift, _shifted_down)
