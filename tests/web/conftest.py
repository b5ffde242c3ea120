import pickle
from contextlib import suppress
from queue import Queue
from threading import Thread

import pytest
from fastapi.testclient import TestClient

from rifflelab.report.analysis import sheets
from rifflelab.report.blocks.page import Drawing
from rifflelab.web.app import create_app
from rifflelab.web.guard import Access
from rifflelab.web.jobs import Jobs
from rifflelab.web.relay import Relay
from rifflelab.web.worker import ENDINGS, answer_to

HOME = "http://127.0.0.1:8052"
PATIENCE = 300


class HeldWorker:
    """It never ends its work unless the test says so, or it is stopped."""

    def __init__(self):
        self.is_alive, self._messages = True, Queue()

    def ask(self, request):
        while (message := self._messages.get(timeout=PATIENCE))[0] not in ENDINGS:
            yield message
        yield message

    def send(self, message):
        if not self.is_alive:
            raise BrokenPipeError
        self._messages.put(pickle.loads(pickle.dumps(message)))

    def stop(self):
        self.is_alive = False
        self._messages.put(("refused", "stopped"))


class ThreadWorker(HeldWorker):
    """A real worker's answers, without the seconds that a new process takes to load."""

    def ask(self, request):
        (thread := Thread(target=self._work, args=[request])).start()
        yield from super().ask(request)
        thread.join()

    def _work(self, request):
        with suppress(BrokenPipeError):
            self.send(answer_to(request, Relay(self)))


@pytest.fixture
def held_workers(monkeypatch):
    monkeypatch.setattr("rifflelab.web.jobs.Worker", HeldWorker)
    return HeldWorker


@pytest.fixture
def thread_workers(monkeypatch):
    monkeypatch.setattr("rifflelab.web.jobs.Worker", ThreadWorker)


@pytest.fixture
def no_pictures(monkeypatch):
    """A sheet's charts take longer to draw than a small deck takes to work out."""
    monkeypatch.setattr(sheets, "drawing", lambda chart: Drawing(chart.title, "", chart.caption))


@pytest.fixture(autouse=True)
def few_performances(monkeypatch):
    """My hands performs Premo under a dozen models, and no test here reads those figures."""
    monkeypatch.setattr("rifflelab.workflows.analysis.tricks.trick.TRIALS", 1000)


@pytest.fixture
def jobs():
    yield (started := Jobs())
    started.close()


@pytest.fixture
def client_for(database):
    def make(token=None):
        app = create_app(database, Access(("127.0.0.1", "localhost"), 8052, token))
        return TestClient(app, HOME, headers={"Origin": HOME})

    return make


@pytest.fixture
def client(client_for):
    with client_for() as started:
        yield started
