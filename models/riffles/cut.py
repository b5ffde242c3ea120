"""The first step beyond GSR, and the form of all fuller ones: a person's own cut, plus terms."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from rifflelab.models.arrays import Floats, Ints
from rifflelab.models.riffles.base import Drop, RiffleModel, log_ratio

WILD_CUT_SHARE = 0.03
TIGHTEST_CUT = 0.3
"""No run of equal cuts proves that the next cannot be one card off."""


@dataclass(frozen=True)
class Term:
    """Something that, times its coefficient, is added to GSR's log odds of a switch."""

    value: Callable[[Drop], NDArray[Any]]
    prior_sd: float = 1.5


def priors_of(terms: Mapping[str, Term]) -> dict[str, tuple[float, float]]:
    return {name: (0.0, term.prior_sd) for name, term in terms.items()}


class Cut(RiffleModel):
    """GSR's drops after a cut with its own centre and spread.

    The centre is n expit(cut_centre) and the spread about exp(cut_spread) times GSR's, so both
    carry over to other deck sizes. The law is normal, but for a few cuts in a hundred that follow
    Student's t with three degrees of freedom, whose tails keep every cut possible.

    A subclass that is listed in the catalogue is fitted from its `terms`, so it must not override
    `switch_log_odds` or `first_log_odds`.
    """

    name = "cut"
    summary = "GSR's drops with your cut"
    terms: ClassVar[Mapping[str, Term]] = {}
    priors: ClassVar[Mapping[str, tuple[float, float]]] = {
        "cut_centre": (0.0, 0.5),
        "cut_spread": (0.0, 0.75),
    }

    def cut_weights(self, cards: int) -> Floats:
        scale = np.hypot(TIGHTEST_CUT, np.exp(min(self["cut_spread"], 20)) * np.sqrt(cards) / 2)
        squared = ((np.arange(cards + 1) - cards * expit(self["cut_centre"])) / scale) ** 2
        usual, wild = np.exp(-squared / 2), (1 + squared / 3) ** -2
        return np.asarray(
            (1 - WILD_CUT_SHARE) * usual / usual.sum() + WILD_CUT_SHARE * wild / wild.sum()
        )

    def first_log_odds(self, top: Ints, bottom: Ints) -> Floats:
        return log_ratio(bottom, top) + self.coefficients.get("bottom_first", 0.0)

    def switch_log_odds(self, drop: Drop) -> Floats:
        # Terms of one shape first: a sum is quickest before it has broadcast to the whole table.
        by_shape: dict[tuple[int, ...], Floats] = {}
        for name, value in _evaluate(tuple(self.terms.items()), drop):
            by_shape[value.shape] = by_shape.get(value.shape, 0.0) + self[name] * value
        return sum(by_shape.values(), start=drop.gsr_log_odds)


@lru_cache(maxsize=4)
def _evaluate(terms: tuple[tuple[str, Term], ...], drop: Drop) -> list[tuple[str, Floats]]:
    """Those that read the memory come last, since they make the sum as large as the table."""
    values = [(name, term.value(drop).astype(float)) for name, term in terms]
    return sorted(values, key=lambda named: named[1].shape[1])
