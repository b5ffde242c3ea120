"""A model's packets and cut: exact for a fixed model, with the fit's interval otherwise."""

from dataclasses import dataclass

import numpy as np

from rifflelab.comparison.engine.runner import Stream, run_all
from rifflelab.comparison.engine.uncertainty import (
    across_draws,
    draw_riffle_models,
    riffle_model_of,
)
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.riffles.base import RiffleModel


@dataclass(frozen=True)
class Habits:
    singles: Interval | None
    pairs: Interval | None
    cut_mean: Interval | None
    cut_sd: Interval | None


def habits_of(estimate: Estimate, cards: int, stream: Stream) -> Habits:
    def measure(model: RiffleModel) -> list[float]:
        table = model.table(cards)
        return [*table.packet_shares()[:2], *table.cut_mean_and_sd()]

    models = [riffle_model_of(estimate), *draw_riffle_models(estimate, stream)]
    measured = np.transpose(run_all(measure, models))
    return Habits(*(across_draws(values, most=cards) for values in measured))
