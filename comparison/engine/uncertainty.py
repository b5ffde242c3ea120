"""Carrying a fit's uncertainty into a result."""

from math import hypot, sqrt

import numpy as np
from numpy.typing import ArrayLike

from rifflelab.comparison.engine.runner import Stream
from rifflelab.models.arrays import Floats
from rifflelab.models.estimate import Estimate, ShuffleModel
from rifflelab.models.interval import TAIL, Interval
from rifflelab.models.refusal import Refusal
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.routines.routine import Routine

DRAWS = 100


def draw_models(estimate: Estimate, stream: Stream) -> list[ShuffleModel]:
    if estimate.uncertainty is None:
        return []
    rng = stream.at("coefficients").rng()
    return [estimate.uncertainty.draw(rng) for _ in range(DRAWS)]


def draws_for(routine: Routine, estimate: Estimate, stream: Stream) -> list[ShuffleModel]:
    """The riffle model for each draw of a bound routine. Empty if nothing in it is uncertain."""
    riffling = draw_models(estimate, stream) if routine.has_riffles else []
    return riffling or [estimate.model] * (DRAWS if routine.own_steps else 0)


def riffle_model_of(estimate: Estimate) -> RiffleModel:
    if not isinstance(estimate.model, RiffleModel):
        raise Refusal(
            f"Mixing cannot be measured under {estimate.name}: a replay repeats a few recorded "
            "riffles, so it reaches far fewer orders than the hands do and would look unmixed "
            "for that reason alone.",
            "Leave out `:replay`, or use it with a trick.",
        )
    return estimate.model


def across_draws(values: ArrayLike, least: float = 0.0, most: float = 1.0) -> Interval:
    """From a number that is exact under the model as fitted, and then under each draw."""
    fitted, *drawn = np.asarray(values, dtype=float).clip(least, most)
    return widened(Interval.exact(float(fitted)), np.array(drawn), least=least, most=most)


def widened(
    result: Interval,
    under_draws: Floats,
    decks_per_draw: int | None = None,
    least: float = 0.0,
    most: float = 1.0,
) -> Interval:
    """Add the spread of a result across draws to its own interval, arm by arm, in quadrature.

    Where each draw's chance was simulated on `decks_per_draw` decks, that noise is taken out
    first: it is no doubt about the hands.
    """
    if not len(under_draws):
        return result
    if decks_per_draw:
        noise = float(np.mean(under_draws * (1 - under_draws))) / decks_per_draw
        under_draws = without_noise(under_draws, noise)
    # Weibull's positions give the stated coverage on average, even with few draws.
    low, high = np.quantile(under_draws, [TAIL, 1 - TAIL], method="weibull")
    value = result.value
    return Interval(
        value,
        max(value - hypot(value - result.low, max(value - low, 0)), least),
        min(value + hypot(result.high - value, max(high - value, 0)), most),
    )


def without_noise(under_draws: Floats, noise_variance: float) -> Floats:
    """Drawn in towards their mean, until they vary by that much less."""
    if not len(under_draws) or (variance := under_draws.var(ddof=1)) == 0:
        return under_draws
    mean = under_draws.mean()
    return np.asarray(mean + (under_draws - mean) * sqrt(max(1 - noise_variance / variance, 0)))
