"""An estimate of the distance, which comes long before a proof's limits close.

A deck's reverse anneal puts log L too high, and its forward one too low, by about the same amount.
So take the midpoint, and shrink the midpoints' spread to what the two anneals share. It is neither
a bound nor unbiased, and can be trusted only while the anneals' noise is low.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from rifflelab.comparison.proof.annealer import LogRatios
from rifflelab.comparison.proof.brackets import terms_above
from rifflelab.models.arrays import Floats

MOST_NOISE = 1.5
"""Past this, the estimate may be off by a tenth or more, in either direction."""
QUOTABLE_NOISE, QUOTABLE_ERROR = 1.0, 0.0125
"""Within these, it is good to 0.05: `benchmarks/verdicts.py distance` holds it to that."""
_RESAMPLES = 200


@dataclass(frozen=True)
class Midpoint:
    value: float
    error: float
    """Its standard error, for want of more decks."""
    noise: float
    """The variance of one anneal's log L."""
    ceiling: float
    """The mean that an upper limit tends to. However noisy the anneals, it can only run high."""
    ceiling_error: float

    @property
    def is_quotable(self) -> bool:
        return self.noise <= QUOTABLE_NOISE and self.error <= QUOTABLE_ERROR

    def is_under(self, threshold: float) -> bool | None:
        """None while that is unclear."""
        if self.ceiling + self.ceiling_error <= threshold:
            return True
        is_clear = abs(self.value - threshold) >= 2 * max(self.error, QUOTABLE_ERROR)
        return self.value <= threshold if is_clear and self.noise <= MOST_NOISE else None


def midpoint_of(log_ratios: Floats, known_lower: float, rng: np.random.Generator) -> Midpoint:
    """From `LogRatios` that went both ways, as rows. It is kept inside what bounds it."""
    decks = log_ratios.shape[1]
    resampled = [
        _distance(log_ratios[:, rng.integers(decks, size=decks)]) for _ in range(_RESAMPLES)
    ]
    terms = terms_above(LogRatios(*log_ratios))
    ceiling = max(float(terms.mean()), known_lower)
    # A few decks whose labels never came loose would hardly move the mean gap, so take its square.
    noise = sqrt(1 + np.mean((log_ratios[0] - log_ratios[2]) ** 2)) - 1
    value = min(max(_distance(log_ratios), known_lower), ceiling)
    error = float(terms.std(ddof=1)) / sqrt(decks)
    return Midpoint(value, float(np.std(resampled)), noise, ceiling, error)


def _distance(log_ratios: Floats) -> float:
    """The mean of |L - 1| / (L + 1) over shuffled and uniform decks, with the noise taken out."""
    in_reverse, uniform, forward = log_ratios
    noise, midpoints = max(float(np.mean(in_reverse - forward)), 0), (in_reverse + forward) / 2
    shuffled = _with_variance(midpoints, float(np.cov(in_reverse, forward)[0, 1]))
    reached = uniform[np.isfinite(uniform)]
    if len(reached) > 1:
        reached = _with_variance(reached + noise / 2, float(reached.var(ddof=1)) - noise)
    of_uniform = 1 - (1 - np.abs(np.tanh(reached / 2))).sum() / len(uniform)
    return float(np.abs(np.tanh(shuffled / 2)).mean() + of_uniform) / 2


def _with_variance(values: Floats, variance: float) -> Floats:
    shrinking = sqrt(max(variance, 0) / max(float(values.var(ddof=1)), 1e-12))
    return np.asarray(values.mean() + (values - values.mean()) * shrinking)
