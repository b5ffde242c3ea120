"""A progress bar on standard error, shown only in a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars

from rifflelab.cli.output import console, printable
from rifflelab.workflows.context.countdown import about, counting_down
from rifflelab.workflows.context.progress import Progress


class ProgressBar(Progress):
    def __init__(self, bar: bars.Progress) -> None:
        self.bar = bar
        self.task = bar.add_task("Starting (the first run also compiles)", total=None, left="")
        self.expected = self.begun = 0

    def expect(self, steps: int) -> None:
        self.expected += steps

    def begin(self, step: str) -> None:
        self.bar.update(
            self.task, description=printable(step), completed=self.begun, total=self.expected
        )
        self.begun += 1

    def bracket(self, riffles: int, lower: float, upper: float | None) -> None:
        self.begin(f"After {riffles}: {lower:.2f} to {upper or 1:.2f}. Stopping keeps it")

    def time_left(self, seconds: float | None) -> None:
        self.bar.update(self.task, left=f"{about(seconds)} left" if seconds else "")

    def warn(self, message: str) -> None:
        self.bar.console.print(printable(message), soft_wrap=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    errors = console(stderr=True)
    with bars.Progress(
        bars.BarColumn(bar_width=24),
        bars.TimeElapsedColumn(),
        bars.TextColumn("{task.fields[left]}"),
        bars.TextColumn("{task.description}", markup=False),
        console=errors,
        transient=True,
        redirect_stdout=False,
        disable=not errors.is_terminal,
    ) as bar:
        progress = ProgressBar(bar)
        with counting_down(progress):
            yield progress
