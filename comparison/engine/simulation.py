"""Decks put through one routine: under a model, under each draw of it, or uniformly at random."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rifflelab.comparison.engine.cost import moves_per_deck, moves_per_draw
from rifflelab.comparison.engine.runner import Result, Stream, in_chunks, run_all
from rifflelab.comparison.engine.uncertainty import widened
from rifflelab.models.arrays import Decks, Floats, Ints, new_decks
from rifflelab.models.interval import Interval
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.routines.routine import Routine, RoutineShuffle
from rifflelab.models.routines.steps.uniform import Uniform

TRIALS, TRIALS_RANGE = 100_000, (100, 100_000_000)
"""Of a trick or a deal: the usual number, and what may be asked for."""
DECKS_PER_DRAW = 400
"""Fewer than for a trick: what noise is left can only lower a bound or widen an interval."""
DECKS_FOR_A_MEAN = 40_000
FULL_EFFORT_MOVES = 4000
"""Past this many card moves a deck, fewer decks are simulated, and the margins widen."""
LEAST_EFFORT = 0.02

Work = Callable[[Decks], Result]


def effort(card_moves: int) -> float:
    """The share of the usual decks that a routine this long is given."""
    return min(max(FULL_EFFORT_MOVES / max(card_moves, 1), LEAST_EFFORT), 1.0)


@dataclass(frozen=True, eq=False)
class Simulation:
    routine: Routine
    model: RiffleModel
    draws: list[RiffleModel]
    cards: int
    stream: Stream

    @cached_property
    def shuffle(self) -> RoutineShuffle:
        return self.routine.shuffle(self.model, self.cards)

    @property
    def _moves(self) -> float:
        return moves_per_deck(self.cards, self.routine, 1, is_fitted=bool(self.draws))

    def affordable(self, decks: int) -> int:
        return round(decks * effort(self.routine.card_moves(self.cards)))

    def uniform(self) -> "Simulation":
        """The same, for a perfect shuffle."""
        return Simulation(Routine((Uniform(),)), Gsr(), [], self.cards, self.stream.at("uniform"))

    def on_decks(self, work: Work[Result], decks: int, purpose: str) -> list[Result]:
        """`work` on each chunk of shuffled decks."""
        shuffle, cards = self.shuffle, self.cards

        def chunk(count: int, stream: Stream) -> Result:
            return work(shuffle.apply(new_decks(count, cards), stream.rng()))

        stream, is_in_zones = self.stream.at(purpose), self.routine.works_by_grabs
        return list(in_chunks(chunk, decks, cards, stream, self._moves, is_in_zones=is_in_zones))

    def on_draws(self, work: Work[Result], decks: int, purpose: str) -> list[Result]:
        """`work` on that many decks under each draw."""

        def under(draw: int) -> Result:
            shuffle = self.routine.shuffle(self.draws[draw], self.cards, draw)
            rng = self.stream.at(purpose, "draw", draw).rng()
            return work(shuffle.apply(new_decks(decks, self.cards), rng))

        moves = moves_per_draw(self.cards, decks, self._moves)
        return run_all(under, range(len(self.draws)), moves)

    def mean(
        self,
        statistic: Work[Floats | Ints],
        purpose: str,
        most: float = np.inf,
        decks: int = DECKS_FOR_A_MEAN,
    ) -> Interval:
        """Of a number from 0 to `most` for each deck, allowing for noise and for the fit."""
        values = np.concatenate(self.on_decks(statistic, self.affordable(decks), purpose))
        drawn = self.on_draws(
            lambda decks: statistic(decks).mean(), self.affordable(DECKS_PER_DRAW), purpose
        )
        return widened(mean_of(values.astype(float), most), np.array(drawn), most=most)


def mean_of(values: Floats, most: float = np.inf) -> Interval:
    return Interval.of_mean(float(values.mean()), float(values.var()), len(values), most)
