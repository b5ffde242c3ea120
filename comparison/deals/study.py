"""The chances of some deals under one estimate: exact where they can be, else simulated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from rifflelab.comparison.deals.deal import Deal
from rifflelab.comparison.deals.sampling import Case, Sampler
from rifflelab.comparison.deals.tally import Tally
from rifflelab.comparison.runner import Stream
from rifflelab.comparison.uncertainty import draw_models
from rifflelab.models.arrays import new_decks
from rifflelab.models.estimate import Estimate
from rifflelab.models.gsr import Gsr
from rifflelab.models.interval import Interval
from rifflelab.models.routine import Routine
from rifflelab.models.steps.uniform import Uniform

EXACT, SIMULATED, BOUND = "exact", "simulated", "bound"

UniformChances = Mapping[Deal, float | None]
"""None where there is no exact value."""


@dataclass(frozen=True)
class Chance:
    interval: Interval
    tally: Tally | None = None
    """None if the chance is exact."""

    @property
    def kind(self) -> str:
        """An event that never came up, or always did, has only a limit to show."""
        if self.tally is None:
            return EXACT
        return BOUND if self.interval.value in (0, 1) else SIMULATED

    def record(self) -> dict[str, object]:
        tally = self.tally
        return {
            **vars(self.interval),
            "kind": self.kind,
            "trials": tally and tally.trials,
            "batch_low": tally and float(tally.batch_shares.min()),
            "batch_high": tally and float(tally.batch_shares.max()),
            "batch_p_value": tally and tally.batch_p_value,
        }


@dataclass(frozen=True)
class DealStudy:
    exact: Mapping[Case, float]
    sampler: Sampler
    """For the other cases."""
    stream: Stream

    @classmethod
    def under(
        cls,
        estimate: Estimate,
        unit: Routine,
        counts: Sequence[int],
        uniform: UniformChances,
        cards: int,
        stream: Stream,
    ) -> Self:
        cases = [(deal, count) for count in counts for deal in uniform]
        # What holds in no order, or in every order, does so under any shuffle.
        exact = {case: float(uniform[case[0]] == 1) for case in cases if uniform[case[0]] in (0, 1)}
        if unit.is_fixed(cards):
            exact = _after_a_fixed_routine(cases, unit, cards, stream)
        draws = draw_models(estimate, stream) if unit.riffles else []
        unknown = [case for case in cases if case not in exact]
        return cls(exact, Sampler(unknown, unit, estimate.model, draws, cards), stream.at("deal"))

    @classmethod
    def of_a_uniform_deck(cls, uniform: UniformChances, cards: int, stream: Stream) -> Self:
        """Its cases all have a count of 1."""
        exact = {(deal, 1): chance for deal, chance in uniform.items() if chance is not None}
        unknown = [(deal, 1) for deal, chance in uniform.items() if chance is None]
        sampler = Sampler(unknown, Routine((Uniform(),)), Gsr(), [], cards)
        return cls(exact, sampler, stream.at("uniform deal"))

    def chances(self, tallies: Sequence[Tally]) -> dict[Case, Chance]:
        """From the sampler's tallies."""
        simulated = zip(self.sampler.cases, tallies, strict=True)
        return {
            **{case: Chance(Interval.exact(chance)) for case, chance in self.exact.items()},
            **{case: Chance(tally.interval, tally) for case, tally in simulated},
        }


def _after_a_fixed_routine(
    cases: Sequence[Case], unit: Routine, cards: int, stream: Stream
) -> dict[Case, float]:
    """Faros, pile deals and counted cuts make one order, so one deck tells all."""
    once = unit.shuffle(Gsr(), cards).apply(new_decks(1, cards), stream.rng())[0]
    deck, done, chances = new_decks(1, cards), 0, {}
    for deal, count in cases:
        for _ in range(count - done):
            deck = deck[:, once]
        done = count
        chances[deal, count] = float(deal.scores(deck)[0])
    return chances
