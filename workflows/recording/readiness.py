"""Whether someone has recorded enough for an answer about what they have just stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rifflelab.collect.importing.reconcile import FileEntry
from rifflelab.collect.store.database import reading
from rifflelab.collect.store.recordings import StoredRecording
from rifflelab.collect.store.shufflers import riffles_by_deck, totals_by_shuffler
from rifflelab.models.recording import FEWEST_RIFFLES
from rifflelab.models.shuffles import RIFFLE
from rifflelab.workflows.context.selection import UNSTATED


@dataclass(frozen=True)
class Readiness:
    """`stored` counts the shuffles of this kind. Riffles are of one deck size and technique."""

    who: str
    shuffle: str
    stored: int
    cards: int
    technique: str | None
    filters: dict[str, object] = field(default_factory=dict)
    """Those without which a verdict would be on other riffles of theirs."""

    @property
    def wanted(self) -> int:
        return max(FEWEST_RIFFLES - self.stored, 0)


def readiness_of(database: Path, new: Sequence[StoredRecording] | Sequence[FileEntry]) -> Readiness:
    """Of one shuffler's last riffle among the `new`, or else of their last recording."""
    riffled = [one for one in new if one.entry.observation.shuffle == RIFFLE]
    last = ([one for one in riffled if one.entry.observation.riffles] or riffled or new)[-1]
    sitting = last.sitting if isinstance(last, StoredRecording) else last.details
    who, shuffle = sitting.shuffler, last.entry.observation.shuffle
    with reading(database) as connection:
        if shuffle != RIFFLE:
            [totals] = totals_by_shuffler(connection, who)
            return Readiness(who, shuffle, totals.shuffles.get(shuffle, 0), sitting.cards, None)
        riffles = riffles_by_deck(connection, who)
    own: tuple[int, str | None] = sitting.cards, sitting.technique
    if not riffles.get(own):  # a cut alone serves any technique
        own = max(
            (deck for deck in riffles if deck[0] == own[0]), key=riffles.__getitem__, default=own
        )
    (cards, technique), stored = own, riffles.get(own, 0)
    rivals = [deck[0] for deck, count in riffles.items() if deck != own and count >= stored]
    filters: dict[str, object] = {"cards": cards} if set(rivals) - {cards} else {}
    if cards in rivals:
        filters["technique"] = technique or UNSTATED
    return Readiness(who, shuffle, stored, cards, technique, filters)
