"""Recorded riffles, resampled: a cross-check on tricks that assumes no model."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rifflelab.models.arrays import Decks, Floats, Ints, Patterns
from rifflelab.models.compiled.weaving import riffle_decks
from rifflelab.models.refusal import Refusal

MIN_RECORDINGS = 10
"""With fewer, resampling them shows too little of how different the next riffle could be."""


@dataclass(frozen=True, eq=False)
class Replay:
    """Each riffle is one of `patterns`, picked afresh with a chance in proportion to `weights`."""

    patterns: Patterns
    weights: Floats
    recording_of_pattern: Ints

    def shuffle(self, cards: int) -> Self:
        if cards != self.patterns.shape[1]:
            raise Refusal(
                f"A replay repeats riffles of {self.patterns.shape[1]} cards, so it cannot "
                f"shuffle {cards}.",
                "Leave out `:replay` to use the fitted model.",
            )
        return self

    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        self.shuffle(decks.shape[1])
        picks = rng.choice(len(self.weights), size=len(decks), p=self.weights / self.weights.sum())
        return riffle_decks(decks, self.patterns[picks])

    def draw(self, rng: np.random.Generator) -> "Replay":
        """The Bayesian bootstrap, by recording."""
        boosts = rng.exponential(size=int(self.recording_of_pattern.max()) + 1)
        weights = self.weights * boosts[self.recording_of_pattern]
        return Replay(self.patterns, weights, self.recording_of_pattern)
