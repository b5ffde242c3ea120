"""A process for long work, so that the server stays quick and the work can be stopped dead."""

import multiprocessing
import os
import signal
import traceback
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Lock
from typing import Any

from rifflelab.models.refusal import Message, Refusal
from rifflelab.report.blocks.sheet import Sheet
from rifflelab.workflows.context.progress import Progress

WorkerMessage = tuple[str, Any]
"""`expect`, `begin`, `warn` or `so far` as in Relay; and last, `done` or `refused`."""
ENDINGS = ("done", "refused")


@dataclass(frozen=True)
class AnalysisRequest:
    """`kind` names a function in `analyses`, and `fields` is the form as it was filled in."""

    kind: str
    database: Path
    fields: Mapping[str, str]
    models: tuple[str, ...] = ()


class Worker:
    """It lasts from one question to the next, since importing the numerical libraries is slow."""

    def __init__(self) -> None:
        # A fork would copy the locks of the server's threads.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=[theirs], daemon=True)
        self._process.start()
        self._reaping = Lock()  # of two threads that wait for a process, one is told that it lives
        theirs.close()

    @property
    def is_alive(self) -> bool:
        with self._reaping:
            return self._process.is_alive()

    def ask(self, question: AnalysisRequest) -> Iterator[WorkerMessage]:
        try:
            self._pipe.send(question)
            while (message := self._pipe.recv())[0] not in ENDINGS:
                yield message
        except (EOFError, OSError):
            self.stop()
            cause = "The work stopped short, perhaps for lack of memory."
            message = "refused", Message(cause, "Ask for less.")
        yield message

    def stop(self) -> None:
        with self._reaping:
            self._process.kill()
            self._process.join()


class Relay(Progress):
    """Progress, passed on to the server."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe

    def expect(self, steps: int) -> None:
        self._pipe.send(("expect", steps))

    def begin(self, step: str) -> None:
        self._pipe.send(("begin", step))

    def warn(self, message: str) -> None:
        self._pipe.send(("warn", message))

    def so_far(self, sheet: Sheet) -> None:
        """Something to read while the rest is worked out."""
        self._pipe.send(("so far", sheet))


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which stops us
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if hasattr(os, "nice"):
        os.nice(10)  # recording comes first
    with suppress(EOFError, BrokenPipeError):  # the server has gone
        while True:
            pipe.send(_answer(pipe.recv(), Relay(pipe)))


def _answer(question: AnalysisRequest, progress: Relay) -> WorkerMessage:
    from rifflelab.web.analyses import ANALYSES  # only this process needs the numerical libraries

    try:
        return "done", ANALYSES[question.kind](question, progress)
    except Refusal as refusal:
        return "refused", refusal.message
    except BrokenPipeError:
        raise
    except Exception:
        traceback.print_exc()
        return "refused", Message("That failed through a fault in rifflelab. See its terminal.")
