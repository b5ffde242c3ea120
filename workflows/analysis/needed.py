"""The count of riffles that every answer quotes: worked out once, and kept."""

from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.comparison.verdict.needed import FEWEST_RIFFLES, Certainty, LimitedBy, RifflesNeeded
from rifflelab.models.estimate import Estimate
from rifflelab.workflows.context.lab import Lab


def riffles_needed(estimate: Estimate, cards: int, lab: Lab) -> RifflesNeeded | None:
    """None if too few riffles were recorded."""
    if estimate.uncertainty and estimate.riffles < FEWEST_RIFFLES:
        return None
    study = MixingStudy(estimate, cards, lab.stream)
    m = next((m for m in range(6, 64) if study.landings(m).worst_distance.value <= 0.1), 64)
    return RifflesNeeded(m, m, m - 1, m + 2, Certainty.ESTIMATED, LimitedBy.CARD)
