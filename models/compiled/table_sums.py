"""The compiled sums over a riffle table, which `riffles/table.py` describes.

`start` is [cut, first half] and `switch` is [state, top left, bottom left], for one part.
A card changes the top half by one at most, so a sum keeps only two rows of the table, one for
each parity of `top left`. They stay in the processor's cache however large the table is.
"""

import numpy as np

from rifflelab.models.arrays import Floats, Ints, Patterns
from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.compiled.lanes import LANES, aligned_zeros, any_of, at, load, store
from rifflelab.models.riffles.state import StateMachine

_NEGLIGIBLE = 1e-280
"""A chance that is not passed on, since arithmetic near underflow is very slow."""


@kernel
def drop_events(machine: StateMachine, patterns: Patterns) -> Ints:
    """What each card after the first did, in drop order.

    An event is a flat index into [state, top left, bottom left, switched].
    """
    count, cards = patterns.shape
    events = np.empty((count, cards - 1), dtype=np.int64)
    for row in range(count):
        bottom, state = np.int64(patterns[row].sum()), machine.first[patterns[row, -1]]
        for position in range(cards - 1, 0, -1):
            bottom -= patterns[row, position]
            switched = int(patterns[row, position - 1] != patterns[row, position])
            cell = (state * (cards + 1) + position - bottom) * (cards + 1) + bottom
            events[row, cards - 1 - position] = cell * 2 + switched
            state = machine.following[at(state), at(switched)]
    return events


@kernel
def log_chances_of_drops(events: Ints, switch: Floats) -> Floats:
    """The log chance of each row of events."""
    log_chances, flat = np.zeros(len(events)), switch.ravel()
    for row in range(len(events)):
        product = 1.0
        for event in events[row]:
            switched = event % 2
            product *= 1 - switched + (2 * switched - 1) * flat[at(event // 2)]
            if product < 1e-200:  # a logarithm for every card would be ten times slower
                log_chances[row] += np.log(product)
                product = 1.0
        log_chances[row] += np.log(product)
    return log_chances


@kernel
def sums_by_state(
    machine: StateMachine, read_as: Ints, start: Floats, switch: Floats, values: Floats
) -> Floats:
    """For each state, the expected sum of `values` over the times that a riffle is in it.

    The machine may be finer than the table's: `read_as` is the table's state for each of its own.
    """
    cards, sums = len(start) - 1, np.zeros(len(read_as))
    reach = np.zeros((2, cards + 1, len(read_as)))  # bottom left is raised by 1, so -1 has a place
    for top in range(cards - 1, -1, -1):
        reach[top % 2, cards - top, machine.first[0]] += start[top + 1, 0]
        reach[top % 2, cards - top, machine.first[1]] += start[top, 1]
        for bottom in range(cards - 1 - top, -1, -1):
            for state, half in enumerate(machine.half):
                chance = reach[at(top % 2), at(bottom + 1), at(state)]
                reach[at(top % 2), at(bottom + 1), at(state)] = 0.0
                if chance > _NEGLIGIBLE:
                    entry = at(read_as[state]), at(top), at(bottom)
                    sums[state] += chance * values[entry]
                    switched = chance * switch[entry]
                    stays, switches = machine.following[state, 0], machine.following[state, 1]
                    on_stay = at((top + 1 - half) % 2), at(bottom + 1 - half), at(stays)
                    on_switch = at((top + half) % 2), at(bottom + half), at(switches)
                    reach[on_stay] += chance - switched
                    reach[on_switch] += switched
    return sums


def add_one_card_moves(machine: StateMachine, start: Floats, switch: Floats, moves: Floats) -> None:
    """The chance that the card at [position] goes to [position]."""
    in_order_read = np.ascontiguousarray(switch.transpose(1, 2, 0))
    reach = aligned_zeros((2 * len(start) * len(switch), LANES), np.float64)
    _follow_each_cut(machine, start, in_order_read, reach, moves)


@kernel
def _follow_each_cut(
    machine: StateMachine, start: Floats, switch: Floats, reach: Floats, moves: Floats
) -> None:
    """Where a card of the bottom half began depends on the cut, so each cut flows in its own lane.

    Here `switch` is [top left, bottom left, state]. `reach` has a row of lanes for each of
    [parity of top left, bottom left + 1, state].
    """
    cards, states = len(moves), switch.shape[-1]
    row_size, fallen = (cards + 1) * states, np.empty((2, LANES))
    for least in range(0, cards + 1, LANES):  # the cut in the first lane
        reach[:] = 0.0
        for top in range(min(least + LANES, cards) - 1, -1, -1):
            row, next_row = top % 2 * row_size, (top + 1) % 2 * row_size
            for half in range(2):
                cut = top + 1 - half
                if cut // LANES == least // LANES:
                    opened = row + (cards - top) * states + machine.first[half]
                    reach[opened, cut - least] += start[cut, half]
            for bottom in range(min(cards - least, cards - 1 - top), -1, -1):
                here = row + (bottom + 1) * states
                after_top, after_bottom = next_row + (bottom + 1) * states, here - states
                for half in range(2):  # pass each state's chance on to the two that can follow it
                    stay, change = (after_bottom, after_top) if half else (after_top, after_bottom)
                    total = none = load(reach, here) * 0.0
                    for state in range(half * states // 2, (half + 1) * states // 2):
                        chance = load(reach, here + state)
                        store(reach, here + state, none)
                        if any_of(chance > _NEGLIGIBLE):
                            switched = chance * switch[at(top), at(bottom), at(state)]
                            stays = stay + machine.following[at(state), 0]
                            switches = change + machine.following[at(state), 1]
                            store(reach, stays, load(reach, stays) + (chance - switched))
                            store(reach, switches, load(reach, switches) + switched)
                            total += chance
                    store(fallen, half, total)
                for lane in range(LANES):  # the card that has just fallen, from either half
                    moves[at(top), at(top + bottom)] += fallen[0, lane]
                for lane in range(min(LANES, cards - least - bottom)):
                    moves[at(least + lane + bottom), at(top + bottom)] += fallen[1, lane]


@kernel
def both_drop_alike(machine: StateMachine, start: Floats, one: Floats, other: Floats) -> float:
    """Backwards: `rest` is the chance that two riffles in a state finish the same way."""
    cards, total = len(start) - 1, 0.0
    rest = np.ones((2, cards, len(one)))  # [parity of top left, bottom left, state]
    for top in range(cards):
        for bottom in range(1, cards - top if top else 0):
            for state, half in enumerate(machine.half):
                a, b = one[state, at(top), at(bottom)], other[state, at(top), at(bottom)]
                stays, switches = at(machine.following[state, 0]), at(machine.following[state, 1])
                stayed = rest[at((top + 1 - half) % 2), at(bottom - half), stays]
                switched = rest[at((top + half) % 2), at(bottom - 1 + half), switches]
                rest[at(top % 2), at(bottom), state] = a * b * switched + (1 - a) * (1 - b) * stayed
        total += start[top + 1, 0] * rest[top % 2, cards - 1 - top, machine.first[0]]
        total += start[top, 1] * rest[top % 2, cards - 1 - top, machine.first[1]]
    return total
