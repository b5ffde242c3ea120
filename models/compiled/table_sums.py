"""The compiled sums over a riffle table, which `riffles/table.py` describes.

`start` is [cut, first half] and `switch` is [state, top left, bottom left], for one part.
"""

import numpy as np

from rifflelab.models.arrays import Floats, Ints, Patterns
from rifflelab.models.compiled.kernels import inlined, kernel
from rifflelab.models.riffles.state import StateMachine

_BAND = 64
"""Sizes of the top half that flow together: few enough to stay in the processor's cache."""
_at = np.uint64
"""An unsigned index, which numba need not test for counting from the end."""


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
            state = machine.following[_at(state), _at(switched)]
    return events


@kernel
def log_chances_of_drops(events: Ints, switch: Floats) -> Floats:
    """The log chance of each row of events."""
    log_chances, flat = np.zeros(len(events)), switch.ravel()
    for row in range(len(events)):
        product = 1.0
        for event in events[row]:
            switched = event % 2
            product *= 1 - switched + (2 * switched - 1) * flat[_at(event // 2)]
            if product < 1e-200:  # a logarithm for every card would be ten times slower
                log_chances[row] += np.log(product)
                product = 1.0
        log_chances[row] += np.log(product)
    return log_chances


@kernel
def state_chances(machine: StateMachine, start: Floats, switch: Floats, cuts: Ints) -> Floats:
    """The chance of one of those cuts, and of passing through [state, top left, bottom left]."""
    cards = len(start) - 1
    most_top, most_bottom = cuts.max(), cards - cuts.min()
    reach = np.zeros((len(switch), most_top + 1, most_bottom + 1))
    for cut in cuts:
        if cut:
            reach[machine.first[0], cut - 1, cards - cut] = start[cut, 0]
        if cut < cards:
            reach[machine.first[1], cut, cards - cut - 1] = start[cut, 1]
    for highest in range(most_top, -1, -_BAND):
        lowest = max(highest - _BAND + 1, 0)
        for left in range(min(highest + most_bottom, cards - 1), lowest - 1, -1):
            _drop_one(machine, reach, switch, left, max(left - most_bottom, lowest), highest)
    return reach


@inlined
def _drop_one(
    machine: StateMachine, reach: Floats, switch: Floats, left: int, lowest: int, highest: int
) -> None:
    """With `left` cards left, pass each state's chance on to the two that can follow it."""
    for state in range(len(switch)):
        half, here = machine.half[state], _at(state)
        on_stay, on_switch = _at(machine.following[state, 0]), _at(machine.following[state, 1])
        for top in range(lowest, min(left, highest) + 1):
            bottom = left - top
            chance = reach[here, _at(top), _at(bottom)]
            switched = chance * switch[here, _at(top), _at(bottom)]
            if bottom if half else top:
                reach[on_stay, _at(top - 1 + half), _at(bottom - half)] += chance - switched
            if top if half else bottom:
                reach[on_switch, _at(top - half), _at(bottom - 1 + half)] += switched


@kernel
def add_one_card_moves(machine: StateMachine, start: Floats, switch: Floats, moves: Floats) -> None:
    """The chance that the card at [position] goes to [position]."""
    # Where a card of the bottom half began depends on the cut, so each cut flows alone.
    for cut in range(len(start)):
        reach, rest = state_chances(machine, start, switch, np.array([cut])), len(moves) - cut
        for state, half in enumerate(machine.half):
            for top in range(cut + half):
                for bottom in range(rest + 1 - half):
                    began = cut + bottom if half else top
                    moves[_at(began), _at(top + bottom)] += reach[_at(state), _at(top), _at(bottom)]


@kernel
def both_drop_alike(machine: StateMachine, start: Floats, one: Floats, other: Floats) -> float:
    """Backwards: `rest` is the chance that two riffles in a state finish the same way."""
    cards, rest = len(start) - 1, np.ones(one.shape)
    for top in range(1, cards):
        for bottom in range(1, cards - top):
            for state, half in enumerate(machine.half):
                a, b = one[state, top, bottom], other[state, top, bottom]
                stayed = rest[machine.following[state, 0], top - 1 + half, bottom - half]
                switched = rest[machine.following[state, 1], top - half, bottom - 1 + half]
                rest[state, top, bottom] = a * b * switched + (1 - a) * (1 - b) * stayed
    total = 0.0
    for top in range(cards):
        total += start[top + 1, 0] * rest[machine.first[0], top, cards - 1 - top]
        total += start[top, 1] * rest[machine.first[1], top, cards - 1 - top]
    return total
