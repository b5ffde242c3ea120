"""What is said first about mixing, from the quick tests, any proof and the count together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rifflelab.comparison.mixing.deck_verdict import DeckVerdict, verdict_of
from rifflelab.comparison.mixing.exact.formulas import THRESHOLD, gsr_riffles_needed
from rifflelab.comparison.mixing.measures.figure import Figures
from rifflelab.comparison.mixing.measures.old_order import neighbours
from rifflelab.comparison.mixing.study import Mixing, MixingStudy
from rifflelab.comparison.proof.brackets import Proved
from rifflelab.comparison.proof.goals import Proofs, can_prove
from rifflelab.comparison.verdict.needed import RifflesNeeded
from rifflelab.models.routines.routine import ONE_RIFFLE


@dataclass(frozen=True)
class Headline:
    mixing: Mixing
    verdict: DeckVerdict
    """For the whole deck's distance alone, and only as far as it is shown."""
    gsr_riffles: int
    """As many as GSR needs, to set the verdict beside."""
    neighbours: Figures | None
    """Only where the deck is so far from uniform that the distance tells a player nothing."""
    threshold: float = THRESHOLD
    proved: Proved | None = None
    """With it, the distance and the verdict take the model as fitted."""
    needed: RifflesNeeded | None = None


def best_brackets(
    study: MixingStudy,
    counts: Sequence[int],
    proved: Proved | None,
    needed: RifflesNeeded | None,
) -> Proved | None:
    """With any proof that the count made, and the quick tests at every count that is named."""
    if needed and needed.proof and can_prove(study):
        proved = proved or Proofs().at_threshold(study, THRESHOLD)
        proved = replace(proved, proof=proved.proof.merged(needed.proof))
    if proved is None or study.unit != ONE_RIFFLE:
        return proved
    named = {*counts, *filter(None, [proved.verdict.enough])}
    if proved.verdict.enough and proved.verdict.enough > proved.verdict.at_least:
        named.add(proved.verdict.enough - 1)
    known = proved.proof.tested
    tested = {n: max(study.after(n).lower_as_fitted, known.get(n, 0)) for n in named}
    return replace(proved, proof=replace(proved.proof, tested=known | tested))


def headline_of(
    study: MixingStudy,
    count: int,
    threshold: float = THRESHOLD,
    proved: Proved | None = None,
    needed: RifflesNeeded | None = None,
) -> Headline:
    mixing = mixing_after(study, count, proved)
    verdict = proved.verdict_for(study) if proved else verdict_of(study, threshold)
    usable = neighbours(study, count) if mixing.is_far else None
    usual = gsr_riffles_needed(study.cards, threshold)
    return Headline(mixing, verdict, usual, usable, threshold, proved, needed)


def headline_count(
    study: MixingStudy, mixings: Sequence[Mixing], threshold: float, proved: Proved | None
) -> int:
    """The count that an answer leads with.

    For riffles, it is what a proof gives, or else the nearest to what GSR needs. For any other
    routine, it is the one whose distance is nearest the threshold.
    """
    if study.unit != ONE_RIFFLE:
        return min(mixings, key=lambda each: abs(each.lower - threshold)).count
    if proved and not proved.verdict.gave_up:
        return proved.verdict.enough or proved.verdict.at_least
    usual = gsr_riffles_needed(study.cards, threshold)
    return min(mixings, key=lambda each: abs(each.count - usual)).count


def mixing_after(study: MixingStudy, count: int, proved: Proved | None) -> Mixing:
    return proved.mixing(study, count) if proved else study.after(count)
