"""Simulations report the work that they have done, so that a wait can be measured."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Meter = Callable[[float], None]
"""It is told the moves of each piece that is finished, from any thread."""
_meter: ContextVar[Meter] = ContextVar("meter", default=lambda _: None)


def meter() -> Meter:
    return _meter.get()


@contextmanager
def metered(by: Meter) -> Iterator[None]:
    token = _meter.set(by)
    try:
        yield
    finally:
        _meter.reset(token)
