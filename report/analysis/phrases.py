"""What several answers say alike: their shuffles and changes in words, and their notes."""

import re
from collections import defaultdict

from rifflelab.fitting.results import ENOUGH_RIFFLES
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.person import called, whose
from rifflelab.models.recording import BUILT_IN_MODELS, Technique, riffle_noun, shuffler_of
from rifflelab.models.routines.routine import ONE_RIFFLE, Routine
from rifflelab.models.routines.steps.by_eye import MovePart, Plug
from rifflelab.models.routines.steps.fixed import PileDeal
from rifflelab.models.routines.steps.grabs import GrabPass, Ladder
from rifflelab.models.routines.steps.own import OwnStep
from rifflelab.models.routines.steps.packets import DeckCut, Overhand, Strip
from rifflelab.models.routines.steps.shelf import Shelf
from rifflelab.models.routines.steps.step import Riffle, Step
from rifflelab.models.routines.steps.uniform import Uniform
from rifflelab.report.blocks.numbers import more_riffles
from rifflelab.report.blocks.page import Note, Page, counted, listed, plural
from rifflelab.workflows.analysis.answer import Answer
from rifflelab.workflows.context.selection import UNSTATED
from rifflelab.workflows.context.series import Series

ALLOWS_FOR_THE_FIT = "The interval of a fitted model also allows for how little was recorded."
MOST_RUNS_IN_WORDS = 6
"""A longer routine is easier to read as it is typed."""
_BUILT_IN_HANDS = {
    "gsr": "in textbook (GSR) hands",
    "dealer": "in a dealer's hands",
    "vegas": "in a Las Vegas dealer's hands",
    "casual": "in a casual shuffler's hands",
    "amateur": "in an amateur's hands",
}
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def shuffles(series: Series, count: int, riffle: str = "riffle") -> str:
    """`7 riffles`, or the routine in words, to follow "after"."""
    if series.is_plain or (count > 1 and len(series.unit.runs) > 1):
        return repeats(series, count, riffle)
    return routine_in_words(series.unit.repeated(count), riffle)


def repeats(series: Series, count: int, riffle: str = "riffle") -> str:
    """`7 riffles`, or `2 rounds (a riffle, then a cut)`."""
    if series.is_plain:
        return counted(count, riffle)
    return f"{counted(count, 'round')} ({routine_in_words(series.unit, riffle)})"


def in_hands(estimate: Estimate, routine: Routine = ONE_RIFFLE) -> str:
    """`in your hands`, `in a casual shuffler's hands`, `with the model markov:0.2`."""
    name = estimate.name
    if estimate.riffle_is_assumed and not routine.done_by(estimate).own_steps:
        return f"with textbook riffles, assumed for {called(name)}"
    head, *parts = (part.strip() for part in name.split(":"))
    is_recorded = estimate.uncertainty or estimate.laws
    if is_recorded and head.casefold().removeprefix("@") in _BUILT_IN_HANDS:
        return f"in @{name.removeprefix('@')}'s hands"
    if name.casefold() in _BUILT_IN_HANDS:
        return _BUILT_IN_HANDS[name.casefold()]
    if head.casefold() in BUILT_IN_MODELS or not all("=" in part for part in parts):
        return f"with the model {name}"
    return f"in {whose(shuffler_of(name))} hands" + f" ({', '.join(parts)})" * bool(parts)


def capitalized(words: str) -> str:
    """For words of ours, and never for a name, which keeps its own case."""
    return f"{words[0].upper()}{words[1:]}"


def routine_in_words(routine: Routine, riffle: str = "riffle") -> str:
    """`five riffles, a cut, then three more`. `riffle` is what these hands' riffles are called."""
    is_long = len(routine.runs) > (1 if routine.works_by_grabs else MOST_RUNS_IN_WORDS)
    if is_long:
        return quoted(str(routine))
    parts: list[str] = []
    for at, (step, times) in enumerate(routine.runs):
        noun, how = _step_in_words(step, riffle)
        # "Three more" can only mean the first step, and only with a single other step between.
        if at == 2 == len(routine.runs) - 1 and step == routine.steps[0]:
            parts.append(f"{_spelled(times)} more")
        elif times == 1:
            parts.append(f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}{how}")
        else:
            parts.append(f"{_spelled(times)} {plural(noun)}{how}")
    *first, last = parts or ["no shuffle"]
    return ", ".join([*first, f"then {last}" if first else last])


def quoted(routine: str) -> str:
    """Steps are set in code type, and a name in quotation marks."""
    return f"“{routine}”" if re.fullmatch(r"[\w:-]+", routine) else f"`{routine}`"


def _spelled(count: int) -> str:
    return _NUMBERS[count - 1] if count <= len(_NUMBERS) else f"{count:,}"


def _step_in_words(step: Step | Riffle, riffle: str) -> tuple[str, str]:
    """A noun, and whatever follows it."""
    match step:
        case OwnStep(assumed):
            return _step_in_words(assumed, riffle)
        case Riffle(first_half=int(half)):
            return riffle, f" with the {('top', 'bottom')[half]} half falling first"
        case Riffle():
            return riffle, ""
        case DeckCut(depth=int(depth)) if depth:
            return "cut", f" of {counted(depth, 'card')}"
        case DeckCut():
            return "cut", " at any depth" * step.is_uniform
        case Strip() if ":" in str(step):
            return "strip", f" of {step.packets} packets"
        case Overhand():
            return "overhand shuffle", "" if step.habit else f" (`{step}`)"
        case PileDeal():
            return "deal", f" into {counted(step.piles, 'pile')}"
        case Shelf():
            return "pass", f" through a {step.shelves}-shelf machine"
        case GrabPass():
            inner = routine_in_words(step.inner, riffle)
            noun = "ladder" if isinstance(step, Ladder) else "pass"
            return noun, f"{' in zones' * (noun == 'pass')} (grabs of {step.grab}: {inner})"
        case MovePart():
            part = counted(step.part, "card") if isinstance(step.part, int) else step.part
            return "move", f" of the {step.ends[0]} {part} to the {step.ends[1]}"
        case Plug():
            return "plug", ""
        case Uniform():
            return "perfectly random shuffle", ""
    return str(step), ""


def technique_clause(technique: str | None) -> str:
    """A mash needs none, since it is called a mash."""
    return f", technique {technique}" * (technique not in (None, UNSTATED, Technique.MASH))


def count_heading(series: Series, riffle: str = "riffle") -> str:
    return plural(riffle) if series.is_plain else "rounds"


def measured(is_simulated: bool) -> str:
    """What to call a figure that was counted in recordings."""
    return "simulated" if is_simulated else "measured"


def direction(change: Interval, up: str, down: str, unclear: str) -> str:
    return unclear if 0 in change else up if change.value > 0 else down


def neater_or_clumpier(lead: Interval) -> str:
    """For a difference in the share of single cards."""
    return direction(lead, "neater than", "clumpier than", "not clearly different from")


def notes(answer: Answer) -> Page:
    names_by_riffles = defaultdict(list)
    for estimate in answer.rifflers:
        # With fewer, a caution has asked for more already.
        if estimate.uncertainty and estimate.riffles >= ENOUGH_RIFFLES:
            names_by_riffles[estimate.riffles, riffle_noun(estimate.technique)].append(
                called(estimate.name)
            )
    halving = [
        f"{more_riffles(*riffles)} for {listed(names)}."
        for riffles, names in names_by_riffles.items()
    ]
    return [Note(text) for text in (*answer.notes, *halving)]
