"""What is believed of a model's coefficients before any riffle is seen."""

from dataclasses import dataclass
from math import inf
from typing import Self

import numpy as np

from rifflelab.models.arrays import Floats
from rifflelab.models.riffles.base import RiffleModel


@dataclass(frozen=True, eq=False)
class Prior:
    """Independent Student's t laws, which are normal for infinite `degrees_of_freedom`.

    A heavy tail lets go: its pull weakens once the riffles put a coefficient far from its centre.
    """

    centres: Floats
    scales: Floats
    degrees_of_freedom: float = inf

    @classmethod
    def of(cls, model: type[RiffleModel]) -> Self:
        centres, scales = np.reshape(list(model.priors.values()), (-1, 2)).T.astype(float)
        return cls(centres, scales, model.prior_degrees_of_freedom)

    @classmethod
    def wide(cls, model: type[RiffleModel]) -> Self:
        """The normal prior that knows nothing of people, for a model that has `wide_priors`."""
        rows = [model.wide_priors.get(name, own) for name, own in model.priors.items()]
        return cls(*np.array(rows, dtype=float).T)

    def cost_and_slope(self, values: Floats) -> tuple[float, Floats]:
        """Minus the log density, but for a constant, and its gradient."""
        away, freedom = (values - self.centres) / self.scales, self.degrees_of_freedom
        if freedom == inf:
            return float(away @ away / 2), away / self.scales
        cost = (freedom + 1) / 2 * np.log1p(away**2 / freedom).sum()
        return float(cost), (freedom + 1) * away / (freedom + away**2) / self.scales

    def widths_at(self, values: Floats) -> Floats:
        """The standard deviations of normal priors that would pull about as hard there."""
        away = (values - self.centres) / self.scales
        return np.asarray(self.scales * np.sqrt(1 + away**2 / self.degrees_of_freedom))
