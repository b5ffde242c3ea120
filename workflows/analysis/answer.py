"""What every answer shares: one question put under several estimates, and its table."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

from rifflelab.models.estimate import Estimate
from rifflelab.models.recording import riffle_noun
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
    def hands(self) -> Sequence[Estimate]:
        """The estimates that the answer depends on: none, if nobody riffles."""
        return self.estimates if self.series.unit.riffles else []

    @property
    def riffle(self) -> str:
        """What a riffle is called: whatever the first hands do."""
        return riffle_noun(self.estimates[0].technique)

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
