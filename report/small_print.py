"""The notes that go with an answer."""

from collections import defaultdict

from rifflelab.report.figures import more_riffles
from rifflelab.report.page import Note, Page, listed
from rifflelab.workflows.questions import Answer

ALLOWS_FOR_THE_FIT = "The interval of a fitted model also allows for how few riffles were recorded."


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
