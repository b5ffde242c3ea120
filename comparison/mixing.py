"""How far from uniform a deck is after some riffles: exact for GSR, a lower bound otherwise."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np

from rifflelab.comparison.bets import COMBINED, Bound, betting_bounds, counting_bound
from rifflelab.comparison.gsr_mixing import THRESHOLD, gsr_distance, gsr_riffles_needed
from rifflelab.comparison.runner import Stream, run_all
from rifflelab.comparison.uncertainty import draw_riffle_models, riffle_model_of, widened
from rifflelab.models.arrays import Floats
from rifflelab.models.estimate import Estimate
from rifflelab.models.gsr import Gsr
from rifflelab.models.interval import Interval, flattened

MAX_RIFFLES = 64
NO_LEAK = 0.02
PLAINEST_LEAK_SHARE = 0.75
"""A single card is named as the leak if it shows this much of what the best single test does."""
ROUNDING = 1e-12
"""Taken off the one-card bound, lest rounding lift it past a distance that it equals."""


@dataclass(frozen=True)
class Mixing:
    riffles: int
    lower: float
    """The distance is at least this, allowing for simulation noise and the fit's uncertainty."""
    lower_as_fitted: float
    upper: float | None
    top_stays: Interval
    bottom_stays: Interval
    leak: str | None
    """The single test that shows most: `top card`, `bottom card`, `card N`, or a bet's name."""

    @property
    def is_exact(self) -> bool:
        return self.lower == self.upper

    def record(self) -> dict[str, object]:
        return {
            "riffles": self.riffles,
            "kind": "exact" if self.is_exact else "bound",
            "lower": self.lower,
            "upper": self.upper,
            "lower_as_fitted": self.lower_as_fitted,
            "leak": self.leak,
            **flattened("top_stays", self.top_stays),
            **flattened("bottom_stays", self.bottom_stays),
        }


@dataclass(frozen=True)
class Verdict:
    at_least: int
    """Fewer riffles than this leave a distance above THRESHOLD."""
    enough: int | None


class MixingStudy:
    """One estimate at one deck size. Each riffle count is worked out once, on its own seed."""

    def __init__(self, estimate: Estimate, cards: int, stream: Stream) -> None:
        self.cards = cards
        self.stream = stream.at("mix")
        self.table = riffle_model_of(estimate).table(cards)
        self.draws = draw_riffle_models(estimate, stream)
        # A fit that cannot be told from GSR has not been shown to be GSR.
        self.is_exact = type(estimate.model) is Gsr and not self.draws
        self._known: dict[int, Mixing] = {}

    def after(self, riffles: int) -> Mixing:
        if riffles not in self._known:
            self._known[riffles] = self._work_out(riffles)
        return self._known[riffles]

    def verdict(self) -> Verdict:
        """Distance never rises with another riffle, so the crossing can be searched for."""
        unmixed = max((m for m, seen in self._known.items() if seen.lower > THRESHOLD), default=0)
        undecided, probe = MAX_RIFFLES + 1, gsr_riffles_needed(self.cards)
        steps = chain([1], (2**power for power in count()))  # most hands are within two of GSR
        while undecided - unmixed > 1:
            probe = min(max(probe, unmixed + 1), undecided - 1)
            if self.after(probe).lower > THRESHOLD:
                unmixed, probe = probe, probe + next(steps)
            else:
                undecided, probe = probe, probe - next(steps)
            if not unmixed < probe < undecided:
                probe = (unmixed + undecided) // 2
        return Verdict(undecided, undecided if self.is_exact else None)

    @cached_property
    def _moves(self) -> list[Floats]:
        """One riffle's one-card matrix: the model's, then each draw's."""
        drawn = run_all(lambda model: model.table(self.cards).one_card_moves(), self.draws)
        return [self.table.one_card_moves(), *drawn]

    def _work_out(self, riffles: int) -> Mixing:
        landing = np.linalg.matrix_power(self._moves[0], riffles)
        top, bottom = (self._chance(card, [card], riffles) for card in (0, self.cards - 1))
        if self.is_exact:
            distance = gsr_distance(self.cards, riffles)
            return Mixing(riffles, distance, distance, distance, top, bottom, "threads")
        stream = self.stream.at(riffles)
        bounds = [
            self._one_card_bound(landing, riffles),
            *betting_bounds(self.table, self.draws, landing, riffles, stream),
        ]
        to_beat = max(bound.lower for bound in bounds)
        bounds.append(counting_bound(self.table, self.draws, riffles, stream, to_beat))
        lower = max(bound.lower for bound in bounds)
        as_fitted = max(bound.as_fitted for bound in bounds)
        return Mixing(riffles, lower, as_fitted, None, top, bottom, _leak(bounds))

    def _one_card_bound(self, landing: Floats, riffles: int) -> Bound:
        """The exact bet that the worst-mixed card lies where it is likelier than by chance."""
        card = int(np.abs(landing - 1 / self.cards).sum(axis=1).argmax())
        places = np.flatnonzero(landing[card] > 1 / self.cards).tolist()
        chance, luck = self._chance(card, places, riffles), len(places) / self.cards + ROUNDING
        name = {0: "top card", self.cards - 1: "bottom card"}.get(card, f"card {card + 1}")
        return Bound(name, max(chance.value - luck, 0.0), max(chance.low - luck, 0.0))

    def _chance(self, card: int, places: list[int], riffles: int) -> Interval:
        """That the card which began at position `card` ends in one of `places`."""
        chances = []
        for moves in self._moves:
            where = moves[card]
            for _ in range(riffles - 1):
                where = where @ moves
            chances.append(min(float(where[places].sum()), 1.0))
        return widened(Interval.exact(chances[0]), np.array(chances[1:]))


def _leak(bounds: list[Bound]) -> str | None:
    """The one-card bound comes first in `bounds`."""
    best = max((bound for bound in bounds if bound.test != COMBINED), key=lambda bound: bound.lower)
    if best.lower < NO_LEAK:
        return None
    return bounds[0].test if bounds[0].lower >= PLAINEST_LEAK_SHARE * best.lower else best.test
