"""The chances of some deals under one estimate: exact where they can be, else simulated."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rifflelab.comparison.deals.deal import Deal
from rifflelab.comparison.deals.tally import TRIALS_PER_DRAWN_DECK, Tally, to_precision
from rifflelab.comparison.engine.cost import moves_per_deck, moves_per_draw
from rifflelab.comparison.engine.meter import meter
from rifflelab.comparison.engine.runner import CARDS_PER_CHUNK, Stream, in_chunks, run_all
from rifflelab.comparison.engine.simulation import TRIALS_RANGE
from rifflelab.comparison.engine.uncertainty import draws_for
from rifflelab.models.arrays import Floats, new_decks
from rifflelab.models.estimate import Estimate, Shuffle, ShuffleModel
from rifflelab.models.interval import Interval
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.routines.routine import Routine
from rifflelab.models.routines.steps.uniform import Uniform

BATCHES = 10
FEWEST_DECKS_PER_DRAW = 200
CHUNKS_WORTH_SHARING = 8

DealCase = tuple[Deal, int]
"""A deal, and how many times the routine is done before it."""
EXACT, SIMULATED, BOUND = "exact", "simulated", "bound"

UniformChances = Mapping[Deal, float | None]
"""None where there is no exact value."""


def decks_per_draw(trials: int) -> int:
    return max(trials // TRIALS_PER_DRAWN_DECK, FEWEST_DECKS_PER_DRAW)


@dataclass(frozen=True, eq=False)
class Sampler:
    """Every case sees the same shuffles, so no tally depends on which others were asked for."""

    cases: Sequence[DealCase]
    """By rising count."""
    unit: Routine
    model: ShuffleModel
    draws: Sequence[ShuffleModel]
    cards: int

    def moves(self, trials: int) -> float:
        """The work that `tallies` takes, in card moves."""
        if not self.cases:
            return 0
        decks = trials + len(self.draws) * decks_per_draw(trials)
        return decks * self._moves_per_deck + len(self.draws) * self._moves_per_table

    @property
    def _moves_per_table(self) -> float:
        return moves_per_draw(self.cards, 0, 0)

    @property
    def _moves_per_deck(self) -> float:
        rounds = max(count for _, count in self.cases)
        is_fitted = bool(self.draws)
        shuffling = moves_per_deck(self.cards, self.unit, rounds, is_fitted=is_fitted, scores=0)
        judging = sum(deal.moves_per_deck for deal, _ in self.cases)
        return shuffling + judging

    def tallies(self, trials: int, stream: Stream) -> list[Tally]:
        sizes = np.diff(np.arange(BATCHES + 1) * trials // BATCHES)
        shuffle, per_draw = self.unit.shuffle(self.model, self.cards), decks_per_draw(trials)

        def batch(index: int) -> Floats:
            return self._sums(shuffle, int(sizes[index]), stream.at("batch", index))

        def draw(index: int) -> Floats:
            drawn = self.unit.shuffle(self.draws[index], self.cards, index)
            meter()(self._moves_per_table)
            return self._sums(drawn, per_draw, stream.at("draw", index))

        batches = self._each(batch, BATCHES, trials // BATCHES)
        draws = self._each(draw, len(self.draws), per_draw)
        return [
            Tally(
                sizes,
                batches[:, case, 0],
                float(batches[:, case, 1].sum()),
                deal.rounds,
                draws[:, case, 0] / per_draw,
                per_draw,
            )
            for case, (deal, _) in enumerate(self.cases)
        ]

    def _each(self, work: Callable[[int], Floats], jobs: int, decks: int) -> Floats:
        """Small jobs run side by side. Large ones go in turn, so that Ctrl-C need not wait."""
        is_large = decks * self.cards > CHUNKS_WORTH_SHARING * CARDS_PER_CHUNK
        results = [work(job) for job in range(jobs)] if is_large else run_all(work, range(jobs))
        return np.reshape(results, (jobs, len(self.cases), 2))

    def _sums(self, shuffle: Shuffle, decks: int, stream: Stream) -> Floats:
        """For each case, the sum of the decks' scores and of their squares."""

        def chunk(count: int, stream: Stream) -> Floats:
            shuffled, done, rng = new_decks(count, self.cards), 0, stream.rng()
            sums = []
            for deal, wanted in self.cases:
                for _ in range(wanted - done):
                    shuffled = shuffle.apply(shuffled, rng)
                done = wanted
                scores = deal.scores(shuffled)
                sums.append((scores.sum(), (scores**2).sum()))
            return np.array(sums, dtype=float)

        moves, is_in_zones = self._moves_per_deck, self.unit.works_by_grabs
        chunks = in_chunks(chunk, decks, self.cards, stream, moves, is_in_zones=is_in_zones)
        return np.asarray(sum(chunks))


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

    @property
    def is_settled(self) -> bool:
        """Impossible, or certain."""
        return self.kind == EXACT and self.interval.value in (0, 1)

    def meets(self, precision: float | None) -> bool | None:
        return None if precision is None else self.interval.reach <= precision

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
    exact: Mapping[DealCase, float]
    sampler: Sampler
    """For the other cases."""
    stream: Stream

    @classmethod
    def under(
        cls,
        unit: Routine,
        uniform: UniformChances,
        cards: int,
        stream: Stream,
        estimate: Estimate,
        counts: Sequence[int],
    ) -> Self:
        cases = [(deal, count) for count in counts for deal in uniform]
        # What holds in no order, or in every order, does so under any shuffle.
        exact = {case: float(uniform[case[0]] == 1) for case in cases if uniform[case[0]] in (0, 1)}
        if unit.is_fixed(cards):
            exact = _after_a_fixed_routine(cases, unit, cards, stream)
        unit = unit.done_by(estimate)
        draws = draws_for(unit, estimate, stream)
        unknown = [case for case in cases if case not in exact]
        return cls(exact, Sampler(unknown, unit, estimate.model, draws, cards), stream.at("deal"))

    @classmethod
    def of_a_uniform_deck(cls, uniform: UniformChances, cards: int, stream: Stream) -> Self:
        """Its cases all have a count of 1."""
        exact = {(deal, 1): chance for deal, chance in uniform.items() if chance is not None}
        unknown = [(deal, 1) for deal, chance in uniform.items() if chance is None]
        sampler = Sampler(unknown, Routine((Uniform(),)), Gsr(), [], cards)
        return cls(exact, sampler, stream.at("uniform deal"))

    def without(self, known: Container[DealCase]) -> Self:
        cases = [case for case in self.sampler.cases if case not in known]
        return replace(self, sampler=replace(self.sampler, cases=cases))

    def chances(
        self, trials: int, precision: float | None, before_more: Callable[[float], None]
    ) -> dict[DealCase, Chance]:
        """`before_more` is told the card moves of each run that follows the pilot."""

        def stage(trials: int, number: int) -> list[Tally]:
            if number:
                before_more(self.sampler.moves(trials))
            return self.sampler.tallies(trials, self.stream.at("stage", number))

        if not self.sampler.cases:
            tallies = []
        elif precision is None:
            tallies = self.sampler.tallies(trials, self.stream)
        else:
            tallies = to_precision(stage, precision, TRIALS_RANGE[1])
        simulated = zip(self.sampler.cases, tallies, strict=True)
        return {
            **{case: Chance(Interval.exact(chance)) for case, chance in self.exact.items()},
            **{case: Chance(tally.interval, tally) for case, tally in simulated},
        }


def _after_a_fixed_routine(
    cases: Sequence[DealCase], unit: Routine, cards: int, stream: Stream
) -> dict[DealCase, float]:
    """Faros, pile deals and counted cuts make one order, so one deck tells all."""
    once = unit.shuffle(Gsr(), cards).apply(new_decks(1, cards), stream.rng())[0]
    deck, done, chances = new_decks(1, cards), 0, {}
    for deal, count in cases:
        for _ in range(count - done):
            deck = deck[:, once]
        done = count
        chances[deal, count] = float(deal.scores(deck)[0])
    return chances
