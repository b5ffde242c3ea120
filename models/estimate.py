"""An estimate: a model that can shuffle, and how far from it the real hands might be."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Protocol

import numpy as np

from rifflelab.models.arrays import Decks, Floats, as_array, as_text
from rifflelab.models.packets.law import LearntLaw
from rifflelab.models.pattern import STANDARD_DECK, Pattern, checked_size, read_patterns
from rifflelab.models.refusal import Refusal, check_range
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.replay import Replay

_MOST_CARDS_IN_A_SAMPLE = 520_000_000
"""They take about 2 GB on their way to being text."""


def checked_seed(seed: int) -> int:
    if not isinstance(seed, Integral) or seed < 0:
        shown = repr(seed) if isinstance(seed, str) else seed
        raise Refusal(f"A seed is a whole number from 0 up, not {shown}.")
    return seed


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
    root: Floats = field(repr=False)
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
        technique: That of the recordings, such as "mash", if they state one.
        laws: Their own way with each other shuffle that they recorded, such as "overhand".
        riffle_is_assumed: Whether they recorded no riffle, so that `model` is the textbook's.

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
    technique: str | None = None
    laws: Mapping[str, LearntLaw] = field(default_factory=dict)
    riffle_is_assumed: bool = False

    def log_likelihood(self, patterns: str | Iterable[str]) -> Floats:
        """The natural logarithm of each pattern's chance, cut and drops together.

        It is exact for `model`, the best guess, and leaves out the `uncertainty`. Each pattern is
        scored at its own deck size, with a warning if that is not the size measured or, for a
        model that has none, if the sizes differ: a dropped letter looks like a smaller deck.

        Args:
            patterns: One string a riffle, top card first, with T for a card from the top half and
                B for one from the bottom half. A lone string is one riffle.

        Returns:
            An array with a number for each pattern, in their order.

        Example:
            >>> rifflelab.load("gsr").log_likelihood(["TBBT", "BTBT"]).round(3)  # log(1 / 16)
            array([-2.773, -2.773])
        """
        model = self._riffle_model()
        read = read_patterns(
            [patterns] if isinstance(patterns, str) else patterns,
            "Leave out such rows, as with frame.pattern.dropna().",
        )
        sizes = np.array([len(pattern) for _, pattern in read], dtype=int)
        logs = np.empty(len(read))
        for cards in np.unique(sizes).tolist():
            rows = np.flatnonzero(sizes == cards)
            alike = as_array([read[row][1] for row in rows], cards)
            logs[rows] = model.table(cards).log_chances(alike)
        if len(others := np.flatnonzero(sizes != (self.cards or sizes[:1]))):
            place, pattern = read[others[0]]
            usual = f"{self.name} is for" if self.cards else f"{read[0][0]} has"
            warnings.warn(
                f"{place} has {len(pattern)} cards, and {usual} {self.cards or sizes[0]}. Each "
                "pattern is scored at its own size, so check for a miscount.",
                stacklevel=2,
            )
        return logs

    def sample(
        self, count: int, *, cards: int | None = None, seed: int | np.random.Generator = 0
    ) -> list[Pattern]:
        """Simulate riffles, each drawn afresh from `model`. A replay draws recorded ones.

        To store them, pass `simulated=True` to `rifflelab.add`.

        Args:
            count: How many riffles.
            cards: The size of the deck. Without it, the size measured, else 52.
            seed: The same seed gives the same riffles. A numpy `Generator` goes on from its state.

        Returns:
            A list of patterns of T and B, top card first, as `fit` and `log_likelihood` take.

        Example:
            >>> [len(pattern) for pattern in rifflelab.load("dealer").sample(3, seed=1)]
            [52, 52, 52]
        """
        size = int(checked_size((self.cards or STANDARD_DECK) if cards is None else cards))
        given = str(count) if count is None else count  # None would pass for an option left out
        check_range(given, 0, _MOST_CARDS_IN_A_SAMPLE // size, "`count`")
        if not isinstance(seed, np.random.Generator):
            checked_seed(seed)
        rng = np.random.default_rng(seed)
        if isinstance(self.model, Replay):
            replay = self.model.shuffle(size)
            chances = replay.weights / replay.weights.sum()
            return as_text(rng.choice(replay.patterns, size=int(count), p=chances))
        table = self._riffle_model().table(size)
        return as_text(table.sample(int(count), rng)) if count else []

    def _riffle_model(self) -> RiffleModel:
        if isinstance(self.model, RiffleModel):
            return self.model
        if isinstance(self.model, Replay):
            raise Refusal(
                f"{self.name} only repeats recorded riffles, so it has no likelihood.",
                "Leave out `:replay` to use the fitted model.",
            )
        raise Refusal(f"{self.name} has no law for patterns.", "Give it a RiffleModel as `model`.")


def is_built_in(estimate: Estimate, name: str) -> bool:
    """A shuffler may be called `gsr` or `dealer` too."""
    return estimate.name == name and not estimate.riffles
