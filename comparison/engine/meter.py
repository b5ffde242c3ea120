"""Simulations report the work that they have done, so that a wait can be measured.

Work is counted in card moves: one card put through one shuffle.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

STEPS_PER_SCORE = 4
"""Scoring a deck, or performing a trick on it, costs about as much as this many shuffles."""

Meter = Callable[[float], None]
"""It is told the moves of each piece that is finished, from any thread."""
_meter: ContextVar[Meter] = ContextVar("meter", default=lambda _: None)


def moves_per_deck(cards: int, steps: int, scores: int = 1) -> int:
    return cards * (steps + STEPS_PER_SCORE * scores)


def meter() -> Meter:
    return _meter.get()


@contextmanager
def metered(by: Meter) -> Iterator[None]:
    token = _meter.set(by)
    try:
        yield
    finally:
        _meter.reset(token)
