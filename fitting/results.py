"""What a fit finds, as plain records. Light to import, so that a cached fit loads quickly."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
from scipy.special import stdtrit

from rifflelab.fitting import features
from rifflelab.models.estimate import CoefficientSpread, Estimate
from rifflelab.models.interval import TAIL, Interval
from rifflelab.models.refusal import Refusal
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.catalogue import FULLEST, MODELS

SIGNIFICANCE = 0.05
ENOUGH_RIFFLES = 20
"""Below this, answers carry a request for more."""
NEARLY_FARO = 0.97
STICKY = 2 / 3
"""An end card that stays in so many riffles is a fault. Under GSR it stays in half."""
FEWEST_CARDS_NEVER_ALIKE = 20
"""From this size on, two riffles by ordinary hands are hardly ever the same."""


@dataclass(frozen=True)
class Drops:
    """Measured, with 95% intervals clustered by recording."""

    packets: int
    packet_shares: tuple[Interval, ...]
    """Of packets of 1, 2, 3, 4 and 5 or more cards."""
    longer_share: Interval
    """Of packets of 3 or more cards."""
    top_stays: Interval
    bottom_stays: Interval


@dataclass(frozen=True)
class Cuts:
    count: int
    mean: Interval
    sd: Interval | None
    """None after a single cut."""


@dataclass(frozen=True)
class Difference:
    measure: str
    observed: float
    expected: float


@dataclass(frozen=True)
class HabitChange:
    """One of the `features`, as counted on each side of a change in someone's shuffling."""

    habit: str
    before: Interval
    since: Interval

    @property
    def is_of_a_sticky_card(self) -> bool:
        """Whether it is of an end card that stayed put in most riffles, or now does."""
        is_of_an_end = self.habit in (features.BOTTOM_STAYS, features.TOP_STAYS)
        return is_of_an_end and max(self.before.value, self.since.value) >= STICKY


@dataclass(frozen=True)
class ChangePoint:
    """A change point: where a run of sittings parts into an old way of shuffling and a new one."""

    first_since: int
    """The index of the first sitting after it."""
    changes: tuple[HabitChange, ...]


@dataclass(frozen=True)
class HypothesisTest:
    p_value: float
    differences: tuple[Difference, ...]
    """Those that are significant, clearest first."""

    @property
    def rejected(self) -> bool:
        return self.p_value < SIGNIFICANCE


@dataclass(frozen=True)
class Check:
    """A measure of the recordings, beside the range that a model gives so many riffles."""

    measure: str
    observed: float
    predicted: Interval

    @property
    def passes(self) -> bool:
        return self.observed in self.predicted


@dataclass(frozen=True)
class OddRecording:
    """One that is wildly unlike the others, with the measure that shows it and their range."""

    index: int
    """Among the recordings that were fitted."""
    measure: str
    observed: float
    others_low: float
    others_high: float


@dataclass(frozen=True)
class Coefficient:
    name: str
    interval: Interval
    standard_error: float


@dataclass(frozen=True)
class FittedModel:
    model: RiffleModel
    uncertainty: CoefficientSpread | None
    converged: bool
    bits: float
    """Held out, per riffle. Fewer is better."""
    bits_behind: float
    """How far behind the model with the fewest bits, riffle for riffle."""
    bits_behind_error: float | None
    """The standard error of that paired difference; None after a single recording."""
    tied: bool
    """Whether it is the leader, or too close to tell from it."""
    is_shadowed: bool = False
    """Whether it is a built-in model, and a user's own has the same name."""

    @property
    def name(self) -> str:
        return f"built-in {self.model.name}" if self.is_shadowed else self.model.name

    @property
    def is_fullest(self) -> bool:
        return type(self.model) is FULLEST

    @property
    def coefficients(self) -> list[Coefficient]:
        return coefficients_of(self.model, self.uncertainty) if self.uncertainty else []


def coefficients_of(model: RiffleModel, spread: CoefficientSpread) -> list[Coefficient]:
    """An error also counts how far the prior moved the coefficient from the spread's centre."""
    quantile = float(stdtrit(spread.degrees_of_freedom, 1 - TAIL))
    errors = np.hypot(np.linalg.norm(spread.root, axis=1), model.values - spread.centre.values)
    return [
        Coefficient(name, Interval(value, value - quantile * se, value + quantile * se), se)
        for (name, value), se in zip(model.coefficients.items(), errors.tolist(), strict=True)
    ]


class Preference(StrEnum):
    """Why a model is preferred to others that tie with it."""

    KNOWS_PEOPLE = "knows people"
    FEWEST_BITS = "fewest bits"
    SIMPLEST = "simplest"


@dataclass(frozen=True)
class RuledOut:
    """A tied model that would have been preferred."""

    model: str
    missed: tuple[str, ...]
    """The checks that it fails and the best passes. With none, the test of GSR rules it out."""


@dataclass(frozen=True)
class ModelChoice:
    model: str
    preference: Preference
    ruled_out: tuple[RuledOut, ...]


@dataclass(frozen=True)
class Findings:
    """What is found in one person's riffles of one deck size. The public `Fit` explains each."""

    cards: int
    recordings: int
    riffles: int
    ambiguous_orders: int
    drops: Drops | None
    cuts: Cuts | None
    models: tuple[FittedModel, ...]
    best: str
    is_gsr: HypothesisTest
    is_dealer: HypothesisTest | None
    checks: tuple[Check, ...]
    passing_model: str | None
    repeats: int
    choice: ModelChoice | None = field(default=None, kw_only=True)
    odd: tuple[OddRecording, ...] = field(default=(), kw_only=True)

    def fitted(self, model: str) -> FittedModel:
        """The entry of `models` whose name is `model`."""
        for fitted in self.models:
            if fitted.name == model:
                return fitted
        names = ", ".join(fitted.name for fitted in self.models)
        raise Refusal(f"No model called {model!r} was fitted.", f"Choose from: {names}.")

    @property
    def riffles_wanted(self) -> int:
        """How many more to record before the answers are worth trusting."""
        return max(ENOUGH_RIFFLES - self.riffles, 0)

    @property
    def is_mechanical(self) -> bool:
        """Whether the riffles are so alike, as faros are, that no model's interval covers them."""
        return self.cards >= FEWEST_CARDS_NEVER_ALIKE and (
            2 * self.repeats >= self.recordings
            or (self.drops is not None and self.drops.packet_shares[0].value > NEARLY_FARO)
        )

    def differs_in_singles(self, share: float, *, is_gsrs: bool) -> bool:
        """Whether single cards clearly differ from `share`. GSR's own share has a test too."""
        is_not_gsr = any(found.measure == features.SINGLES for found in self.is_gsr.differences)
        is_outside = self.drops is not None and share not in self.drops.packet_shares[0]
        return is_outside or (is_gsrs and is_not_gsr)

    def estimate(self, model: str | None = None) -> Estimate:
        """The named model with its own uncertainty, or else the best.

        Winning a tie does not show that the terms which a simple model lacks are zero, so the best
        model takes the uncertainty of the fullest.
        """
        fitted = self.fitted(model or self.best)
        source = fitted
        if model is None and type(fitted.model) in MODELS.values():
            source = next(each for each in self.models if each.is_fullest)
        return Estimate(fitted.name, fitted.model, source.uncertainty, self.cards, self.riffles)


def riffles_to_halve(riffles: int) -> int:
    """How many more would halve an interval: it narrows as the square root of the riffles."""
    return max(3 * riffles, ENOUGH_RIFFLES - riffles)
