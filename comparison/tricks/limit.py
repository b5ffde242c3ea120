"""The most riffles at which a trick still works nine times in ten."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from rifflelab.comparison.verdict import MAX_RIFFLES
from rifflelab.models.interval import Interval

RELIABLE = 0.9


@dataclass(frozen=True)
class Limit:
    """None where even the fewest riffles are too many. The search stops at `MAX_RIFFLES`."""

    riffles: int | None
    low: int | None
    """By the low end of each rate's interval."""
    high: int | None


def limit_of(rate_after: Callable[[int], Interval], fewest: int) -> Limit:
    """Takes it that one more riffle never helps the performer."""
    rate = cache(rate_after)
    return Limit(
        _most(lambda riffles: rate(riffles).value, fewest),
        _most(lambda riffles: rate(riffles).low, fewest),
        _most(lambda riffles: rate(riffles).high, fewest),
    )


def _most(chance: Callable[[int], float], fewest: int) -> int | None:
    """Double the riffles until the trick fails, then halve the gap."""
    works, probe = None, fewest
    while chance(probe) >= RELIABLE:
        if probe == MAX_RIFFLES:
            return probe
        works, probe = probe, min(max(2 * probe, 1), MAX_RIFFLES)
    if works is None:
        return None
    between = range(works + 1, probe)
    return works + bisect_left(between, True, key=lambda riffles: chance(riffles) < RELIABLE)
