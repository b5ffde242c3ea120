"""From observations to evidence in which each ambiguous order has been weighed."""

from collections.abc import Sequence

import numpy as np

from rifflelab.fitting.evidence import Evidence, lay_out
from rifflelab.models.recording import Observation
from rifflelab.models.riffles.catalogue import FULLEST

GUIDING_ROUNDS = 2


def gather(observations: Sequence[Observation], rng: np.random.Generator) -> Evidence:
    """Which ways to an order matter depends on the fit, and the fit on the ways kept.

    So the two take turns, under the fullest model.
    """
    evidence = lay_out(observations, None, rng)
    if not evidence.ambiguous:
        return evidence
    # statsmodels takes seconds to import.
    from rifflelab.fitting.modelled.posterior import Posterior

    for _ in range(GUIDING_ROUNDS):
        guide = Posterior(FULLEST, evidence).model.table(evidence.cards)
        evidence = lay_out(observations, guide, rng).weighed_by(guide)
    return evidence
