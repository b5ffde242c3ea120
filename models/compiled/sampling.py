"""Drawing riffles from a table, which is where every simulation spends its time."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np

from rifflelab.models.arrays import Floats, Ints
from rifflelab.models.compiled.jumps import can_jump, drop_by_jumps, empty_columns
from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.compiled.lane_maths import (
    fill_randomly,
    new_generators,
    new_random_shorts,
    random_words,
    uniform,
)
from rifflelab.models.compiled.lanes import (
    LANES,
    ROWS_AHEAD,
    WORD_BITS,
    Shorts,
    Words,
    as_words,
    load,
    look_up_row,
    prefetch_row,
    store,
    where,
)
from rifflelab.models.compiled.openings import draw_openings, first_cards, openings_after
from rifflelab.models.compiled.weaving import Packed
from rifflelab.models.riffles.state import StateMachine

FEWEST_FOR_JUMPS = 4000
"""A smaller batch is likely to be from a table that is used too little to repay filling them in."""


@dataclass(frozen=True, eq=False)
class DropSampler:
    """For a table's drops, after whatever openings. `switch` is [part, state, top, bottom left]."""

    machine: StateMachine
    switch: Floats
    is_much_used: bool = False

    def __post_init__(self) -> None:
        if self.switch.size > 2**32:
            raise ValueError(f"a table of {self.switch.size:,} chances is too large to sample")

    def draw(self, opening_columns: Ints, count: int, rng: np.random.Generator) -> Packed:
        generators = new_generators(rng)
        openings = draw_openings(opening_columns, ceil(count / LANES), generators)
        return self._drop(openings, count, generators)

    def draw_after(self, after_cuts: Floats, cuts: Ints, rng: np.random.Generator) -> Packed:
        openings = openings_after(after_cuts, cuts, rng.random(len(cuts)))
        return self._drop(openings, len(cuts), new_generators(rng))

    def _drop(self, openings: Words, count: int, generators: Words) -> Packed:
        # numba takes arrays in far less time than the tuple that holds them.
        law = self.machine.first, self.machine.following, self.switch
        if (count >= FEWEST_FOR_JUMPS or self.is_much_used) and self._jump_columns is not None:
            packed = drop_by_jumps(*law, self._jump_columns, openings, generators)
        else:
            packed = _drop_singly(*law, openings, generators)
        return np.ascontiguousarray(packed.reshape(len(packed), -1)[:, :count])

    @cached_property
    def _jump_columns(self) -> Shorts | None:
        return empty_columns(self.switch) if can_jump(self.switch) else None


def draw_evenly(cards: int, count: int, rng: np.random.Generator) -> Packed:
    packed = random_words(rng, ceil(cards / WORD_BITS), count)
    packed[-1] >>= np.uint64(-cards % WORD_BITS)
    return packed


def count_heads(tosses: int, count: int, rng: np.random.Generator) -> Ints:
    """Binomial(tosses, 1/2), quicker than numpy draws it."""
    return np.asarray(np.bitwise_count(draw_evenly(tosses, count, rng)).sum(axis=0, dtype=np.int64))


@kernel
def _drop_singly(
    first: Ints, following: Ints, switch: Floats, openings: Words, generators: Words
) -> Packed:
    """Patterns as [word, row, lane]. All riffles drop a card before any drops the next."""
    rows, (_, state_count, side, _) = len(openings), switch.shape
    packed, (unsplit, randoms) = first_cards(openings, side - 1), new_random_shorts(rows)
    cells = np.zeros((rows + ROWS_AHEAD, LANES), dtype=np.uint32)  # as flat indices into `switch`
    states, after = np.empty((rows, LANES), dtype=np.uint32), following.astype(np.uint32)
    for row in range(rows):
        for lane in range(LANES):
            part_and_cut, half = divmod(np.int64(openings[row, lane]), 2)
            part, cut = divmod(part_and_cut, side)
            top, bottom = cut - 1 + half, side - 1 - cut - half
            states[row, lane] = first[half]
            cells[row, lane] = ((part * state_count + first[half]) * side + top) * side + bottom
    for position in range(side - 3, -1, -1):
        words = packed[position // WORD_BITS]
        fill_randomly(unsplit, generators)
        for row in range(rows):
            prefetch_row(switch, cells, row + ROWS_AHEAD)
            switched = uniform(as_words(load(randoms, row)) << 32) < look_up_row(switch, cells, row)
            was = load(states, row)
            store(states, row, where(switched, was << 1 | 1, was << 1))
            state = look_up_row(after, states, row)
            is_top, twice = state < state_count // 2, load(words, row) << 1
            cell = load(cells, row) + (state - was) * (side * side)
            store(cells, row, where(is_top, cell - side, cell - 1))  # one card fewer in that half
            store(states, row, state)
            store(words, row, where(is_top, twice, twice | 1))
    return packed
