"""How often a trick works under an estimate, by simulation."""

from collections.abc import Sequence

import numpy as np

from rifflelab.comparison.runner import Stream, in_chunks, run_all
from rifflelab.comparison.tricks.trick import Trick
from rifflelab.comparison.uncertainty import DECKS_PER_DRAW, draw_models, widened
from rifflelab.models.arrays import Floats, new_decks
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.shuffle import Shuffle

TRIALS = 100_000


def success_rates(
    tricks: Sequence[Trick],
    estimate: Estimate,
    riffles: Sequence[int],
    cards: int,
    stream: Stream,
    trials: int = TRIALS,
) -> dict[tuple[str, int], Interval]:
    """Keyed by trick and riffle count. No rate depends on which others were asked for."""
    cases = [(trick, count) for count in sorted(set(riffles)) for trick in tricks]

    def successes(shuffle: Shuffle, count: int, stream: Stream) -> Floats:
        decks, done, shuffling = new_decks(count, cards), 0, stream.at("riffles").rng()
        totals = []
        for trick, wanted in cases:
            for _ in range(wanted - done):
                decks = shuffle.apply(decks, shuffling)
            done = wanted
            totals.append(trick.perform(decks, stream.at(trick.name, wanted).rng()).sum())
        return np.array(totals)

    shuffle = estimate.model.shuffle(cards)
    chunks = in_chunks(lambda *chunk: successes(shuffle, *chunk), trials, cards, stream.at("trick"))
    rates = np.sum(chunks, axis=0) / trials

    models = draw_models(estimate, stream)
    drawn = run_all(
        lambda draw: successes(
            models[draw].shuffle(cards), DECKS_PER_DRAW, stream.at("trick draw", draw)
        ),
        range(len(models)),
    )
    drawn_rates = np.reshape(drawn, (len(models), len(cases))).T / DECKS_PER_DRAW
    return {
        (trick.name, count): widened(Interval.wilson(float(rate), trials), others, DECKS_PER_DRAW)
        for (trick, count), rate, others in zip(cases, rates, drawn_rates, strict=True)
    }
