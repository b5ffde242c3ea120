"""The first thing said about a pair of hands: what is wrong, and what to change, in plain words."""

from rifflelab.comparison.headline import Headline
from rifflelab.comparison.mixing.advice import Advice, Attempt
from rifflelab.comparison.mixing.leak import Leak
from rifflelab.comparison.mixing.study import Mixing
from rifflelab.models.routines.routine import Routine
from rifflelab.models.routines.steps.step import Riffle
from rifflelab.report.analysis.mixing.leaks import distance, leak_meaning
from rifflelab.report.analysis.mixing.proof import standing_sentences
from rifflelab.report.blocks.numbers import how_often, percent, percent_with_range
from rifflelab.report.blocks.page import Point, counted
from rifflelab.workflows.analysis.fit import PersonFit
from rifflelab.workflows.analysis.mix import MixResult

_WRONG, _CHANGE, _HOW_MANY = "What is wrong", "What to change", "How many riffles"
_FITTED = "Worked out from a model fitted to the riffles."
_WITH_INTERVALS = f"{_FITTED} Ranges are 95% intervals."


def verdict_points(fit: PersonFit, result: MixResult) -> list[Point]:
    mixing, fault = result.unproved, result.unproved.fault
    how_many = _how_many(result.headline)
    if fault is None and fit.riffles_wanted:
        more = f"Record about {counted(fit.riffles_wanted, 'more riffle')}."
        reason = f"No fault shows yet, but so few could hide a large one. {more}"
        return [Point(_WRONG, "Too few riffles to say.", reason, _FITTED), how_many]
    changes = [_what_to_change(result.advice)] if result.advice and mixing.leak else []
    return [_fault(fault, mixing) if fault else _no_fault(mixing), *changes, how_many]


def _fault(fault: Leak, mixing: Mixing) -> Point:
    after = f"After {counted(mixing.count, 'riffle')}"
    if end := mixing.leaks_by_staying:
        reason = (
            f"{after} it is still on the {end} {how_often(mixing.ends[end].stays)}. In a random "
            f"deck that would be {percent(1 / mixing.cards)}."
        )
        return Point(_WRONG, f"The {end} card stays on the {end}.", reason, _WITH_INTERVALS)
    reason = (
        f"{after} the best bet on the order has an edge of {distance(mixing)}, where 0 is a random "
        f"deck and 1 is a sure thing. The textbook riffle leaves {mixing.gsr_distance:.3f} (exact)."
    )
    return Point(_WRONG, _sentence(leak_meaning(fault)), reason, f"{_FITTED} ≥ is a bound.")


def _no_fault(mixing: Mixing) -> Point:
    found = "no test finds a leak"
    if mixing.leak:
        found = f"the worst leak found is that {leak_meaning(mixing.leak)}"
    reason = (
        f"After {counted(mixing.count, 'riffle')} {found}. Nothing shows these hands to be worse "
        "than the textbook riffle, which is no proof that they are as good."
    )
    return Point(_WRONG, "No clear fault.", reason, _FITTED)


def _what_to_change(advice: Advice) -> Point:
    standing = "Predicted, not yet recorded. Record a sitting the new way to check it."
    remedy = advice.remedy
    if remedy is None:
        reason = f"None of the {len(advice.attempts)} changes tried mends it."
        return Point(_CHANGE, "No small change is enough.", reason, _FITTED)
    reason = _how_to(remedy)
    if end := advice.before.leaks_by_staying:
        stays = remedy.mixing.ends[end].stays
        reason += f" The {end} card would then stay {percent_with_range(stays, 1)} of the time."
    if others := [_in_words(each.change.routine) for each in advice.remedies[1:]]:
        reason += f" Or instead: {others[0]}."
    return Point(_CHANGE, _sentence(remedy.change.words), reason, standing)


def _how_to(remedy: Attempt) -> str:
    routine = remedy.change.routine
    if isinstance(first := routine.steps[0], Riffle) and first != Riffle():
        half = "top" if first == Riffle(0) else "bottom"
        return (
            f"Begin every riffle by dropping cards from the half that was the {half} of the deck."
        )
    return f"That makes the routine: {_in_words(routine)}."


def _in_words(routine: Routine) -> str:
    """`3 riffles, a cut, 4 riffles`."""
    return ", ".join(
        counted(times, "riffle") if isinstance(step, Riffle) else f"a {step}"
        for step, times in routine.runs
    )


def _how_many(headline: Headline) -> Point:
    verdict = headline.verdict
    fewest, usual = verdict.at_least, headline.gsr_riffles
    textbook = f"The textbook riffle needs {usual}."
    if verdict.enough is None and fewest < usual:
        textbook += " This is no sign that these hands need fewer."
    if headline.proved:
        textbook = f"{standing_sentences(headline.proved)} {textbook}"
    if verdict.gave_up:
        return Point(_HOW_MANY, f"Even {fewest - 1} are too few.", textbook, "A lower bound.")
    if verdict.enough is None:
        unshown = "The proof so far does not show" if headline.proved else "Nothing here shows"
        reason = f"{unshown} that {fewest}, or any other number, is enough. {textbook}"
        return Point(_HOW_MANY, f"At least {fewest}, and maybe more.", reason, "A lower bound.")
    answer = f"At least {fewest}; {verdict.enough} are enough."
    if verdict.enough == fewest:
        answer = f"{counted(fewest, 'riffle')}."
    reason = f"Enough by the seven-shuffle rule's standard, which a leak can survive. {textbook}"
    return Point(_HOW_MANY, answer, reason, "Bounded from both sides, under the fitted model.")


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."
