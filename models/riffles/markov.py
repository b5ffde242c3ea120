"""The literature's clumpy and dealer riffle (Jonasson and Morris 2015)."""

from typing import ClassVar, Self

import numpy as np
from scipy.special import log_expit, logit

from rifflelab.models.arrays import Floats, Ints
from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.riffles.base import Drop, RiffleModel


class Markov(RiffleModel):
    """Each card comes from the same half as the last with chance `stay`; the cut is what results.

    A table is given the cut first, so each choice is weighed by the chance that the rest of the
    chain then uses up exactly the cards that are left.
    """

    name = "markov"
    summary = "one chance of staying in a half"
    priors: ClassVar = {"stay_log_odds": (0.0, 1.5)}

    @classmethod
    def staying(cls, stay: float) -> Self:
        return cls(stay_log_odds=float(logit(stay)))

    def cut_weights(self, cards: int) -> Floats:
        top = np.arange(cards + 1)
        return np.asarray(np.exp(self._log_rest(cards)[:, top, cards - top]).sum(axis=0))

    def first_log_odds(self, top: Ints, bottom: Ints) -> Floats:
        top_next, bottom_next = self._log_rest(int(top[0] + bottom[0]))[:, top, bottom]
        return np.asarray(bottom_next - top_next)

    def switch_log_odds(self, drop: Drop) -> Floats:
        top_next, bottom_next = self._log_rest(drop.cards)[:, drop.top_left, drop.bottom_left]
        towards_other = np.where(drop.from_top, 1, -1) * (bottom_next - top_next)
        return np.asarray(towards_other - self["stay_log_odds"])

    def _log_rest(self, cards: int) -> Floats:
        log_odds = self["stay_log_odds"]
        return _log_chances_of_rest(log_expit(log_odds), log_expit(-log_odds), cards)


@kernel
def _log_chances_of_rest(stay: float, switch: float, cards: int) -> Floats:
    """[half, t, b]: log chance that t + b cards, the first from `half`, hold t from the top."""
    impossible = -1e9  # finite, so that differences between unreachable states stay numbers
    rest = np.full((2, cards + 1, cards + 1), impossible)
    rest[0, 1, 0] = rest[1, 0, 1] = 0.0
    for left in range(1, cards):
        for top in range(left + 1):
            top_next, bottom_next = rest[0, top, left - top], rest[1, top, left - top]
            rest[0, top + 1, left - top] = np.logaddexp(stay + top_next, switch + bottom_next)
            rest[1, top, left - top + 1] = np.logaddexp(switch + top_next, stay + bottom_next)
    return rest
