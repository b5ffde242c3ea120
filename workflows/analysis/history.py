"""`history`: what changed from sitting to sitting and whether it helped, and tiring within one."""

from collections.abc import Sequence
from dataclasses import dataclass

from rifflelab.comparison.verdict.needed import RifflesNeeded
from rifflelab.fitting.counted import trends
from rifflelab.fitting.counted.describe import describe_cuts, describe_drops
from rifflelab.fitting.gather import gather
from rifflelab.fitting.results import Cuts, Drops
from rifflelab.models.interval import Interval
from rifflelab.models.recording import Sitting
from rifflelab.workflows.analysis.needed import riffles_needed
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.shift import HabitShift, shift_in


@dataclass(frozen=True)
class SittingSummary:
    sitting: Sitting
    riffles: int
    drops: Drops | None
    cuts: Cuts | None
    known: int
    """The riffles that are not hidden in an ambiguous order. Only these can show a shift."""


@dataclass(frozen=True)
class BeforeAndAfter:
    """A change in someone's shuffling, and what it did to the riffles that they need."""

    shift: HabitShift
    cards: int
    needed_before: RifflesNeeded | None
    needed_since: RifflesNeeded | None


@dataclass(frozen=True)
class History:
    """The intervals are changes in the share of single cards; None where too little is known."""

    who: str
    sittings: Sequence[SittingSummary]
    """By date, with undated ones first; else in the order entered."""
    first_to_last: Interval | None
    per_sitting: Interval | None
    per_ten_riffles: Interval | None
    cautions: Sequence[str]
    change: BeforeAndAfter | None
    """None unless their way of shuffling clearly changed."""
    technique: str


def _before_and_after(shift: HabitShift, lab: Lab) -> BeforeAndAfter:
    before, since = (lab.fit_to(side).estimate() for side in (shift.before, shift.since))
    cards = lab.deck_size([since])
    return BeforeAndAfter(
        shift, cards, riffles_needed(before, cards, lab), riffles_needed(since, cards, lab)
    )


def history(who: str, lab: Lab) -> History:
    selection = lab.select(who)
    seen, sittings = selection.by_sitting(), selection.sittings

    lab.progress.expect(len(sittings))
    summaries, evidences = [], []
    for sitting in sittings:
        lab.progress.begin(f"Sitting {sitting.id}")
        evidence = gather(seen[sitting], lab.stream.at("sitting", sitting.id).rng())
        evidences.append(evidence)
        drops, cuts = describe_drops(evidence), describe_cuts(evidence)
        known = sum(len(each.patterns) for each in seen[sitting])
        summaries.append(SittingSummary(sitting, int(evidence.riffles.sum()), drops, cuts, known))

    singles = [summary.drops.packet_shares[0] for summary in summaries if summary.drops]
    recordings = trends.singles_by_recording(evidences)
    cautions = list(selection.cautions)
    if len(sittings) > 1 and sittings[0].date is None:
        cautions.append("Sittings with no date are put first, in the order entered.")
    return History(
        selection.who,
        summaries,
        first_to_last=singles[-1].minus(singles[0]) if len(singles) > 1 else None,
        per_sitting=trends.change_per_sitting(recordings),
        per_ten_riffles=trends.change_per_ten_riffles(recordings),
        cautions=cautions,
        change=_before_and_after(shift, lab) if (shift := shift_in(selection)) else None,
        technique=selection.technique,
    )
