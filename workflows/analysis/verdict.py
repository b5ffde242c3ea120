"""`verdict`: how many riffles some hands need, what gives their deck away, and what to change."""

from dataclasses import dataclass, replace

from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.comparison.verdict.diagnosis import Diagnosis, diagnose
from rifflelab.comparison.verdict.needed import RifflesNeeded
from rifflelab.models.estimate import Estimate
from rifflelab.models.recording import shuffler_of
from rifflelab.models.refusal import LeaveOut, Refusal, RunCommand
from rifflelab.models.shuffles import RIFFLE, shuffle_named, usual_shuffle
from rifflelab.workflows.analysis.answer import Answer
from rifflelab.workflows.analysis.fit import too_few
from rifflelab.workflows.analysis.needed import riffles_needed
from rifflelab.workflows.analysis.packets.fit import PacketFit
from rifflelab.workflows.analysis.packets.verdict import PacketVerdict, packet_verdict
from rifflelab.workflows.context.cache import cached
from rifflelab.workflows.context.duration import warn_of_a_whole_shoe
from rifflelab.workflows.context.lab import Lab, checked_packet_shuffle
from rifflelab.workflows.context.resolve import is_own_hands, resolve
from rifflelab.workflows.context.series import RIFFLES_ALONE
from rifflelab.workflows.context.shift import HabitShift


@dataclass(frozen=True)
class VerdictAnswer(Answer):
    needed: RifflesNeeded | None
    diagnosis: Diagnosis | None
    """Both are None if too few riffles were recorded."""
    shift: HabitShift | None
    """If there is one, only the sittings since are used."""

    @property
    def estimate(self) -> Estimate:
        return self.estimates[0]

    @property
    def cautions(self) -> list[str]:
        """Without the plea for more riffles, as a verdict has its own figure for that."""
        own = self.estimate
        plea = too_few(own.name, own.riffles, own.technique)
        return [caution for caution in super().cautions if caution not in plea]

    def records(self) -> list[dict[str, object]]:
        counts = self.needed.record() if self.needed else dict.fromkeys(RifflesNeeded.KEYS)
        return [{"model": self.estimate.name, "cards": self.cards, **counts}]


def ask_verdict(model: str, lab: Lab, shuffle: str | None = None) -> VerdictAnswer | PacketVerdict:
    """A shuffler is judged as they riffle now or, if they never do, on a packet shuffle."""
    if is_own_hands(model) and lab.has_shuffler(shuffler_of(model)):
        if (shuffle := lab.shuffle_meant(model, shuffle)) == RIFFLE:
            return verdict_on(lab.present(model).estimate(), lab, lab.shift(model))
        return packet_verdict(packet_hands(lab.fit_packets(model, shuffle), lab), shuffle, lab)
    return verdict_for(resolve(model, lab), lab, shuffle)


def packet_hands(fit: PacketFit, lab: Lab) -> Estimate:
    """With this one law. Their riffles are not fitted, since nothing here depends on them."""
    return replace(fit.estimate(), riffle_is_assumed=not lab.has_riffled(fit.name))


def verdict_for(
    estimate: Estimate, lab: Lab, shuffle: str | None = None
) -> VerdictAnswer | PacketVerdict:
    usual = usual_shuffle(estimate.laws) if estimate.riffle_is_assumed else RIFFLE
    if (shuffle := usual if shuffle is None else shuffle_named(shuffle)) == RIFFLE:
        if estimate.riffle_is_assumed:
            raise Refusal(f"No riffles were recorded for {estimate.name}.", LeaveOut("shuffle"))
        return verdict_on(estimate, lab)
    return packet_verdict(estimate, checked_packet_shuffle(estimate.name, shuffle), lab)


def verdict_on(estimate: Estimate, lab: Lab, shift: HabitShift | None = None) -> VerdictAnswer:
    cards = lab.deck_size([estimate])
    study = MixingStudy(estimate, cards, lab.stream)
    by_grabs = RunCommand("mix", options={"routine": "stepladder"})
    warn_of_a_whole_shoe([study], lab.progress, by_grabs)
    needed = riffles_needed(estimate, cards, lab)
    diagnosis = _diagnosis(study, needed, lab) if needed else None
    return VerdictAnswer([estimate], cards, RIFFLES_ALONE, needed, diagnosis, shift)


def _diagnosis(study: MixingStudy, needed: RifflesNeeded, lab: Lab) -> Diagnosis:
    def search() -> Diagnosis:
        lab.progress.step(f"{study.estimate.name}: what to change")
        return diagnose(study, needed)

    return cached(f"diagnosis {study.fingerprint} {needed.record()}", Diagnosis, search)
