"""`fit`: what was found in someone's riffles, under their name and with its cautions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from rifflelab.comparison.engine.runner import Stream
from rifflelab.comparison.habits import References, references_at
from rifflelab.fitting import features
from rifflelab.fitting.counted.first_look import Sample, sample_of
from rifflelab.fitting.results import ENOUGH_RIFFLES, Coefficient, Findings
from rifflelab.models.estimate import Estimate
from rifflelab.models.packets.law import LearntLaw
from rifflelab.models.person import does, opening, whose
from rifflelab.models.recording import Observation, riffle_noun, riffles_counted, shuffler_of
from rifflelab.models.refusal import Give, Message
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.riffles.replay import MIN_RECORDINGS
from rifflelab.workflows.analysis.answer import Tabular
from rifflelab.workflows.analysis.odd import OddEffect, Place, effect_of_odd, odd_caution

if TYPE_CHECKING:
    import pandas as pd

_SUMMARY_KEYS = ["coefficient", "coef", "se", "low", "high"]
AT_THE_TABLE = {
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


@dataclass(frozen=True, repr=False)
class PersonFit(Findings, Tabular):
    """One person's findings, with their name and cautions. The public `Fit` explains each field."""

    name: str = "fit"
    technique: str | None = None
    simulated: bool = False
    selection_cautions: tuple[str, ...] = ()
    odd_effect: OddEffect | None = None
    places: tuple[Place, ...] = ()
    sample: Sample = field(default_factory=lambda: Sample([], []), compare=False)
    laws: Mapping[str, LearntLaw] = field(default_factory=dict, compare=False)

    def __repr__(self) -> str:
        return f"Fit({self.name}: {self.riffles} riffles of {self.cards} cards, best={self.best!r})"

    @cached_property
    def references(self) -> References:
        """GSR and the published shufflers, at this deck size."""
        return references_at(self.cards)

    @property
    def cautions(self) -> tuple[str, ...]:
        """Reasons to trust the fit less than its intervals suggest."""
        return (*self.selection_cautions, *self._own_cautions())

    def estimate(self, model: str | None = None) -> Estimate:
        """One fitted model with its uncertainty, for `trick`, `mix`, `deal` or `save`.

        Args:
            model: Its name, such as "clump". Without one it is the best, whose uncertainty also
                allows for the terms that it lacks.
        """
        found = replace(super().estimate(model), technique=self.technique, laws=self.laws)
        cautions = self.cautions
        if model is None:
            return replace(found, name=self.name, cautions=cautions)
        if model == Gsr.name:
            found = replace(found, laws={})
            cautions += (
                f"{self.name}:{model} is the textbook riffle. It ignores the recordings, "
                f"so it says nothing of these hands: for those, write {self.name} alone.",
            )
        elif not self.fitted(model).tied:
            cautions += (
                f"The {model} model predicts {self._riffles} worse than {self.best} does, and its "
                "intervals do not allow for that.",
            )
        return replace(found, name=f"{self.name}:{model}", cautions=cautions)

    def summary(self, model: str | None = None) -> "pd.DataFrame":
        """A model's coefficients, one a row: `coef`, its `se`, and a 95% interval `low` to `high`.

        They are estimated under the model's priors, with errors clustered by recording. GSR has no
        coefficients, so its frame has no rows.

        Args:
            model: Its name, such as "rhythm". Without one it is the best.

        Example:
            >>> rifflelab.fit(["TBBTTBTBBTBT", "BTBTTBBTBTTB"]).summary("cut").index.tolist()
            ['cut_centre', 'cut_spread']
        """
        return summary_frame(self.fitted(model or self.best).coefficients)

    def records(self) -> list[dict[str, object]]:
        """One for each model, fewest held-out bits first."""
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

    @property
    def _riffles(self) -> str:
        """`your riffles`, `Ana's mashes`."""
        return f"{whose(shuffler_of(self.name))} {riffle_noun(self.technique, 2)}"

    def _own_cautions(self) -> Iterator[Message]:
        if self.odd_effect:
            yield odd_caution(self.odd, self.odd_effect, self.name, self.places)
        yield from too_few(self.name, self.riffles, self.technique)
        if self.cuts is None:
            yield Message(
                f"No cut of {self._riffles} was recorded, so a usual one is assumed.",
                "Record a few cuts alone: more separated riffles will not narrow the intervals.",
            )
        if self.is_mechanical:
            yield Message(
                f"{opening(self._riffles)} are nearly all alike, and every fitted model keeps some "
                "randomness that they lack. Tricks may work more often, and the deck mix less, "
                "than the intervals allow.",
                Give("routine", "out-faro", when="For perfect weaves"),
            )
        if stuck := ", ".join(fitted.name for fitted in self.models if not fitted.converged):
            yield Message(f"The search did not settle for {stuck}: treat it as rough.")
        missed = "; ".join(AT_THE_TABLE[each.measure] for each in self.checks if not each.passes)
        if self.passing_model is None:
            can_replay = self.technique and min(self.riffles, self.recordings) >= MIN_RECORDINGS
            yield Message(
                f"No model fits {self._riffles} in every way: even the best is wrong about "
                f"{missed}. Results may be off by more than their intervals.",
                *[f"For a trick, compare with {self.name}:replay."] * bool(can_replay),
            )
        elif missed:
            yield Message(
                f"The model of {self._riffles} ({self.best}) is wrong about {missed}.",
                f"Compare with {self.name}:{self.passing_model}, which passes every check.",
            )


def too_few(who: str, riffles: int, technique: str | None = None) -> list[Message]:
    """A request for more riffles, if any are wanted."""
    if riffles >= ENOUGH_RIFFLES:
        return []
    held, wanted = (
        riffles_counted(riffles, technique) if riffles else "cuts",
        ENOUGH_RIFFLES - riffles,
    )
    cause = f"{opening(does(who, 'have'))} only {held}, so the answers are rough."
    return [Message(cause, f"Record about {wanted} more {riffle_noun(technique, wanted)}.")]


def too_few_among(riffles: Mapping[str, int]) -> list[str]:
    """The same for a class, from each one's count."""
    few = ", ".join(who for who, count in riffles.items() if count < ENOUGH_RIFFLES)
    return [f"Fewer than {ENOUGH_RIFFLES} riffles, so record more: {few}."] if few else []


def fit_of(
    observations: Sequence[Observation],
    stream: Stream,
    extra_models: Sequence[type[RiffleModel]] = (),
    name: str = "fit",
) -> PersonFit:
    from rifflelab.fitting.fit import fit_observations  # statsmodels takes seconds to import

    def findings(some: Sequence[Observation]) -> Findings:
        return fit_observations(some, stream.at("fit").rng(), extra_models)

    whole, effect = findings(observations), None
    if odd := {each.index for each in whole.odd}:
        rest = [each for index, each in enumerate(observations) if index not in odd]
        effect = effect_of_odd(whole, findings(rest), stream)
    return PersonFit(**vars(whole), name=name, odd_effect=effect, sample=sample_of(observations))


def summary_records(coefficients: Sequence[Coefficient]) -> list[dict[str, object]]:
    rows = (
        (each.name, each.interval.value, each.standard_error, each.interval.low, each.interval.high)
        for each in coefficients
    )
    return [dict(zip(_SUMMARY_KEYS, row, strict=True)) for row in rows]


def summary_frame(coefficients: Sequence[Coefficient]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(summary_records(coefficients), columns=_SUMMARY_KEYS)
    return frame.set_index(_SUMMARY_KEYS[0]).astype(float)
