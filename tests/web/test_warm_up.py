"""The kernels are compiled while nothing is asked, and never in a question's way."""

from pathlib import Path
from queue import Queue

import pytest
from numba import typeof

from rifflelab.comparison.engine.runner import Stream
from rifflelab.comparison.proof import annealer
from rifflelab.web import warm_up
from rifflelab.web.jobs import State
from rifflelab.web.relay import WARM_UP, AnalysisRequest
from rifflelab.web.worker import Worker
from rifflelab.workflows.context.progress import Progress
from rifflelab.workflows.context.resolve import resolve

PATIENCE = 60


@pytest.fixture
def next_asked(monkeypatch, held_workers):
    asked, held_ask = Queue(), held_workers.ask

    def note_and_ask(worker, request):
        asked.put((worker, request))
        return held_ask(worker, request)

    monkeypatch.setattr(held_workers, "ask", note_and_ask)
    return lambda: asked.get(timeout=PATIENCE)


def ask(jobs, database, hands):
    return jobs.ask(AnalysisRequest("table", database, {}, (hands,)), "", "")


def test_a_question_stops_the_warm_up_which_goes_on_after_it(jobs, next_asked, database):
    jobs.warm_up()
    first, request = next_asked()
    assert request.kind == WARM_UP
    assert request.database != database
    assert jobs.unfinished() == []

    job = ask(jobs, database, "gsr")
    assert not first.is_alive
    answering, request = next_asked()
    assert request == job.request
    answering.send(("done", None))
    second, request = next_asked()
    assert (job.state, request.kind) == (State.DONE, WARM_UP)

    second.send(("done", None))
    jobs._warming_pool.submit(int).result()  # it has been taken back
    job = ask(jobs, database, "dealer")
    assert next_asked() == (second, job.request)
    assert second.is_alive


def test_closing_ends_the_warm_up_and_leaves_no_files(jobs, monkeypatch):
    started = []
    monkeypatch.setattr("rifflelab.web.jobs.Worker", lambda: started.append(Worker()) or started[0])
    jobs.warm_up()
    [worker], scratch = started, Path(jobs._scratch.name)
    assert worker.is_alive
    assert scratch.exists()
    jobs.close()
    assert not worker.is_alive
    assert not scratch.exists()


def test_the_warm_up_anneals_with_the_types_that_real_decks_need(database, monkeypatch):
    """numba compiles a kernel once for each set of types."""
    types, kinds = set(), []

    def note_types(*arguments):
        types.add(tuple(map(typeof, arguments)))
        return 0

    monkeypatch.setattr(annealer, "anneal", note_types)
    for kind in warm_up.ANALYSES:
        monkeypatch.setitem(warm_up.ANALYSES, kind, lambda request, _: kinds.append(request.kind))
    warm_up.warm_up(database, Progress())
    assert kinds[0] == "hands"

    warmed, types = types, set()
    for hands, cards in [("dealer", 52), ("casual", 60), ("amateur", 99)]:
        annealer.AnnealBatch(resolve(hands).model.table(cards), 7, 10, True, Stream(0)).run()
    assert types == warmed
