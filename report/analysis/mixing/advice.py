"""`mix --advise`: the worst leak, the changes tried, and the cheapest that mends it."""

from rifflelab.comparison.mixing.advice import (
    WHOLE_DECK_GAIN,
    Advice,
    Attempt,
    Outcome,
)
from rifflelab.comparison.mixing.one_card import USABLE_DISTANCE
from rifflelab.comparison.mixing.study import Mixing
from rifflelab.models.interval import Interval
from rifflelab.report.analysis.mixing.leaks import distance, leak_meaning
from rifflelab.report.analysis.phrases import routine_in_words
from rifflelab.report.blocks.numbers import cards_with_range
from rifflelab.report.blocks.page import Page, Table

OUTCOMES = {
    Outcome.MENDS: "is enough",
    Outcome.HIDES: "only hides it",
    Outcome.UNPROVEN: "may only hide it",
    Outcome.TOO_LITTLE: "still far off",
    Outcome.FINDS_LESS: "tests find less",
    Outcome.HELPS: "helps",
    Outcome.FAILS: "no help",
}
ADVICE_NOTE = (
    "Every change is judged by all the tests, retrained on it. A card is mended if no card's own "
    f"distance (worst card, exact for the model) is then over {USABLE_DISTANCE}. Any other leak "
    "takes more shuffling, which must be proved or estimated to be enough, and must bring the best "
    f"bound to {WHOLE_DECK_GAIN:.0%} of what it was: a cut or strip may only blind the tests. A "
    "lower bound that falls means that they find less, not that nothing is left. Changes of habit "
    "are assumed, and so are cuts and strips for anyone who has not recorded theirs."
)


def advice_sentence(advice: Advice, riffle: str = "riffle") -> str:
    def in_words(attempt: Attempt) -> str:
        return routine_in_words(attempt.change.routine, riffle)

    before, remedy = advice.before, advice.remedy
    after_it = f"after {routine_in_words(advice.routine, riffle)}"
    if before.leak is None:
        return f"Advice: no test finds a leak {after_it}, so none can be mended."
    leak = f"Advice: {after_it} the worst leak is that {leak_meaning(before.leak)}."
    if remedy is None and (hope := advice.best_hope):
        return (
            f"{leak} No change is known to mend it. The tests find much less if you "
            f"{hope.change.words}, which does not show that it is enough."
        )
    if remedy is None:
        return f"{leak} None of the {len(advice.attempts)} changes tried mends it."
    after = remedy.mixing
    also = "".join(f" Or instead: {in_words(each)}." for each in advice.remedies[1:2])
    return (
        f"{leak} The cheapest change that mends it is to {remedy.change.words} "
        f"(`{remedy.change.routine}`). That takes the worst single card's distance from "
        f"{_card(before.worst_card_distance)} to {_card(after.worst_card_distance)}, and the whole "
        f"deck's from {_deck(before)} to {_deck(after)}.{also}"
    )


def advice_table(name: str, advice: Advice, riffle: str) -> Page:
    def row(words: str, mixing: Mixing, outcome: str) -> list[str]:
        return [words, f"{mixing.worst_card_distance.value:.3f}", distance(mixing), outcome]

    outcomes = OUTCOMES | ({Outcome.MENDS: "mends the card"} if advice.before.leaks_a_card else {})
    rows = [row(each.change.words, each.mixing, outcomes[each.outcome]) for each in advice.attempts]
    headings = ["change", "worst card", "distance", "outcome"]
    title = f"{name}: changes to {routine_in_words(advice.routine, riffle)}, cheapest first"
    return [Table(headings, [row("none", advice.before, ""), *rows], title)] if rows else []


def advice_document(advice: Advice) -> dict[str, object]:
    def record(attempt: Attempt) -> dict[str, object]:
        change = attempt.change
        return {
            "change": change.words,
            "routine": str(change.routine),
            "outcome": attempt.outcome,
        } | attempt.mixing.record()

    return {
        "routine": str(advice.routine),
        "leak": advice.before.leak and str(advice.before.leak),
        "before": advice.before.record(),
        "remedy": record(advice.remedy) if advice.remedy else None,
        "tried": [record(attempt) for attempt in advice.attempts],
    }


def _card(distance: Interval) -> str:
    return (
        f"{distance.value:.3f}" if distance.low == distance.high else cards_with_range(distance, 3)
    )


def _deck(mixing: Mixing) -> str:
    return f"{distance(mixing)} ({'exact' if mixing.is_exact else 'the best bound'})"
