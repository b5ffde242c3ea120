"""An estimate: a model, and how far from it the hands that it stands for might be."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from rifflelab.models.arrays import Floats
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.shuffle import ShuffleModel


class Uncertainty(Protocol):
    def draw(self, rng: np.random.Generator) -> ShuffleModel:
        """One more model that the recordings could have come from."""
        ...


@dataclass(frozen=True, eq=False)
class CoefficientSpread:
    """Coefficients scattered round those of `centre` by Student's t, with scale root root'."""

    centre: RiffleModel
    root: Floats
    degrees_of_freedom: int

    def draw(self, rng: np.random.Generator) -> RiffleModel:
        offsets = self.root @ rng.standard_normal(len(self.root))
        offsets /= np.sqrt(rng.chisquare(self.degrees_of_freedom) / self.degrees_of_freedom)
        return self.centre.from_values(self.centre.values + offsets)


@dataclass(frozen=True, eq=False)
class Estimate:
    """What tricks and mixing are computed under. A fixed model has no uncertainty."""

    name: str
    model: ShuffleModel
    uncertainty: Uncertainty | None = None
    cards: int | None = None
    """The deck size that the model was measured at. Any other is an extrapolation."""
    riffles: int = 0
    """How many recorded riffles the uncertainty comes from."""
    notes: tuple[str, ...] = ()
    """Sources and assumptions, to be shown with every result."""
    cautions: tuple[str, ...] = ()
    """Reasons to trust a result less than its interval suggests."""
