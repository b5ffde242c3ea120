"""How long is left, from the pace of the work so far. A constant could not know the machine."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Lock
from time import monotonic

from rifflelab.comparison.engine.meter import meter, metered
from rifflelab.models.refusal import Mend, Message
from rifflelab.workflows.context.progress import Progress

SECONDS_TO_MEASURE = 4
SECONDS_BETWEEN_NEWS = 1
WORTH_SHOWING = 10
"""Any less is mostly the drawing and wording, which are not counted."""
WORTH_SAYING = 60


class Countdown:
    """A meter that tells a front end the time left of the work that was last planned."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._lock = progress, Lock()
        self._has_warned = self._is_showing = False
        self.plan(0, ())

    def plan(self, card_moves: float, mends: Sequence[Mend | str]) -> None:
        self._left, self._mends, self._timed = card_moves, mends, 0.0
        self._began: float | None = None
        self._next_news = 0.0
        self._tell(None)

    def __call__(self, card_moves: float) -> None:
        with self._lock:
            now = monotonic()
            self._left -= card_moves
            if self._began is None:  # the first piece is not timed, as it may have compiled
                self._began, self._next_news = now, now + SECONDS_TO_MEASURE
                return
            self._timed += card_moves
            if now >= self._next_news and self._timed:
                self._next_news = now + SECONDS_BETWEEN_NEWS
                spent = now - self._began
                seconds = self._left * spent / self._timed
                is_whole_wait = not self._progress.has_more_to_come
                self._tell(seconds if seconds >= WORTH_SHOWING and is_whole_wait else None, spent)

    def _tell(self, seconds: float | None, spent: float = 0) -> None:
        if seconds or self._is_showing:
            self._progress.time_left(seconds)
        self._is_showing = bool(seconds)
        if seconds and seconds > WORTH_SAYING and not self._has_warned:
            self._has_warned = True
            # It stays on show while the time left runs down, so it gives the whole.
            whole = about(seconds + spent)
            self._progress.warn(Message(f"This will take {whole} in all.", *self._mends))


@contextmanager
def counting_down(progress: Progress) -> Iterator[None]:
    """A front end puts this round a question."""
    with metered(Countdown(progress)):
        yield


def plan(card_moves: float, mends: Sequence[Mend | str]) -> None:
    if isinstance(countdown := meter(), Countdown):
        countdown.plan(card_moves, mends)


def about(seconds: float) -> str:
    if seconds < 55:
        return f"about {max(5 * round(seconds / 5), 5)} seconds"
    if seconds < 90:
        return "about a minute"
    if seconds < 2 * 3600:
        return f"about {round(seconds / 60)} minutes"
    return f"about {round(seconds / 3600):,} hours"
