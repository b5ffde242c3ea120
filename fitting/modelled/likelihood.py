"""The likelihood of evidence under any riffle model, read from the model's table."""

import numpy as np

from rifflelab.fitting.evidence import Evidence
from rifflelab.fitting.modelled.prior import Prior
from rifflelab.models.arrays import Floats
from rifflelab.models.riffles.base import RiffleModel

SLOPE_STEP = 1e-5
CURVATURE_STEP = 1e-3
LOG_OF_IMPOSSIBLE = -700.0
"""Stands in for minus infinity, so that a model which rules a recording out loses, finitely."""


class Likelihood:
    def __init__(self, model: type[RiffleModel], evidence: Evidence) -> None:
        self.model = model
        self.evidence = evidence

    def first_guess(self, prior: Prior) -> Floats:
        return prior.centres

    def of_recordings(self, values: Floats) -> Floats:
        """The log chance of each recording."""
        return self.evidence.sum_over_ways(self.of_rows(values))[0]

    def of_rows(self, values: Floats) -> Floats:
        evidence = self.evidence
        table = self.model.from_values(values).table(evidence.cards)
        with np.errstate(divide="ignore"):
            cut = np.log(table.cut_chances())[evidence.cuts]
        cut, whole = np.nan_to_num(
            [cut, table.log_chances(evidence.patterns)], neginf=LOG_OF_IMPOSSIBLE
        )
        return np.asarray(evidence.sees_cut * cut + evidence.sees_drops * (whole - cut))

    def scores(self, values: Floats) -> Floats:
        """[recording, coefficient]: the slope of each recording's log chance."""
        slopes = [
            self.of_recordings(values + step) - self.of_recordings(values - step)
            for step in SLOPE_STEP * np.eye(len(values))
        ]
        return np.column_stack(slopes) / (2 * SLOPE_STEP)

    def total_and_slope(self, values: Floats, used: Floats) -> tuple[float, Floats]:
        """The log chance of the recordings that `used` marks with 1, and its gradient."""
        return float(used @ self.of_recordings(values)), used @ self.scores(values)

    def slope_and_curvature(self, values: Floats) -> tuple[Floats, Floats]:
        """The gradient of the log chance of all the recordings, and minus its Hessian."""
        used = np.ones(self.evidence.recordings)
        here = self.total_and_slope(values, used)[1]
        steps = CURVATURE_STEP * np.eye(len(values))
        slopes = np.array([self.total_and_slope(values + step, used)[1] for step in steps])
        curvature = (here - slopes) / CURVATURE_STEP
        return here, (curvature + curvature.T) / 2
