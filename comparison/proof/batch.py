"""One chunk of a proof's work: some decks, annealed for so many sweeps."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from rifflelab.comparison.engine.runner import Stream
from rifflelab.comparison.proof.annealer import Annealer
from rifflelab.models.arrays import Floats, new_decks
from rifflelab.models.compiled.lanes import LANES, WORD_BITS
from rifflelab.models.riffles.table import RiffleTable
from rifflelab.models.routines.steps.uniform import Uniform

RESCORES_PER_SECOND = 6e8
"""Patterns that two ordinary cores rescore. It is fixed, so that work is alike on every machine."""
USUAL_WORK = 0.1
MOST_DECKS = 512


class LogRatios(NamedTuple):
    """Of log L, for each deck."""

    shuffled_in_reverse: Floats
    uniform_forward: Floats
    shuffled_forward: Floats | None


@dataclass(frozen=True)
class AnnealBatch:
    table: RiffleTable
    riffles: int
    sweeps: int
    both_ways: bool
    """Whether the shuffled decks are annealed forward too, as a lower bound needs."""
    stream: Stream
    decks: int = LANES
    """As many shuffled ones as uniform ones."""

    @classmethod
    def of_usual_size(
        cls, table: RiffleTable, riffles: int, sweeps: int, both_ways: bool, stream: Stream
    ) -> Self:
        rows = int(USUAL_WORK / cls(table, riffles, sweeps, both_ways, stream).work)
        return cls(table, riffles, sweeps, both_ways, stream, min(max(rows, 1) * LANES, MOST_DECKS))

    @property
    def work(self) -> float:
        """In seconds of two ordinary cores."""
        cards, parts = self.table.cards, len(self.table.switch)
        slowness = (0.9 + parts / 10) * (1 if cards <= WORD_BITS else 1.5)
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
