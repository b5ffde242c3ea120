"""One person's way with a packet shuffle: overhand, strip, box and cut all have this law.

1. The number of packets k is a normal variable, rounded to 2, 3, ... n.
2. Their sizes are independent gamma variables on 1, 2, 3 ..., given that they add up to n. With
   shape 1 and equal means every way of breaking the deck is as likely, as in Pemantle's (1989)
   overhand. A large shape gives the near-equal packets of a strip.
3. Each packet lands on the pile or, out of turn, under it. It cannot go under straight after the
   packet at the bottom, which it would rejoin unseen. So each order comes about in one way only.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import log_softmax

from rifflelab.models.arrays import Floats, Ints

MOST_LOG_RATIO = 10.0
"""No coefficient of size goes past this, either way."""
_LEAST_SD = 0.25
"""In cards. Sizes that are any tighter may have no way of adding up."""


@dataclass(frozen=True)
class PacketLaw:
    packets: float
    packets_sd: float
    """These two are of the normal variable, before it is rounded and cut off."""
    evenness: float = 0.0
    """The logarithm of the gamma shape."""
    drift: float = 0.0
    first: float = 0.0
    last: float = 0.0
    """Log ratios of mean size: of late packets to early, and of an end one to the rest."""
    stray: float = 0.0
    """The chance that a packet which could land out of turn does."""

    def count_chances(self, cards: int) -> Floats:
        """Of 0, 1, ... `cards` packets."""
        return np.pad(np.exp(count_log_chances(self.packets, self.packets_sd, cards)), (2, 0))

    def size_log_weights(self, packet: Ints, count: Ints, cards: int) -> Floats:
        """[row, size], for each row's `packet` out of its `count`. Every packet has a row."""
        ends = self.first * (packet == 0) + self.last * (packet == count - 1)
        share = np.exp(ends + self.drift * (packet / (count - 1) - 0.5))
        mean = 1 + (cards - count) * share / np.bincount(count, share)[count]
        usual = cards / count
        shape = np.minimum(np.exp(self.evenness), (usual / _LEAST_SD) ** 2)
        # A rate that all packets share cancels. This one keeps the weight of n from underflowing.
        rate = shape / mean + np.maximum(1 - shape, 0) / usual
        sizes = np.arange(1, cards + 1)
        logs = np.outer(shape - 1, np.log(sizes)) - np.outer(rate, sizes)
        return np.column_stack([np.full(len(packet), -np.inf), log_softmax(logs, axis=1)])


def count_log_chances(centre: Floats | float, sd: Floats | float, cards: int) -> Floats:
    """Of 2, 3, ... `cards` packets, along the last axis."""
    return np.asarray(log_softmax(-0.5 * ((np.arange(2, cards + 1) - centre) / sd) ** 2, axis=-1))


@dataclass(frozen=True, eq=False)
class LearntLaw:
    """The best guess from so many `shuffles` of so many `cards`, and others that they allow."""

    law: PacketLaw
    draws: tuple[PacketLaw, ...] = field(repr=False)
    cards: int
    shuffles: int
    cautions: tuple[str, ...] = ()
