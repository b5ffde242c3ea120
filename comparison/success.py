"""How often a trick works under an estimate, by simulation."""

from collections.abc import Sequence

import numpy as np

from rifflelab.comparison.runner import Stream, in_chunks, run_all
from rifflelab.comparison.tricks.trick import Trick
from rifflelab.comparison.uncertainty import DECKS_PER_DRAW, draw_models, widened
from rifflelab.models.arrays import Floats, new_decks
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.routine import ONE_RIFFLE, Routine
from rifflelab.models.shuffle import Shuffle

TRIALS = 100_000


def success_rates(
    tricks: Sequence[Trick],
    estimate: Estimate,
    counts: Sequence[int],
    cards: int,
    stream: Stream,
    trials: int = TRIALS,
    unit: Routine = ONE_RIFFLE,
) -> dict[tuple[str, int], Interval]:
    """Keyed by trick and count of `unit`. No rate depends on which others were asked for."""
    cases = [(trick, count) for count in sorted(set(counts)) for trick in tricks]

    def successes(shuffle: Shuffle, count: int, stream: Stream) -> Floats:
        decks, done, shuffling = new_decks(count, cards), 0, stream.at("riffles").rng()
        totals = []
        for trick, wanted in cases:
            for _ in range(wanted - done):
                decks = shuffle.apply(decks, shuffling)
            done = wanted
            totals.append(trick.perform(decks, stream.at(trick.name, wanted).rng()).sum())
        return np.array(totals)

    shuffle = unit.shuffle(estimate.model, cards)
    chunks = in_chunks(lambda *chunk: successes(shuffle, *chunk), trials, cards, stream.at("trick"))
    rates = np.sum(chunks, axis=0) / trials

    models = draw_models(estimate, stream)
    drawn = run_all(
        lambda draw: successes(
            unit.shuffle(models[draw], cards), DECKS_PER_DRAW, stream.at("trick draw", draw)
        ),
        range(len(models)),
    )
    drawn_rates = np.reshape(drawn, (len(models), len(cases))).T / DECKS_PER_DRAW
    return {
        (trick.name, count): widened(Interval.wilson(float(rate), trials), others, DECKS_PER_DRAW)
        for (trick, count), rate, others in zip(cases, rates, drawn_rates, strict=True)
    }
