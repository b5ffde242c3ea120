"""`trick` in words, a table and JSON."""

from rifflelab.models.interval import Interval
from rifflelab.report.figures import percent, percent_with_range
from rifflelab.report.page import Note, Page, Table, listed, side_by_side
from rifflelab.report.series import count_heading, shuffles
from rifflelab.report.small_print import cautions, notes
from rifflelab.workflows.tricks import TrickAnswer

MODELS_ACROSS = 3


def trick_page(answer: TrickAnswer) -> Page:
    counts = list(answer.rates[0])
    telling = min(counts, key=lambda count: abs(answer.rates[0][count].value - 0.5))
    rates = [
        f"{_about(rates[telling])}{'' if index else ' of the time'} under {estimate.name}"
        for index, (estimate, rates) in enumerate(zip(answer.estimates, answer.rates, strict=True))
    ]
    table = Table(
        [count_heading(answer.series), *(estimate.name for estimate in answer.estimates)],
        [
            [str(count), *(percent_with_range(rates[count], 1) for rates in answer.rates)]
            for count in counts
        ],
        title=f"Success with {answer.cards} cards (simulated, with 95% intervals)",
    )
    return [
        f"After {shuffles(answer.series, telling)}, {answer.trick.title} works {listed(rates)}.",
        *side_by_side(table, MODELS_ACROSS),
        *cautions(answer.cautions),
        Note(answer.trick.protocol(answer.cards)),
        Note(
            f"{answer.trials:,} performances each. "
            "The interval of a fitted model also allows for how few riffles were recorded."
        ),
        *notes(answer),
    ]


def trick_document(answer: TrickAnswer) -> dict[str, object]:
    return {
        "trick": answer.trick.name,
        "protocol": answer.trick.protocol(answer.cards),
        "cards": answer.cards,
        "trials": answer.trials,
        "results": answer.records(),
        "notes": answer.notes,
        "cautions": answer.cautions,
    }


def _about(rate: Interval) -> str:
    return percent_with_range(rate) if rate.reach >= 0.005 else f"about {percent(rate.value)}"
