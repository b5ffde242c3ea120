"""What several answers say alike: their shuffles in words, and the notes that go with them."""

from collections import defaultdict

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
