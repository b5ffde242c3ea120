"""Dealer-style clumps: how ready a hand is to let go after a packet of each length."""

from typing import ClassVar

from rifflelab.models.cut import Cut, Term, priors_of

PACKET_TERMS = {
    "after_1": Term(lambda drop: drop.packet == 1),
    "after_2": Term(lambda drop: drop.packet == 2),
    "after_3": Term(lambda drop: drop.packet == 3),
    "after_4": Term(lambda drop: drop.packet == 4),
}


class Clump(Cut):
    """`after_k` above zero ends packets of k cards sooner than GSR does (`after_4`: 4 or more).

    `bottom_first` above zero lets the bottom half fall first more often, which keeps the bottom
    card where it was.
    """

    name = "clump"
    summary = "adds packet sizes and the first half"
    terms: ClassVar = PACKET_TERMS
    priors: ClassVar = {**Cut.priors, "bottom_first": (0.0, 1.5), **priors_of(PACKET_TERMS)}
