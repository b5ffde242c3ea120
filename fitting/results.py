"""What a fit finds, as plain records. Light to import, so that a cached fit loads quickly."""

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

from rifflelab.fitting import features
from rifflelab.models.estimate import CoefficientSpread, Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.refusal import Refusal
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.catalogue import FULLEST, MODELS
from rifflelab.models.riffles.gsr import Gsr

if TYPE_CHECKING:
    import pandas as pd

SIGNIFICANCE = 0.05
ENOUGH_RIFFLES = 20
"""Below this, answers carry a request for more."""
NEARLY_FARO = 0.97
FEWEST_CARDS_NEVER_ALIKE = 20
"""From this size on, two riffles by ordinary hands are hardly ever the same."""
_AT_THE_TABLE = {
    features.SINGLES: "how often cards fall singly",
    features.PAIRS: "how often cards fall in pairs",
    features.LONGER: "how often three or more cards fall together",
    features.CUT_MEAN: "where the deck is cut",
    features.CUT_SD: "how much the cut varies",
    features.FIRST_PACKET: "how many cards fall together at the start",
    features.LAST_PACKET: "how many cards fall together at the end",
    features.TOP_STAYS: "how often the top card stays",
    features.BOTTOM_STAYS: "how often the bottom card stays",
    features.NEATNESS_SD: "how much neater some riffles are than others",
    features.EQUAL_NEIGHBOURS: "how often two packets in a row are the same size",
}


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

    @property
    def name(self) -> str:
        return self.model.name


@dataclass(frozen=True)
class Fit:
    """One person's riffles of one deck size, described, and fitted by every model."""

    cards: int
    recordings: int
    riffles: int
    ambiguous_orders: int
    drops: Drops | None
    """None if only cuts were recorded."""
    cuts: Cuts | None
    """None if the halves were always separated beforehand."""
    models: tuple[FittedModel, ...]
    """Fewest bits first."""
    best: str
    """Of the models tied for the lead, the simplest that the recordings do not rule out."""
    is_gsr: HypothesisTest
    is_dealer: HypothesisTest | None
    checks: tuple[Check, ...]
    """Of the best model."""
    passing_model: str | None
    """The best model if it passes every check, else another that does."""
    repeats: int
    """Recordings of riffles that are the same, card for card, as an earlier one."""
    name: str = "fit"
    technique: str | None = None
    simulated: bool = False
    selection_cautions: tuple[str, ...] = ()

    def fitted(self, model: str) -> FittedModel:
        for fitted in self.models:
            if fitted.name == model:
                return fitted
        names = ", ".join(fitted.name for fitted in self.models)
        raise Refusal(f"No model called {model!r} was fitted. Choose from: {names}.")

    @property
    def is_mechanical(self) -> bool:
        """At the edge of what the models allow, where an interval cannot reach the truth."""
        return self.cards >= FEWEST_CARDS_NEVER_ALIKE and (
            2 * self.repeats >= self.recordings
            or (self.drops is not None and self.drops.packet_shares[0].value > NEARLY_FARO)
        )

    @property
    def cautions(self) -> tuple[str, ...]:
        cautions = list(self.selection_cautions)
        if self.riffles < ENOUGH_RIFFLES:
            held = {0: "only cuts", 1: "only 1 riffle"}.get(self.riffles)
            cautions.append(
                f"{self.name} has {held or f'only {self.riffles} riffles'}, so the answers are "
                "pulled towards GSR and their intervals are wide. "
                f"Record about {ENOUGH_RIFFLES - self.riffles} more riffles to start with."
            )
        if self.cuts is None:
            cautions.append(
                f"No cut of {self.name} was recorded, so one like GSR's is assumed. "
                "Record a few cuts alone: more separated riffles will not narrow the intervals."
            )
        if self.is_mechanical:
            cautions.append(
                f"{self.name}'s riffles are nearly all alike, and every fitted model keeps some "
                "randomness that they lack. Tricks may work more often, and the deck mix less, "
                "than the intervals allow. For perfect weaves use `--routine out-faro`."
            )
        if stuck := [fitted.name for fitted in self.models if not fitted.converged]:
            cautions.append(f"The search did not settle for {', '.join(stuck)}: treat it as rough.")
        missed = "; ".join(
            _AT_THE_TABLE[check.measure] for check in self.checks if not check.passes
        )
        if self.passing_model is None:
            cautions.append(
                f"No model fits {self.name} in every way: even the best is wrong about {missed}. "
                "Results may be off by more than their intervals."
            )
        elif missed:
            cautions.append(
                f"The model that predicts {self.name} best ({self.best}) is wrong about {missed}. "
                f"Compare with {self.name}:{self.passing_model}, which passes every check."
            )
        return tuple(cautions)

    def estimate(self, model: str | None = None) -> Estimate:
        """The named model with its own uncertainty, or else the best.

        Winning a tie does not show that the terms which a simple model lacks are zero, so the best
        model takes the uncertainty of the fullest.
        """
        fitted = self.fitted(model or self.best)
        uncertainty, cautions = fitted.uncertainty, self.cautions
        if model is None and fitted.name in MODELS:
            uncertainty = self.fitted(FULLEST.name).uncertainty
        if model == Gsr.name:
            cautions += (
                f"{self.name}:{model} is the textbook riffle. It ignores the recordings, "
                f"so it says nothing of these hands: for those, write {self.name} alone.",
            )
        elif not fitted.tied:
            cautions += (
                f"The {model} model predicts {self.name} worse than {self.best} does, and its "
                "intervals do not allow for that.",
            )
        return Estimate(
            name=f"{self.name}:{model}" if model else self.name,
            model=fitted.model,
            uncertainty=uncertainty,
            cards=self.cards,
            riffles=self.riffles,
            notes=()
            if model
            else (f"For {self.name}, the model that fits best is used: {self.best}.",),
            cautions=cautions,
        )

    def records(self) -> list[dict[str, object]]:
        return [
            {
                "name": fitted.name,
                "bits": fitted.bits,
                "bits_behind": fitted.bits_behind,
                "bits_behind_error": fitted.bits_behind_error,
                "tied": fitted.tied,
                "best": fitted.name == self.best,
                "converged": fitted.converged,
                "coefficients": fitted.model.coefficients,
            }
            for fitted in self.models
        ]

    def to_frame(self) -> "pd.DataFrame":
        """One row a model, fewest held-out bits first."""
        import pandas as pd

        return pd.DataFrame(self.records())

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        table = self.to_frame().drop(columns="coefficients").to_html(index=False)
        return table + "".join(f"<p>Caution: {escape(each)}</p>" for each in self.cautions)
