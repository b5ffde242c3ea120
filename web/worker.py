"""A process for long work, so that the server stays quick and the work can be stopped dead."""

import multiprocessing
import os
import signal
import traceback
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from threading import Lock

from rifflelab.models.refusal import Message, Refusal
from rifflelab.web.relay import WARM_UP, AnalysisRequest, Relay, WorkerMessage
from rifflelab.workflows.context.cache import watching
from rifflelab.workflows.context.countdown import counting_down

ENDINGS = ("done", "refused")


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

    def ask(self, request: AnalysisRequest) -> Iterator[WorkerMessage]:
        try:
            self._pipe.send(request)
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


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which stops us
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if hasattr(os, "nice"):
        os.nice(10)  # recording comes first
    with suppress(EOFError, BrokenPipeError):  # the server has gone
        while True:
            pipe.send(answer_to(pipe.recv(), Relay(pipe)))


def answer_to(request: AnalysisRequest, progress: Relay) -> WorkerMessage:
    try:
        # Only this process needs the numerical libraries.
        from rifflelab.comparison.proof.goals import Proofs
        from rifflelab.web.analyses import ANALYSES
        from rifflelab.web.warm_up import warm_up

        if request.kind == WARM_UP:
            warm_up(request.database, progress)
            return "done", None
        with watching(Proofs) as proofs, counting_down(progress):
            answer = ANALYSES[request.kind](request, progress)
        progress.rests_on(proofs)
        return "done", answer
    except Refusal as refusal:
        return "refused", refusal.message
    except BrokenPipeError:
        raise
    except Exception:
        traceback.print_exc()
        return "refused", Message("That failed through a fault in rifflelab. See its terminal.")
