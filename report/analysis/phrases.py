"""What several answers say alike: their shuffles and changes in words, and their notes."""

from collections import defaultdict

from rifflelab.models.interval import Interval
from rifflelab.report.blocks.numbers import more_riffles
from rifflelab.report.blocks.page import Note, Page, counted, listed
from rifflelab.workflows.analysis.answer import Answer
from rifflelab.workflows.context.series import Series

ALLOWS_FOR_THE_FIT = "The interval of a fitted model also allows for how few riffles were recorded."


def shuffles(series: Series, count: int) -> str:
    """`7 riffles`, or the routine, to follow "after"."""
    return counted(count, "riffle") if series.is_plain else f"`{series.unit.repeated(count)}`"


def repeats(series: Series, count: int) -> str:
    """`7 riffles`, or `2 rounds of` the routine."""
    if series.is_plain:
        return counted(count, "riffle")
    return f"{counted(count, 'round')} of `{series.unit}`"


def count_heading(series: Series) -> str:
    return "riffles" if series.is_plain else "rounds"


def direction(change: Interval, up: str, down: str, unclear: str) -> str:
    return unclear if 0 in change else up if change.value > 0 else down


def neater_or_clumpier(lead: Interval) -> str:
    """For a difference in the share of single cards."""
    return direction(lead, "neater than", "clumpier than", "not clearly different from")


def notes(answer: Answer) -> Page:
    names_by_riffles = defaultdict(list)
    for estimate in answer.hands:
        if estimate.uncertainty:
            names_by_riffles[estimate.riffles].append(estimate.name)
    halving = [
        f"{more_riffles(riffles)} for {listed(names)}."
        for riffles, names in names_by_riffles.items()
    ]
    return [Note(text) for text in (*answer.notes, *halving)]
