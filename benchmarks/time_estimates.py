"""Whether the time left that a command announces is within a factor of two of the time it takes.

Run `python benchmarks/time_estimates.py` on idle cores. Words after it choose the commands that
hold them. It fails if any announcement is outside one half to two, or a long wait has none.
"""

import io
import os
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from unittest.mock import patch

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from rifflelab.cli.main import main as rifflelab
from rifflelab.cli.progress import ProgressBar
from rifflelab.comparison.engine.runner import Stream
from rifflelab.comparison.engine.uncertainty import riffle_model_of
from rifflelab.models.arrays import as_text
from rifflelab.workflows.context import countdown, duration
from rifflelab.workflows.context.resolve import resolve
from rifflelab.workflows.recording.adding import store_simulated

COMMANDS = [
    "trick premo --under gsr --under me --trials 8000000",
    "trick premo --under me --cards 208 --riffles 6-9 --trials 200000",
    "trick guessing --under casual --riffles 3-6 --trials 3000000",
    "trick premo --under gsr --routine overhand*200 --trials 200000",
    "deal flush --under me --under gsr --players 6 --trials 8000000",
    "deal keepable --under casual --cards 60 --lands 24 --trials 25000000",
    "mix --under me --under dealer --riffles 2-24",
    "mix --under me --cards 156 --riffles 8-16",
    "compare me --cards 104",
]
FACTOR = 2
NEEDS_AN_ANNOUNCEMENT = 30
"""Seconds."""


@dataclass
class Wait:
    began: float = field(default_factory=monotonic)
    planned_moves: float = 0
    announced: list[tuple[float, float]] = field(default_factory=list)
    """When, and the seconds left."""

    def hear(self, seconds: float | None) -> None:
        if seconds:
            self.announced.append((monotonic(), seconds))

    def plan(self, card_moves: float, mends: list[str]) -> None:
        self.planned_moves += card_moves
        countdown.plan(card_moves, mends)


def run(command: str) -> Wait:
    wait, said = Wait(), io.StringIO()
    with (
        patch.object(ProgressBar, "time_left", lambda _, seconds: wait.hear(seconds)),
        patch.object(duration, "plan", wait.plan),
        redirect_stdout(io.StringIO()),
        redirect_stderr(said),
    ):
        try:
            rifflelab(shlex.split(command))
        except SystemExit as stop:
            if stop.code:
                sys.exit(f"{command}: {said.getvalue()}")
    return wait


def is_within_the_factor(command: str) -> bool:
    wait = run(command)
    ended = monotonic()
    took = ended - wait.began
    ratios = [seconds / (ended - when) for when, seconds in wait.announced]
    fixed = wait.planned_moves / duration.MOVES_PER_SECOND / took
    if ratios:
        figures = f"{ratios[0]:6.2f}{min(ratios):7.2f}{max(ratios):6.2f}"
        passes = min(ratios) >= 1 / FACTOR and max(ratios) <= FACTOR
    else:
        figures, passes = f"{'none':>19}", took < NEEDS_AN_ANNOUNCEMENT
    print(f"{took:7.0f}{figures}{fixed:7.2f}  {command}{'' if passes else '  FAILS'}", flush=True)
    return passes


def main() -> None:
    chosen = [each for each in COMMANDS if all(word in each for word in sys.argv[1:])]
    with TemporaryDirectory() as folder:
        database = Path(folder) / "riffles.db"
        os.environ |= {"RIFFLELAB_CACHE": folder, "RIFFLELAB_DB": str(database)}
        table = riffle_model_of(resolve("amateur")).table(52)
        store_simulated(database, "me", as_text(table.sample(40, Stream(0).rng())))
        run("mix --under me --riffles 3")  # fits, and compiles most of what follows
        print("Announced time left over actual. 'fixed' is the rate by which runs are refused.")
        print("seconds first  least  most  fixed  command")
        results = [is_within_the_factor(command) for command in chosen]
    sys.exit(not (results and all(results)))


if __name__ == "__main__":
    main()
