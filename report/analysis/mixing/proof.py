"""What `mix --prove` found, in words and JSON."""

from math import ceil

from rifflelab.comparison.mixing.deck_verdict import DeckVerdict
from rifflelab.comparison.proof.annealer import MOST_RIFFLES
from rifflelab.comparison.proof.brackets import Proved
from rifflelab.models.refusal import Give, Message
from rifflelab.report.analysis.needed import too_few_in_words
from rifflelab.report.blocks.numbers import at_least, at_most
from rifflelab.report.blocks.page import counted

PROOF_NOTE = (
    "A bracket (≥ and ≤) is a pair of simulated 95% confidence limits for the distance, "
    "however early the run was stopped. It takes the model as true."
)
MOST_SECONDS_WORTH_NAMING = 24 * 3600
_ROUND_BUDGETS = (30, 60, 120, 300, 600, 1200, 1800)


def proof_sentences(proved: Proved, with_advice: bool) -> str:
    verdict = proved.verdict
    fewer = verdict.at_least - 1
    found = [f"{counted(fewer, 'riffle')} {'is' if fewer == 1 else 'are'} too few"] * (fewer > 0)
    if verdict.enough:
        found.append(f"{verdict.enough} is enough ({_between(proved, verdict.enough)})")
    else:
        found.append("no count is yet proved enough")
    sentences = [f"For the whole deck's distance alone, {', and '.join(found)}."]
    if verdict.enough != verdict.at_least and with_advice:
        sentences.append(_undecided(proved))
    return Message(*sentences, _standing_sentences(proved))


def _standing_sentences(proved: Proved) -> str:
    if not proved.extremes:
        return "That holds for the model, and for real hands only as far as they fit it."
    best, worst = map(_needs, proved.verdicts_at_extremes)
    other = f"Better and worse hands that the recordings also allow need {best}"
    if best != worst:
        other = (
            f"The recordings also allow better hands, which need {best}, and worse ones, which "
            f"need {worst}"
        )
    return f"That holds for the fitted model. {other}."


def proof_document(proved: Proved) -> dict[str, object]:
    return {
        **proved.verdict.record(),
        "brackets": [
            {"riffles": count, **proved.proof.bracket(count)._asdict()}
            for count in sorted(proved.proof.annealed)
        ],
        "extremes": [verdict.record() for verdict in proved.verdicts_at_extremes],
        "budget_to_settle": _budget_to_settle(proved),
        "work": proved.proof.work + sum(proof.work for proof in proved.extremes),
        "stopped": proved.was_stopped,
    }


def _between(proved: Proved, count: int) -> str:
    lower, upper = proved.proof.bracket(count)
    low, high = at_least(lower, 3, sign=""), at_most(upper or 1, 3, sign="")
    return f"distance between {low} and {high}"


def _undecided(proved: Proved) -> str:
    verdict = proved.verdict
    if verdict.at_least > MOST_RIFFLES:
        return f"How many are enough is undecided: a proof goes up to {MOST_RIFFLES} riffles."
    count = verdict.enough - 1 if verdict.enough else verdict.at_least
    question = f"Whether {count} is enough is undecided ({_between(proved, count)})"
    if budget := _budget_to_settle(proved):
        guess = f"{question}: at a rough guess, another {budget} seconds may settle it."
        return Message(guess, Give("budget", budget, then="to go on"))
    if proved.seconds_to_settle is None:
        cause = f"{question}: the proof ended before it got there."
        return Message(cause, Give("budget", how="a longer"))
    return f"{question}, and even a day's work is unlikely to settle it."


def _budget_to_settle(proved: Proved) -> int | None:
    seconds = proved.seconds_to_settle
    if seconds is None or seconds > MOST_SECONDS_WORTH_NAMING:
        return None
    return next((each for each in _ROUND_BUDGETS if each >= seconds), 3600 * ceil(seconds / 3600))


def _needs(verdict: DeckVerdict) -> str:
    if verdict.enough is None:
        return f"an unknown number ({too_few_in_words(verdict.at_least - 1)})"
    if verdict.enough == verdict.at_least:
        return counted(verdict.enough, "riffle")
    return f"{verdict.at_least} to {verdict.enough} riffles"
