"""Drawing riffles from a table, which is where every simulation spends its time."""

from math import ceil
from typing import NamedTuple

import numpy as np

from rifflelab.models.arrays import Floats, Ints, inlined, kernel
from rifflelab.models.compiled.lane_maths import new_generators, random_word, uniform
from rifflelab.models.compiled.lanes import (
    LANES,
    WORD_BITS,
    Words,
    load,
    look_up,
    same_bits,
    store,
    where,
)
from rifflelab.models.compiled.table_sums import PACKET_CLASSES
from rifflelab.models.compiled.weaving import Packed

_ROWS_AT_ONCE = 8
"""Each card waits on the one before it, so that many rows of lanes drop a card in turn."""


class Openings(NamedTuple):
    """Each part, cut and first half of a table, as a flat index into its `start`."""

    below: Floats
    """The chance of an earlier opening, padded with 1 to a power of two."""
    cells: Floats
    """Where that part and cut lie in the flat `switch`: whole numbers, in the bits of floats."""


def openings_of(start: Floats) -> Openings:
    part, cut, _ = np.indices(start.shape).reshape(3, -1)
    side, running = start.shape[1], start.cumsum()
    below = np.ones(1 << start.size.bit_length())
    below[: start.size] = np.append(0, running[:-1]) / running[-1]
    cells = (part * 2 * PACKET_CLASSES * side + cut) * side + side - 1 - cut
    return Openings(below, cells.astype(np.uint64).view(float))


def draw_packed(openings: Openings, switch: Floats, count: int, rng: np.random.Generator) -> Packed:
    cards = switch.shape[-1] - 1
    rows = _ROWS_AT_ONCE * ceil(count / LANES / _ROWS_AT_ONCE)
    packed = np.zeros((ceil(cards / WORD_BITS), rows, LANES), dtype=np.uint64)
    _drop_cards(openings, switch.ravel(), cards, new_generators(rng), packed)
    return np.ascontiguousarray(packed.reshape(len(packed), -1)[:, :count])


def draw_evenly(cards: int, count: int, rng: np.random.Generator) -> Packed:
    packed = rng.bit_generator.random_raw((ceil(cards / WORD_BITS), count))
    packed[-1] >>= np.uint64(-cards % WORD_BITS)
    return packed


def count_heads(tosses: int, count: int, rng: np.random.Generator) -> Ints:
    """Binomial(tosses, 1/2), quicker than numpy draws it."""
    return np.asarray(np.bitwise_count(draw_evenly(tosses, count, rng)).sum(axis=0, dtype=np.int64))


@kernel
def _drop_cards(
    openings: Openings, switch: Floats, cards: int, generators: Words, packed: Packed
) -> None:
    """Fill in `packed`, which is [word, row, lane]."""
    # A state is a cell, for the part and the cards left, plus a layer, for the half and packet.
    side = cards + 1
    layer_size = side * side
    bottom_layers = PACKET_CLASSES * layer_size
    cells = np.zeros((_ROWS_AT_ONCE, LANES), dtype=np.uint64)
    layers = cells.copy()
    for first in range(0, packed.shape[1], _ROWS_AT_ONCE):
        _open(openings, generators, layers)
        for row in range(_ROWS_AT_ONCE):
            opening = load(layers, row)
            store(cells, row, same_bits(look_up(openings.cells, opening)))
            store(layers, row, (opening & 1) * bottom_layers)
        for position in range(cards - 1, -1, -1):
            words, random = packed[position // WORD_BITS], load(cells, 0)
            for row in range(_ROWS_AT_ONCE):
                random = random << 32 if row % 2 else random_word(generators)  # 32 bits a card
                layer, twice = load(layers, row), load(words, first + row) << 1
                is_top = layer < bottom_layers
                cell = load(cells, row) - where(is_top, side, 1)  # one card fewer in that half
                switches = uniform(random >> 32 << 32) < look_up(switch, cell + layer)
                other = where(is_top, bottom_layers, 0)
                longer = layer + layer_size
                longer = where(longer + other < 2 * bottom_layers, longer, layer)
                store(words, first + row, where(is_top, twice, twice | 1))
                store(cells, row, cell)
                store(layers, row, where(switches, other, longer))


@inlined
def _open(openings: Openings, generators: Words, drawn: Words) -> None:
    """Draw an opening for every lane, by binary search."""
    uniforms = np.empty(drawn.shape)
    for row in range(len(drawn)):
        store(uniforms, row, uniform(random_word(generators)))
    drawn[:], stride = 0, len(openings.below) // 2
    while stride:
        for row in range(len(drawn)):
            later = load(drawn, row) + stride
            is_later = look_up(openings.below, later) < load(uniforms, row)
            store(drawn, row, where(is_later, later, later - stride))
        stride //= 2
