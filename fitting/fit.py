"""The steps of a fit, in order: gather the evidence, rank the models, test and check."""

from collections.abc import Sequence

import numpy as np

from rifflelab.fitting.counted.describe import describe_cuts, describe_drops
from rifflelab.fitting.counted.hypotheses import against_dealer, against_gsr
from rifflelab.fitting.counted.odd import odd_recordings
from rifflelab.fitting.gather import gather
from rifflelab.fitting.modelled.checks import check_fit, ends_hidden_by
from rifflelab.fitting.modelled.model_selection import choose_among_tied, rank_models
from rifflelab.fitting.results import Check, Findings, FittedModel
from rifflelab.models.recording import Observation
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.catalogue import MODELS


def fit_observations(
    observations: Sequence[Observation],
    rng: np.random.Generator,
    extra_models: Sequence[type[RiffleModel]] = (),
) -> Findings:
    """`observations` must be one or more, of one deck size."""
    evidence = gather(observations, rng)
    ranked = rank_models([*MODELS.values(), *extra_models], evidence)
    is_gsr = against_gsr(evidence, rng)
    drops, riffles = describe_drops(evidence), int(evidence.riffles.sum())
    checks: dict[str, list[Check]] = {}

    def missed(fitted: FittedModel) -> tuple[str, ...]:
        if fitted.name not in checks:
            checks[fitted.name] = check_fit(fitted.model.table(evidence.cards), evidence, rng)
        return tuple(check.measure for check in checks[fitted.name] if not check.passes)

    def missed_or_hidden(fitted: FittedModel) -> tuple[str, ...]:
        """A sticky card decides the riffles needed, so a model must show it to be chosen."""
        hidden = ends_hidden_by(fitted.model.table(evidence.cards), drops, riffles) if drops else []
        return tuple(dict.fromkeys([*missed(fitted), *hidden]))

    choice = choose_among_tied(ranked, riffles, is_gsr, missed_or_hidden)
    best = next(each for each in ranked if each.name == choice.model)
    whole = [each for each in observations if each.riffles]
    return Findings(
        cards=evidence.cards,
        recordings=evidence.recordings,
        riffles=riffles,
        ambiguous_orders=evidence.ambiguous,
        drops=drops,
        cuts=describe_cuts(evidence),
        models=tuple(ranked),
        best=best.name,
        is_gsr=is_gsr,
        is_dealer=against_dealer(evidence),
        checks=tuple(checks[best.name]),
        passing_model=next((each.name for each in (best, *ranked) if not missed(each)), None),
        repeats=len(whole) - len(set(whole)),
        choice=choice,
        odd=odd_recordings(evidence, rng),
    )
