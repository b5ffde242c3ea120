"""Long work: queued, watched, cancelled, and kept for as long as the recordings stay the same."""

import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from rifflelab.models.refusal import Message, Refusal
from rifflelab.report.blocks.page import Sheet
from rifflelab.web.relay import AnalysisRequest, WorkerMessage
from rifflelab.web.worker import Worker
from rifflelab.workflows.recording.browsing import last_change

WORKERS = 2
"""So that a quick question need not wait behind one long one."""
MOST_UNFINISHED = 6
MOST_KEPT = 24


class State(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    REFUSED = "refused"
    CANCELLED = "cancelled"


@dataclass(eq=False)
class Job:
    """`link` is the page that asked. `result` is the answer, or the words of a refusal."""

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
    result: Any = None
    worker: Worker | None = None

    @property
    def is_unfinished(self) -> bool:
        return self.state in (State.WAITING, State.RUNNING)

    def hear(self, message: WorkerMessage) -> None:
        match message:
            case "expect", steps:
                self.expected += steps
            case "begin", step:
                self.step, self.begun = step, self.begun + 1
            case "warn", warning:
                self.warning = warning
            case "so far", sheet:
                self.so_far = sheet
            case ending, result:
                self.result, self.state, self.worker = result, State(ending), None


class Jobs:
    def __init__(self) -> None:
        self._jobs: list[Job] = []
        self._idle: list[Worker] = []
        self._lock = threading.RLock()
        self._pool = ThreadPoolExecutor(WORKERS)

    def ask(self, request: AnalysisRequest, title: str, link: str) -> Job:
        """The job that has this answer or is working on it, or else a new one."""
        as_of = last_change(request.database)
        with self._lock:
            for job in [job for job in self._jobs if job.request == request]:
                if job.as_of == as_of and (job.is_unfinished or job.state is State.DONE):
                    return job
                self.cancel(job)
            if len(self.unfinished()) >= MOST_UNFINISHED:
                raise Refusal("Too much work is waiting.", "Let some finish, or cancel it.")
            finished = [job for job in self._jobs if not job.is_unfinished]
            self._jobs = [*finished[-MOST_KEPT:], *self.unfinished()]
            self._jobs.append(job := Job(request, title, link, as_of))
        self._pool.submit(self._run, job)
        return job

    def known(self, job_id: str) -> Job:
        for job in self._jobs:
            if job.id == job_id:
                return job
        raise Refusal("That answer is no longer kept.", "Reload the page to work it out again.")

    def unfinished(self) -> list[Job]:
        return [job for job in self._jobs if job.is_unfinished]

    def cancel(self, job: Job) -> None:
        with self._lock:
            if job.is_unfinished:
                job.state = State.CANCELLED
                if job.worker:
                    job.worker.stop()

    def close(self) -> None:
        with self._lock:
            for job in self._jobs:
                self.cancel(job)
        self._pool.shutdown()
        for worker in self._idle:
            worker.stop()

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
            job.state, job.step = State.RUNNING, "Starting (the first run also compiles)"
        for message in worker.ask(job.request):
            with self._lock:
                if job.is_unfinished:
                    job.hear(message)
                if not job.is_unfinished and "budget" in job.request.fields:
                    self._outdate_all_but(job)  # they would now show its brackets
        with self._lock:
            self._idle.append(worker)

    def _outdate_all_but(self, job: Job) -> None:
        for other in self._jobs:
            if other is not job and not other.is_unfinished:
                other.as_of = "outdated"
