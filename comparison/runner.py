"""Simulation in seeded chunks, so that a result does not depend on the number of workers."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar
from zlib import crc32

import numpy as np

CARDS_PER_CHUNK = 250_000
"""Small enough to stay in the processor's cache, and for Ctrl-C not to wait."""
MAX_WORKERS = 8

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


def run_all(work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    """Threads are enough, because the kernels release the GIL."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_WORKERS))
    try:
        return list(pool.map(work, jobs))
    finally:
        pool.shutdown(cancel_futures=True)


def in_chunks(
    work: Callable[[int, Stream], Result], decks: int, cards: int, stream: Stream
) -> list[Result]:
    """`work(count, stream)` for counts that add up to `decks`."""
    size = CARDS_PER_CHUNK // cards
    return run_all(
        lambda done: work(min(size, decks - done), stream.at(done)), range(0, decks, size)
    )
