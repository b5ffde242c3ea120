"""One model's best coefficients under its priors, and how far they might be off."""

from functools import cached_property
from math import inf

import numpy as np
from scipy.optimize import minimize

from rifflelab.fitting.evidence import Evidence
from rifflelab.fitting.modelled.glm import GlmLikelihood
from rifflelab.fitting.modelled.likelihood import Likelihood
from rifflelab.fitting.modelled.prior import Prior
from rifflelab.models.arrays import Floats, Ints
from rifflelab.models.estimate import CoefficientSpread
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.catalogue import MODELS
from rifflelab.models.riffles.cut import Cut

TOLERANCE = 0.01
"""A search has converged when it is within this many standard errors of the peak."""
MODEL_WORTH = 20
"""The model's own idea of the scatter between recordings counts as this many recordings."""
FEWEST_DEGREES_OF_FREEDOM = 10
"""With fewer recordings the priors set the spread, and they are not in doubt."""


class Posterior:
    def __init__(
        self, model: type[RiffleModel], evidence: Evidence, prior: Prior | None = None
    ) -> None:
        """Without a `prior`, the model's own is used."""
        if issubclass(model, Cut) and model in MODELS.values() and _has_only_terms(model):
            self.likelihood: Likelihood = GlmLikelihood(model, evidence)
        else:
            self.likelihood = Likelihood(model, evidence)
        self.prior = prior or Prior.of(model)
        self.all_used = np.ones(evidence.recordings)
        self.converged = True

        self.values = self.likelihood.first_guess(self.prior)
        self.scale = np.zeros((0, 0))
        """A square root of the inverse curvature: it turns standard errors into coefficients."""
        if model.priors:
            for _ in range(2):  # the second pass starts with the curvature of the peak itself
                self.converged = True
                self.scale = self._scale_at(self.values)
                self.values = self._maximise(self.all_used, self.values)

    @cached_property
    def model(self) -> RiffleModel:
        return self.likelihood.model.from_values(self.values)

    def held_out(self, fold_of_recording: Ints) -> Floats:
        """Each recording's log chance under a fit to the folds that it is not in."""
        log_chances = np.empty(len(fold_of_recording))
        for fold in np.unique(fold_of_recording):
            inside = fold_of_recording == fold
            # A heavy-tailed prior can make two peaks, and the fold must not choose between them.
            start = self.values if self.prior.degrees_of_freedom == inf else self.prior.centres
            values = self._maximise(1.0 - inside, start) if len(start) else start
            log_chances[inside] = self.likelihood.of_recordings(values)[inside]
        return log_chances

    def spread(self) -> CoefficientSpread | None:
        """How far off the coefficients may be, with errors clustered by recording.

        This is the sandwich estimate, with two guards for few or identical recordings: the
        scatter is shrunk towards the model's own, and in no direction is it taken to be less.
        """
        if not len(self.values):
            return None
        count = len(self.all_used)
        scores = self.likelihood.scores(self.values) @ self.scale
        scores -= scores.mean(axis=0)
        prior = self.scale / self.prior.widths_at(self.values)[:, None]
        scatter = scores.T @ scores * count / max(count - 1, 1) + prior.T @ prior
        spreads, directions = np.linalg.eigh(scatter)
        spreads = ((count - 1) * spreads + MODEL_WORTH) / (count - 1 + MODEL_WORTH)
        root = self.scale @ _root(directions, np.maximum(spreads, 1))
        return CoefficientSpread(self.model, root, max(count, FEWEST_DEGREES_OF_FREEDOM))

    def wide_spread(self) -> CoefficientSpread | None:
        """The same under wide priors, since what two or three people are like may mislead."""
        model, evidence = self.likelihood.model, self.likelihood.evidence
        wide = Posterior(model, evidence, Prior.wide(model)) if model.wide_priors else self
        return wide.spread()

    def _cost(self, values: Floats, used: Floats) -> tuple[float, Floats]:
        total, slope = self.likelihood.total_and_slope(values, used)
        cost, prior_slope = self.prior.cost_and_slope(values)
        return cost - total, prior_slope - slope

    def _scale_at(self, values: Floats) -> Floats:
        widths = self.prior.widths_at(values)
        curvature = self.likelihood.slope_and_curvature(values)[1] * np.outer(widths, widths)
        curvatures, directions = np.linalg.eigh(curvature + np.eye(len(values)))
        # In these units the prior's curvature is 1, and evidence cannot leave us less sure.
        return np.asarray(widths[:, None] * _root(directions, 1 / np.maximum(curvatures, 1)))

    def _maximise(self, used: Floats, start: Floats) -> Floats:
        """Search in units of standard errors, where the peak is nearly round."""

        def cost(steps: Floats) -> tuple[float, Floats]:
            value, slope = self._cost(start + self.scale @ steps, used)
            return value, self.scale.T @ slope

        found = minimize(
            cost, np.zeros(len(self.values)), jac=True, method="BFGS", options={"gtol": TOLERANCE}
        )
        self.converged &= bool(np.abs(found.jac).max() < 10 * TOLERANCE)
        return np.asarray(start + self.scale @ found.x)


def _root(directions: Floats, variances: Floats) -> Floats:
    """The symmetric square root, which does not depend on the signs of the directions."""
    return np.asarray(directions * np.sqrt(variances) @ directions.T)


def _has_only_terms(model: type[Cut]) -> bool:
    """The GLM's shortcut reads a model's terms, and would miss a law that it overrides."""
    laws = ("switch_log_odds", "first_log_odds")
    return all(getattr(model, law) is getattr(Cut, law) for law in laws)
