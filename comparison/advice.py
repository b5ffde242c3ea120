"""The cheapest change to a routine that mends its worst leak.

Every change is judged by all the tests, retrained on it, so hiding from one test earns nothing.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from rifflelab.comparison.gsr_mixing import THRESHOLD
from rifflelab.comparison.mixing import Mixing, MixingStudy
from rifflelab.comparison.one_card import Landings, moves_of
from rifflelab.comparison.runner import Stream
from rifflelab.models.estimate import Estimate
from rifflelab.models.routine import Routine
from rifflelab.models.steps.packets import DeckCut, Strip
from rifflelab.models.steps.step import Riffle, Step

WELL_HIDDEN = 0.05
"""The distance under which no single card counts as a leak."""
WHOLE_DECK_GAIN = 0.6
"""A leak of the whole deck is mended when the best bound falls to this share of what it was."""
NOISE = 0.01
MOST_EXTRA_RIFFLES = 16
MOST_GAPS = 8
COSTS = {"habit": 0, "cut": 1, "strip": 2, "riffle": 4}
"""Roughly the seconds that each takes at the table."""
USUAL_TRIES = 7


class Outcome(StrEnum):
    MENDS = "mends"
    HIDES = "hides"
    """The sign that gave the leak away is gone, but other tests still find it."""
    HELPS = "helps"
    FAILS = "fails"


@dataclass(frozen=True)
class Change:
    words: str
    routine: Routine
    cost: int


@dataclass(frozen=True)
class Attempt:
    change: Change
    mixing: Mixing
    outcome: Outcome


@dataclass(frozen=True)
class Advice:
    routine: Routine
    before: Mixing
    attempts: list[Attempt]
    """Cheapest first. Empty if no leak was found."""

    @property
    def remedies(self) -> list[Attempt]:
        return [each for each in self.attempts if each.outcome is Outcome.MENDS]

    @property
    def remedy(self) -> Attempt | None:
        return next(iter(self.remedies), None)


def advise(
    estimate: Estimate, study: MixingStudy, count: int, stream: Stream, begin: Callable[[str], None]
) -> Advice:
    """Everything up to the cost of one riffle is tried; dearer changes only until one mends."""
    advice = Advice(study.unit.repeated(count), study.after(count), [])
    if advice.before.leak is None:
        return advice
    for change in _changes(study, count):
        if advice.remedy and change.cost > COSTS["riffle"]:
            break
        begin(change.words)
        changed = MixingStudy(estimate, study.cards, stream, change.routine)
        advice.attempts.append(Attempt(change, changed.after(1), _judge(study, count, changed)))
    return advice


def _changes(study: MixingStudy, count: int) -> Iterator[Change]:
    routine = study.unit.repeated(count)
    table, steps = study.model.table(study.cards), routine.steps

    def worst_card(routine: Routine) -> float:
        return round(Landings(moves_of(routine, table)[None]).worst_distance.value, 3)

    def between(routine: Routine, step: Step) -> Iterator[Routine]:
        """With the step in whichever gap hides single cards best; the middle wins a tie."""
        steps = routine.steps
        gaps = sorted(range(1, len(steps)), key=lambda gap: abs(2 * gap + 1 - len(steps)))
        options = [Routine((*steps[:gap], step, *steps[gap:])) for gap in gaps[:MOST_GAPS]]
        if options and step.fewest_cards() <= study.cards:
            yield min(options, key=worst_card)

    if Riffle() in steps and not study.is_gsr:
        half = int(table.start.sum(axis=(0, 1)).argmin())
        habit = Routine(tuple(Riffle(half) if step == Riffle() else step for step in steps))
        yield Change(f"let the {('top', 'bottom')[half]} half fall first", habit, COSTS["habit"])
    yield Change("cut at the end", Routine((*steps, DeckCut())), COSTS["cut"])
    for name, step in (("cut", DeckCut()), ("strip", Strip())):
        for option in between(routine, step):
            yield Change(f"{name} part way through", option, COSTS[name])
    for extra in range(1, MOST_EXTRA_RIFFLES + 1):
        longer, cost = Routine(steps + (Riffle(),) * extra), extra * COSTS["riffle"]
        words = "riffle once more" if extra == 1 else f"riffle {extra} more times"
        yield Change(words, longer, cost)
        if worst_card(longer) > 2 * WELL_HIDDEN and longer.riffles >= study.cards.bit_length():
            for option in between(longer, DeckCut()):
                yield Change(f"{words}, and cut part way through", option, cost + COSTS["cut"])


def _judge(study: MixingStudy, count: int, changed: MixingStudy) -> Outcome:
    before, after = study.after(count), changed.after(1)
    is_lower = after.lower_as_fitted < before.lower_as_fitted - NOISE and after.lower < before.lower
    was_a_card = before.leak == study.bounds(count)[0].test
    if was_a_card:
        is_mended = after.worst_card_distance.value < WELL_HIDDEN
    else:
        is_mended = after.lower_as_fitted <= WHOLE_DECK_GAIN * before.lower_as_fitted
    if is_lower and is_mended and after.lower_as_fitted <= THRESHOLD:
        return Outcome.MENDS

    def sign(study: MixingStudy, count: int) -> float:
        """What a player would notice: the card still in place, or the one test that named it."""
        if was_a_card:
            return study.landings(count).fate(before.worst_card).stays.value - 1 / study.cards
        named = (bound.as_fitted for bound in study.bounds(count) if bound.test == before.leak)
        return next(named, 0.0)

    was = sign(study, count)
    if was > WELL_HIDDEN and sign(changed, 1) < was / 4:
        return Outcome.HIDES
    return Outcome.HELPS if is_lower else Outcome.FAILS
