"""Simulation in seeded chunks, on this machine's cores or any executor, with the same result."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import Context, ContextVar
from dataclasses import dataclass
from threading import Event
from typing import Any, TypeVar, cast
from zlib import crc32

import cloudpickle
import numpy as np

from rifflelab.comparison.engine.meter import meter, metered
from rifflelab.models.refusal import Refusal

_chosen: ContextVar[Executor | None] = ContextVar("chosen", default=None)
_unwanted: ContextVar[Event | None] = ContextVar("unwanted", default=None)
CARDS_PER_CHUNK = 500_000
"""Small enough for the processor's cache, and large enough that threads seldom wait for the GIL."""
CARDS_PER_CHUNK_OF_SHOES = 4 * CARDS_PER_CHUNK
"""Zones are drawn size by size, so it takes more of them to make a batch of each."""
CHUNKS_TO_SEND = 32
"""One chunk is not worth the journey to another process."""
REMOTE_TASKS_AHEAD = 256
"""Sent before the first result is waited for: enough to keep a cluster busy."""

Job = TypeVar("Job")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Stream:
    """A family of independent random generators, each named by what it is for."""

    seed: int
    path: tuple[int, ...] = ()

    def at(self, *names: str | int) -> "Stream":
        keys = (crc32(name.encode()) if isinstance(name, str) else name for name in names)
        return Stream(self.seed, (*self.path, *keys))

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=self.path))


def run_all(
    work: Callable[[Job], Result], jobs: Iterable[Job], moves_per_job: float = 0
) -> list[Result]:
    """A few small jobs, side by side on this machine."""
    report = meter()

    def counted(job: Job) -> Result:
        with metered(report):
            result = work(job)
        if moves_per_job:
            report(moves_per_job)
        return result

    with ThreadPoolExecutor(cores()) as pool:
        return list(pool.map(counted, jobs))


def in_chunks(
    work: Callable[[int, Stream], Result],
    decks: int,
    cards: int,
    stream: Stream,
    moves_per_deck: float = 0,
    *,
    is_in_zones: bool = False,
) -> Iterator[Result]:
    """`work(count, stream)` for counts that add up to `decks`, in order and in constant memory."""
    size = (CARDS_PER_CHUNK_OF_SHOES if is_in_zones else CARDS_PER_CHUNK) // cards
    starts = range(0, decks, size)

    def task(first: int, chunks: int) -> list[Result]:
        return [work(min(size, decks - done), stream.at(done)) for done in starts[first:][:chunks]]

    def finished() -> list[Result]:
        first, future = running.popleft()
        results = future.result()
        if moves_per_deck:
            meter()(moves_per_deck * min(len(results) * size, decks - starts[first]))
        return results

    running: deque[tuple[int, Future[list[Result]]]] = deque()
    with Workers() as pool:
        chunks, ahead = (CHUNKS_TO_SEND, REMOTE_TASKS_AHEAD) if pool.is_remote else (1, 4 * cores())
        for first in range(0, len(starts), chunks):
            running.append((first, pool.submit(task, first, chunks)))
            if len(running) > ahead:
                yield from finished()
        while running:
            yield from finished()


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def running_on(executor: Executor | None) -> Iterator[None]:
    """Send chunks of simulation there. None means this machine's cores."""
    if not isinstance(executor, Executor | None):
        raise Refusal(
            f"{executor!r} is not an executor.",
            "Give one such as ThreadPoolExecutor(4), or a Dask client's get_executor().",
        )
    token = _chosen.set(executor)
    try:
        yield
    finally:
        _chosen.reset(token)


class Workers(AbstractContextManager["Workers"]):
    """The chosen executor, or else threads, which suffice because the kernels release the GIL.

    Work that is unfinished on leaving the block is abandoned.
    """

    def __init__(self) -> None:
        self._chosen = _chosen.get()
        self._executor = self._chosen or ThreadPoolExecutor(cores())
        self.is_remote = not isinstance(self._executor, ThreadPoolExecutor)
        """Whether work must be pickled to reach it."""
        self._unfinished: set[Future[Any]] = set()
        self._done_with = Event()

    def submit(self, work: Callable[..., Result], *arguments: object) -> Future[Result]:
        if self.is_remote:  # pickle alone cannot send a closure, or a model defined in a notebook
            pickled = cloudpickle.dumps((work, arguments))
            future = cast(Future[Result], self._executor.submit(_run_pickled, pickled))
        else:
            context = Context()
            context.run(_unwanted.set, self._done_with)
            future = self._executor.submit(context.run, work, *arguments)
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        return future

    def __exit__(self, *_: object) -> None:
        self._done_with.set()
        for future in self._unfinished.copy():
            future.cancel()
        if self._executor is not self._chosen:
            self._executor.shutdown()


def check_still_wanted() -> None:
    """Long work calls this often, so that Ctrl-C need not wait for it."""
    if (unwanted := _unwanted.get()) and unwanted.is_set():
        raise CancelledError


def _run_pickled(pickled: bytes) -> object:
    work, arguments = cloudpickle.loads(pickled)
    return work(*arguments)
