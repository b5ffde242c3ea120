"""The cheapest change to a routine that mends its worst leak.

Every change is judged by all the tests, retrained on it, so hiding from one test earns nothing.
One card is followed exactly, so any change can be shown to mend that. A leak of the whole deck is
only bounded, by tests made for riffles, so there a mend is more shuffling, known to be enough.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, reduce
from heapq import merge
from math import inf
from operator import matmul

from numpy.linalg import matrix_power

from rifflelab.comparison.mixing.exact.formulas import THRESHOLD
from rifflelab.comparison.mixing.one_card import USABLE_DISTANCE, Landings
from rifflelab.comparison.mixing.study import Mixing, MixingStudy
from rifflelab.models.arrays import Floats
from rifflelab.models.routines.routine import MAX_STEPS, Routine
from rifflelab.models.routines.steps.own import as_written
from rifflelab.models.routines.steps.packets import DeckCut, Strip
from rifflelab.models.routines.steps.step import Riffle, Step

STAYS_PUT = 0.05
"""A card that stays this much more often than by chance gives itself away by that."""
MUCH_LEFT = 2 / 3
"""A change that leaves more than this share of a card's own distance has done little for it."""
WHOLE_DECK_GAIN = 0.6
"""To mend a leak of the whole deck, the best bound must fall to this share of what it was."""
NOISE = 0.01
MOST_EXTRA_RIFFLES = 16
MOST_GAPS = 8
COSTS = {"habit": 0, "cut": 1, "strip": 2, "riffle": 4}
"""Roughly the seconds that each takes at the table. Any other step counts as a riffle."""
MOST_ROUNDS = 4
USUAL_TRIES = 7


class Outcome(StrEnum):
    MENDS = "mends"
    HIDES = "hides"
    """The sign that gave the leak away is gone, but other tests still find it."""
    UNPROVEN = "unproven"
    """The tests find less, but a step among the riffles may only have blinded them."""
    FINDS_LESS = "finds less"
    """The tests find much less, but only a lower bound says so."""
    HELPS = "helps"
    TOO_LITTLE = "too little"
    """The deck is still so far from uniform that no change in distance could show."""
    FAILS = "fails"


@dataclass(frozen=True)
class RoutineChange:
    words: str
    routine: Routine
    cost: int


@dataclass(frozen=True)
class Attempt:
    change: RoutineChange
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

    @property
    def best_hope(self) -> Attempt | None:
        return next((each for each in self.attempts if each.outcome is Outcome.FINDS_LESS), None)


def advise(
    study: MixingStudy,
    count: int,
    begin: Callable[[str], None],
    enough: int | None = None,
    shown: Callable[[MixingStudy, int], Mixing] = lambda study, count: study.after(count),
) -> Advice:
    """Everything up to the cost of one riffle is tried; dearer changes only until one mends.

    `enough` riffles in a row are known to mix the whole deck. `shown` may add a proof's brackets.
    """
    advice = Advice(study.unit.repeated(count), shown(study, count), [])
    if advice.before.leak is None:
        return advice
    changes = merge(_more_rounds(study, count), _changes(study, count), key=lambda each: each.cost)
    for change in changes:
        if (advice.remedy or (advice.best_hope and not enough)) and change.cost > COSTS["riffle"]:
            break
        begin(change.words)
        # More rounds of the same are the study's own, so that no figure is simulated twice.
        rounds = max(len(change.routine.steps) // len(study.unit.steps), 1)
        is_more = change.routine == study.unit.repeated(rounds)
        changed, rounds = (study, rounds) if is_more else (study.of_routine(change.routine), 1)
        outcome = _judge(study, count, changed, rounds, enough)
        advice.attempts.append(Attempt(change, shown(changed, rounds), outcome))
    return advice


def _more_rounds(study: MixingStudy, count: int) -> Iterator[RoutineChange]:
    routine = study.unit.repeated(count)
    if routine.riffles == len(routine.steps):
        return
    kinds: dict[type, str] = {DeckCut: "cut", Strip: "strip"}
    cost = sum(COSTS[kinds.get(type(as_written(step)), "riffle")] for step in routine.steps)
    for rounds in range(2, min(MOST_ROUNDS, MAX_STEPS // len(routine.steps)) + 1):
        words = "do it all twice" if rounds == 2 else f"do it all {rounds} times"
        yield RoutineChange(words, routine.repeated(rounds), (rounds - 1) * cost)


def _changes(study: MixingStudy, count: int) -> Iterator[RoutineChange]:
    routine = study.unit.repeated(count)
    table, steps = study.model.table(study.cards), routine.steps

    @cache  # the routines that are tried have only a few steps among them
    def moves_of(step: Step | Riffle) -> Floats:
        return Routine((step,)).shuffle(study.model, study.cards).one_card_moves()

    def worst_distance(routine: Routine) -> float:
        runs = routine.done_by(study.estimate).runs
        moves = reduce(matmul, (matrix_power(moves_of(step), times) for step, times in runs))
        return round(Landings(moves[None]).worst_distance.value, 3)

    def between(routine: Routine, step: Step) -> Iterator[Routine]:
        """With the step in whichever gap hides single cards best; the middle wins a tie."""
        steps = routine.steps
        gaps = sorted(range(1, len(steps)), key=lambda gap: abs(2 * gap + 1 - len(steps)))
        options = [Routine((*steps[:gap], step, *steps[gap:])) for gap in gaps[:MOST_GAPS]]
        if options and step.fewest_cards() <= study.cards:
            yield min(options, key=worst_distance)

    if Riffle() in steps and not study.is_gsr:
        half = int(table.start.sum(axis=(0, 1)).argmin())
        habit = Routine(tuple(Riffle(half) if step == Riffle() else step for step in steps))
        yield RoutineChange(
            f"let the {('top', 'bottom')[half]} half fall first", habit, COSTS["habit"]
        )
    yield RoutineChange("cut at the end", Routine((*steps, DeckCut())), COSTS["cut"])
    for name, step in (("cut", DeckCut()), ("strip", Strip())):
        for option in between(routine, step):
            yield RoutineChange(f"{name} part way through", option, COSTS[name])
    for extra in range(1, MOST_EXTRA_RIFFLES + 1):
        longer, cost = Routine(steps + (Riffle(),) * extra), extra * COSTS["riffle"]
        words = "riffle once more" if extra == 1 else f"riffle {extra} more times"
        yield RoutineChange(words, longer, cost)
        if study.after(count).leaks_a_card:
            for option in between(longer, DeckCut()):
                yield RoutineChange(
                    f"{words}, and cut part way through", option, cost + COSTS["cut"]
                )


def _judge(
    study: MixingStudy, count: int, changed: MixingStudy, rounds: int, enough: int | None
) -> Outcome:
    before, after = study.after(count), changed.after(rounds)
    if after.is_far:
        return Outcome.TOO_LITTLE
    routine, is_exact = changed.unit.repeated(rounds), bool(changed.laws(rounds))
    was, now = before.lower_as_fitted, after.lower_as_fitted
    if not is_exact:  # a bound is set beside a bound, never beside an exact distance
        was = max(bound.as_fitted for bound in study.bounds(count))
    is_lower = now < was - NOISE and after.lower <= before.lower

    if before.leaks_a_card:
        card_was, card = (each.worst_card_distance.value for each in (before, after))
        if card <= (USABLE_DISTANCE if card_was > USABLE_DISTANCE else card_was / 2):
            return Outcome.MENDS if now <= THRESHOLD else Outcome.HELPS
        stayed, stays = (
            landings.law_of(before.worst_card).stays.value - 1 / study.cards
            for landings in (study.landings(count), changed.landings(rounds))
        )
        is_much_left = card > MUCH_LEFT * card_was
        if stayed > STAYS_PUT and stays < stayed / 4 and is_much_left:
            return Outcome.HIDES
        is_lower = is_lower or not is_much_left
    elif is_lower and not (is_exact or _only_adds(study.unit.repeated(count), routine)):
        return Outcome.UNPROVEN
    elif is_lower and now <= min(WHOLE_DECK_GAIN * was, THRESHOLD):
        if after.worst_card_distance.value > USABLE_DISTANCE:
            return Outcome.HELPS
        is_enough = (after.upper or 1) <= THRESHOLD or routine.riffles_in_a_row >= (enough or inf)
        return Outcome.MENDS if is_exact or is_enough else Outcome.FINDS_LESS
    return Outcome.HELPS if is_lower else Outcome.FAILS


def _only_adds(routine: Routine, changed: Routine) -> bool:
    """More shuffling at the end, and more than a cut, which only turns the deck round."""
    added = changed.steps[len(routine.steps) :]
    return changed.steps == routine.steps + added and list(map(as_written, added)) != [DeckCut()]
