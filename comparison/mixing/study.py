"""How far from uniform a routine leaves a deck: exact where its law is known, else bounded."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from operator import attrgetter

import numpy as np
from numpy.linalg import matrix_power

from rifflelab.comparison.engine.runner import Result, Stream, run_all
from rifflelab.comparison.engine.simulation import Simulation
from rifflelab.comparison.engine.uncertainty import across_draws, draws_for, riffle_model_of
from rifflelab.comparison.mixing.bounds.bets import Bound, betting_bounds
from rifflelab.comparison.mixing.bounds.counting import CountingTest
from rifflelab.comparison.mixing.exact.formulas import (
    LONGEST_RUN,
    law_of_routine,
    laws_of_stretches,
)
from rifflelab.comparison.mixing.exact.order_law import (
    MAX_ENUMERATED_CARDS,
    OrderLaw,
    enumerated_law,
)
from rifflelab.comparison.mixing.leak import End, Leak, Sign
from rifflelab.comparison.mixing.one_card import Landings, OneCardLaw
from rifflelab.models.arrays import Floats
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval, flattened
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.riffles.table import RiffleTable
from rifflelab.models.routines.routine import ONE_RIFFLE, Routine, RoutineShuffle

NO_LEAK = 0.02
FAR_FROM_UNIFORM = 0.9
PLAINEST_LEAK_SHARE = 0.75
"""A single card is named as the leak if it shows this much of what the best single test does."""


@dataclass(frozen=True)
class Mixing:
    cards: int
    count: int
    """Repeats of the study's routine."""
    lower: float
    """The distance is at least this, allowing for simulation noise and the fit's uncertainty."""
    lower_as_fitted: float
    upper: float | None
    top: OneCardLaw
    bottom: OneCardLaw
    worst_card: int
    worst_card_distance: Interval
    leak: Leak | None
    """What the single test that shows most is looking for."""
    leak_is_unsure: bool = False
    """The model as fitted has it, but the recordings also allow hands that do not."""

    @property
    def ends(self) -> dict[End, OneCardLaw]:
        return {End.TOP: self.top, End.BOTTOM: self.bottom}

    @property
    def stickiest_end(self) -> End | None:
        end = max(reversed(End), key=lambda end: self.ends[end].stays.low)
        return end if self.ends[end].is_sticky else None

    @property
    def leaks_a_card(self) -> bool:
        return self.leak is not None and self.leak.sign is Sign.CARD

    @property
    def is_exact(self) -> bool:
        return self.lower == self.upper

    @property
    def is_far(self) -> bool:
        """So far from uniform that the distance tells a player nothing."""
        return self.lower > FAR_FROM_UNIFORM

    def record(self) -> dict[str, object]:
        return {
            "kind": "exact" if self.is_exact else "bound",
            "lower": self.lower,
            "upper": self.upper,
            "lower_as_fitted": self.lower_as_fitted,
            "leak": self.leak and str(self.leak),
            **flattened({"top_stays": self.top.stays, "bottom_stays": self.bottom.stays}),
            "worst_card": self.worst_card + 1,
            **flattened({"worst_card_distance": self.worst_card_distance}),
        }


class MixingStudy:
    """One estimate, deck size and routine. Each count is worked out once, on its own seed."""

    def __init__(
        self, estimate: Estimate, cards: int, stream: Stream, unit: Routine = ONE_RIFFLE
    ) -> None:
        unit = unit.done_by(estimate)
        unit.check_size(cards)
        self.cards, self.unit, self.stream = cards, unit, stream.at("mix")
        self.estimate, self.given_stream = estimate, stream
        self.model = riffle_model_of(estimate)
        draws = draws_for(unit, estimate, stream)
        self.draws = [draw for draw in draws if isinstance(draw, RiffleModel)]
        # A fit that cannot be told from GSR has not been shown to be GSR.
        self.is_gsr = type(self.model) is Gsr and not (unit.has_riffles and estimate.uncertainty)
        self.counting = CountingTest(self.model, self.draws, cards, self.stream.at("counting"))
        self.after = cache(self._after)
        self.laws = cache(self._laws)
        self.bounds = cache(self._bounds)

    def of_routine(self, unit: Routine) -> "MixingStudy":
        """The same hands and deck."""
        if unit.done_by(self.estimate) == self.unit:
            return self
        return MixingStudy(self.estimate, self.cards, self.given_stream, unit)

    def of_draw(self, draw: int) -> "MixingStudy":
        """Taking one draw of the fit as true."""
        drawn = Estimate(self.estimate.name, self.draws[draw])
        return MixingStudy(drawn, self.cards, self.given_stream, self.unit)

    @cached_property
    def fingerprint(self) -> str:
        """Of all that a result about these hands' riffles depends on."""
        draws = [draw.values.tolist() for draw in self.draws if self.estimate.uncertainty]
        return f"{self.stream.seed} {self.model.table(self.cards).fingerprint} {draws}"

    def on_tables(self, work: Callable[[RiffleTable], Result]) -> list[Result]:
        """`work` on the table of the model as fitted, and then on that of each draw."""
        return run_all(lambda model: work(model.table(self.cards)), [self.model, *self.draws])

    def _on_shuffles(self, work: Callable[[RoutineShuffle], Result]) -> list[Result]:
        """Likewise on the routine."""
        draws = [(None, self.model), *enumerate(self.draws)]
        return run_all(lambda each: work(self.unit.shuffle(each[1], self.cards, each[0])), draws)

    def simulation(self, count: int) -> Simulation:
        routine = self.unit.repeated(count)
        return Simulation(routine, self.model, self.draws, self.cards, self.stream.at(count))

    def landings(self, count: int) -> Landings:
        return Landings(matrix_power(self._moves, count))

    def has_formula(self, count: int) -> bool:
        return law_of_routine(self.unit.repeated(count), self.cards, self.is_gsr) is not None

    def gsr_riffles(self, count: int) -> int:
        """How many GSR riffles it comes to, or 0 if no formula for those applies."""
        routine = self.unit.repeated(count)
        riffles = routine.riffles_in_a_row
        return riffles if self.is_gsr and len(routine.steps) == riffles <= LONGEST_RUN else 0

    def stretches(self, count: int) -> list[OrderLaw]:
        """Exact laws that the routine's own is no further from uniform than."""
        return laws_of_stretches(self.unit.repeated(count), self.cards, self.is_gsr)

    def upper(self, count: int) -> float | None:
        """Needs no simulation."""
        if laws := self.laws(count):
            return across_draws([law.distance for law in laws]).high
        return min((law.distance for law in self.stretches(count)), default=None)

    def _laws(self, count: int) -> list[OrderLaw]:
        """The exact law under the model, then under each draw. Empty if it is not known."""
        if law := law_of_routine(self.unit.repeated(count), self.cards, self.is_gsr):
            return [law]
        if self.cards > MAX_ENUMERATED_CARDS:
            return []
        return self._on_shuffles(partial(enumerated_law, count=count))

    def _bounds(self, count: int) -> list[Bound]:
        """From every test, the one-card test first."""
        landings, simulation = self.landings(count), self.simulation(count)
        bounds = [landings.bound(), *betting_bounds(simulation, landings.chances[0])]
        to_beat = max(bound.lower for bound in bounds)
        return [*bounds, self.counting.bound(simulation.routine, to_beat)]

    @cached_property
    def _moves(self) -> Floats:
        """[model, position, position]"""
        return np.array(self._on_shuffles(RoutineShuffle.one_card_moves))

    def _after(self, count: int) -> Mixing:
        if laws := self.laws(count):
            distance = across_draws([law.distance for law in laws])
            lower, as_fitted = distance.low, distance.value
            leak = None if as_fitted < NO_LEAK else laws[0].leak or _leak(self.bounds(count))
        else:
            bounds = self.bounds(count)
            lower = max(bound.lower for bound in bounds)
            as_fitted, leak = max(bound.as_fitted for bound in bounds), _leak(bounds)
        landings = self.landings(count)
        return Mixing(
            self.cards,
            count,
            lower,
            as_fitted,
            self.upper(count),
            landings.law_of(0),
            landings.law_of(self.cards - 1),
            landings.worst_card,
            landings.worst_distance,
            leak,
            leak_is_unsure=bool(leak and self.draws and lower < NO_LEAK),
        )


def _leak(bounds: list[Bound]) -> Leak | None:
    """One that shows in spite of the fit's doubt; else one that the model as fitted has."""
    single_tests = [bound for bound in bounds if bound.test.sign is not Sign.COMBINED]
    for shown in (attrgetter("lower"), attrgetter("as_fitted")):
        if shown(best := max(single_tests, key=shown)) >= NO_LEAK:
            is_plain = shown(bounds[0]) >= PLAINEST_LEAK_SHARE * shown(best)
            return bounds[0].test if is_plain else best.test
    return None
