"""What passes between the server and a worker: a request one way, and progress the other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from rifflelab.models.options import FilterOptions
from rifflelab.models.recording import Recording
from rifflelab.report.blocks.page import Sheet
from rifflelab.report.voices import PAGE, PageVoice
from rifflelab.workflows.context.cache import Versions
from rifflelab.workflows.context.countdown import about
from rifflelab.workflows.context.progress import Progress
from rifflelab.workflows.recording.browsing import last_change, last_change_of, version_of

WorkerMessage = tuple[str, Any]
"""One of those that Relay sends; and last, `done` or `refused`."""

WARM_UP = "warm-up"
"""The kind of request that compiles the kernels. Its database is a scratch one."""

_NO_PROOF: dict[str, dict[str, str]] = {"hands": {}, "mix": {"budget": "0"}}
"""How each kind that can prove asks for just what is proved already."""


@dataclass(frozen=True)
class AnalysisRequest:
    """`kind` names a function in `analyses`, and `fields` is the form as it was filled in."""

    kind: str
    database: Path
    fields: Mapping[str, str]
    models: tuple[str, ...] = ()
    procedures: tuple[str, ...] = ()
    """These two are the ticks, of which `fields` has room for one each."""

    @property
    def is_proof(self) -> bool:
        return self.kind in _NO_PROOF and bool(self.fields.get("budget", "").strip("0"))

    @property
    def only_shuffler(self) -> str | None:
        """Whose recordings the answer rests on, where those can be no one else's."""
        return self.fields.get("who") if self.kind in ("hands", "audit") else None

    @property
    def voice(self) -> PageVoice:
        """It names only the controls that this question's page has."""
        if self.only_shuffler:
            return PAGE.only(*(option.name for option in FilterOptions.controls()))
        if self.kind == "shoe":
            return PAGE.only("decks", "routine", "routines", "grab_sd", "standard", "under", "seed")
        return PAGE.without("technique", *["decks"] * (self.kind in ("mix", "trick")))

    def last_change(self) -> object:
        """Of what the answer rests on."""
        who = self.only_shuffler
        return last_change_of(self.database, who) if who else last_change(self.database)

    @property
    def without_proof(self) -> "AnalysisRequest":
        """The same question, spending no time on a proof. `run` only tells two proofs apart."""
        fields = {name: text for name, text in self.fields.items() if name != "run"}
        if self.kind in _NO_PROOF and "budget" in fields:
            del fields["budget"]
            fields |= _NO_PROOF[self.kind]
        return replace(self, fields=fields)


class Relay(Progress):
    """Progress, passed on to the server."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe

    def expect(self, steps: int) -> None:
        self._pipe.send(("expect", steps))

    def begin(self, step: str) -> None:
        self._pipe.send(("begin", step))

    def bracket(self, riffles: int, lower: float, upper: float | None) -> None:
        from rifflelab.workflows.analysis.mixing.proving import SECONDS_BETWEEN_SAVES

        # Cancel kills the worker, which therefore cannot save as it does on Ctrl-C.
        self.begin(
            f"After {riffles} riffles, the distance from random is {lower:.2f} to {upper or 1:.2f}"
            f". Cancel loses only the last {SECONDS_BETWEEN_SAVES} seconds of proof."
        )

    def warn(self, message: str) -> None:
        self._pipe.send(("warn", message))

    def time_left(self, seconds: float | None) -> None:
        self._pipe.send(("left", f"Ready in {about(seconds)}." if seconds else ""))

    def has_read(self, recordings: Sequence[Recording]) -> None:
        self._pipe.send(("read", version_of(recordings)))

    def so_far(self, sheet: Sheet) -> None:
        """Something to read while the rest is worked out."""
        self._pipe.send(("so far", sheet))

    def rests_on(self, proofs: Versions) -> None:
        self._pipe.send(("proofs", proofs))
