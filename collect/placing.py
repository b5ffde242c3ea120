"""Where the new rows of a file belong, given where its old rows are."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from rifflelab.collect.entry import SittingDetails
from rifflelab.collect.repeats import Arrival, Matched, Twin
from rifflelab.models.recording import Sitting

Group = tuple[SittingDetails, str | None]


@dataclass(frozen=True)
class Placing:
    """`positions` go with `new`, and None is the end. A group not in `sittings` needs one."""

    new: list[Arrival]
    positions: list[float | None]
    sittings: dict[Group, Sitting]


def group_of(arrival: Arrival) -> Group:
    return arrival.details, arrival.sitting_label


def placing_of(matched: Matched, is_known: Callable[[str], bool]) -> Placing:
    """New rows join the sitting of the old rows beside them, whoever has that sitting now."""
    homes: dict[Group, Sitting] = {}
    owners: dict[str, set[str]] = defaultdict(set)
    for arrival, twin in matched:
        if twin and _leads(twin, arrival):
            owners[arrival.details.shuffler].add(twin.sitting.shuffler)
            if twin.sitting.cards == arrival.details.cards:
                homes[group_of(arrival)] = twin.sitting
    renamed = {
        name: min(now) for name, now in owners.items() if len(now) == 1 and not is_known(name)
    }
    new, sittings = [], {}
    for arrival in (arrival for arrival, twin in matched if twin is None):
        home, name = homes.get(group_of(arrival)), arrival.details.shuffler
        if (owner := home.shuffler if home else renamed.get(name, name)) != name:
            details = arrival.details.model_copy(update={"shuffler": owner})
            arrival = replace(arrival, details=details)
        if home:
            sittings[group_of(arrival)] = home
        new.append(arrival)
    return Placing(new, _positions(matched), sittings)


def _leads(twin: Twin, arrival: Arrival) -> bool:
    """One row that a student copied from another must not draw the rest after it."""
    return twin.answers_to(arrival.naming.used) or twin.is_exported_as(arrival)


def _positions(matched: Matched) -> list[float | None]:
    """Rows that stand above an old row in the file go just before it in the store."""
    positions: list[float | None] = []
    waiting: dict[str, list[int]] = defaultdict(list)
    above: dict[str, float] = {}
    for arrival, twin in matched:
        name = arrival.naming.used
        if twin is None:
            waiting[name].append(len(positions))
            positions.append(None)
        elif _leads(twin, arrival):
            high = twin.id if twin.filing.position is None else twin.filing.position
            low: float = math.ceil(high) - 1
            if low < above.get(name, low) < high:
                low = above[name]
            rows = waiting.pop(name, [])
            for step, index in enumerate(rows, 1):
                positions[index] = low + (high - low) * step / (len(rows) + 1)
            above[name] = high
    return positions
