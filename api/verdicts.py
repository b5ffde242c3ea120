"""`verdict`, and its answer. That is made here because its words come from `report/`."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

from rifflelab.comparison.engine.runner import running_on
from rifflelab.comparison.verdict.needed import Certainty
from rifflelab.hands import Model, estimates_of, lab_on
from rifflelab.models.refusal import Refusal
from rifflelab.report.analysis.packets.verdict import RIFFLE_INSTEAD, packet_verdict_lines
from rifflelab.report.analysis.verdict import change_text, verdict_lines
from rifflelab.values import Database
from rifflelab.workflows.analysis.answer import Tabular
from rifflelab.workflows.analysis.packets.verdict import PacketVerdict
from rifflelab.workflows.analysis.verdict import VerdictAnswer, ask_verdict, verdict_for


class ChangeOfHabit(NamedTuple):
    text: str
    riffles: int | None


@dataclass(frozen=True)
class HandsVerdict(Tabular):
    """How many riffles some hands need. Print it for the three lines that a card player reads.

    With too few recorded riffles there is no count, and all but `text` are None.

    Attributes:
        text: The count, the fault and the change, in words.
        riffles: The count to act on. If `enough` is None, it is only a lower bound.
        low: The fewest that the recordings allow.
        high: The most that they allow. None is unbounded.
        enough: `riffles` again, if that many are known or estimated to be enough.
        standing: "proved", "estimated" or "bound".
        limited_by: "deck" or "card": which half of "mixed" sets the count.
        change: Its `text`, and the `riffles` that it would then take. None if nothing would help.
    """

    text: str
    _answer: VerdictAnswer | PacketVerdict = field(repr=False, compare=False)
    riffles: int | None = None
    low: int | None = None
    high: int | None = None
    enough: int | None = None
    standing: str | None = None
    limited_by: str | None = None
    change: ChangeOfHabit | None = None

    def __str__(self) -> str:
        return "\n".join([self.text, *(f"Caution: {each}" for each in self.cautions)])

    @property
    def notes(self) -> Sequence[str]:
        """Sources and assumptions."""
        return self._answer.notes

    @property
    def cautions(self) -> Sequence[str]:
        """Reasons to trust the count less than its range suggests."""
        return self._answer.cautions

    def records(self) -> list[dict[str, object]]:
        """One row, as in the JSON."""
        text, riffles = self.change or (None, None)
        return [self._answer.records()[0] | {"change": text, "change_riffles": riffles}]

    def _repr_html_(self) -> str:
        return "".join(f"<p>{escape(line)}</p>" for line in str(self).splitlines())


def verdict(
    under: Model = "gsr",
    *,
    cards: int | None = None,
    database: Database | None = None,
    executor: Executor | None = None,
    seed: int = 0,
    shuffle: str | None = None,
) -> HandsVerdict:
    """How many riffles mix a deck, what gives it away, and the one change to make.

    Mixed means that the whole deck's distance from random is under one half, and that no single
    card's own distance is over 0.1. A stored shuffler is judged as they shuffle now.

    Args:
        under: Whose hands: a name that `load` knows, a fit, an estimate or a model.
        cards: The size of the deck. Without it, the size recorded, else 52.
        database: The file that holds the recordings, if `under` names a shuffler.
        executor: Your own pool or cluster to simulate on, in place of this computer's cores.
        seed: The same seed gives the same numbers.
        shuffle: "overhand", "strip", "box" or "cut", in place of the riffle. Someone who never
            riffles is judged on one of those, and gets no count of `riffles`.

    Returns:
        An answer with `riffles`, `low`, `high`, `standing`, `limited_by` and `change`.

    Example:
        >>> found = rifflelab.verdict("gsr")
        >>> found.riffles, found.standing
        (7, 'proved')
    """
    if isinstance(under, list | tuple):
        raise Refusal("A verdict is on one pair of hands.", "Call it once for each.")
    lab = lab_on(database, seed, cards)
    with running_on(executor):
        if isinstance(under, str):
            return _worded(ask_verdict(under, lab, shuffle))
        return _worded(verdict_for(estimates_of(under, lab)[0], lab, shuffle))


def _worded(answer: VerdictAnswer | PacketVerdict) -> HandsVerdict:
    if isinstance(answer, PacketVerdict):
        change = ChangeOfHabit(RIFFLE_INSTEAD, answer.textbook)
        return HandsVerdict(
            packet_verdict_lines(answer), answer, standing=Certainty.BOUND.value, change=change
        )
    if not (needed := answer.needed):
        return HandsVerdict(verdict_lines(answer), answer)
    better_way = answer.diagnosis.better_way if answer.diagnosis else None
    return HandsVerdict(
        verdict_lines(answer),
        answer,
        needed.riffles,
        needed.low,
        needed.high,
        needed.enough,
        needed.standing.value,
        needed.limited_by.value,
        ChangeOfHabit(change_text(better_way), better_way.riffles) if better_way else None,
    )
