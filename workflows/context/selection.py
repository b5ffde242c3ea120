"""Which of a shuffler's recordings an answer rests on."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from rifflelab.collect.readers.dates import read_date
from rifflelab.models.person import does, opening, whose
from rifflelab.models.recording import Observation, Recording, Sitting, Technique, riffles_counted
from rifflelab.models.refusal import Either, Message, Narrow, Refusal, RunCommand

ANY_TECHNIQUE = "any"
UNSTATED = "unstated"
TECHNIQUES = (*Technique, UNSTATED, ANY_TECHNIQUE)


@dataclass(frozen=True)
class Filters:
    since: datetime.date | None = None
    until: datetime.date | None = None
    sitting: tuple[int, ...] | None = None
    deck: str | None = None
    technique: str | None = None
    cards: int | None = None

    def narrowed(self, **typed: str | None) -> "Filters":
        """With these filters set, from text as a user types it."""
        given: dict[str, Any] = {
            name: _parse(name, text) for name, text in typed.items() if text is not None
        }
        return replace(self, **given)

    def keeps(self, sitting: Sitting) -> bool:
        if self.since or self.until:
            first, last = self.since or datetime.date.min, self.until or datetime.date.max
            if sitting.date is None or not first <= sitting.date <= last:
                return False
        return (
            (self.sitting is None or sitting.id in self.sitting)
            and (self.deck is None or self.deck.casefold() == (sitting.deck or "").casefold())
            and self.technique in (None, ANY_TECHNIQUE, sitting.technique or UNSTATED)
            and self.cards in (None, sitting.cards)
        )


FILTER_NAMES = tuple(field.name for field in fields(Filters))


def split_filter(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or name.strip() not in FILTER_NAMES:
        raise Refusal(
            f"After a shuffler's name, {text!r} is no filter.",
            f"Write one like `:since=2026-01-31`, with {', '.join(FILTER_NAMES)}.",
        )
    return name.strip(), value.strip()


@dataclass(frozen=True)
class Selection:
    """Recordings of one deck size and, unless the user pooled them, one technique."""

    who: str
    recordings: list[Recording]
    technique: str
    cautions: tuple[str, ...]

    @property
    def ids(self) -> tuple[int, ...]:
        return tuple(recording.id for recording in self.recordings)

    @property
    def shuffler(self) -> str:
        """`who`, without the filters that may follow the name."""
        return self.recordings[0].sitting.shuffler

    @property
    def simulated(self) -> bool:
        return any(recording.sitting.simulated for recording in self.recordings)

    @property
    def riffles(self) -> int:
        return sum(recording.observation.riffles for recording in self.recordings)

    @property
    def sittings(self) -> list[Sitting]:
        """By date, with undated ones first; else in the order entered."""
        sittings = {recording.sitting for recording in self.recordings}
        return sorted(sittings, key=lambda each: (each.date or datetime.date.min, each.id))

    def by_sitting(self) -> dict[Sitting, list[Observation]]:
        seen: dict[Sitting, list[Observation]] = {sitting: [] for sitting in self.sittings}
        for recording in self.recordings:
            seen[recording.sitting].append(recording.observation)
        return seen

    def of(self, sittings: Iterable[Sitting]) -> "Selection":
        """Only these sittings' recordings."""
        ids = {sitting.id for sitting in sittings}
        part = replace(self, recordings=[one for one in self.recordings if one.sitting.id in ids])
        if part.simulated:
            return part
        untrue = simulated_caution(self.shuffler)
        return replace(part, cautions=tuple(each for each in self.cautions if each != untrue))


def select(
    who: str, recordings: Sequence[Recording], filters: Filters, preferred_cards: int | None
) -> Selection:
    """Of several sizes or techniques, take the one with most riffles, and say so."""
    groups: dict[tuple[int, str], list[Recording]] = defaultdict(list)
    for recording in recordings:
        sitting = recording.sitting
        if filters.keeps(sitting):
            pooled = filters.technique == ANY_TECHNIQUE
            technique = ANY_TECHNIQUE if pooled else sitting.technique or UNSTATED
            groups[sitting.cards, technique].append(recording)
    if not groups:
        raise _nothing_left(who, recordings)

    who = recordings[0].sitting.shuffler
    riffles = {
        key: sum(each.observation.riffles for each in group) for key, group in groups.items()
    }
    chosen = max(reversed(groups), key=lambda key: (key[0] == preferred_cards, riffles[key]))
    # A cut alone has no drops for a technique to change, so an unlabelled one serves any.
    if (bare := (chosen[0], UNSTATED)) != chosen and riffles.get(bare) == 0:
        groups[chosen] += groups.pop(bare)
    cautions: list[str] = []
    if len(groups) > 1:
        cautions.append(_not_pooled(who, {key: riffles[key] for key in groups}, chosen))
    if (filters.since or filters.until) and any(each.sitting.date is None for each in recordings):
        cautions.append(f"{opening(whose(who))} sittings that have no date are left out.")
    if any(each.sitting.simulated for each in groups[chosen]):
        cautions.insert(0, simulated_caution(who))
    return Selection(who, groups[chosen], chosen[1], tuple(cautions))


def _not_pooled(who: str, riffles: dict[tuple[int, str], int], chosen: tuple[int, str]) -> Message:
    """It speaks only of what differs: the deck size, the technique or both."""
    sizes_differ, techniques_differ = (len(set(each)) > 1 for each in zip(*riffles, strict=True))

    def described(group: tuple[int, str]) -> str:
        cards, technique = group
        held = riffles_counted(riffles[group], technique) if riffles[group] else "cuts"
        is_named = techniques_differ and (technique != Technique.MASH or not riffles[group])
        return f"{held} of {cards} cards" + f" (technique {technique})" * is_named

    left_out = "; ".join(described(group) for group in riffles if group != chosen)
    differing = {"cards": "deck sizes"} if sizes_differ else {}
    differing |= {"technique": "techniques"} if techniques_differ else {}
    can_pool = any(group != chosen and group[0] == chosen[0] for group in riffles)
    return Message(
        f"This uses {whose(who)} {described(chosen)}. It leaves out {left_out}, since different "
        f"{' and '.join(differing.values())} are not pooled.",
        Either(tuple(map(Narrow, differing)), when="To choose others"),
        *[Narrow("technique", ANY_TECHNIQUE, when="To pool techniques")] * can_pool,
    )


def simulated_caution(who: str) -> str:
    return f"{opening(whose(who))} riffles are simulated, not measured."


def _nothing_left(who: str, recordings: Sequence[Recording]) -> Refusal:
    if not recordings:
        return Refusal(
            f"{opening(does(who, 'have'))} no recordings.",
            RunCommand("record", (who,), then="to add some"),
        )
    sittings = list(dict.fromkeys(recording.sitting for recording in recordings))
    latest = "; ".join(
        f"sitting {sitting.id}: {sitting.date or 'no date'}, {sitting.cards} cards, "
        f"deck {sitting.deck or UNSTATED}, technique {sitting.technique or UNSTATED}"
        for sitting in sittings[-5:]
    )
    cause = f"None of {whose(who)} recordings passes the filters."
    return Refusal(cause, f"Loosen them. The latest are {latest}.")


def _parse(name: str, text: str) -> object:
    if name == "deck":
        return text
    if name == "technique":
        if text.casefold() not in TECHNIQUES:
            raise Refusal(f"The technique {text!r} is not one of: {', '.join(TECHNIQUES)}.")
        return text.casefold()
    try:
        if name == "sitting":
            return tuple(map(int, text.split(",")))
        return int(text) if name == "cards" else read_date(text)
    except ValueError:
        example = {"sitting": "3 or 3,4", "cards": "52"}.get(name, "2026-01-31")
        raise Refusal(f"Cannot read {text!r} as `{name}`.", f"Write it like {example}.") from None
