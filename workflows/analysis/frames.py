"""A result as a notebook shows it: a table, with its cautions and notes below."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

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
        """One row for each model, and for each count of shuffles. It has no cautions or notes."""
        import pandas as pd

        return pd.DataFrame(self.records())

    def _repr_html_(self) -> str:
        lines = [*(f"Caution: {each}" for each in self.cautions), *self.notes]
        table = self.to_frame().drop(columns="coefficients", errors="ignore").to_html(index=False)
        return table + "".join(f"<p>{escape(line)}</p>" for line in lines)
