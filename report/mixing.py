"""`mix` in words, tables and JSON."""

from dataclasses import asdict

from rifflelab.comparison.gsr_mixing import gsr_riffles_needed
from rifflelab.comparison.mixing import MAX_RIFFLES, Mixing, Verdict
from rifflelab.report.figures import at_least, how_often, percent, percent_with_range
from rifflelab.report.page import Note, Page, Table, counted
from rifflelab.report.small_print import cautions, notes
from rifflelab.workflows.questions import MixAnswer

DISTANCE_NOTE = (
    "Distance is the edge that the best bet has over a random deck: 1 is a sure thing, and the "
    "seven-shuffle rule asks for under 0.5. ≥ marks a lower bound, which can show that riffles are "
    "too few but never that they are enough."
)
STICKY = 2
"""An end card is worth a sentence when it stays this many times as often as by chance."""

_LEAKS = {
    "threads": ("threads", "runs of the old order survive"),
    "positions": ("places", "cards tend to land in known places"),
    "counting": ("too neat", "the riffles are too alike to reach most orders"),
    "gap": ("gaps", "cards that began close together end a telling distance apart"),
    "top card": ("top", "the top card is easy to follow"),
    "bottom card": ("bottom", "the bottom card is easy to follow"),
}


def leak_name(leak: str | None) -> str:
    return _leak_words(leak)[0] if leak else "none"


def leak_legend(leaks: list[str | None]) -> str:
    meanings = dict(_leak_words(leak) if leak else ("none", "no test found one") for leak in leaks)
    return "Leaks: " + "; ".join(f"{name}, {meaning}" for name, meaning in meanings.items()) + "."


def distance(mixing: Mixing) -> str:
    return f"{mixing.lower:.3f}" if mixing.is_exact else at_least(mixing.lower, 3)


def verdict_sentence(name: str, verdict: Verdict, cards: int) -> str:
    if verdict.enough:
        return f"Under {name}, {cards} cards need {counted(verdict.enough, 'riffle')} (exact)."
    if verdict.at_least > MAX_RIFFLES:
        return f"Under {name}, {cards} cards are far from random even after {MAX_RIFFLES} riffles."
    return (
        f"Under {name}, {cards} cards need at least {counted(verdict.at_least, 'riffle')}. "
        "That is a lower bound: it may take more."
    )


def leak_sentence(mixing: Mixing, cards: int) -> str:
    """Empty if nothing was found."""
    after = f"After {counted(mixing.riffles, 'riffle')}"
    ends = {"bottom": mixing.bottom_stays, "top": mixing.top_stays}
    end = max(ends, key=lambda end: ends[end].low)
    sentences = []
    if ends[end].low > STICKY / cards:
        sentences.append(
            f"{after} the {end} card is still in place {how_often(ends[end])}; in a random deck "
            f"it would be {percent(1 / cards)}."
        )
    if mixing.leak and not (sentences and mixing.leak == f"{end} card"):
        lead = "The" if sentences else f"{after} the"
        sentences.append(f"{lead} worst leak found is that {_leak_words(mixing.leak)[1]}.")
    return " ".join(sentences)


def mix_page(answer: MixAnswer) -> Page:
    usual = gsr_riffles_needed(answer.cards)
    sentences: Page = []
    tables: Page = []
    for estimate, mixings, verdict in zip(
        answer.estimates, answer.mixings, answer.verdicts, strict=True
    ):
        telling = min(mixings, key=lambda mixing: abs(mixing.riffles - usual))
        needed = verdict_sentence(estimate.name, verdict, answer.cards)
        sentences.append(f"{needed} {leak_sentence(telling, answer.cards)}".strip())
        standing = "exact" if verdict.enough else "the distance is a bound, the rest exact"
        if estimate.uncertainty:
            standing = "the distance is a bound; it and the 95% intervals allow for the fit"
        tables.append(
            Table(
                ["riffles", "distance", "top card stays", "bottom card stays", "worst leak"],
                [_row(mixing) for mixing in mixings],
                title=f"{estimate.name} ({standing})",
            )
        )
    return [
        *sentences,
        *tables,
        *cautions(answer.cautions),
        Note(DISTANCE_NOTE),
        Note(leak_legend([mixing.leak for mixings in answer.mixings for mixing in mixings])),
        *notes(answer),
    ]


def mix_document(answer: MixAnswer) -> dict[str, object]:
    return {
        "cards": answer.cards,
        "results": answer.records(),
        "verdicts": [
            {"model": estimate.name, **asdict(verdict)}
            for estimate, verdict in zip(answer.estimates, answer.verdicts, strict=True)
        ],
        "notes": answer.notes,
        "cautions": answer.cautions,
    }


def _row(mixing: Mixing) -> list[str]:
    ends = (percent_with_range(end, 1) for end in (mixing.top_stays, mixing.bottom_stays))
    return [str(mixing.riffles), distance(mixing), *ends, leak_name(mixing.leak)]


def _leak_words(leak: str) -> tuple[str, str]:
    kind, _, number = leak.partition(" ")
    if kind == "card":
        return leak, f"the card that began at place {number} from the top is easy to follow"
    return _LEAKS[leak if leak in _LEAKS else kind]
