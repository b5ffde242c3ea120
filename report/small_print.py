"""The cautions and notes that go with an answer."""

from collections.abc import Iterable

from rifflelab.report.figures import more_riffles
from rifflelab.report.page import Note, Page
from rifflelab.workflows.questions import Answer


def cautions(texts: Iterable[str]) -> Page:
    return [f"Caution: {text}" for text in texts]


def notes(answer: Answer) -> Page:
    halving = [
        f"{more_riffles(estimate.riffles)} for {estimate.name}."
        for estimate in answer.estimates
        if estimate.uncertainty and estimate.riffles
    ]
    return [Note(text) for text in (*answer.notes, *halving)]
