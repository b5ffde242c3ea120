"""Simulation in seeded chunks, so that a result does not depend on the number of workers."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from numbers import Integral
from typing import TypeVar
from zlib import crc32

import numpy as np

from rifflelab.comparison.engine.workers import cores, workers
from rifflelab.models.refusal import Refusal

CARDS_PER_CHUNK = 500_000
"""Small enough for the processor's cache, and large enough that threads seldom wait for the GIL."""
CHUNKS_TO_SEND = 32
"""One chunk is not worth the journey to another process."""
TASKS_AFAR = 256

Job = TypeVar("Job")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Stream:
    """A family of independent random generators, each named by what it is for."""

    seed: int
    path: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise Refusal(f"A seed is a whole number from 0 up, not {self.seed}.")

    def at(self, *names: str | int) -> "Stream":
        keys = (crc32(name.encode()) if isinstance(name, str) else name for name in names)
        return Stream(self.seed, (*self.path, *keys))

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=self.path))


def run_all(work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    """A few small jobs, side by side on this machine."""
    with workers(stay_here=True) as pool:
        return [future.result() for future in [pool.submit(work, job) for job in jobs]]


def in_chunks(
    work: Callable[[int, Stream], Result], decks: int, cards: int, stream: Stream
) -> Iterator[Result]:
    """`work(count, stream)` for counts that add up to `decks`, in order and in constant memory."""
    size = CARDS_PER_CHUNK // cards
    starts = range(0, decks, size)

    def task(first: int, chunks: int) -> list[Result]:
        return [work(min(size, decks - done), stream.at(done)) for done in starts[first:][:chunks]]

    with workers() as pool:
        chunks, ahead = (CHUNKS_TO_SEND, TASKS_AFAR) if pool.is_afar else (1, 4 * cores())
        running: deque[Future[list[Result]]] = deque()
        for first in range(0, len(starts), chunks):
            running.append(pool.submit(task, first, chunks))
            if len(running) > ahead:
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()
