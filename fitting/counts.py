"""What can be counted in each riffle, with no model."""

from dataclasses import dataclass

import numpy as np

from rifflelab.models.arrays import Bools, Ints, Patterns, cuts_of, kernel
from rifflelab.models.table import SHARE_CLASSES


@dataclass(frozen=True, eq=False)
class Counts:
    """One entry a riffle."""

    by_size: Ints
    """[size - 1, riffle]: packets of 1, 2, 3, 4 and 5 or more cards."""
    packets: Ints
    first_packet: Ints
    last_packet: Ints
    equal_neighbours: Ints
    """Packets of the same size as the one before."""
    top_stays: Bools
    bottom_stays: Bools


def count_packets(patterns: Patterns) -> Counts:
    by_size, first, last, equal = _walk_packets(patterns)
    cuts = cuts_of(patterns)
    return Counts(
        by_size,
        by_size.sum(axis=0),
        first,
        last,
        equal,
        top_stays=(patterns[:, 0] == 0) | (cuts == 0),
        bottom_stays=(patterns[:, -1] == 1) | (cuts == patterns.shape[1]),
    )


@kernel
def _walk_packets(patterns: Patterns) -> tuple[Ints, Ints, Ints, Ints]:
    count, cards = patterns.shape
    by_size = np.zeros((SHARE_CLASSES, count), dtype=np.int64)
    first, last = np.zeros(count, dtype=np.int64), np.zeros(count, dtype=np.int64)
    equal = np.zeros(count, dtype=np.int64)
    for row in range(count):
        size = 0
        for position in range(cards - 1, -1, -1):
            size += 1
            if position == 0 or patterns[row, position - 1] != patterns[row, position]:
                by_size[min(size, SHARE_CLASSES) - 1, row] += 1
                equal[row] += size == last[row]
                first[row] = first[row] or size
                last[row], size = size, 0
    return by_size, first, last, equal
