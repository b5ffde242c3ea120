"""Hands as people have them: one packet sets the pace of the next."""

from typing import ClassVar

from rifflelab.models.riffles.cut import Term, priors_of
from rifflelab.models.riffles.mash import Mash

RHYTHM_TERMS = {
    "after_2": Term(lambda drop: drop.last_packet >= 2, 1.0),
    "after_3": Term(lambda drop: drop.last_packet >= 3, 0.5),
    "after_2_from_2": Term(lambda drop: (drop.last_packet >= 2) & (drop.packet >= 2), 0.5),
    "after_3_from_2": Term(lambda drop: (drop.last_packet >= 3) & (drop.packet >= 2), 0.5),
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
    "first_packet": (0.0, 1.0),
    "first_overhang": (0.0, 0.7),
    "after_2": (-0.6, 0.25),
    "after_3": (-0.3, 0.25),
    "after_2_from_2": (0.3, 0.25),
    "after_3_from_2": (0.1, 0.25),
}


class Rhythm(Mash):
    """The fullest model, and the one whose priors know what people are like.

    `after_k` below zero makes a packet longer when the last one had k cards or more, and
    `after_k_from_2` adds to that once the packet has two.
    """

    name = "rhythm"
    summary = "adds rhythm, and what people are like"
    terms: ClassVar = {**Mash.terms, **RHYTHM_TERMS}
    priors: ClassVar = PEOPLE
    prior_degrees_of_freedom = 4
    wide_priors: ClassVar = {**Mash.priors, **priors_of(RHYTHM_TERMS)}
