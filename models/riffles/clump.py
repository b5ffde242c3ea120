"""Dealer-style clumps: how ready a hand is to let go after a packet of each length."""

from typing import ClassVar

from rifflelab.models.riffles.cut import Cut, Term, priors_of

# Each length adds to the one before, so a length that was seldom seen borrows from its neighbour.
PACKET_TERMS = {
    "neatness": Term(lambda drop: drop.packet >= 1),
    "from_2": Term(lambda drop: drop.packet >= 2),
    "from_3": Term(lambda drop: drop.packet >= 3, 1.0),
    "from_4": Term(lambda drop: drop.packet >= 4, 1.0),
}


class Clump(Cut):
    """`neatness` above zero ends packets sooner than GSR does; `from_k` adds to it from k cards on.

    `bottom_first` above zero lets the bottom half fall first more often, which keeps the bottom
    card where it was.
    """

    name = "clump"
    summary = "adds packet sizes and the first half"
    terms: ClassVar = PACKET_TERMS
    priors: ClassVar = {**Cut.priors, "bottom_first": (0.0, 1.5), **priors_of(PACKET_TERMS)}
