"""What a class of people have in common, as the prior for one more of them.

Each person's coefficients are normal about the class's means, with one standard deviation for each
coefficient. Those are found by EM, with each person's likelihood taken as normal about their own
fit. With nobody to learn from, the result is the model's own prior.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from rifflelab.fitting.modelled.prior import Prior
from rifflelab.models.arrays import Floats

BETWEEN_SHARE = 0.5
"""Of a prior's variance, this much is taken to lie between classmates, and the rest between
classes."""
PRIOR_WORTH = 4
"""That guess at how classmates differ counts as this many people."""
MOST_EM_ROUNDS, EM_TOLERANCE = 500, 1e-3


class NormalLikelihood(NamedTuple):
    """Its logarithm at x is `pull` x - x' `information` x / 2."""

    pull: Floats
    information: Floats


@dataclass(frozen=True, eq=False)
class Hierarchy:
    means: Floats
    mean_errors: Floats
    sds: Floats
    """Between people."""

    def as_prior(self, model_prior: Prior) -> Prior:
        """With the same tails, so that one who is unlike the class can still pull away."""
        return replace(model_prior, centres=self.means, scales=np.hypot(self.sds, self.mean_errors))


def fit_hierarchy(people: Sequence[NormalLikelihood], model_prior: Prior) -> Hierarchy:
    size = len(model_prior.centres)
    pulls = np.reshape([each.pull for each in people], (-1, size))
    informations = np.reshape([each.information for each in people], (-1, size, size))
    guessed = BETWEEN_SHARE * model_prior.scales**2
    of_means = (1 - BETWEEN_SHARE) * model_prior.scales**2
    between = guessed
    for _ in range(MOST_EM_ROUNDS):
        # Given the means m, a person's posterior has this covariance, about alone + borrowing m.
        covariances = np.linalg.inv(informations + np.diag(1 / between))
        alone, borrowing = (covariances @ pulls[:, :, None])[:, :, 0], covariances / between
        own_share = np.eye(size) - borrowing
        means_covariance = np.linalg.inv(
            np.diag(1 / of_means) + own_share.sum(0) / between[:, None]
        )
        means = means_covariance @ (model_prior.centres / of_means + alone.sum(0) / between)

        squares = (alone - own_share @ means) ** 2 + np.einsum("pii->pi", covariances)
        squares += (own_share @ means_covariance * own_share).sum(axis=2)
        before = between
        between = (PRIOR_WORTH * guessed + squares.sum(0)) / (PRIOR_WORTH + len(people))
        if np.abs(between / before - 1).max() < EM_TOLERANCE:
            break
    return Hierarchy(means, np.sqrt(np.diag(means_covariance)), np.sqrt(between))
