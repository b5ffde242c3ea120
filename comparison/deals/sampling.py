"""Shuffling and dealing many decks: in batches under a model, and under each draw of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from rifflelab.comparison.deals.deal import Deal
from rifflelab.comparison.deals.tally import Tally
from rifflelab.comparison.runner import CARDS_PER_CHUNK, Stream, in_chunks, run_all
from rifflelab.models.arrays import Floats, new_decks
from rifflelab.models.routine import Routine
from rifflelab.models.shuffle import Shuffle, ShuffleModel

BATCHES = 10
TRIALS_PER_DRAWN_DECK = 25
"""Draws get more decks as the trials grow, so that more trials always narrow an interval."""
FEWEST_DECKS_PER_DRAW = 200
CHUNKS_WORTH_SHARING = 8

Case = tuple[Deal, int]
"""A deal, and how many times the routine is done before it."""


def decks_per_draw(trials: int) -> int:
    return max(trials // TRIALS_PER_DRAWN_DECK, FEWEST_DECKS_PER_DRAW)


@dataclass(frozen=True, eq=False)
class Sampler:
    """Every case sees the same shuffles, so no tally depends on which others were asked for."""

    cases: Sequence[Case]
    """By rising count."""
    unit: Routine
    model: ShuffleModel
    draws: Sequence[ShuffleModel]
    cards: int

    def moves(self, trials: int) -> float:
        """The work that `tallies` takes, in card moves."""
        rounds = max((count for _, count in self.cases), default=0)
        shuffling = rounds * len(self.unit.steps) * self.cards
        judging = sum(deal.moves_per_deck for deal, _ in self.cases)
        return (trials + len(self.draws) * decks_per_draw(trials)) * (shuffling + judging)

    def tallies(self, trials: int, stream: Stream) -> list[Tally]:
        sizes = np.diff(np.arange(BATCHES + 1) * trials // BATCHES)
        shuffle, per_draw = self.unit.shuffle(self.model, self.cards), decks_per_draw(trials)

        def batch(index: int) -> Floats:
            return self._sums(shuffle, int(sizes[index]), stream.at("batch", index))

        def draw(index: int) -> Floats:
            drawn = self.unit.shuffle(self.draws[index], self.cards)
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

        return np.asarray(sum(in_chunks(chunk, decks, self.cards, stream)))
