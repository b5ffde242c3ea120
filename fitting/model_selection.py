"""Fitting every model, ranking them by recordings held out, and choosing among those that tie."""

from collections.abc import Callable, Sequence
from math import log, sqrt

import numpy as np
from scipy.special import stdtrit

from rifflelab.fitting import features
from rifflelab.fitting.evidence import Evidence
from rifflelab.fitting.posterior import Posterior
from rifflelab.fitting.results import SIGNIFICANCE, FittedModel, HypothesisTest
from rifflelab.models.arrays import Floats
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.cut import Cut
from rifflelab.models.riffles.gsr import Gsr

FOLDS = 10
NEGLIGIBLE_BITS = 0.01
"""A lead this small is a tie, however many riffles make it certain."""


def rank_models(models: Sequence[type[RiffleModel]], evidence: Evidence) -> list[FittedModel]:
    """Fewest held-out bits first. Recordings are dealt into the folds in turn."""
    folds = np.arange(evidence.recordings) % FOLDS
    posteriors = [Posterior(model, evidence) for model in models]
    bits = [-posterior.held_out(folds) / log(2) for posterior in posteriors]
    leader = min(bits, key=np.sum)
    sizes = np.maximum(evidence.riffles, 1)  # a cut alone counts as one
    ranked = [
        _standing(posterior, own, own - leader, sizes)
        for posterior, own in zip(posteriors, bits, strict=True)
    ]
    return sorted(ranked, key=lambda fitted: fitted.bits)


def _standing(posterior: Posterior, bits: Floats, extra: Floats, sizes: Floats) -> FittedModel:
    count, behind = len(bits), float(extra.sum() / sizes.sum())
    error, tied = None, True
    if count > 1:
        error = sqrt(count) * float(np.std(extra - behind * sizes, ddof=1) / sizes.sum())
        margin = error * float(stdtrit(count - 1, 1 - SIGNIFICANCE))
        tied = behind <= max(margin, NEGLIGIBLE_BITS)
    return FittedModel(
        model=posterior.model,
        uncertainty=posterior.spread(),
        converged=posterior.converged,
        bits=round(float(bits.sum() / sizes.sum()), 9),
        bits_behind=behind,
        bits_behind_error=error,
        tied=tied,
    )


def best_of_tied(
    ranked: Sequence[FittedModel], is_gsr: HypothesisTest, passes: Callable[[FittedModel], bool]
) -> FittedModel:
    """The simplest that the recordings do not rule out.

    With few riffles nearly everything ties, although a test aimed at one feature may already
    reject the simple models. So those come last, after any that merely fail a check.
    """
    tied = sorted((each for each in ranked if each.tied), key=lambda each: len(each.model.priors))
    rejected = {Gsr.name} if is_gsr.rejected else set()
    if any(found.measure not in features.IN_CARDS for found in is_gsr.differences):
        rejected.add(Cut.name)  # its drops are GSR's
    standing = [each for each in tied if each.name not in rejected] or tied
    return next(filter(passes, standing), standing[0])
