"""The compiled sums over a riffle table. `table.py` says what `start` and `switch` hold."""

import numpy as np

from rifflelab.models.arrays import Floats, Ints, Patterns, kernel

PACKET_CLASSES = 4
"""A table tells packets of 1, 2, 3 and 4 or more cards apart."""


@kernel
def drop_events(patterns: Patterns) -> Ints:
    """What each card after the first did, in drop order.

    An event is a flat index into [last half, packet, top left, bottom left, switched].
    """
    count, cards = patterns.shape
    events = np.empty((count, cards - 1), dtype=np.int64)
    for row in range(count):
        bottom, packet = np.int64(0), 0
        for position in range(cards):
            bottom += patterns[row, position]
        for position in range(cards - 1, 0, -1):
            half = np.int64(patterns[row, position])
            bottom -= half
            switched = int(patterns[row, position - 1] != half)
            state = (half * PACKET_CLASSES + packet) * (cards + 1) + position - bottom
            events[row, cards - 1 - position] = (state * (cards + 1) + bottom) * 2 + switched
            packet = min(packet + 1, PACKET_CLASSES - 1) * (1 - switched)
    return events


@kernel
def log_chances_of_drops(events: Ints, switch: Floats) -> Floats:
    """The log chance of each row of events under each part; `switch` is [part, flat state]."""
    log_chances = np.zeros((len(switch), len(events)))
    for part in range(len(switch)):
        for row in range(len(events)):
            product = 1.0
            for event in events[row]:
                switched = event % 2
                product *= 1 - switched + (2 * switched - 1) * switch[part, event // 2]
                if product < 1e-200:  # a logarithm for every card would be ten times slower
                    log_chances[part, row] += np.log(product)
                    product = 1.0
            log_chances[part, row] += np.log(product)
    return log_chances


@kernel
def state_chances(start: Floats, switch: Floats, longest: int) -> Floats:
    """The chance of passing through [part, last half, packet so far - 1, top left, bottom left].

    Packets of `longest` cards or more share the last class.
    """
    cards = switch.shape[-1] - 1
    reach = np.zeros((len(switch), 2, longest, cards + 1, cards + 1))
    for part in range(len(switch)):
        for cut in range(cards):
            reach[part, 0, 0, cut, cards - 1 - cut] = start[part, cut + 1, 0]
            reach[part, 1, 0, cut, cards - 1 - cut] = start[part, cut, 1]
        _flow(reach[part], switch[part], cards - 1, cards - 1)
    return reach


@kernel
def one_card_moves(start: Floats, switch: Floats) -> Floats:
    """The chance that one riffle takes the card at [position] to [position]."""
    cards = switch.shape[-1] - 1
    moves = np.zeros((cards, cards))
    for part in range(len(switch)):
        # Where a card of the bottom half began depends on the cut, so each cut flows alone.
        for cut in range(cards + 1):
            rest = cards - cut
            reach = np.zeros((2, PACKET_CLASSES, cut + 1, rest + 1))
            if cut:
                reach[0, 0, cut - 1, rest] = start[part, cut, 0]
            if rest:
                reach[1, 0, cut, rest - 1] = start[part, cut, 1]
            _flow(reach, switch[part], cut, rest)
            for packet in range(PACKET_CLASSES):
                for top in range(cut + 1):
                    for bottom in range(rest + 1):
                        if top < cut:
                            moves[top, top + bottom] += reach[0, packet, top, bottom]
                        if bottom < rest:
                            moves[cut + bottom, top + bottom] += reach[1, packet, top, bottom]
    return moves


@kernel
def _flow(reach: Floats, switch: Floats, most_top: int, most_bottom: int) -> None:
    """Pass each state's chance on to the two states that can follow it."""
    longest = reach.shape[1]
    for top in range(most_top, -1, -1):
        for bottom in range(most_bottom, -1, -1):
            for packet in range(longest):
                longer = min(packet + 1, longest - 1)
                after_top, after_bottom = (
                    reach[0, packet, top, bottom],
                    reach[1, packet, top, bottom],
                )
                kind = min(packet, PACKET_CLASSES - 1)
                to_bottom = after_top * switch[0, kind, top, bottom]
                to_top = after_bottom * switch[1, kind, top, bottom]
                if top:
                    reach[0, longer, top - 1, bottom] += after_top - to_bottom
                    reach[0, 0, top - 1, bottom] += to_top
                if bottom:
                    reach[1, longer, top, bottom - 1] += after_bottom - to_top
                    reach[1, 0, top, bottom - 1] += to_bottom
