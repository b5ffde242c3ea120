"""What every answer shares: one question put under several estimates, and its table."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING

from rifflelab.models.estimate import Estimate
from rifflelab.models.person import called, does, opening, whose
from rifflelab.models.recording import riffle_noun
from rifflelab.models.refusal import Give, Message
from rifflelab.models.routines.routine import Routine
from rifflelab.workflows.context.series import Series

if TYPE_CHECKING:
    import pandas as pd


class Tabular(ABC):
    @property
    def notes(self) -> Sequence[str]:
        """Sources and assumptions."""
        return ()

    @property
    @abstractmethod
    def cautions(self) -> Sequence[str]: ...

    @abstractmethod
    def records(self) -> list[dict[str, object]]:
        """The rows, as in the JSON."""

    def to_frame(self) -> "pd.DataFrame":
        """One row a model, or a model and count of shuffles. It has no cautions or notes."""
        import pandas as pd

        return pd.DataFrame(self.records())

    def _repr_html_(self) -> str:
        lines = [*(f"Caution: {each}" for each in self.cautions), *self.notes]
        table = self.to_frame().drop(columns="coefficients", errors="ignore").to_html(index=False)
        return table + "".join(f"<p>{escape(line)}</p>" for line in lines)


@dataclass(frozen=True)
class Answer(Tabular):
    estimates: Sequence[Estimate]
    cards: int
    series: Series

    @property
    def rifflers(self) -> Sequence[Estimate]:
        """The estimates whose riffles the answer depends on: none, if nobody riffles."""
        return self.estimates if self.series.unit.riffles else []

    @cached_property
    def routines(self) -> dict[Estimate, Routine]:
        """The unit, as each does it."""
        return {each: self.series.unit.done_by(each) for each in self.estimates}

    @property
    def hands(self) -> Sequence[Estimate]:
        """The estimates that the answer depends on: none, if every step is assumed."""
        has_own_steps = any(routine.own_steps for routine in self.routines.values())
        return self.estimates if has_own_steps else self.rifflers

    @property
    def is_fitted(self) -> bool:
        """Whether its intervals allow for the uncertainty of a fit."""
        return any(each.uncertainty or routine.own_steps for each, routine in self.routines.items())

    def step_records(self) -> list[dict[str, object]]:
        """For each estimate, which of the routine's steps are its own."""
        records: list[dict[str, object]] = []
        for each, routine in self.routines.items():
            own = [*map(str, routine.riffle_counts)] * (not each.riffle_is_assumed)
            own += map(str, routine.own_steps)
            steps = dict.fromkeys(str(step) for step, _ in routine.runs)
            records.append(
                {
                    "model": each.name,
                    "own": own,
                    "assumed": [one for one in steps if one not in own],
                }
            )
        return records

    @property
    def riffle(self) -> str:
        """What a riffle is called: whatever the first hands do."""
        return riffle_noun(self.estimates[0].technique)

    @property
    def notes(self) -> list[str]:
        own = dict.fromkeys(note for each in self.rifflers for note in each.notes)
        return [*own, *self.step_notes]

    @property
    def step_notes(self) -> list[str]:
        return routine_notes({each.name: routine for each, routine in self.routines.items()})

    @property
    def cautions(self) -> list[str]:
        found = [caution for each in self.rifflers for caution in each.cautions]
        sizes = {each.name: each.cards for each in self.rifflers if not each.riffle_is_assumed}
        for each in self.rifflers:
            if each.riffle_is_assumed:
                cause = (
                    f"{opening(does(each.name, 'have'))} no riffles recorded, so the textbook's "
                    "are assumed."
                )
                own = Give(
                    "routine", f"{next(iter(each.laws))}*10", when="For a shuffle that was recorded"
                )
                found.append(Message(cause, *[own] * self.series.is_plain))
        for each, routine in self.routines.items():
            found += routine.cautions
            for step in routine.own_steps:
                sizes[f"{whose(each.name)} {step}"] = step.learnt.cards
        if others := {name: size for name, size in sizes.items() if size not in (None, self.cards)}:
            measured = ", ".join(f"{name} at {size}" for name, size in others.items())
            found.append(
                f"Results for {self.cards} cards are an extrapolation for models that come from "
                f"another deck size: {measured}."
            )
        return list(dict.fromkeys(found))


def routine_notes(routines: Mapping[str, Routine]) -> list[str]:
    """Which steps are each one's own and which are assumed, from one routine as each does it."""
    notes, names_by_assumptions = [], defaultdict(list)
    for name, routine in routines.items():
        names_by_assumptions["; ".join(routine.assumptions)].append(called(name))
        if own := [f"{step} (from {step.learnt.shuffles:,})" for step in routine.own_steps]:
            notes.append(f"{opening(whose(name))} own, as recorded: {', '.join(own)}.")
    for assumed, names in names_by_assumptions.items():
        whom = f" for {', '.join(names)}" * (len(names_by_assumptions) > 1)
        notes += [f"Assumed{whom}, not recorded: {assumed}."] * bool(assumed)
    return [*notes, *next(iter(routines.values())).remarks]
