"""Numbers as people read them. A bound is rounded the way that keeps it true."""

from math import ceil, floor

from rifflelab.fitting.results import riffles_to_halve
from rifflelab.models.interval import Interval
from rifflelab.report.blocks.page import counted

UNKNOWN = "-"

_FRACTIONS = {
    1 / 10: "a tenth",
    1 / 5: "a fifth",
    1 / 4: "a quarter",
    1 / 3: "a third",
    1 / 2: "half",
    2 / 3: "two thirds",
    3 / 4: "three quarters",
}


def percent(share: float, places: int = 0) -> str:
    """Gains a decimal place rather than pass for 0% or 100%."""
    if places == 0 and (0.0005 <= share < 0.01 or 0.99 < share <= 0.9995):
        places = 1
    return f"{100 * share:.{places}f}%"


def percent_with_range(share: Interval, places: int = 0) -> str:
    """`47% (44 to 51)`, or with no range if it is exact."""
    if share.low == share.high:
        return percent(share.value, places)
    return f"{percent(share.value, places)} ({range_of(share, 100, places)})"


def marked_percent(share: Interval, kind: str) -> str:
    """`47% (simulated; 44 to 51)`, for an answer's first lines."""
    return f"{percent(share.value)} ({kind}; {range_of(share, 100, 0)})"


def cards_with_range(count: Interval | None, places: int = 2) -> str:
    return UNKNOWN if count is None else f"{count.value:.{places}f} ({range_of(count, 1, places)})"


def points_with_range(change: Interval) -> str:
    return f"{100 * change.value:+.1f} points ({100 * change.low:+.1f} to {100 * change.high:+.1f})"


def plus_or_minus(number: Interval | None, scale: int = 100, places: int = 0) -> str:
    """For a narrow column: `47±3` where that gives the ends of `range_of`, else `22 (9-40)`.

    So a table never disagrees with a sentence. An arm of under half a unit is left off.
    """
    if number is None:
        return UNKNOWN
    value, step = f"{scale * number.value:.{places}f}", 10**places
    if number.reach * scale * step <= 0.5:
        return value
    (low, high), middle = _ends(number, scale * step), round(float(value) * step)
    if middle - low == high - middle:
        return f"{value}±{(high - middle) / step:.{places}f}"
    return f"{value} ({range_of(number, scale, places, '-')})"


def at_least(bound: float, places: int = 2, sign: str = "≥") -> str:
    return f"{sign}{floor(bound * 10**places) / 10**places:.{places}f}"


def at_most(bound: float, places: int = 2, sign: str = "≤") -> str:
    return f"{sign}{ceil(bound * 10**places) / 10**places:.{places}f}"


def how_often(chance: Interval) -> str:
    """`about a fifth of the time (22%; estimated, 10 to 40)`."""
    nearest = min(_FRACTIONS, key=lambda fraction: abs(fraction - chance.value))
    spread = "exact" if chance.low == chance.high else f"estimated, {range_of(chance, 100, 0)}"
    if abs(nearest - chance.value) > min(0.03, nearest / 6):
        return f"about {percent(chance.value)} of the time ({spread})"
    return f"about {_FRACTIONS[nearest]} of the time ({percent(chance.value)}; {spread})"


def more_riffles(riffles: int, riffle: str = "riffle") -> str:
    return f"About {counted(riffles_to_halve(riffles), f'more {riffle}')} would halve the intervals"


def range_of(number: Interval, scale: int, places: int, joint: str = " to ") -> str:
    step = 10**places
    return joint.join(f"{end / step:.{places}f}" for end in _ends(number, scale * step))


def _ends(number: Interval, units: int) -> tuple[int, int]:
    """Rounded outwards."""
    return floor(round(number.low * units, 6)), ceil(round(number.high * units, 6))
