"""Guesswork that steers a proof: how long to anneal, and how to bet. No limit relies on it.

An upper limit lies above the distance by its slack, for want of longer anneals, plus its margin,
for want of more decks. Work is best split so that the two are about equal.
"""

from dataclasses import dataclass, field
from math import sqrt
from typing import Self

import numpy as np
from scipy.special import ndtr, ndtri

from rifflelab.comparison.proof.annealer import AnnealBatch, LogRatios
from rifflelab.comparison.proof.confidence import STEP, Moments
from rifflelab.models.arrays import Floats

FIRST_SWEEPS = 250
FEWEST_DECKS = 32
"""At one length of anneal, before a longer one is tried."""
KEPT_DECKS = 1024
PRIOR_DECKS = 4
"""What shorter anneals suggest counts as this many decks."""
NOISE_FALL = 0.7
"""Noise falls as the sweeps to this power: 1 for mild hands, and about a half for a dealer's."""
ERRORS_IN_A_MARGIN, DECKS_IN_A_MARGIN = 3.3, 4
"""A running limit keeps about so many standard errors, and so many decks' worth, from the mean."""


@dataclass
class AnnealPlan:
    """What has been seen at one length of anneal."""

    sweeps: int = FIRST_SWEEPS
    above: Moments = field(default_factory=lambda: Moments.guessed(1.0, 0.1, 1))
    below: Moments = field(default_factory=lambda: Moments.guessed(0.5, 0.1, 1))
    """Of the terms of the two limits, which keep them up to date."""
    noise: float = 1.0
    """The variance of an estimate of log L."""
    bar: float = 0.0
    """Where a forward estimate best tells shuffled decks from uniform ones."""
    work_per_sweep: float = 0.0
    """For one deck of each kind."""
    decks: int = 0
    recent: Floats = field(default_factory=lambda: np.empty((3, 0)))
    """The last few `LogRatios` that went both ways."""

    @property
    def margin(self) -> float:
        decks = self.above.weight
        return ERRORS_IN_A_MARGIN * sqrt(self.above.variance / decks) + DECKS_IN_A_MARGIN / decks

    def guess(self, known_lower: float) -> float:
        """The distance with the noise taken out, as if log L were normal."""
        spread = 2 * ndtri((1 + min(self.above.mean, 0.999)) / 2)
        return max(float(2 * ndtr(sqrt(max(spread**2 - self.noise, 0)) / 2) - 1), known_lower)

    def slack(self, known_lower: float) -> float:
        return max(self.above.mean - self.guess(known_lower), 0.0)

    def add(self, batch: AnnealBatch, found: LogRatios) -> None:
        self.decks += batch.decks
        self.work_per_sweep = batch.work / batch.decks / batch.sweeps
        if found.shuffled_forward is not None:
            self.recent = np.hstack([self.recent, np.array(found)])[:, -KEPT_DECKS:]
            self.noise, self.bar = _noise_and_bar(*self.recent)

    def longer(self, known_lower: float) -> Self | None:
        """The plan for a longer anneal, if it is time for one."""
        slack = self.slack(known_lower)
        if self.decks < FEWEST_DECKS or slack < self.margin:
            return None
        times = 4 if slack > 2 * self.margin else 2
        left = times**-NOISE_FALL
        return type(self)(
            self.sweeps * times,
            Moments.guessed(self.above.mean - slack * (1 - left), self.above.variance, PRIOR_DECKS),
            Moments.guessed(self.below.mean, self.below.variance, PRIOR_DECKS),
            self.noise * left,
            self.bar * left,
            self.work_per_sweep,
        )

    def work_to_settle(self, known_lower: float, threshold: float) -> float:
        """To bring the slack and the margin each down to half the way to the threshold."""
        gap, error = self.guess(known_lower) - threshold, self.margin / ERRORS_IN_A_MARGIN
        variance = 4 * self.below.variance if gap > 0 else self.above.variance
        room = max(abs(gap), error, STEP) / 2
        sweeps = self.sweeps * max(self.slack(known_lower) / room, 1) ** (1 / NOISE_FALL)
        decks = variance * (ERRORS_IN_A_MARGIN / room) ** 2 + DECKS_IN_A_MARGIN / room
        return float(decks * sweeps * self.work_per_sweep)


def _noise_and_bar(in_reverse: Floats, uniform: Floats, forward: Floats) -> tuple[float, float]:
    """With noise of variance v, a deck's two estimates differ by v, give or take sqrt(2v)."""
    # Noise matters most for decks with L near 1, which it can carry across.
    nearness = 1.01 - np.tanh((in_reverse + forward) / 4) ** 2
    noise = sqrt(1 + np.average((in_reverse - forward) ** 2, weights=nearness)) - 1
    midway = float(np.median(forward) + np.median(uniform)) / 2
    # A forward estimate runs low by half its variance, if that is small.
    return noise, midway if noise > 1 and np.isfinite(midway) else -noise / 2
