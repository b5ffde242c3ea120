"""A number with its 95% interval."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from math import hypot, inf, sqrt
from typing import Self

from scipy.special import betaincinv, ndtri

LEVEL = 0.95
TAIL = (1 - LEVEL) / 2
NORMAL_QUANTILE = float(ndtri(1 - TAIL))


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float

    @classmethod
    def exact(cls, value: float) -> Self:
        return cls(value, value, value)

    @classmethod
    def wilson(cls, share: float, trials: float, quantile: float = NORMAL_QUANTILE) -> Self:
        """Wilson's interval. `trials` may be an effective number, and need not be whole."""
        pull = quantile**2 / trials
        centre = (share + pull / 2) / (1 + pull)
        reach = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        return cls(
            share, max(0.0, min(share, centre - reach)), min(1.0, max(share, centre + reach))
        )

    @classmethod
    def clopper_pearson(cls, hits: int, trials: int, tail: float = TAIL) -> Self:
        """The exact interval for a share. Each end is missed with a chance of `tail` at most."""
        low = betaincinv(hits, trials - hits + 1, tail) if hits else 0.0
        high = betaincinv(hits + 1, trials - hits, 1 - tail) if hits < trials else 1.0
        return cls(float(hits / trials), float(low), float(high))

    @classmethod
    def of_mean(cls, mean: float, variance: float, trials: int, most: float = inf) -> Self:
        """A normal interval, for the mean of many numbers from 0 to `most`."""
        reach = NORMAL_QUANTILE * sqrt(variance / (trials - 1))
        return cls(mean, max(mean - reach, 0.0), min(mean + reach, most))

    @property
    def reach(self) -> float:
        """The longer of the two arms."""
        return max(self.value - self.low, self.high - self.value)

    def minus(self, other: "Interval") -> "Interval":
        """The difference from an independent number (Newcombe 1998)."""
        value = self.value - other.value
        down = hypot(self.value - self.low, other.high - other.value)
        up = hypot(self.high - self.value, other.value - other.low)
        return Interval(value, value - down, value + up)

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high


def flattened(numbers: Mapping[str, Interval | None]) -> dict[str, float | None]:
    """Each as three keys of a flat record."""
    record: dict[str, float | None] = {}
    for name, number in numbers.items():
        values = astuple(number) if number else (None, None, None)
        record.update(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))
    return record
