"""What a trick is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from rifflelab.comparison.tricks.shuffling import Shuffling
from rifflelab.models.arrays import Bools, Floats
from rifflelab.models.routines.routine import Routine
from rifflelab.models.routines.steps.packets import DeckCut
from rifflelab.models.routines.steps.step import Riffle
from rifflelab.models.routines.steps.uniform import Uniform


@dataclass(frozen=True)
class Statistic:
    """Something that is averaged over performances: a chance, unless it counts cards."""

    key: str
    heading: str
    counts_cards: bool = False


WORKS = Statistic("works", "Success")

Performances = dict[Statistic, Floats | Bools]
"""One number a deck for each measure. The first is the trick's value, and one is `WORKS`."""


class Trick(ABC):
    """A subclass inherits the groups of options that it takes. With two, it must be a dataclass."""

    name: ClassVar[str]
    title: ClassVar[str]
    works: ClassVar[str] = "works"
    """What it does when `WORKS` is met, to follow its title."""
    usual_riffles: ClassVar[Sequence[int]] = range(2, 7)
    fewest_riffles: ClassVar[int] = 1
    interrupts_shuffling: ClassVar[bool] = False
    """Whether it acts between the steps, so that every count is shuffled afresh."""

    @property
    def full_title(self) -> str:
        """With any setting that changes what counts as success."""
        return self.title

    def deck_size(self, usual: int) -> int:
        """The size to use when the user names none."""
        return usual

    def check_size(self, cards: int) -> None:  # noqa: B027
        """Refuse a deck that the trick, with these options, cannot be done with."""

    def is_tuned_to(self, routine: Routine) -> bool:
        """Whether the performer's rule was made for such steps."""
        return all(isinstance(step, Riffle | DeckCut | Uniform) for step in routine.steps)

    @abstractmethod
    def protocol(self, cards: int) -> str:
        """What is done with the deck, and how the performer answers."""

    @abstractmethod
    def pure_chance(self, cards: int) -> float:
        """The exact value for someone who knows nothing of the order."""

    @abstractmethod
    def perform(self, shuffling: Shuffling, rng: np.random.Generator) -> Performances:
        """Do the trick once with each deck. A tie that is split counts as a part of a success."""
