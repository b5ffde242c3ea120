"""A house standard: limits on how a trainee shuffles, each judged by an interval."""

from dataclasses import dataclass, replace
from enum import StrEnum
from math import copysign, inf

from rifflelab.models.interval import Interval


class Gauge(StrEnum):
    """What a limit is set on."""

    TOP_STAYS = "top_stays"
    BOTTOM_STAYS = "bottom_stays"
    """Shares of single riffles that leave that card in place."""
    CUT_OFF_CENTRE = "cut_off_centre"
    """Cards between the average cut and the middle."""
    CUT_SPREAD = "cut_spread"
    """The standard deviation of the cut, in cards."""
    SINGLES = "singles"
    NEIGHBOURS = "neighbours"
    """Pairs that are still together after the routine, on average."""
    RIFFLES = "riffles"
    FOLLOWER = "follower"
    SLUG = "slug"
    """What a tracker can follow through the routine."""

    @property
    def is_of_tracking(self) -> bool:
        return self in (Gauge.FOLLOWER, Gauge.SLUG)

    @property
    def is_share(self) -> bool:
        return self.is_of_tracking or self in (Gauge.TOP_STAYS, Gauge.BOTTOM_STAYS, Gauge.SINGLES)


class Grade(StrEnum):
    """Worst first."""

    FAIL = "fail"
    UNKNOWN = "not yet known"
    PASS = "pass"


@dataclass(frozen=True)
class HouseLimit:
    gauge: Gauge
    bound: float
    is_most: bool = True

    @property
    def key(self) -> str:
        """As it is written in a file."""
        return f"{'max' if self.is_most else 'min'}_{self.gauge}"


@dataclass(frozen=True)
class LimitCheck:
    limit: HouseLimit
    figure: Interval | None
    """None if the recordings say nothing of it. A lower bound has no end above."""

    @property
    def grade(self) -> Grade:
        """Only a whole interval passes or fails."""
        if self.figure is None:
            return Grade.UNKNOWN
        best, _, worst = self._past_the_limit(self.figure)
        return Grade.FAIL if best > 0 else Grade.PASS if worst <= 0 else Grade.UNKNOWN

    @property
    def excess(self) -> float:
        """How far past the limit the figure lies, in lengths of its arm. No figure is furthest."""
        if self.figure is None:
            return inf
        best, value, worst = self._past_the_limit(self.figure)
        arm = value - best if value > 0 else worst - value
        return value / arm if arm else value and copysign(inf, value)

    def _past_the_limit(self, figure: Interval) -> list[float]:
        sign = 1 if self.limit.is_most else -1
        return sorted(
            sign * (each - self.limit.bound) for each in (figure.low, figure.value, figure.high)
        )


@dataclass(frozen=True)
class Assessment:
    checks: tuple[LimitCheck, ...]

    @property
    def deciding(self) -> LimitCheck:
        """The clearest failure; else the open limit likeliest to fail; else the narrowest pass."""
        return min(self.checks, key=lambda check: (list(Grade).index(check.grade), -check.excess))

    @property
    def grade(self) -> Grade:
        return self.deciding.grade


@dataclass(frozen=True)
class HouseStandard:
    limits: tuple[HouseLimit, ...]
    """At least one."""
    routine: str | None = None
    """As it was written."""
    decks: int | None = None

    @property
    def on_tracking(self) -> "HouseStandard":
        """Only those limits, if there are any."""
        return replace(self, limits=tuple(one for one in self.limits if one.gauge.is_of_tracking))

    def limit_on(self, gauge: Gauge) -> HouseLimit | None:
        return next((limit for limit in self.limits if limit.gauge is gauge), None)

    def assess(self, figures: dict[Gauge, Interval]) -> Assessment:
        return Assessment(tuple(LimitCheck(each, figures.get(each.gauge)) for each in self.limits))
