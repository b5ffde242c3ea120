"""What a measure gives: numbers, each marked with how it is known."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal, Self

from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.models.interval import Interval


@dataclass(frozen=True)
class Figure:
    """`fitted` is exact for a model that is itself uncertain. A `bound` has no value."""

    kind: Literal["exact", "fitted", "simulated", "bound"]
    value: float | None
    low: float
    high: float | None

    @classmethod
    def computed(cls, number: Interval) -> Self:
        kind: Literal["exact", "fitted"] = "exact" if number.low == number.high else "fitted"
        return cls(kind, number.value, number.low, number.high)

    @classmethod
    def simulated(cls, number: Interval) -> Self:
        return cls("simulated", number.value, number.low, number.high)

    @classmethod
    def bounded(cls, lows: Sequence[float], highs: Sequence[float] = ()) -> Self:
        """By the best of each. Where they meet, rounding or noise may not cross them."""
        high = min(highs, default=None)
        return cls("bound", None, max(lows) if high is None else min(max(lows), high), high)

    @property
    def interval(self) -> Interval:
        return Interval(self.value or 0, self.low, inf if self.high is None else self.high)

    def mapped(self, rising: Callable[[float], float]) -> "Figure":
        value, high = (None if x is None else rising(x) for x in (self.value, self.high))
        return Figure(self.kind, value, rising(self.low), high)


Figures = dict[str, Figure]
Measure = Callable[[MixingStudy, int], Figures]
"""Given a study and a count of its routine."""
