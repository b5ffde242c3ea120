"""Fitting every model, ranking them by recordings held out, and choosing among those that tie."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from math import log, log2, sqrt

import numpy as np
from scipy.special import stdtrit

from rifflelab.fitting import features
from rifflelab.fitting.evidence import Evidence
from rifflelab.fitting.modelled.posterior import Posterior
from rifflelab.fitting.results import (
    ENOUGH_RIFFLES,
    SIGNIFICANCE,
    FittedModel,
    HypothesisTest,
    ModelChoice,
    Preference,
    RuledOut,
)
from rifflelab.models.arrays import Floats
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.catalogue import FULLEST
from rifflelab.models.riffles.cut import Cut
from rifflelab.models.riffles.gsr import Gsr

FOLDS = 10
NEGLIGIBLE_BITS = 0.01
"""A lead this small is a tie, however many riffles make it certain."""
HEAD_START = log2(20)
"""In bits: to beat the fullest on a few riffles, a model must make them 20 times as likely."""


def rank_models(models: Sequence[type[RiffleModel]], evidence: Evidence) -> list[FittedModel]:
    """Fewest held-out bits first. Of two models with one name, the later keeps it."""
    posteriors = [Posterior(model, evidence) for model in models]
    bits = list(map(held_out_bits, posteriors))
    leader = min(bits, key=np.sum)
    ranked = [
        _fitted_model(posterior, own, own - leader)
        for posterior, own in zip(posteriors, bits, strict=True)
    ]
    for index, model in enumerate(models):
        if any(later.name == model.name for later in models[index + 1 :]):
            ranked[index] = replace(ranked[index], is_shadowed=True)
    return sorted(ranked, key=lambda fitted: fitted.bits)


def held_out_bits(posterior: Posterior) -> Floats:
    """Of each recording. They are dealt into the folds in turn."""
    folds = np.arange(posterior.likelihood.evidence.recordings) % FOLDS
    return -posterior.held_out(folds) / log(2)


def _fitted_model(posterior: Posterior, bits: Floats, extra: Floats) -> FittedModel:
    """From each recording's held-out `bits`, and the `extra` that they are over the leader's."""
    evidence = posterior.likelihood.evidence
    sizes = evidence.riffles_scored
    count, behind = len(bits), float(extra.sum() / sizes.sum())
    error, tied = None, True
    if count > 1:
        error = sqrt(count) * float(np.std(extra - behind * sizes, ddof=1) / sizes.sum())
        margin = error * float(stdtrit(count - 1, 1 - SIGNIFICANCE))
        tied = behind <= max(margin, NEGLIGIBLE_BITS)
    riffles = int(evidence.riffles.sum())
    if type(posterior.model) is FULLEST:
        tied = tied or _has_head_start(behind, riffles)
    return FittedModel(
        model=posterior.model,
        uncertainty=posterior.wide_spread(),
        converged=posterior.converged,
        bits=round(float(bits.sum() / sizes.sum()), 9),
        bits_behind=behind,
        bits_behind_error=error,
        tied=tied,
    )


def _has_head_start(bits_behind: float, riffles: int) -> bool:
    return 0 < riffles < ENOUGH_RIFFLES and bits_behind * riffles <= HEAD_START


def choose_among_tied(
    ranked: Sequence[FittedModel],
    riffles: int,
    is_gsr: HypothesisTest,
    checks_missed: Callable[[FittedModel], tuple[str, ...]],
) -> ModelChoice:
    """The first in order of preference that the recordings do not rule out.

    With few riffles nearly everything ties, although a test aimed at one feature may already
    reject the simple models. So those come last, after any that merely fail a check.
    """
    tied = _by_preference([each for each in ranked if each.tied], riffles)
    rejected = {Gsr.name} if is_gsr.rejected else set()
    if any(found.measure not in features.IN_CARDS for found in is_gsr.differences):
        rejected.add(Cut.name)  # its drops are GSR's
    allowed = [each for each in tied if each.name not in rejected] or list(tied)
    passing = next((each for each in allowed if not checks_missed(each)), None)
    best = passing or min(allowed, key=lambda each: len(checks_missed(each)))

    def also_missed(fitted: FittedModel) -> tuple[str, ...]:
        return tuple(each for each in checks_missed(fitted) if each not in checks_missed(best))

    ruled_out = tuple(
        RuledOut(each.name, () if each.name in rejected else also_missed(each))
        for each in takewhile(lambda each: each is not best, tied)
    )
    return ModelChoice(best.name, tied[best], ruled_out)


def _by_preference(tied: Sequence[FittedModel], riffles: int) -> dict[FittedModel, Preference]:
    """Among many riffles, a tie shows that the extra terms matter little. Among few it cannot."""
    fullest = [each for each in tied if each.is_fullest]
    if 0 < riffles < ENOUGH_RIFFLES:
        first = [each for each in fullest if _has_head_start(each.bits_behind, riffles)]
        order = dict.fromkeys(first, Preference.KNOWS_PEOPLE)
        return order | {each: Preference.FEWEST_BITS for each in tied if each not in order}
    first = [each for each in fullest if riffles and each is tied[0]]
    order = dict.fromkeys(first, Preference.FEWEST_BITS)
    simplest = sorted(tied, key=lambda each: len(each.model.priors))
    return order | {each: Preference.SIMPLEST for each in simplest if each not in order}
