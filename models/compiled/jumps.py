"""Dropping four cards at a look-up, for large batches of riffles.

A jump is the fall of the cards at positions 4k + 3 down to 4k, and k is its level. It starts from a
cell: a part of the mixture, the cards left in the top half, and a state. Each cell has an alias
table of the 16 ways for those cards to fall, which just fills one line of the processor's cache.
A column is 32 bits, from the highest down:

    the first bits of its share | its alias | the state after the alias | the state after its own

A random number that starts with the same bits is a tie, which the rest of the share settles.

Most cells are never reached, so each is filled in when a riffle first needs it. That takes no
random numbers, so no result depends on what was drawn before, and threads can share the columns.
"""

from math import prod

import numpy as np

from rifflelab.models.arrays import Floats, Ints
from rifflelab.models.compiled.alias import alias_table
from rifflelab.models.compiled.kernels import inlined, kernel
from rifflelab.models.compiled.lane_maths import fill_randomly, new_random_shorts
from rifflelab.models.compiled.lanes import (
    LANES,
    ROWS_AHEAD,
    WORD_BITS,
    Shorts,
    Words,
    aligned_zeros,
    any_of,
    at,
    count_ones,
    load,
    look_up_row,
    prefetch_row,
    store,
    where,
)
from rifflelab.models.compiled.openings import first_cards
from rifflelab.models.compiled.weaving import Packed

JUMP = 4
WAYS = 2**JUMP
MOST_STATES = 256
"""With more, so few bits are left for a share that ties would be common."""
MOST_BYTES = 2**26
_CELL_BYTES = 4 * WAYS


def can_jump(switch: Floats) -> bool:
    return len(switch[0]) <= MOST_STATES and prod(_cells(switch)) * _CELL_BYTES <= MOST_BYTES


def empty_columns(switch: Floats) -> Shorts:
    """[level, part, top left, state, way], with 0 for a column that is not filled in."""
    return aligned_zeros((*_cells(switch), WAYS), np.uint32)


def _cells(switch: Floats) -> tuple[int, ...]:
    """There is room for a power of two of states, so that a state is some bits of an index."""
    parts, states, side, _ = switch.shape
    return len(range(0, side - 2, JUMP)), parts, side, 1 << (states - 1).bit_length()


@kernel
def drop_by_jumps(
    first: Ints,
    following: Ints,
    switch: Floats,
    columns: Shorts,
    openings: Words,
    generators: Words,
) -> Packed:
    """Patterns as [word, row, lane]. All riffles make a jump before any makes the next."""
    cards, rows, bits = switch.shape[-1] - 1, len(openings), count_ones(at(columns.shape[3] - 1))
    packed, (unsplit, randoms) = first_cards(openings, cards), new_random_shorts(rows)
    chosen = np.zeros((rows + ROWS_AHEAD, LANES), dtype=np.uint32)  # as flat indices into a level
    settled = np.empty((1, LANES), dtype=np.uint32)
    fill_randomly(unsplit, generators)
    for row in range(rows):
        for lane in range(LANES):
            part_and_cut, half = np.int64(openings[row, lane]) >> 1, openings[row, lane] & 1
            cell = (part_and_cut + half - 1) << bits | first[at(half)]
            chosen[row, lane] = cell << JUMP | randoms[row, lane] & WAYS - 1
    for level in range(len(columns) - 1, -1, -1):
        here, words = columns[level], packed[level * JUMP // WORD_BITS]
        falling = min(JUMP, cards - 1 - level * JUMP)
        for row in range(ROWS_AHEAD):  # a small batch has no others
            prefetch_row(here, chosen, row)
        fill_randomly(unsplit, generators)
        for row in range(rows):
            prefetch_row(here, chosen, row + ROWS_AHEAD)
            column, random = look_up_row(here, chosen, row), load(randoms, row)
            if any_of(where(column > 0, column ^ random, 0) < WAYS << 2 * bits):  # empty, or tied
                indices, found = chosen[row], settled[0]
                _settle(following, switch, level, here, indices, randoms[row], generators, found)
                column = load(settled, 0)
            index, is_own = load(chosen, row), random < column
            way = where(is_own, index, column >> 2 * bits) & WAYS - 1
            state = where(is_own, column, column >> bits) & (1 << bits) - 1
            part_and_top = (index >> bits + JUMP) - falling + count_ones(way)
            # The lowest random bits have decided nothing, so they choose the next column.
            store(chosen, row, (part_and_top << bits | state) << JUMP | random & WAYS - 1)
            store(words, row, load(words, row) << falling | way)
    return packed


@kernel
def _settle(
    following: Ints,
    switch: Floats,
    level: int,
    here: Shorts,
    indices: Shorts,
    randoms: Shorts,
    generators: Words,
    found: Shorts,
) -> None:
    """Find each lane's column. After a tie, its own way and its alias are both the winner."""
    bits, flat = count_ones(at(here.shape[2] - 1)), here.ravel()
    rest = (WAYS << 2 * bits) - 1  # the bits of a share for which a column has no room
    for lane in range(LANES):
        found[lane] = flat[indices[lane]]
        if found[lane] and found[lane] ^ randoms[lane] > rest:
            continue
        cell, own = divmod(np.int64(indices[lane]), WAYS)
        part, top = divmod(cell >> bits, here.shape[1])
        chances, states = _ways(following, switch[part], level, top, cell & (1 << bits) - 1)
        shares, aliases = alias_table(chances)
        for way, alias in enumerate(aliases):
            outcomes = (alias << bits | states[at(alias)]) << bits | states[way]
            flat[at(cell * WAYS + way)] = shares[way] & ~rest | outcomes
        found[lane] = flat[indices[lane]]
        if found[lane] ^ randoms[lane] <= rest:
            finer = np.empty((1, LANES), dtype=np.uint64)
            fill_randomly(finer, generators)
            winner = own if np.int64(finer[0, 0]) & rest < shares[own] & rest else aliases[own]
            indices[lane] = cell * WAYS + winner
            found[lane] = (winner << bits | states[winner]) << bits | states[winner]


@inlined
def _ways(following: Ints, switch: Floats, level: int, top: int, state: int) -> tuple[Floats, Ints]:
    """The chance of each way to jump from a cell, and the state after it."""
    left = min(JUMP * level + JUMP, switch.shape[-1] - 2)
    chances, states = np.zeros(WAYS), np.zeros(WAYS, dtype=np.int64)
    chances[0], states[0] = 1.0, state
    for fallen in range(left - JUMP * level):
        for way in range(2**fallen - 1, -1, -1):  # downwards, as each becomes two later ones
            chance, was = chances[at(way)], at(states[at(way)])
            tops = top - fallen + count_ones(at(way))
            # A way with no chance may have overdrawn a half, and so lie outside the table.
            to_other = switch[was, at(tops), at(left - fallen - tops)] if chance else 0.0
            on_stay = 2 * way + (was >= at(len(following) // 2))
            stay, change = at(on_stay), at(on_stay ^ 1)
            chances[stay], states[stay] = chance * (1 - to_other), following[was, 0]
            chances[change], states[change] = chance * to_other, following[was, 1]
    return chances, states
