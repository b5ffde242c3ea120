"""The rows of a file that cannot be read, listed so that they can be found and mended."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from rifflelab.collect.readers.rows import InFile
from rifflelab.models.refusal import Message

_PLACES_TO_NAME = 10
_REPAIRS_TO_NAME = 4


@dataclass(frozen=True, slots=True)
class BadRow:
    place: InFile
    fault: Message
    repairs: tuple[str, ...] = ()


def by_fault(bad_rows: Sequence[BadRow], most: int) -> list[str]:
    """One message a fault, so that a question about the whole file is asked once."""
    places = defaultdict(list)
    for row in bad_rows:
        places[row.fault, row.repairs].append(row.place)
    messages: list[str] = []
    for (fault, repairs), where in list(places.items())[:most]:
        fitting = "; or ".join(map(str, _first(repairs, _REPAIRS_TO_NAME)))
        place = _first(_runs(where), _PLACES_TO_NAME)
        messages.append(Message(fault, fitting and f"Repairs that fit: {fitting}.", place=place))
    return messages + [f"and {len(places) - most:,} more."] * (len(places) > most)


def _runs(places: Sequence[InFile]) -> list[InFile]:
    """Three or more rows in a run are named by their ends."""

    def run_of(item: tuple[int, InFile]) -> InFile:
        index, place = item
        return place._replace(number=place.number - index)

    named = []
    for _, group in groupby(enumerate(places), run_of):
        run = [place for _, place in group]
        named += [run[0].through(run[-1])] if len(run) > 2 else run
    return named


def _first(items: Sequence[object], most: int) -> tuple[object, ...]:
    return (*items[:most], *[f"{len(items) - most:,} more"] * (len(items) > most))
