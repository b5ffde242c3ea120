"""`audit`: can one kind of someone's shuffles be told from random?"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from operator import itemgetter

from rifflelab.comparison.audit.audit import MOST_TRIALS, Audit, audit_of, seem_restarted
from rifflelab.models.person import does, opening
from rifflelab.models.recording import SeenCut, riffle_noun
from rifflelab.models.refusal import Message, Narrow, Refusal, RunCommand
from rifflelab.models.shuffles import RIFFLE, shuffle_named, shuffle_noun, shuffle_to_audit
from rifflelab.models.threads import Order
from rifflelab.workflows.analysis.answer import Tabular
from rifflelab.workflows.context.lab import Lab


@dataclass(frozen=True)
class AuditAnswer(Tabular):
    name: str
    shuffle: str
    audit: Audit
    selection_cautions: tuple[str, ...] = ()
    simulated: bool = False
    seems_restarted: bool = False
    """Whether it passed only because each order was taken to start from the one before."""
    technique: str | None = None

    def noun(self, count: int) -> str:
        """What so many of them are called."""
        if self.shuffle == RIFFLE:
            return riffle_noun(self.technique, count)
        return shuffle_noun(self.shuffle, count)

    @property
    def cautions(self) -> tuple[str, ...]:
        return self.selection_cautions

    def records(self) -> list[dict[str, object]]:
        """One for each sign."""
        return [asdict(test) | {"sign": test.sign.value} for test in self.audit.tests]


def ask_audit(who: str, shuffle: str | None, lab: Lab) -> AuditAnswer:
    shuffle = shuffle_to_audit(lab.shuffles_of(who)) if shuffle is None else shuffle_named(shuffle)
    selection = lab.select_shuffles(who, shuffle)
    whole = [
        (one.sitting.id, one.observation.order)
        for one in selection.recordings
        if not isinstance(one.observation, SeenCut)
    ]
    if not (orders := [order for _, order in whole]):
        cause = f"{opening(does(selection.who, 'have'))} only cuts alone, which show no order."
        raise Refusal(cause, "Record some whole shuffles.")
    answer = audit_orders(selection.who, shuffle, orders, lab, selection.cautions)
    if answer.audit.missed:
        by_sitting = groupby(whole[-MOST_TRIALS:], key=itemgetter(0))
        chains = [[order for _, order in sitting] for _, sitting in by_sitting]
        if seem_restarted(chains, lab.stream):
            doubt = _each_began_afresh(selection.ids[1])
            answer = replace(
                answer, selection_cautions=(doubt, *answer.cautions), seems_restarted=True
            )
    return replace(answer, simulated=selection.simulated, technique=selection.technique)


def _each_began_afresh(recording: int) -> Message:
    edit = RunCommand("edit", (recording,), {"start": "ORDER"}, then="and likewise for the rest")
    return Message("Each order was taken to start from the one before, which seems wrong.", edit)


def audit_orders(
    name: str, shuffle: str, orders: Sequence[Order], lab: Lab, cautions: tuple[str, ...] = ()
) -> AuditAnswer:
    if len(orders) > MOST_TRIALS:
        cause = f"Only the latest {MOST_TRIALS:,} of the {len(orders):,} are audited."
        cautions += (Message(cause, Narrow("until", when="For earlier ones")),)
    lab.progress.step("Setting the shuffles beside random decks")
    return AuditAnswer(name, shuffle, audit_of(orders[-MOST_TRIALS:], lab.stream), cautions)
