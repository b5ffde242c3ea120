"""How long work tells a front end how far it has got."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rifflelab.models.recording import Recording


class Progress:
    """Silent. A front end overrides each method that does nothing."""

    most_minutes: int | None = None
    """A front end's own limit: work that would take longer is refused before it starts."""
    has_more_to_come = False
    """Whether the work in hand is only a part, whose time left would understate the wait."""

    def expect(self, steps: int) -> None:
        """That many more steps are to come, or if it is negative, fewer."""

    def begin(self, step: str) -> None:
        """The last step, if any, is done, and this one starts."""

    def bracket(self, riffles: int, lower: float, upper: float) -> None:
        """A step of a proof begins. Stopping now would keep these bounds on the distance."""

    def warn(self, message: str) -> None:
        """Something to know before the work is done, such as how long it may take."""

    def time_left(self, seconds: float | None) -> None:
        """By the pace so far. None takes back what was last said."""

    def has_read(self, recordings: Sequence[Recording]) -> None:
        """All of one shuffler's, as they stood at that moment."""

    def step(self, step: str) -> None:
        """Begin one that was not expected."""
        self.expect(1)
        self.begin(step)

    @contextmanager
    def with_more_to_come(self, steps: int) -> Iterator[None]:
        """Leaves room for later work that will announce itself, so a bar does not fill early."""
        self.expect(steps)
        before, self.has_more_to_come = self.has_more_to_come, True
        yield
        self.has_more_to_come = before
        self.expect(-steps)
