"""Everything that is found about one pair of hands, for the browser and for `report`."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from numpy.linalg import matrix_power

from rifflelab.comparison.engine.uncertainty import riffle_model_of
from rifflelab.comparison.mixing.one_card import Landings
from rifflelab.comparison.tricks.premo import Premo
from rifflelab.comparison.verdict.rough import rough_count
from rifflelab.models.refusal import Refusal
from rifflelab.models.shuffles import PACKET_SHUFFLES, RIFFLE
from rifflelab.workflows.analysis.audit import AuditAnswer, ask_audit
from rifflelab.workflows.analysis.compare import REFERENCES
from rifflelab.workflows.analysis.fit import PersonFit
from rifflelab.workflows.analysis.history import BeforeAndAfter, History, history
from rifflelab.workflows.analysis.mixing.mix import MixAnswer, MixResult, ask_mix
from rifflelab.workflows.analysis.needed import has_too_few_riffles
from rifflelab.workflows.analysis.packets.fit import PacketFit
from rifflelab.workflows.analysis.packets.verdict import PacketVerdict, packet_verdict
from rifflelab.workflows.analysis.tricks.trick import TrickAnswer, ask_trick
from rifflelab.workflows.analysis.verdict import VerdictAnswer, packet_hands, verdict_on
from rifflelab.workflows.context.budget import Budget
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.resolve import replay_of, resolve
from rifflelab.workflows.context.series import RIFFLES_ALONE

_STEPS_OF_REFERENCES, _STEPS_OF_TRICKS = 16, 9
"""Roughly, for the progress bar."""


@dataclass(frozen=True)
class Portrait:
    fit: PersonFit
    """Of the sittings since their way of shuffling last changed, as is all but the history."""
    verdict: VerdictAnswer
    history: History
    premo: TrickAnswer
    """Under the best model, a replay if there are recordings enough, GSR and the dealer."""
    premo_by_fit: TrickAnswer
    """Under each model that was fitted."""
    mix: MixAnswer
    """Under the best model, GSR and the dealer."""
    landings: dict[int, Landings]
    """By riffles, under the best model as fitted."""

    @property
    def own(self) -> MixResult:
        return self.mix.results[0]


@dataclass(frozen=True)
class Opening:
    """The top of a portrait, which is known long before the rest."""

    fit: PersonFit
    guess: int | None = None
    """Until there is a verdict."""
    verdict: VerdictAnswer | None = None
    change: BeforeAndAfter | None = None


@dataclass(frozen=True)
class PacketPortrait:
    fit: PacketFit
    verdict: PacketVerdict


def portrait_of(
    who: str,
    shuffle: str | None,
    lab: Lab,
    early: Callable[[Opening], None] = lambda _: None,
    budget: Budget | None = None,
) -> Portrait | PacketPortrait | AuditAnswer:
    """Whatever can be said of that kind of shuffle."""
    if (shuffle := lab.shuffle_meant(who, shuffle)) == RIFFLE:
        return portrait(who, lab, early, budget)
    if shuffle not in PACKET_SHUFFLES:
        return ask_audit(who, shuffle, lab)
    fit = lab.fit_packets(who, shuffle)
    return PacketPortrait(fit, packet_verdict(packet_hands(fit, lab), shuffle, lab))


def portrait(
    who: str,
    lab: Lab,
    early: Callable[[Opening], None] = lambda _: None,
    budget: Budget | None = None,
) -> Portrait:
    """`early` is given a first guess, and then the verdict."""
    all_sittings, shift = lab, lab.shift(who)
    if shift:
        since = tuple(sitting.id for sitting in shift.since.sittings)
        lab = replace(lab, filters=replace(lab.filters, sitting=since))
    fit = all_sittings.present(who)
    own, references = fit.estimate(), [resolve(name) for name in REFERENCES]
    lab = replace(lab, cards=fit.cards)
    table = riffle_model_of(own).table(fit.cards)

    with lab.progress.with_more_to_come(_STEPS_OF_TRICKS):
        with lab.progress.with_more_to_come(_STEPS_OF_REFERENCES):
            if not has_too_few_riffles(own):
                early(Opening(fit, guess=rough_count(table).guess))
            proved = ask_mix([own], RIFFLES_ALONE, lab, budget=budget) if budget else None
            verdict, past = verdict_on(own, lab, shift), history(who, all_sittings)
            early(Opening(fit, verdict=verdict, change=past.change))
            mix = proved or ask_mix([own], RIFFLES_ALONE, lab)
        beside = ask_mix(references, mix.series, lab)
    mix = replace(mix, estimates=[own, *references], results=[*mix.results, *beside.results])

    replays = []
    with suppress(Refusal):  # too few recordings
        replays.append(replay_of(who, lab))
    premo = ask_trick(Premo(), [own, *replays, *references], RIFFLES_ALONE, lab)
    fitted = [fit.estimate(each.name) for each in fit.models if each.name != "gsr"]
    by_fit = ask_trick(Premo(), [*fitted, references[0]], RIFFLES_ALONE, lab)

    once, most = table.one_card_moves(), mix.results[0].headline.mixing.count + 1
    landings = {count: Landings(matrix_power(once, count)[None]) for count in range(1, most + 1)}
    return Portrait(fit, verdict, past, premo, by_fit, mix, landings)
