"""Drawing riffles from a table, which is where every simulation spends its time."""

from math import ceil
from typing import NamedTuple

import numpy as np

from rifflelab.models.arrays import Floats, Ints
from rifflelab.models.compiled.kernels import inlined, kernel
from rifflelab.models.compiled.lane_maths import new_generators, random_word, uniform
from rifflelab.models.compiled.lanes import LANES, WORD_BITS, Words, load, look_up, store, where
from rifflelab.models.compiled.weaving import Packed
from rifflelab.models.riffles.state import StateMachine

_ROWS_AT_ONCE = 8
"""Each card waits on the one before it, so that many rows of lanes drop a card in turn."""
_SHORT = 2**31 - 1
"""A mask that tells the compiler that a number is short, and so is quick to multiply."""


class Openings(NamedTuple):
    """Each part, cut and first half of a table, as a flat index into its `start`."""

    below: Floats
    """The chance of an earlier opening, padded with 1 to a power of two."""
    cells: Ints
    """Where that part and cut lie in the flat `switch`."""


def openings_of(start: Floats, states: int) -> Openings:
    part, cut, _ = np.indices(start.shape).reshape(3, -1)
    side, running = start.shape[1], start.cumsum()
    below = np.ones(1 << start.size.bit_length())
    below[: start.size] = np.append(0, running[:-1]) / running[-1]
    cells = (part * states * side + cut) * side + side - 1 - cut
    return Openings(below, cells)


def draw_packed(
    machine: StateMachine, openings: Openings, switch: Floats, count: int, rng: np.random.Generator
) -> Packed:
    cards = switch.shape[-1] - 1
    rows = _ROWS_AT_ONCE * ceil(count / LANES / _ROWS_AT_ONCE)
    packed = np.zeros((ceil(cards / WORD_BITS), rows, LANES), dtype=np.uint64)
    _drop_cards(machine, openings, switch, new_generators(rng), packed)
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
    machine: StateMachine, openings: Openings, switch: Floats, generators: Words, packed: Packed
) -> None:
    """Fill in `packed`, which is [word, row, lane]."""
    # A cell is where a lane's part and cards left lie in the flat `switch`, but for its state.
    side, memories, following = switch.shape[-1], len(machine.memories), machine.following
    layer_size, is_small = side * side & _SHORT, len(following) <= 8
    # A machine of eight states fits in two words, a byte a state, which spares a look-up.
    stays, switches = (following[:8].T << 8 * np.arange(len(following[:8]))).sum(axis=1)
    cells = np.zeros((_ROWS_AT_ONCE, LANES), dtype=np.uint64)
    states = cells.copy()
    for first in range(0, packed.shape[1], _ROWS_AT_ONCE):
        _open(openings, generators, states)
        for row in range(_ROWS_AT_ONCE):
            opening = load(states, row)
            store(cells, row, look_up(openings.cells, opening))
            store(states, row, where(opening & 1 > 0, machine.first[1], machine.first[0]))
        for position in range(side - 2, -1, -1):
            words, random = packed[position // WORD_BITS], load(cells, 0)
            for row in range(_ROWS_AT_ONCE):
                random = random << 32 if row % 2 else random_word(generators)  # 32 bits a card
                state, twice = load(states, row) & _SHORT, load(words, first + row) << 1
                is_top = state < memories
                cell = load(cells, row) - where(is_top, side, 1)  # one card fewer in that half
                switched = uniform(random >> 32 << 32) < look_up(switch, cell + state * layer_size)
                if is_small:
                    state = where(switched, switches, stays) >> (state << 3) & 255
                else:
                    state = look_up(following, 2 * state + where(switched, 1, 0))
                store(words, first + row, where(is_top, twice, twice | 1))
                store(cells, row, cell)
                store(states, row, state)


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
