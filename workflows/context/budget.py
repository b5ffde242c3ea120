"""How much a proof may spend: seconds on the clock, or a fixed amount of work."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import isfinite
from numbers import Real
from threading import Event, current_thread, main_thread

from rifflelab.models.refusal import Refusal

USUAL_SECONDS = 60
_STOPPING = b"\nStopping with the brackets so far. Ctrl-C again quits.\n"


@dataclass(frozen=True)
class Budget:
    seconds: float = USUAL_SECONDS
    is_work: bool = False
    """Whether the seconds are those of two ordinary cores, so that a run can be repeated."""
    stop: Event = field(default_factory=Event)
    """Set it to end early, with the brackets so far."""


def budget_of(prove: bool, seconds: float | None, work: float | None) -> Budget | None:
    """Giving either amount asks for a proof."""
    if seconds is not None and work is not None:
        raise Refusal("Give --budget (time on the clock) or --work (a fixed amount), not both.")
    option, amount = ("--budget", seconds) if work is None else ("--work", work)
    if amount is None:
        return Budget() if prove else None
    if not (isinstance(amount, Real) and isfinite(amount) and amount >= 0):
        raise Refusal(f"Cannot use {amount!r} as {option}. Give seconds from 0 up, like 60.")
    return Budget(float(amount), is_work=work is not None)


@contextmanager
def ended_by_ctrl_c(budget: Budget | None) -> Iterator[None]:
    """The first Ctrl-C ends the budget, and a second stops everything as usual."""
    usual = signal.getsignal(signal.SIGINT)
    if budget is None or current_thread() is not main_thread() or usual is None:
        yield
        return

    def end_budget(*_: object) -> None:
        budget.stop.set()
        os.write(2, _STOPPING)  # a buffered stream may be in the middle of a write
        signal.signal(signal.SIGINT, usual)

    signal.signal(signal.SIGINT, end_budget)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
