"""What every answer shares: one question put under several estimates, and its table."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING

from rifflelab.models.estimate import Estimate
from rifflelab.models.pattern import MOST_IN_THE_HANDS
from rifflelab.models.person import called, does, opening, whose
from rifflelab.models.recording import riffle_noun
from rifflelab.models.refusal import Give, Message
from rifflelab.models.routines.routine import NestedStep, Routine
from rifflelab.models.routines.steps.step import Riffle, Step
from rifflelab.models.routines.steps.uniform import Uniform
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

    @property
    def _small_print(self) -> list[str]:
        return [*(f"Caution: {each}" for each in self.cautions), *self.notes]

    def _repr_html_(self) -> str:
        table = self.to_frame().drop(columns="coefficients", errors="ignore").to_html(index=False)
        return table + "".join(f"<p>{escape(line)}</p>" for line in self._small_print)


@dataclass(frozen=True)
class Answer(Tabular):
    estimates: Sequence[Estimate]
    cards: int
    series: Series

    def __str__(self) -> str:
        return "\n".join([str(self.to_frame()), *self._small_print])

    @property
    def rifflers(self) -> Sequence[Estimate]:
        """The estimates whose riffles the answer depends on: none, if nobody riffles."""
        return self.estimates if self.series.unit.has_riffles else []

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
        return any(map(self.is_fitted_for, self.estimates))

    def is_fitted_for(self, estimate: Estimate) -> bool:
        return bool(estimate.uncertainty or self.routines[estimate].own_steps)

    def step_records(self) -> list[dict[str, object]]:
        """For each estimate, which of the routine's steps are its own."""
        records: list[dict[str, object]] = []
        for each, routine in self.routines.items():
            riffles = [step for step in routine.every_step if isinstance(step, Riffle)]
            own = [*map(str, riffles)] * (not each.riffle_is_assumed)
            own += map(str, routine.own_steps)
            steps = dict.fromkeys(map(str, routine.every_step))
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
        found = [*self.routine_cautions]
        found += (caution for each in self.rifflers for caution in each.cautions)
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
        found += (caution for routine in self.routines.values() for caution in routine.cautions)
        return list(dict.fromkeys([*found, *self._extrapolations()]))

    @property
    def routine_cautions(self) -> list[str]:
        """Where the routine is not what happens at a table, whoever does it."""
        unit, found = self.series.unit, list[str]()
        if Uniform() in unit.steps:
            found.append(
                "`uniform` stands for a perfect shuffle, so it settles the answer by itself, "
                "whatever the other steps and whoever does them."
            )
        riffled = self._most_held(unit, Riffle)
        is_recorded = any(each.riffles and each.cards == riffled for each in self.estimates)
        if riffled > MOST_IN_THE_HANDS and not is_recorded:
            found.append(
                Message(
                    f"No hands can hold {riffled} cards to riffle them at once, so this flatters a "
                    "real shoe. Dealers work a grab at a time, as `zones:26(riffle)` and "
                    "`ladder:26(riffle strip riffle)` do.",
                    Give("routine", ("stepladder", "one-pass"), when="For a casino's procedure"),
                )
            )
        for step in unit.every_step:
            if isinstance(step, NestedStep) and step.part_sizes(self.cards) == [self.cards]:
                cause = f"Two grabs are all {self.cards} cards here, so there is only one zone."
                found.append(Message(cause, Give("decks", 6, when="For a six-deck shoe")))
        return list(dict.fromkeys(found))

    @property
    def size_cautions(self) -> list[str]:
        """Those that have nothing to do with anyone's recordings but their size."""
        return [*self.routine_cautions, *self._extrapolations()]

    def _most_held(self, routine: Routine, kind: type | Step) -> int:
        """The most cards that such a step is done to, or 0."""
        done = routine.steps_by_size(self.cards)
        return max((size for step, size in done if kind in (step, type(step))), default=0)

    def _extrapolations(self) -> list[str]:
        """A model of riffles is asked about a zone's cards, where a shoe is worked in zones."""
        measured: dict[int, list[str]] = defaultdict(list)
        riffled = self._most_held(self.series.unit, Riffle) or self.cards
        for each in self.rifflers:
            if not each.riffle_is_assumed and each.cards not in (None, riffled):
                measured[riffled].append(f"{each.name} at {each.cards}")
        for each, routine in self.routines.items():
            for step in routine.own_steps:
                if step.learnt.cards != (held := self._most_held(routine, step)):
                    measured[held].append(f"{whose(each.name)} {step} at {step.learnt.cards}")
        return [
            f"Results for {'zones of ' * (held != self.cards)}{held} cards are an extrapolation "
            f"for models that come from another deck size: {', '.join(dict.fromkeys(names))}."
            for held, names in measured.items()
        ]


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
