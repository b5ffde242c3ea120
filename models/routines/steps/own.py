"""A cut, strip, box or overhand as one person does it."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from rifflelab.models.arrays import Decks, Floats, Outcomes
from rifflelab.models.packets.law import LearntLaw
from rifflelab.models.packets.table import PacketTable
from rifflelab.models.routines.steps.step import Riffle, Step
from rifflelab.models.shuffles import CUT

_table = lru_cache(maxsize=32)(PacketTable)


@dataclass(frozen=True)
class OwnStep(Step):
    """It stands in for the `assumed` step. With `draw`, that one of the fit's is taken as true."""

    assumed: Step
    learnt: LearntLaw
    draw: int | None = None

    def __str__(self) -> str:
        return str(self.assumed)

    def assumption(self) -> str:
        return ""

    @property
    def habit(self) -> str | None:
        return self.assumed.habit

    def under_draw(self, draw: int | None) -> "OwnStep":
        return replace(self, draw=draw)

    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        return self._at(decks.shape[1]).apply(decks, rng)

    def one_card_moves(self, cards: int) -> Floats:
        return self._at(cards).one_card_moves()

    def outcomes(self, cards: int) -> Outcomes:
        return self._at(cards).outcomes()

    def ways(self, cards: int) -> int:
        """Each gap holds, or breaks before a packet that lands on top, or one that strays."""
        return cards if self.habit == CUT else int(3 ** (cards - 1))

    def log_ways(self, cards: int, times: int) -> float:
        """Any number of cuts comes to one cut."""
        return super().log_ways(cards, 1 if self.habit == CUT else times)

    def draw_log_chances(
        self, count: int, cards: int, times: int, rng: np.random.Generator
    ) -> Floats:
        if self.habit == CUT and times > 1:
            return super().draw_log_chances(count, cards, times, rng)
        return np.asarray(sum(np.log(self._at(cards).draw(count, rng)[1]) for _ in range(times)))

    def _at(self, cards: int) -> PacketTable:
        law, draws = self.learnt.law, self.learnt.draws
        return _table(law if self.draw is None else draws[self.draw % len(draws)], cards)


def as_written(step: Step | Riffle) -> Step | Riffle:
    return step.assumed if isinstance(step, OwnStep) else step
