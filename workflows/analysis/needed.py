"""The count of riffles that every answer quotes: worked out once, and kept."""

from rifflelab.comparison.engine.meter import metered
from rifflelab.comparison.mixing.exact.formulas import THRESHOLD
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.comparison.verdict.count import count_needed
from rifflelab.comparison.verdict.needed import RifflesNeeded
from rifflelab.models.estimate import Estimate
from rifflelab.models.recording import FEWEST_RIFFLES
from rifflelab.workflows.analysis.mixing.proving import kept_proofs
from rifflelab.workflows.context.cache import cached
from rifflelab.workflows.context.lab import Lab


def has_too_few_riffles(estimate: Estimate) -> bool:
    return estimate.uncertainty is not None and estimate.riffles < FEWEST_RIFFLES


def riffles_needed(estimate: Estimate, cards: int, lab: Lab) -> RifflesNeeded | None:
    """None if too few riffles were recorded."""
    study = MixingStudy(estimate, cards, lab.stream)
    if has_too_few_riffles(estimate):
        return None
    known = proofs.fitted.verdict(THRESHOLD) if (proofs := kept_proofs(study)) else None

    def count() -> RifflesNeeded:
        lab.progress.step(f"{estimate.name}: how many riffles are enough")
        with metered(lambda _: None):  # no countdown plans for this work
            return count_needed(study, known)

    return cached(f"needed {study.fingerprint} {known}", RifflesNeeded, count)
