"""Where work runs: on this machine's cores, or on any `concurrent.futures` executor."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from threading import Event
from typing import Any, TypeVar, cast

import cloudpickle

from rifflelab.models.refusal import Refusal

Result = TypeVar("Result")

_chosen: ContextVar[Executor | None] = ContextVar("chosen", default=None)
_unwanted: ContextVar[Event | None] = ContextVar("unwanted", default=None)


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


@dataclass(frozen=True)
class Workers:
    executor: Executor
    is_afar: bool
    """Whether work must be pickled to reach it."""
    _unfinished: set[Future[Any]] = field(default_factory=set)
    _done_with: Event = field(default_factory=Event)

    def submit(self, work: Callable[..., Result], *arguments: object) -> Future[Result]:
        if self.is_afar:  # pickle alone cannot send a closure, or a model defined in a notebook
            pickled = cloudpickle.dumps((work, arguments))
            future = cast(Future[Result], self.executor.submit(_run_pickled, pickled))
        else:
            future = self.executor.submit(self._run_here, work, arguments)
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        return future

    def abandon(self) -> None:
        self._done_with.set()
        for future in self._unfinished.copy():
            future.cancel()

    def _run_here(self, work: Callable[..., Result], arguments: tuple[object, ...]) -> Result:
        token = _unwanted.set(self._done_with)
        try:
            return work(*arguments)
        finally:
            _unwanted.reset(token)


@contextmanager
def workers(*, stay_here: bool = False) -> Iterator[Workers]:
    """Work left unfinished at the end is abandoned. Threads do, as the kernels release the GIL."""
    chosen = None if stay_here else _chosen.get()
    executor = chosen or ThreadPoolExecutor(cores())
    pool = Workers(executor, is_afar=not isinstance(executor, ThreadPoolExecutor))
    try:
        yield pool
    finally:
        pool.abandon()
        if executor is not chosen:
            executor.shutdown()


def check_still_wanted() -> None:
    """Long work calls this often, so that Ctrl-C need not wait for it."""
    if (unwanted := _unwanted.get()) and unwanted.is_set():
        raise CancelledError


def _run_pickled(pickled: bytes) -> object:
    work, arguments = cloudpickle.loads(pickled)
    return work(*arguments)
