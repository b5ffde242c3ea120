"""How much a proof may spend: seconds on the clock, or a fixed amount of work."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import isfinite
from numbers import Real
from threading import Event, current_thread, main_thread

from rifflelab.models.options import USUAL_PROOF_SECONDS, ProofOptions
from rifflelab.models.refusal import Either, InOption, LeaveOut, Refusal

_STOPPING = b"\nStopping with the brackets so far. Ctrl-C again quits.\n"


@dataclass(frozen=True)
class Budget:
    seconds: float = USUAL_PROOF_SECONDS
    is_work: bool = False
    """Whether the seconds are those of two ordinary cores, so that a run can be repeated."""
    stop: Event = field(default_factory=Event)
    """Set it to end early, with the brackets so far."""


def budget_of(proof: ProofOptions) -> Budget | None:
    """Giving either amount asks for a proof."""
    if proof.budget is not None and proof.work is not None:
        cause = "A proof takes time on the clock or a fixed amount of work, not both."
        one = Either((LeaveOut("work", then="for the clock"), LeaveOut("budget", then="for work")))
        raise Refusal(cause, one)
    option, amount = ("budget", proof.budget) if proof.work is None else ("work", proof.work)
    if amount is None:
        return Budget() if proof.prove else None
    if not (isinstance(amount, Real) and isfinite(amount) and amount >= 0):
        mend = "Give seconds from 0 up, like 60."
        raise Refusal(f"it cannot be {amount!r}.", mend, place=InOption(option))
    return Budget(float(amount), is_work=proof.work is not None)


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
