"""What every answer shares: one question, put under several estimates."""

from collections.abc import Sequence
from dataclasses import dataclass

from rifflelab.models.estimate import Estimate
from rifflelab.models.pattern import STANDARD_DECK, checked_size
from rifflelab.models.refusal import Refusal
from rifflelab.workflows.analysis.frames import Tabular
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.series import Series


@dataclass(frozen=True)
class Answer(Tabular):
    estimates: Sequence[Estimate]
    cards: int
    series: Series

    @property
    def hands(self) -> Sequence[Estimate]:
        """The estimates that the answer depends on: none, if nobody riffles."""
        return self.estimates if self.series.unit.riffles else []

    @property
    def notes(self) -> list[str]:
        own = dict.fromkeys(note for each in self.hands for note in each.notes)
        return [*own, *self.series.unit.notes]

    @property
    def cautions(self) -> list[str]:
        found = [caution for each in self.hands for caution in each.cautions]
        if others := [each for each in self.hands if each.cards not in (None, self.cards)]:
            measured = ", ".join(f"{each.name} at {each.cards}" for each in others)
            found.append(
                f"Results for {self.cards} cards are an extrapolation for models that come from "
                f"another deck size: {measured}."
            )
        return list(dict.fromkeys(found))


def deck_size(estimates: Sequence[Estimate], lab: Lab) -> int:
    """As asked; else that of the first recorded hands; else 52."""
    if not estimates:
        raise Refusal("No model was given.", "Name at least one, such as gsr.")
    if lab.cards is not None:
        return checked_size(lab.cards)
    fitted_first = sorted(estimates, key=lambda each: each.uncertainty is None)
    return next(
        (each.cards for each in fitted_first if each.cards and (each.uncertainty or each.riffles)),
        STANDARD_DECK,
    )
