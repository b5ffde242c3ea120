"""`fit-class`: several people fitted together, each borrowing from the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt
from statistics import fmean, stdev
from typing import TYPE_CHECKING

from rifflelab.comparison.engine.runner import Stream
from rifflelab.fitting.counted.odd import odd_recordings
from rifflelab.fitting.results import OddRecording, coefficients_of
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval, flattened
from rifflelab.models.person import does, opening
from rifflelab.models.recording import Observation, name_key
from rifflelab.models.refusal import Message, Refusal, RunCommand
from rifflelab.models.riffles.catalogue import FULLEST
from rifflelab.workflows.analysis.answer import Tabular
from rifflelab.workflows.analysis.fit import summary_frame, too_few
from rifflelab.workflows.analysis.odd import Place, odd_in_brief
from rifflelab.workflows.context.cache import cached
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.selection import Selection
from rifflelab.workflows.context.shift import as_one_way

if TYPE_CHECKING:
    import pandas as pd

    from rifflelab.fitting.modelled.class_fit import ClassFindings, Member

CLASS = "class"
"""After a shuffler's name, in a MODEL."""


@dataclass(frozen=True, repr=False)
class ClassFit(Tabular):
    """Several people's riffles, fitted together. `rifflelab.fit_class` makes one.

    `to_frame()` has a row for each person.

    Attributes:
        names: The people.
        findings: What was fitted, in the same order.
        selection_cautions: Those about which recordings were used. `cautions` has them all.
        simulated: The people whose riffles were simulated, and not measured.
        odd: For each person, the recordings that are wildly unlike their others.
        places: For each person, their recordings' ids, or places in their list.

    Example:
        >>> both = rifflelab.fit_class({"a": ["TBBTTBTB", "BTBTTBBT"], "b": ["TTBBTTBB"]})
        >>> both.to_frame().riffles.tolist(), both.estimate("b").name
        ([2, 1], 'b:class')
    """

    names: tuple[str, ...]
    findings: "ClassFindings"
    selection_cautions: tuple[str, ...] = ()
    simulated: tuple[str, ...] = ()
    odd: tuple[tuple[OddRecording, ...], ...] = ()
    places: tuple[Sequence[Place], ...] = ()

    def __repr__(self) -> str:
        return f"ClassFit({', '.join(self.names)})"

    @cached_property
    def members(self) -> dict[str, "Member"]:
        """By name."""
        return dict(zip(self.names, self.findings.members, strict=True))

    @property
    def singles_sd(self) -> Interval | None:
        """How much people's long-run shares of single cards differ, as a standard deviation.

        It has a `.value`, `.low` and `.high`. It is None until somebody has two recordings.
        """
        return self.findings.singles_sd

    @property
    def bits_saved(self) -> float:
        """By borrowing, in predicting a riffle that was held out. Each person counts once."""
        return fmean(self._savings)

    @property
    def bits_saved_error(self) -> float:
        """Its standard error, from how much the saving differs between people."""
        return stdev(self._savings) / sqrt(len(self.names))

    @property
    def cautions(self) -> tuple[str, ...]:
        """Reasons to trust the fit less than its intervals suggest."""
        people = dict(zip(self.names, zip(self.odd, self.places, strict=True), strict=True))
        cautions = [*self.selection_cautions, *odd_in_brief(people)]
        if stuck := ", ".join(name for name, each in self.members.items() if not each.converged):
            cautions.append(f"The search did not settle for {stuck}: treat it as rough.")
        return tuple(cautions)

    def estimate(self, who: str) -> Estimate:
        """One person's hands, borrowing from the rest, for `trick`, `mix`, `deal` or `save`.

        Args:
            who: One of `names`.
        """
        name = self._spelt(who)
        member, others = self.members[name], len(self.names) - 1
        note = (
            f"{name}:{CLASS} is the {FULLEST.name} model, borrowing from "
            f"{others} other {'person' if others == 1 else 'people'}."
        )
        return Estimate(
            f"{name}:{CLASS}",
            member.model,
            member.spread,
            member.cards,
            member.riffles,
            notes=(note,),
            cautions=(*self.cautions, *too_few(name, member.riffles)),
        )

    def summary(self, who: str | None = None) -> "pd.DataFrame":
        """For each coefficient, the class's `mean`, its `se`, and the `sd` between people.

        Args:
            who: One of `names`, for that person's own coefficients, as `Fit.summary` gives them.
        """
        import pandas as pd

        if who is not None:
            member = self.members[self._spelt(who)]
            return summary_frame(coefficients_of(member.model, member.spread))
        return pd.DataFrame(self.class_records()).set_index("coefficient")

    def class_records(self) -> list[dict[str, object]]:
        """The rows of `summary()`."""
        found = self.findings.hierarchy
        rows = zip(FULLEST.priors, found.means, found.mean_errors, found.sds, strict=True)
        return [
            {"coefficient": name, "mean": float(mean), "se": float(error), "sd": float(sd)}
            for name, mean, error, sd in rows
        ]

    def records(self) -> list[dict[str, object]]:
        """One for each person."""
        return [
            {
                "shuffler": name,
                "simulated": name in self.simulated,
                "cards": member.cards,
                "riffles": member.riffles,
                **flattened({"singles": member.singles}),
                "singles_together": member.singles_together,
                "bits_alone": member.bits_alone,
                "bits_together": member.bits_together,
                "coefficients": member.model.coefficients,
            }
            for name, member in self.members.items()
        ]

    @property
    def _savings(self) -> list[float]:
        return [each.bits_alone - each.bits_together for each in self.findings.members]

    def _spelt(self, who: str) -> str:
        if who in self.names:
            return who
        for name in self.names:
            if name_key(name) == name_key(str(who)):
                return name
        raise Refusal(f"{who!r} is not in this class.", f"Choose from: {', '.join(self.names)}.")


def class_fit_of(people: Mapping[str, Sequence[Observation]], stream: Stream) -> ClassFit:
    # statsmodels takes seconds to import.
    from rifflelab.fitting.gather import gather
    from rifflelab.fitting.modelled.class_fit import fit_together

    if len(people) < 2:
        has = f"only {next(iter(people))}" if people else "nobody"
        cause = f"A class is two or more people with riffles, and this one has {has}."
        raise Refusal(cause, RunCommand("fit", ("WHO",), when="For one person"))
    evidence = [gather(each, stream.at("fit").rng()) for each in people.values()]
    odd = tuple(odd_recordings(each, stream.at("odd").rng()) for each in evidence)
    return ClassFit(tuple(people), fit_together(evidence), odd=odd)


def fit_class(names: Sequence[str], lab: Lab) -> ClassFit:
    """Everyone, if no names are given. Whoever has no riffles is then left out, by name."""
    people, left_out = _select(names or lab.shufflers(), lab, may_leave_out=not names)
    return _of_selections(list(map(as_one_way, people)), left_out, lab)


def with_the_class(who: str, lab: Lab) -> Estimate:
    """Borrowing from everyone else in the database."""
    (own,), _ = _select([who], lab, may_leave_out=False)
    rest = [name for name in lab.shufflers() if name != own.shuffler]
    others, _ = _select(rest, lab, may_leave_out=True)
    found = _of_selections([own, *others], [], lab).estimate(own.who)
    said_alone = too_few(own.who, found.riffles)
    cautions = (*lab.fit(who).cautions, *(one for one in found.cautions if one not in said_alone))
    return replace(found, cautions=tuple(dict.fromkeys(cautions)), technique=own.technique)


def _select(
    names: Sequence[str], lab: Lab, *, may_leave_out: bool
) -> tuple[list[Selection], list[str]]:
    """The recordings of each, and a caution for each who is left out."""
    chosen: dict[str, Selection] = {}
    left_out: list[str] = []
    for name in names:
        try:
            selection = lab.select(name)
            if not selection.riffles:
                raise Refusal(
                    f"{opening(does(selection.who, 'have'))} only cuts.", "Record some riffles."
                )
        except Refusal as refusal:
            if not may_leave_out:
                raise
            left_out.append(Message("Left out:", refusal.message))
            continue
        if (shuffler := selection.shuffler) in chosen:
            cause = f"{shuffler} is named twice, and would borrow from their own riffles."
            raise Refusal(cause, "Name each person once.")
        chosen[shuffler] = selection
    return list(chosen.values()), left_out


def _of_selections(people: Sequence[Selection], left_out: Sequence[str], lab: Lab) -> ClassFit:
    lab.progress.step("Fitting the class")
    seen = {each.who: [one.observation for one in each.recordings] for each in people}
    found = cached(f"class {lab.seed} {seen}", ClassFit, lambda: class_fit_of(seen, lab.stream))
    cautions = [*left_out, *(caution for each in people for caution in each.cautions)]
    if len({each.technique for each in people}) > 1:
        techniques = ", ".join(f"{each.who} {each.technique}" for each in people)
        cautions.append(f"The techniques differ, so there is less to borrow: {techniques}.")
    simulated = tuple(each.who for each in people if each.simulated)
    places = tuple(each.ids for each in people)
    return replace(found, selection_cautions=tuple(cautions), simulated=simulated, places=places)
