"""The rows of a file that cannot be read, listed so that they can be found and mended."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from rifflelab.collect.readers.rows import span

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
        lines.append(f"  {_first(_spans(where), _PLACES_TO_NAME, ', ')}: {cause}")
        if repairs:
            lines.append(f"    Repairs that fit: {_first(repairs, _REPAIRS_TO_NAME, '; or ')}.")
    if len(places) > most:
        lines.append(f"  and {len(places) - most:,} more.")
    return lines


def _spans(places: Sequence[str]) -> list[str]:
    """Three or more rows in a run are named by their ends."""

    def run_of(item: tuple[int, str]) -> tuple[str, int | None]:
        index, place = item
        stem, _, number = place.rpartition(" ")
        is_one_row = number.isdecimal() and not stem.endswith(" to")
        return (stem, int(number) - index) if is_one_row else (place, None)

    named = []
    for _, group in groupby(enumerate(places), run_of):
        run = [place for _, place in group]
        named += [span(run[0], run[-1])] if len(run) > 2 else run
    return named


def _first(items: Sequence[str], most: int, between: str) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return between.join(items[:most]) + more
