"""A quicker `Likelihood` for `cut` and the fuller models, whose drops are a GLM.

Being linear on the logit scale, they need no table and have an exact gradient.
"""

import numpy as np
from scipy.special import log_expit
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from rifflelab.fitting.counted.drop_counts import count_drops
from rifflelab.fitting.evidence import Evidence
from rifflelab.fitting.modelled.likelihood import SLOPE_STEP, Likelihood
from rifflelab.fitting.modelled.prior import Prior
from rifflelab.models.arrays import Floats
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.cut import Cut

PRIOR_ROW_SCALE = 100.0


class GlmLikelihood(Likelihood):
    def __init__(self, model: type[Cut], evidence: Evidence) -> None:
        super().__init__(model, evidence)
        self.choices = count_drops(evidence, model.state_machine)
        self.is_drop, self.offset = self.choices.is_drop, self.choices.gsr_log_odds
        self.design = np.zeros((len(self.offset), len(model.priors)))
        for column, name in enumerate(model.priors):
            if name in model.terms:
                self.design[self.is_drop, column] = model.terms[name].value(self.choices.drops)
            elif name == "bottom_first":
                self.design[~self.is_drop, column] = 1
        self.is_linear = np.array([name in {*model.terms, "bottom_first"} for name in model.priors])

    def first_guess(self, prior: Prior) -> Floats:
        """The GLM's coefficients: final for `clump`, unless an order is ambiguous."""
        values = prior.centres.copy()
        if self.is_linear.any() and len(self.offset):
            values[self.is_linear] = self._fit_glm(prior)
        return values

    def of_rows(self, values: Floats) -> Floats:
        return self._evaluate(values)[0]

    def total_and_slope(self, values: Floats, used: Floats) -> tuple[float, Floats]:
        evidence = self.evidence
        rows, part_shares, chances = self._evaluate(values)
        recordings, way_shares = evidence.sum_over_ways(rows)
        row_weights = (used[evidence.recording_of_way] * way_shares)[evidence.way_of_row]

        tally = self.choices.counts.T @ (row_weights[:, None] * part_shares)
        residuals = tally[1::2] - (tally[0::2] + tally[1::2]) * chances
        slope = self.design.T @ residuals.sum(axis=1)

        cut_counts = np.bincount(evidence.cuts, row_weights * evidence.sees_cut, evidence.cards + 1)
        by_part = residuals[self.is_drop].sum(axis=0)

        def other_effects(moved: Floats) -> float:
            model = self.model.from_values(moved)
            cuts = cut_counts @ self._cut_log_chances(model)
            return float(cuts + by_part @ model.neatness_mixture()[1])

        steps = SLOPE_STEP * np.eye(len(values))
        for column in np.flatnonzero(~self.is_linear):
            rise = other_effects(values + steps[column]) - other_effects(values - steps[column])
            slope[column] = rise / (2 * SLOPE_STEP)
        return float(used @ recordings), slope

    def _evaluate(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """Each row's log chance, each part's share of it, and [state, part]'s chance of yes."""
        model = self.model.from_values(values)
        weights, shifts = model.neatness_mixture()
        log_odds = (self.offset + self.design @ values)[:, None] + np.outer(self.is_drop, shifts)
        yes = log_expit(log_odds)
        outcomes = np.stack([yes - log_odds, yes], axis=1).reshape(-1, len(shifts))
        parts = self.choices.counts @ outcomes + np.log(weights)
        drops = np.logaddexp.reduce(parts, axis=1)
        cuts = self._cut_log_chances(model)[self.evidence.cuts] * self.evidence.sees_cut
        return cuts + drops, np.exp(parts - drops[:, None]), np.exp(yes)

    def _cut_log_chances(self, model: RiffleModel) -> Floats:
        weights = np.asarray(model.cut_weights(self.evidence.cards))
        return np.asarray(np.log(weights / weights.sum()))

    def _fit_glm(self, prior: Prior) -> Floats:
        """A normal prior enters as one heavy row of even odds (Greenland's data augmentation).

        That keeps the answer finite when, as in a faro, every choice went the same way.
        """
        yes, made = self.choices.tally(self.evidence.row_chances)
        centres, prior_sds = prior.centres[self.is_linear], prior.scales[self.is_linear]
        count = len(prior_sds)
        glm = GLM(
            np.concatenate([yes / np.maximum(made, 1e-12), np.full(count, 0.5)]),
            np.vstack([self.design[:, self.is_linear], np.eye(count) / PRIOR_ROW_SCALE]),
            family=Binomial(),
            offset=np.concatenate([self.offset, -centres / PRIOR_ROW_SCALE]),
            var_weights=np.concatenate([made + 1e-12, (2 * PRIOR_ROW_SCALE / prior_sds) ** 2]),
        )
        return np.asarray(glm.fit().params)
