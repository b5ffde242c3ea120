"""Which of a shuffler's recordings an answer rests on."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from rifflelab.collect.readers.dates import read_date
from rifflelab.models.person import does, opening, whose
from rifflelab.models.recording import (
    Observation,
    Recording,
    Sitting,
    Technique,
    as_model,
    riffles_counted,
)
from rifflelab.models.refusal import Either, Message, Narrow, Refusal, RunCommand
from rifflelab.models.shuffles import PACKET_SHUFFLES, RIFFLE, shuffle_noun, shuffles_counted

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
    """Recordings of one kind of shuffle, one deck size and, unless pooled, one technique."""

    who: str
    recordings: list[Recording]
    technique: str
    cautions: tuple[str, ...]
    others: tuple[Recording, ...] = ()
    """Beside riffles: the other shuffles that pass the filters."""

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
        untrue = simulated_caution(self.shuffler, self.recordings[0].observation.shuffle)
        return replace(part, cautions=tuple(each for each in self.cautions if each != untrue))


class NoneOfThatKind(Refusal):
    """They have no such shuffle that passes the filters, though they may have others."""


def passing(recordings: Iterable[Recording], filters: Filters) -> list[Recording]:
    """A technique is a way of riffling, so it rules no other shuffle out."""
    any_technique = replace(filters, technique=None)
    return [
        one
        for one in recordings
        if (filters if one.observation.shuffle == RIFFLE else any_technique).keeps(one.sitting)
    ]


def kinds_among(recordings: Iterable[Recording]) -> dict[str, int]:
    """Commonest first."""
    return dict(Counter(one.observation.shuffle for one in recordings).most_common())


def select(
    who: str, recordings: Sequence[Recording], filters: Filters, preferred_cards: int | None
) -> Selection:
    """Of several sizes or techniques, take the one with most riffles, and say so."""
    groups: dict[tuple[int, str], list[Recording]] = defaultdict(list)
    others = []
    for recording in passing(recordings, filters):
        sitting = recording.sitting
        if recording.observation.shuffle == RIFFLE:
            pooled = filters.technique == ANY_TECHNIQUE
            technique = ANY_TECHNIQUE if pooled else sitting.technique or UNSTATED
            groups[sitting.cards, technique].append(recording)
        else:
            others.append(recording)
    if not groups:
        raise _nothing_left(who, recordings, RIFFLE)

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
    cautions += _undated_cautions(who, recordings, filters)
    if any(each.sitting.simulated for each in groups[chosen]):
        cautions.insert(0, simulated_caution(who))
    return Selection(who, groups[chosen], chosen[1], tuple(cautions), tuple(others))


def select_shuffles(
    who: str,
    recordings: Sequence[Recording],
    filters: Filters,
    preferred_cards: int | None,
    shuffle: str,
) -> Selection:
    """Of several sizes, take the one with most shuffles, and say so."""
    if shuffle == RIFFLE:
        return select(who, recordings, filters, preferred_cards)
    by_size = defaultdict(list)
    for recording in passing(recordings, filters):
        if recording.observation.shuffle == shuffle:
            by_size[recording.sitting.cards].append(recording)
    if not by_size:
        raise _nothing_left(who, recordings, shuffle)
    who = recordings[0].sitting.shuffler
    cards = max(reversed(by_size), key=lambda size: (size == preferred_cards, len(by_size[size])))
    chosen = by_size.pop(cards)
    cautions = [simulated_caution(who, shuffle)] * any(each.sitting.simulated for each in chosen)
    if by_size:
        cause = (
            f"This uses {whose(who)} {shuffles_counted(len(chosen), shuffle)} of {cards} cards. It "
            f"leaves out those of {' and '.join(map(str, by_size))}, since deck sizes are "
            "not pooled."
        )
        cautions.append(Message(cause, Narrow("cards", when="To choose others")))
    return Selection(
        who, chosen, ANY_TECHNIQUE, (*cautions, *_undated_cautions(who, recordings, filters))
    )


def _undated_cautions(who: str, recordings: Sequence[Recording], filters: Filters) -> list[str]:
    if (filters.since or filters.until) and any(each.sitting.date is None for each in recordings):
        return [f"{opening(whose(who))} sittings that have no date are left out."]
    return []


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


def simulated_caution(who: str, shuffle: str = RIFFLE) -> str:
    return f"{opening(whose(who))} {shuffle_noun(shuffle, 2)} are simulated, not measured."


def _nothing_left(who: str, recordings: Sequence[Recording], shuffle: str) -> Refusal:
    record = RunCommand(
        "record", (who,), {} if shuffle == RIFFLE else {"shuffle": shuffle}, then="to add some"
    )
    if not recordings:
        return NoneOfThatKind(f"{opening(does(who, 'have'))} no recordings.", record)
    if shuffle not in (kinds := kinds_among(recordings)):
        held = ", ".join(shuffles_counted(count, kind) for kind, count in kinds.items())
        usual = next(iter(kinds))
        command = "fit" if usual in (RIFFLE, *PACKET_SHUFFLES) else "audit"
        return NoneOfThatKind(
            f"{opening(does(who, 'have'))} no {shuffle_noun(shuffle, 2)}, only {held}.",
            record,
            RunCommand(
                command,
                (as_model(who),),
                {"shuffle": usual},
                when=f"For the {shuffle_noun(usual, 2)}",
            ),
        )
    sittings = list(
        dict.fromkeys(one.sitting for one in recordings if one.observation.shuffle == shuffle)
    )
    latest = "; ".join(
        f"sitting {sitting.id}: {sitting.date or 'no date'}, {sitting.cards} cards, "
        f"deck {sitting.deck or UNSTATED}, technique {sitting.technique or UNSTATED}"
        for sitting in sittings[-5:]
    )
    cause = f"None of {whose(who)} recordings passes the filters."
    return NoneOfThatKind(cause, f"Loosen them. The latest are {latest}.")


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
