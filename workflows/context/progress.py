"""How long work tells a front end how far it has got."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rifflelab.models.recording import Recording


class Progress:
    """Silent. A front end overrides each method."""

    most_minutes: int | None = None
    """A front end's own limit: work that would take longer is refused before it starts."""

    def expect(self, steps: int) -> None:
        """That many more steps are to come, or if it is negative, fewer."""

    def begin(self, step: str) -> None:
        """The last step, if any, is done, and this one starts."""

    def bracket(self, riffles: int, lower: float, upper: float) -> None:
        """A step of a proof begins. Stopping now would keep these bounds on the distance."""

    def warn(self, message: str) -> None:
        """Something to know before the work is done, such as how long it may take."""

    def has_read(self, recordings: Sequence[Recording]) -> None:
        """All of one shuffler's, as they stood at that moment."""

    @contextmanager
    def with_more_to_come(self, steps: int) -> Iterator[None]:
        """Leaves room for later work that will announce itself, so a bar does not fill early."""
        self.expect(steps)
        yield
        self.expect(-steps)
