"""One person's hands: the halves differ, the riffle drifts, and some riffles are neater."""

from typing import ClassVar

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from rifflelab.models.arrays import Floats
from rifflelab.models.riffles.base import Drop
from rifflelab.models.riffles.clump import Clump
from rifflelab.models.riffles.cut import Term, priors_of

_NORMAL_POINTS, _NORMAL_WEIGHTS = hermegauss(5)


def _progress(drop: Drop) -> Floats:
    """From -1 as the first card falls to 1 at the last."""
    return np.interp(drop.left, [0, drop.cards], [1.0, -1.0])


def _start(drop: Drop) -> Floats:
    return np.exp(-np.maximum(drop.cards - 1 - drop.left, 0) / 2)


def _finish(drop: Drop) -> Floats:
    return np.exp(-(drop.left - 2) / 3)


HAND_TERMS = {
    "top_half": Term(lambda drop: np.where(drop.from_top, 0.5, -0.5), 1.0),
    "drift": Term(_progress, 1.0),
    "middle": Term(lambda drop: 1 / 3 - _progress(drop) ** 2, 1.0),
    "start_top": Term(lambda drop: _start(drop) * drop.from_top),
    "start_bottom": Term(lambda drop: _start(drop) * ~drop.from_top),
    "finish_top": Term(lambda drop: _finish(drop) * drop.from_top),
    "finish_bottom": Term(lambda drop: _finish(drop) * ~drop.from_top),
}


class Hands(Clump):
    """`clump`, and all that packet sizes miss.

    `top_half` above zero makes the top half's packets the shorter ones. `drift` makes the end
    neater than the beginning, and `middle` the middle neater than both. The start and finish terms
    fade over 2 and 3 cards. Each riffle shifts all its log odds by a normal amount with sd
    exp(neatness_spread).
    """

    name = "hands"
    summary = "adds halves, drift, ends, varying neatness"
    terms: ClassVar = {**Clump.terms, **HAND_TERMS}
    priors: ClassVar = {**Clump.priors, **priors_of(HAND_TERMS), "neatness_spread": (-1.2, 0.75)}

    def neatness_mixture(self) -> tuple[Floats, Floats]:
        spread = np.exp(min(self["neatness_spread"], 3))
        return _NORMAL_WEIGHTS / _NORMAL_WEIGHTS.sum(), spread * _NORMAL_POINTS
