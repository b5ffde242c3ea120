"""A mash: a small half is pushed into a large one, whose end hangs out as one long packet."""

from typing import ClassVar

import numpy as np

from rifflelab.models.arrays import Bools, Floats
from rifflelab.models.riffles.base import Drop
from rifflelab.models.riffles.cut import Term, priors_of
from rifflelab.models.riffles.hands import Hands

MOST_OVERHANG = 3.0


def _is_first_packet(drop: Drop) -> Bools:
    return np.asarray(drop.last_packet == 0)


def _overhang(drop: Drop) -> Floats:
    """By how much the half that fell first is still the larger, in square roots of the deck."""
    overhang = (drop.this_left - drop.other_left) / np.sqrt(drop.cards)
    return np.asarray(_is_first_packet(drop) * overhang.clip(-MOST_OVERHANG, MOST_OVERHANG))


FIRST_PACKET_TERMS = {"first_packet": Term(_is_first_packet), "first_overhang": Term(_overhang)}


class Mash(Hands):
    """`hands`, with terms for the packet at the bottom of the deck, which falls first.

    `first_packet` below zero makes it long. `first_overhang` below zero keeps it going while its
    half is the larger. The priors are wide, because a mash is little like a riffle.
    """

    name = "mash"
    summary = "adds a long first packet"
    packets_remembered = 1
    terms: ClassVar = {**Hands.terms, **FIRST_PACKET_TERMS}
    priors: ClassVar = {**Hands.priors, **priors_of(FIRST_PACKET_TERMS)}
