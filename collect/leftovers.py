"""Stored recordings that a file does not repeat, but that its user should hear of."""

from collections import Counter
from collections.abc import Sequence

from rifflelab.collect.repeats import Matched, Twin
from rifflelab.collect.store import fingerprint_in
from rifflelab.models.recording import Observation, SeenOrder, SeenPattern

_MOST_PAIRS_TO_COMPARE = 40_000
_CARDS_FOR_EACH_SLIP = 8


def no_longer_in_file(matched: Matched, stored: Sequence[Twin], source: str) -> list[Twin]:
    """Recordings from an earlier state of this file, whose rows were since changed or deleted.

    A file's name alone shows nothing, since people save each day's riffles under the same one.
    """
    found = {twin.id: twin for _, twin in matched if twin}
    imported = [twin for twin in stored if twin.filing.source and not twin.removed]
    sizes = Counter(twin.sitting.id for twin in imported)
    shared = Counter(twin.sitting.id for twin in imported if twin.id in found)
    came_back = {twin.sitting.shuffler for twin in found.values() if twin.filing.source == source}
    left = [twin for twin in imported if twin.id not in found]
    new = [arrival for arrival, twin in matched if twin is None]
    if len(left) * len(new) > _MOST_PAIRS_TO_COMPARE:
        new = []

    def was_in_it(twin: Twin) -> bool:
        if 2 * shared[twin.sitting.id] >= sizes[twin.sitting.id]:
            return True
        if twin.filing.source == source and twin.sitting.shuffler in came_back:
            return True
        return any(
            one.telling
            and twin.answers_to(one.naming.used)
            and _differ_by_a_slip(twin.observation, one.entry.observation)
            for one in new
        )

    return list(filter(was_in_it, left))


def holders_of_copies(matched: Matched, stored: Sequence[Twin]) -> list[str]:
    """The other shufflers who already have riffles that are now added."""
    new = {
        fingerprint_in(str(arrival.entry.key)): arrival.naming.used
        for arrival, twin in matched
        if twin is None and arrival.telling
    }
    holders = (
        twin.sitting.shuffler
        for twin in stored
        if (name := new.get(fingerprint_in(twin.key)))
        and not (twin.removed or twin.answers_to(name))
    )
    return list(dict.fromkeys(holders))


def _differ_by_a_slip(old: Observation, new: Observation) -> bool:
    cards: tuple[Sequence[object], Sequence[object]]
    if isinstance(old, SeenPattern) and isinstance(new, SeenPattern):
        cards = old.pattern, new.pattern
    elif isinstance(old, SeenOrder) and isinstance(new, SeenOrder):
        cards = old.order, new.order
    else:
        return False
    slips = sum(one != other for one, other in zip(*cards, strict=False))
    return old.cards == new.cards and slips * _CARDS_FOR_EACH_SLIP <= old.cards
