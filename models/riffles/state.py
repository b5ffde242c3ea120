"""What a riffle remembers between two cards: one state machine, which every kernel reads."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from rifflelab.models.arrays import Ints

Memory = tuple[int, ...]
"""The length of the packet so far, up to some limit, then whatever else a model remembers."""


class StateMachine(NamedTuple):
    """A state is the last card's half and a memory. The top half's states come first."""

    first: Ints
    """[half]: the state once the first card has fallen from that half."""
    following: Ints
    """[state, 0 for a stay or 1 for a switch]: the state once the next card has fallen."""
    half: Ints
    """[state]: 0 for the top half, 1 for the bottom half."""
    memories: Ints
    """[memory, entry]: those of one half's states, in order. The other half's are the same."""

    def __hash__(self) -> int:
        return id(self)  # so that caches can be keyed by it, though it holds arrays

    def shape(self, cards: int) -> tuple[int, int, int, int]:
        """Of a table's [last half, memory, top left, bottom left]."""
        return 2, len(self.memories), cards + 1, cards + 1

    def counting_packets_to(self, longest: int) -> "StateMachine":
        """One whose memory is the packet's length, then the number of this machine's memory."""

        def after(memory: Memory, switched: bool) -> Memory:
            own = self.following[memory[1], int(switched)] % len(self.memories)
            return *_packet_after(memory, switched, longest), own

        return remembering((1, self.first[0]), after)


def remembering(first: Memory, after: Callable[[Memory, bool], Memory]) -> StateMachine:
    """The machine with every memory that `after(memory, switched)` can reach from `first`."""
    found = [first]
    for memory in found:
        found += {after(memory, False), after(memory, True)}.difference(found)
    count = len(found)
    steps = np.array([[found.index(after(each, s)) for s in (False, True)] for each in found])
    halves = np.arange(2 * count) // count
    following = np.tile(steps, (2, 1)) + count * (halves[:, None] ^ [0, 1])
    return StateMachine(np.array([0, count]), following, halves, np.array(found))


def _packet_after(memory: Memory, switched: bool, longest: int = 4) -> Memory:
    return (1 if switched else min(memory[0] + 1, longest),)


@cache
def remembering_packets(count: int) -> StateMachine:
    """One whose memory is the packet so far, then the last `count` packets, latest first.

    The packet so far is 1, 2, 3, or 4 for four and more. A finished one is 1, 2, 3 for three and
    more, or 0 if there has been none.
    """

    def after(memory: Memory, switched: bool) -> Memory:
        earlier = (min(memory[0], 3), *memory[1:]) if switched else memory[1:]
        return *_packet_after(memory, switched), *earlier[:count]

    return remembering((1,) + (0,) * count, after)


PACKET_SO_FAR = remembering_packets(0)
