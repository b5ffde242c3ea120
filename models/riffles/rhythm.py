"""Hands as people have them: one packet sets the pace of the next, and a mash opens long."""

from typing import ClassVar

import numpy as np

from rifflelab.models.arrays import Bools, Floats
from rifflelab.models.riffles.base import Drop
from rifflelab.models.riffles.cut import Term
from rifflelab.models.riffles.hands import Hands

MOST_OVERHANG = 3.0


def _is_first_packet(drop: Drop) -> Bools:
    return np.asarray(drop.last_packet == 0)


def _overhang(drop: Drop) -> Floats:
    """By how much the half that fell first is still the larger, in square roots of the deck."""
    overhang = (drop.this_left - drop.other_left) / np.sqrt(drop.cards)
    return np.asarray(_is_first_packet(drop) * overhang.clip(-MOST_OVERHANG, MOST_OVERHANG))


RHYTHM_TERMS = {
    "after_2": Term(lambda drop: drop.last_packet >= 2),
    "after_3": Term(lambda drop: drop.last_packet >= 3),
    "after_2_from_2": Term(lambda drop: (drop.last_packet >= 2) & (drop.packet >= 2)),
    "after_3_from_2": Term(lambda drop: (drop.last_packet >= 3) & (drop.packet >= 2)),
    "first_packet": Term(_is_first_packet),
    "first_overhang": Term(_overhang),
}

# Habits that people seem to share are centred on Jacob Wood's 100 riffles, rounded. The rest are
# centred on no habit. The scales are a judgement, which docs/models.md explains.
PEOPLE = {
    "cut_centre": (0.0, 0.15),
    "cut_spread": (-0.7, 0.4),
    "bottom_first": (0.0, 1.0),
    "neatness": (0.6, 0.4),
    "from_2": (0.7, 0.3),
    "from_3": (-0.4, 0.35),
    "from_4": (0.5, 0.35),
    "top_half": (0.0, 0.35),
    "drift": (0.0, 0.6),
    "middle": (0.0, 0.6),
    "start_top": (0.0, 0.7),
    "start_bottom": (0.0, 0.7),
    "finish_top": (0.0, 0.7),
    "finish_bottom": (0.0, 0.7),
    "neatness_spread": (-1.3, 0.5),
    "after_2": (-0.6, 0.25),
    "after_3": (-0.3, 0.25),
    "after_2_from_2": (0.3, 0.25),
    "after_3_from_2": (0.1, 0.25),
    "first_packet": (0.0, 1.0),
    "first_overhang": (0.0, 0.7),
}


class Rhythm(Hands):
    """`hands`, with a memory of the last packet and priors that know what people are like.

    `after_k` below zero makes a packet longer when the last one had k cards or more, and
    `after_k_from_2` adds to that once the packet has two. `first_packet` below zero makes the
    first one long. `first_overhang` below zero keeps it going while its half is the larger, as
    when a small half is mashed into the middle of a large one.
    """

    name = "rhythm"
    summary = "adds rhythm, a mash's first packet"
    packets_remembered = 1
    terms: ClassVar = {**Hands.terms, **RHYTHM_TERMS}
    priors: ClassVar = PEOPLE
    prior_degrees_of_freedom = 4
