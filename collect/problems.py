"""The rows of a file that cannot be read, listed so that they can be found and mended."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

_PLACES_TO_NAME = 10
_REPAIRS_TO_NAME = 4


@dataclass(frozen=True, slots=True)
class Problem:
    place: str
    cause: str
    repairs: tuple[str, ...] = ()


def problem_lines(problems: Sequence[Problem], most: int) -> list[str]:
    """One line a cause, so that a question about the whole file is asked once."""
    places = defaultdict(list)
    for problem in problems:
        places[problem.cause, problem.repairs].append(problem.place)
    lines = []
    for (cause, repairs), where in list(places.items())[:most]:
        lines.append(f"  {_first(where, _PLACES_TO_NAME, ', ')}: {cause}")
        if repairs:
            lines.append(f"    Repairs that fit: {_first(repairs, _REPAIRS_TO_NAME, '; or ')}.")
    if len(places) > most:
        lines.append(f"  and {len(places) - most:,} more.")
    return lines


def _first(items: Sequence[str], most: int, between: str) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return between.join(items[:most]) + more
