"""Observations in, a fit out."""

from collections.abc import Sequence

import numpy as np

from rifflelab.fitting.check import check_fit
from rifflelab.fitting.describe import describe_cuts, describe_drops
from rifflelab.fitting.gather import gather
from rifflelab.fitting.hypotheses import against_dealer, against_gsr
from rifflelab.fitting.ranking import rank_models, simplest_of_tied
from rifflelab.fitting.results import Check, Fit, FittedModel
from rifflelab.models.catalogue import MODELS
from rifflelab.models.recording import Observation
from rifflelab.models.riffle_model import RiffleModel


def fit_observations(
    observations: Sequence[Observation],
    rng: np.random.Generator,
    extra_models: Sequence[type[RiffleModel]] = (),
) -> Fit:
    """`observations` must be one or more, of one deck size."""
    evidence = gather(observations, rng)
    ranked = rank_models([*MODELS.values(), *extra_models], evidence)
    best = simplest_of_tied(ranked)

    def checks_of(fitted: FittedModel) -> list[Check]:
        return check_fit(fitted.model.table(evidence.cards), evidence, rng)

    def passes(checks: list[Check]) -> bool:
        return all(check.passes for check in checks)

    checks = checks_of(best)
    others_passing = (each.name for each in ranked if each is not best and passes(checks_of(each)))
    return Fit(
        cards=evidence.cards,
        recordings=evidence.recordings,
        riffles=int(evidence.riffles.sum()),
        ambiguous_orders=evidence.ambiguous,
        drops=describe_drops(evidence),
        cuts=describe_cuts(evidence),
        models=tuple(ranked),
        best=best.name,
        is_gsr=against_gsr(evidence, rng),
        is_dealer=against_dealer(evidence),
        checks=tuple(checks),
        passing_model=best.name if passes(checks) else next(others_passing, None),
    )
