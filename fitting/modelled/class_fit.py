"""A class fitted together: each person's prior is what the others have in common."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.stats import f as f_law

from rifflelab.fitting.counted.describe import count_packets, share_of
from rifflelab.fitting.evidence import Evidence
from rifflelab.fitting.modelled.hierarchy import Hierarchy, NormalLikelihood, fit_hierarchy
from rifflelab.fitting.modelled.model_selection import held_out_bits
from rifflelab.fitting.modelled.posterior import Posterior
from rifflelab.fitting.modelled.prior import Prior
from rifflelab.models.estimate import CoefficientSpread
from rifflelab.models.interval import TAIL, Interval
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.catalogue import FULLEST

WIDEST_SD = 0.5
"""The largest standard deviation that a share can have."""


@dataclass(frozen=True, eq=False)
class Member:
    model: RiffleModel
    """The fullest, borrowing from the others."""
    spread: CoefficientSpread
    """From their own recordings alone, in case they are unlike the others."""
    converged: bool
    cards: int
    riffles: int
    singles: Interval
    """Counted from their own recordings."""
    singles_together: float
    """Exact for the model that borrows."""
    bits_alone: float
    bits_together: float
    """Both are held out, per riffle."""


@dataclass(frozen=True, eq=False)
class ClassFindings:
    members: tuple[Member, ...]
    hierarchy: Hierarchy
    singles_sd: Interval | None
    """Between people's own long-run shares. None until somebody has two recordings."""


def fit_together(people: Sequence[Evidence]) -> ClassFindings:
    """Two or more people, each with some riffles.

    Nobody's recordings reach their own prior, not even through what the others borrowed.
    """
    model_prior = Prior.of(FULLEST)
    alone = [Posterior(FULLEST, evidence) for evidence in people]
    likelihoods = list(map(_as_normal, alone))
    members = []
    for index, evidence in enumerate(people):
        others = fit_hierarchy([*likelihoods[:index], *likelihoods[index + 1 :]], model_prior)
        together = Posterior(FULLEST, evidence, others.as_prior(model_prior))
        members.append(_member(alone[index], together))
    hierarchy = fit_hierarchy(likelihoods, model_prior)
    return ClassFindings(tuple(members), hierarchy, singles_sd_between(people))


def _as_normal(posterior: Posterior) -> NormalLikelihood:
    slope, curvature = posterior.likelihood.slope_and_curvature(posterior.values)
    curvatures, directions = np.linalg.eigh(curvature)
    information = directions * np.maximum(curvatures, 0) @ directions.T
    return NormalLikelihood(information @ posterior.values + slope, information)


def _member(alone: Posterior, together: Posterior) -> Member:
    evidence, spread = together.likelihood.evidence, together.wide_spread()
    assert spread is not None  # the fullest model has coefficients
    scored, counts = evidence.riffles_scored.sum(), count_packets(evidence.patterns)
    bits_alone, bits_together = (float(held_out_bits(p).sum() / scored) for p in (alone, together))
    return Member(
        together.model,
        spread,
        together.converged,
        evidence.cards,
        int(evidence.riffles.sum()),
        share_of(evidence, counts.singles, counts.packets).interval(),
        float(together.model.table(evidence.cards).packet_shares()[0]),
        bits_alone,
        bits_together,
    )


def singles_sd_between(people: Sequence[Evidence]) -> Interval | None:
    """How far people's shares of single cards lie apart, once the luck of few riffles is taken out.

    It is Paule and Mandel's (1982) estimate, with Wald's (1940) interval for unequal groups.
    """
    means, riffles, scatter, freedom = np.array(list(map(_singles_by_recording, people))).T
    if not freedom.sum():
        return None
    sampling_variance = max(scatter.sum() / freedom.sum(), 1e-12) / riffles

    def excess(sd: float, expected: float) -> float:
        weights = 1 / (sampling_variance + sd**2)
        away = means - np.average(means, weights=weights)
        return float(weights @ away**2 / (len(people) - 1) - expected)

    def sd_that_leaves(ratio: float) -> float:
        if excess(0, ratio) <= 0:
            return 0.0
        if excess(WIDEST_SD, ratio) >= 0:
            return WIDEST_SD
        return float(brentq(excess, 0, WIDEST_SD, args=(ratio,)))

    law = f_law(len(people) - 1, freedom.sum())
    most, least = float(law.isf(TAIL)), float(law.ppf(TAIL))
    return Interval(*map(sd_that_leaves, (1.0, most, least)))


def _singles_by_recording(evidence: Evidence) -> tuple[float, float, float, int]:
    """Their mean share, riffles, squared scatter about it, and its degrees of freedom."""
    counts, has_riffles = count_packets(evidence.patterns), evidence.riffles > 0
    shares = (evidence.totals(counts.singles) / evidence.totals(counts.packets))[has_riffles]
    riffles = evidence.riffles[has_riffles]
    mean = float(np.average(shares, weights=riffles))
    return mean, float(riffles.sum()), float(riffles @ (shares - mean) ** 2), len(shares) - 1
