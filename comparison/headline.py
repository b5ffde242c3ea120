"""What is said first about mixing, from the quick tests and any proof together."""

from collections.abc import Sequence
from dataclasses import dataclass

from rifflelab.comparison.mixing.exact.formulas import THRESHOLD, gsr_riffles_needed
from rifflelab.comparison.mixing.measures.figure import Figures
from rifflelab.comparison.mixing.measures.old_order import neighbours
from rifflelab.comparison.mixing.study import Mixing, MixingStudy
from rifflelab.comparison.mixing.verdict import Verdict, verdict_of
from rifflelab.comparison.proof.brackets import Proved
from rifflelab.models.routines.routine import ONE_RIFFLE


@dataclass(frozen=True)
class Headline:
    mixing: Mixing
    verdict: Verdict
    gsr_riffles: int
    """As many as GSR needs, to set the verdict beside."""
    neighbours: Figures | None
    """Only where the deck is so far from uniform that the distance tells a player nothing."""
    threshold: float = THRESHOLD
    proved: Proved | None = None
    """With it, the distance and the verdict take the model as fitted."""


def headline_of(
    study: MixingStudy, count: int, threshold: float = THRESHOLD, proved: Proved | None = None
) -> Headline:
    mixing = mixing_after(study, count, proved)
    verdict = proved.verdict_for(study) if proved else verdict_of(study, threshold)
    usable = neighbours(study, count) if mixing.is_far else None
    return Headline(
        mixing, verdict, gsr_riffles_needed(study.cards, threshold), usable, threshold, proved
    )


def headline_count(
    study: MixingStudy, mixings: Sequence[Mixing], threshold: float, proved: Proved | None
) -> int:
    """Of riffles: as many as are proved enough, or as GSR needs. Else the nearest to crossing."""
    if study.unit != ONE_RIFFLE:
        return min(mixings, key=lambda each: abs(each.lower - threshold)).count
    if proved and not proved.verdict.gave_up:
        return proved.verdict.enough or proved.verdict.at_least
    usual = gsr_riffles_needed(study.cards, threshold)
    return min(mixings, key=lambda each: abs(each.count - usual)).count


def mixing_after(study: MixingStudy, count: int, proved: Proved | None) -> Mixing:
    return proved.mixing(study, count) if proved else study.after(count)
