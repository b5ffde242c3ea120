"""Annealed importance sampling (Neal 2001) for L: an order's chance, over its fair share 1/n!.

L is GSR's value times the mean of exp(energy) over the order's labellings. Annealing forward, from
a labelling drawn uniformly, gives an unbiased estimate of L. Annealing in reverse, from the
labelling that really made the order, gives one whose reciprocal is unbiased for 1/L (Burda, Grosse
and Salakhutdinov 2015).
"""

from dataclasses import dataclass, replace
from math import ceil
from typing import NamedTuple, Self

import numpy as np

from rifflelab.comparison.engine.runner import Stream, check_still_wanted
from rifflelab.comparison.mixing.exact.formulas import gsr_law
from rifflelab.comparison.proof.sweeps import Labelling, Orders, anneal
from rifflelab.comparison.proof.weights import weights_of
from rifflelab.models.arrays import Decks, Floats, Ints, new_decks, positions_of
from rifflelab.models.compiled.lane_maths import new_generators
from rifflelab.models.compiled.lanes import LANES, WORD_BITS, Words
from rifflelab.models.compiled.weaving import riffle_decks
from rifflelab.models.compiled.wide_lanes import MOST_BITS, new_words
from rifflelab.models.riffles.table import RiffleTable
from rifflelab.models.routines.steps.uniform import Uniform

MOST_CARDS = MOST_BITS
MOST_RIFFLES = 32
"""A new label is drawn from 32 random bits."""
SLOWING = 2.0
"""The anneal moves exp(this) times slower at full weight, where labels stick, than at none."""
MOVES_PER_CALL = 100_000
"""Between two chances to stop: a few hundredths of a second."""
RESCORES_PER_SECOND = 6e8
"""Patterns that two ordinary cores rescore. It is fixed, so that work is alike on every machine."""
USUAL_WORK = 0.1
MOST_DECKS_IN_A_BATCH = 512


@dataclass(frozen=True, eq=False)
class Annealer:
    table: RiffleTable
    riffles: int
    sweeps: int
    rng: np.random.Generator

    def shuffled(self, count: int) -> tuple[Decks, Ints]:
        """Decks, and the labels that made them, by starting position."""
        decks = new_decks(count, self.table.cards)
        labels = np.zeros(decks.shape, dtype=np.int64)
        for _ in range(self.riffles):
            patterns = self.table.sample(count, self.rng)
            decks = riffle_decks(decks, patterns)
            labels = 2 * labels + np.take_along_axis(patterns, positions_of(decks), axis=1)
        return decks, labels

    def reverse(self, decks: Decks, labels: Ints) -> Floats:
        """log L, a little high, for decks and labels from `shuffled`."""
        return _gsr_log_ratios(decks, self.riffles) - self._work(decks, labels, in_reverse=True)

    def forward(self, decks: Decks) -> Floats:
        """log L, a little low; -inf for an order with too many threads to be reached."""
        log_ratios = _gsr_log_ratios(decks, self.riffles)
        reached = np.isfinite(log_ratios)
        labels = _any_labels(decks[reached], self.riffles, self.rng)
        log_ratios[reached] += self._work(decks[reached], labels, in_reverse=False)
        return log_ratios

    def _work(self, decks: Decks, labels: Ints, in_reverse: bool) -> Floats:
        positions, work = positions_of(decks), np.zeros(len(decks))
        starts = np.pad(_starts_thread(decks), ((0, 0), (0, 1)))
        labels = np.pad(labels, ((0, 0), (1, 1)), constant_values=(0, 2**self.riffles - 1))
        for first in range(0, len(decks), LANES):
            rows = np.minimum(np.arange(first, first + LANES), len(decks) - 1)  # spare lanes repeat
            orders = Orders(_in_lanes(positions[rows]), _in_lanes(starts[rows]))
            work[rows] = self._work_in_lanes(orders, _in_lanes(labels[rows]), in_reverse)
        return work

    def _work_in_lanes(self, orders: Orders, labels: Words, in_reverse: bool) -> Floats:
        cards, weights, work = self.table.cards, weights_of(self.table), np.zeros(LANES)
        state = Labelling(labels, new_words(self.riffles, cards), new_words(self.riffles, cards))
        generators, at_once = new_generators(self.rng), MOVES_PER_CALL // (2 * cards)
        steps = ceil(self.sweeps / 2)
        for done in range(0, steps, at_once):
            check_still_wanted()
            times = np.arange(done, min(done + at_once, steps) + 1) / steps
            powers = _powers(1 - times if in_reverse else times)
            work += anneal(weights, orders, state, powers, generators)
        return work


class LogRatios(NamedTuple):
    """Of log L, for each deck."""

    shuffled_in_reverse: Floats
    uniform_forward: Floats
    shuffled_forward: Floats | None


@dataclass(frozen=True)
class AnnealBatch:
    """One chunk of a proof's work: some decks, annealed for so many sweeps."""

    table: RiffleTable
    riffles: int
    sweeps: int
    both_ways: bool
    """Whether the shuffled decks are annealed forward too, as a lower bound needs."""
    stream: Stream
    decks: int = LANES
    """As many shuffled ones as uniform ones."""

    def of_usual_size(self, most_decks: int = MOST_DECKS_IN_A_BATCH) -> Self:
        times = max(int(USUAL_WORK / self.work), 1)
        return replace(self, decks=min(times * self.decks, most_decks))

    @property
    def work(self) -> float:
        """In seconds of two ordinary cores."""
        cards, parts = self.table.cards, len(self.table.switch)
        slowness = (0.9 + parts / 10) * (1 if cards <= WORD_BITS else 1.5)
        doublings = ((len(self.table.machine.half) - 1) // 8).bit_length()  # of the usual 8 states
        slowness *= 1 + doublings / 12
        rescores = (2 + self.both_ways) * self.decks * self.sweeps * cards * self.riffles
        return slowness * rescores / RESCORES_PER_SECOND

    def run(self) -> LogRatios:
        rng = self.stream.rng()
        annealer = Annealer(self.table, self.riffles, self.sweeps, rng)
        shuffled, labels = annealer.shuffled(self.decks)
        uniform = Uniform().apply(new_decks(self.decks, self.table.cards), rng)
        return LogRatios(
            annealer.reverse(shuffled, labels),
            annealer.forward(uniform),
            annealer.forward(shuffled) if self.both_ways else None,
        )


def _powers(times: Floats) -> Floats:
    return np.asarray(np.log1p(times * np.expm1(SLOWING)) / SLOWING)


def _starts_thread(decks: Decks) -> Ints:
    return (np.diff(positions_of(decks), axis=1, prepend=0) < 0).astype(np.int64)


def _gsr_log_ratios(decks: Decks, riffles: int) -> Floats:
    by_threads = gsr_law(decks.shape[1], riffles).log_ratios
    return np.asarray(by_threads[_starts_thread(decks).sum(axis=1)])


def _any_labels(decks: Decks, riffles: int, rng: np.random.Generator) -> Ints:
    """Each labelling equally likely: n places among 2^m + n - r, the rest being spare rises."""
    cards, threads = decks.shape[1], _starts_thread(decks).cumsum(axis=1)
    places = [rng.choice(2**riffles + cards - 1 - last, cards, False) for last in threads[:, -1]]
    spare = np.sort(np.reshape(places, decks.shape).astype(np.int64)) - np.arange(cards)
    return np.asarray(spare + threads)


def _in_lanes(by_deck: Ints | Decks) -> Words:
    return np.ascontiguousarray(by_deck.T, dtype=np.uint64)
