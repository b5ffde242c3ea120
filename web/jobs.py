"""Long work: queued, watched, cancelled, and kept for as long as what it rests on is unchanged."""

import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rifflelab.models.refusal import Message, Refusal
from rifflelab.report.blocks.page import Sheet
from rifflelab.web.relay import WARM_UP, AnalysisRequest, WorkerMessage
from rifflelab.web.worker import Worker
from rifflelab.workflows.context.cache import Versions, are_current

WORKERS = 2
"""So that a quick question need not wait behind one long one."""
MOST_UNFINISHED = 6
MOST_KEPT = 24
"""Of each kind, so that questions on one page never push out the answers of another."""
_NEVER_CURRENT = object()


class State(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    REFUSED = "refused"
    CANCELLED = "cancelled"


@dataclass(eq=False)
class Job:
    """`link` is the page that shows it. `result` is the answer, or the words of a refusal."""

    request: AnalysisRequest
    title: str
    link: str
    as_of: object
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    state: State = State.WAITING
    step: str = "Waiting for other work to finish"
    warning: str = ""
    expected: int = 0
    begun: int = 0
    so_far: Sheet | None = None
    """The last answer from the same recordings, until there is some of this one."""
    sheets_so_far: int = 0
    """How many the work has handed over, by which a page knows that there is a newer one."""
    time_left: str = ""
    result: Any = None
    proofs: Versions = field(default_factory=dict)
    """The cached proofs that the answer shows, or would have shown."""
    was_shown: bool = False
    worker: Worker | None = None
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def is_unfinished(self) -> bool:
        return self.state in (State.WAITING, State.RUNNING)

    @property
    def has_old_recordings(self) -> bool:
        return self.as_of != self.request.last_change()

    @property
    def has_old_proofs(self) -> bool:
        return self.state is State.DONE and not are_current(self.proofs)

    @property
    def sheet(self) -> Sheet | None:
        return self.result if isinstance(self.result, Sheet) else self.so_far

    def hear(self, message: WorkerMessage) -> None:
        match message:
            case "expect", steps:
                self.expected += steps
            case "begin", step:
                self.step, self.begun = step, self.begun + 1
            case "warn", warning:
                self.warning = warning
            case "so far", sheet:
                self.so_far, self.sheets_so_far = sheet, self.sheets_so_far + 1
            case "left", words:
                self.time_left = words
            case "read", version:
                # A change that is undone meanwhile would otherwise leave no trace.
                if self.request.only_shuffler and version != self.as_of:
                    self.as_of = _NEVER_CURRENT
            case "proofs", versions:
                self.proofs = versions
            case ending, result:
                self.result, self.state, self.worker = result, State(ending), None
                self.ended.set()


class Jobs:
    def __init__(self) -> None:
        self._jobs: list[Job] = []
        self._idle: list[Worker] = []
        self._lock = threading.RLock()
        self._pool = ThreadPoolExecutor(WORKERS)
        self._scratch: TemporaryDirectory[str] | None = None
        self._is_cold = False
        self._warming: Worker | None = None
        self._warming_pool = ThreadPoolExecutor(1)

    def warm_up(self) -> None:
        """Compile the kernels whenever there is no other work, until that is done.

        A question stops it, so none waits behind it or shares the cores with it. numba keeps each
        kernel as it is finished, so little is lost.
        """
        with self._lock, suppress(OSError):  # the first question then compiles
            self._scratch = TemporaryDirectory(prefix="rifflelab-", ignore_cleanup_errors=True)
            self._is_cold = True
            self._go_on_warming()

    def ask(self, request: AnalysisRequest, title: str, link: str) -> Job:
        """The job that has this answer or is working on it, or else a new one.

        A proof answers its question without the proof too, so that page shows it while it runs.
        """
        as_of, question = request.last_change(), request.without_proof
        with self._lock:
            alike = [job for job in reversed(self._jobs) if job.request.without_proof == question]
            for job in alike:
                # A proof outlasts a change, which may be to someone else's recordings.
                if job.as_of != as_of and not job.request.is_proof:
                    self.cancel(job)
            alike = [job for job in alike if job.as_of == as_of]
            if found := (self._proof(request, alike) if request.is_proof else _answer(alike)):
                return found
            if len(self.unfinished()) >= MOST_UNFINISHED:
                raise Refusal("Too much work is waiting.", "Let some finish, or cancel it.")
            job = Job(request, title, link, as_of)
            job.so_far = next((earlier.sheet for earlier in alike if earlier.sheet), None)
            self._keep(job)
            self._stop_warming()
        self._pool.submit(self._run, job).add_done_callback(self._after_a_job)
        return job

    def kept(self, job_id: str) -> Job | None:
        return next((job for job in self._jobs if job.id == job_id), None)

    def known(self, job_id: str) -> Job:
        if job := self.kept(job_id):
            return job
        raise Refusal("That answer is no longer kept.", "Reload the page to work it out again.")

    def unfinished(self) -> list[Job]:
        return [job for job in self._jobs if job.is_unfinished]

    def cancel(self, job: Job) -> None:
        with self._lock:
            if job.is_unfinished:
                job.state = State.CANCELLED
                job.ended.set()
                if job.worker:
                    job.worker.stop()

    def close(self) -> None:
        with self._lock:
            self._is_cold = False
            self._stop_warming()
            for job in self._jobs:
                self.cancel(job)
        self._pool.shutdown()
        self._warming_pool.shutdown()
        for worker in self._idle:
            worker.stop()
        if self._scratch:
            self._scratch.cleanup()

    def _go_on_warming(self) -> None:
        """In a worker of its own, since stopping an idle one would cost its loaded libraries."""
        if self._scratch and self._is_cold and not (self._warming or self.unfinished()):
            request = AnalysisRequest(WARM_UP, Path(self._scratch.name) / "scratch.db", {})
            with suppress(OSError):
                self._warming = Worker()
                self._warming_pool.submit(self._warm, self._warming, request)

    def _stop_warming(self) -> None:
        if self._warming:
            self._warming.stop()
            self._warming = None

    def _warm(self, worker: Worker, request: AnalysisRequest) -> None:
        for _ in worker.ask(request):
            pass
        with self._lock:
            if self._warming is worker:  # it ended by itself, and if it failed it would again
                self._is_cold, self._warming = False, None
                self._idle.append(worker)

    def _proof(self, request: AnalysisRequest, alike: list[Job]) -> Job | None:
        """One runs at a time, as it takes every core. A `run` starts once, however often sent."""
        for job in alike:
            is_same_run = "run" in request.fields and job.request == request
            if job.request.is_proof and (job.is_unfinished or is_same_run):
                return job
        if any(job.request.is_proof for job in self.unfinished()):
            raise Refusal("Another proof is running.", "Let it finish, or cancel it.")
        return None

    def _keep(self, new: Job) -> None:
        kind = new.request.kind
        ended = [job for job in self._jobs if job.request.kind == kind and not job.is_unfinished]
        self._jobs = [*(job for job in self._jobs if job not in ended[:-MOST_KEPT]), new]

    def _after_a_job(self, _: object) -> None:
        with self._lock:
            self._go_on_warming()

    def _run(self, job: Job) -> None:
        with self._lock:
            if job.state is State.CANCELLED:
                return
            self._idle = [worker for worker in self._idle if worker.is_alive]
            try:
                worker = job.worker = self._idle.pop() if self._idle else Worker()
            except OSError as error:
                job.hear(("refused", Message(f"The work could not start: {error.strerror}.")))
                return
            job.state, job.step = State.RUNNING, "Starting (the first answer is the slowest)"
        for message in worker.ask(job.request):
            with self._lock:
                if job.is_unfinished:
                    job.hear(message)
        with self._lock:
            self._idle.append(worker)


def _answer(newest_first: list[Job]) -> Job | None:
    for job in newest_first:
        if job.is_unfinished or (job.state is State.DONE and not job.has_old_proofs):
            return job
        # A proof may be refused before the page that it leads to has loaded.
        if job.state is State.REFUSED and job.request.is_proof and not job.was_shown:
            job.was_shown = True
            return job
    return None
