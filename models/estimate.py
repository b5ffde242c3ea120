"""An estimate: a model that can shuffle, and how far from it the real hands might be."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from rifflelab.models.arrays import Decks, Floats
from rifflelab.models.riffles.base import RiffleModel


class Shuffle(Protocol):
    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        """Each deck shuffled once, independently."""
        ...


class ShuffleModel(Protocol):
    def shuffle(self, cards: int) -> Shuffle:
        """This way of shuffling, for a deck of that size."""
        ...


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
    """Someone's hands, as tricks, deals and mixing are computed under them.

    Attributes:
        name: Whose hands, or which model, as results show it.
        model: The best guess at how they riffle.
        uncertainty: Draws other hands that the recordings allow. A fixed model has none.
        cards: The deck size that the model was measured at. Any other is an extrapolation.
        riffles: How many recorded riffles the uncertainty comes from.
        notes: Sources and assumptions, to be shown with every result.
        cautions: Reasons to trust a result less than its interval suggests.

    Example:
        >>> amateur = rifflelab.load("amateur")
        >>> amateur.model.name, amateur.cards
        ('hands', 52)
    """

    name: str
    model: ShuffleModel
    uncertainty: Uncertainty | None = None
    cards: int | None = None
    riffles: int = 0
    notes: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()
