"""How often a trick works under an estimate, and the most riffles at which it still does."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial, reduce

import numpy as np

from rifflelab.comparison.engine.cost import moves_per_deck, moves_per_draw
from rifflelab.comparison.engine.runner import Stream, in_chunks, run_all
from rifflelab.comparison.engine.simulation import TRIALS
from rifflelab.comparison.engine.uncertainty import draw_models, draws_for, widened, without_noise
from rifflelab.comparison.mixing.deck_verdict import MAX_RIFFLES
from rifflelab.comparison.tricks.shuffling import Shuffling, SizedHands
from rifflelab.comparison.tricks.trick import WORKS, Statistic, Trick
from rifflelab.models.arrays import Floats
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.routines.routine import ONE_RIFFLE, Routine

TRIALS_PER_DRAW = 1000
RELIABLE = 0.9

TrickCase = tuple[str, int]
"""A trick's name, and a count of the routine."""
Success = dict[Statistic, Interval]
"""Everything that was measured of one trick after one count. The first is the trick's value."""


def successes(
    tricks: Sequence[Trick],
    estimate: Estimate,
    counts: Sequence[int],
    cards: int,
    stream: Stream,
    trials: int = TRIALS,
    unit: Routine = ONE_RIFFLE,
) -> dict[TrickCase, Success]:
    """No result depends on which others were asked for."""
    for trick in tricks:
        trick.check_size(cards)

    def totals(
        hands: SizedHands, decks: int, stream: Stream
    ) -> dict[tuple[TrickCase, Statistic], Floats]:
        """The sum of each measure, and of its square."""
        shuffling, sums = Shuffling(hands, decks, stream.at("riffles").rng()), {}
        for count in sorted(set(counts)):
            shuffling.rounds = count
            for trick in tricks:
                performances = trick.perform(shuffling, stream.at(trick.name, count).rng())
                for measure, each in performances.items():
                    sums[(trick.name, count), measure] = np.array([each.sum(), (each * each).sum()])
        return sums

    unit = unit.done_by(estimate)
    hands = SizedHands(estimate.model, unit, cards)
    # A trick may weave the cards itself, so the riffles are drawn even for a routine that has none.
    models = draw_models(estimate, stream) or draws_for(unit, estimate, stream)
    moves = moves_per_deck(cards, unit, max(counts), is_fitted=bool(models), scores=len(counts))
    chunks = in_chunks(partial(totals, hands), trials, cards, stream.at("trick"), moves)
    in_all = reduce(lambda sums, more: {key: sums[key] + more[key] for key in sums}, chunks)
    draws = run_all(
        lambda draw: totals(
            SizedHands(models[draw], unit, cards, draw),
            TRIALS_PER_DRAW,
            stream.at("trick draw", draw),
        ),
        range(len(models)),
        moves_per_draw(cards, TRIALS_PER_DRAW, moves),
    )
    found: dict[TrickCase, Success] = {}
    for case, measure in in_all:
        mean, mean_square = in_all[case, measure] / trials
        drawn = np.array([draw[case, measure][0] for draw in draws]) / TRIALS_PER_DRAW
        found.setdefault(case, {})[measure] = (
            _mean_cards(float(mean), max(float(mean_square - mean**2), 0.0), trials, drawn, cards)
            if measure.counts_cards
            else widened(Interval.wilson(float(mean), trials), drawn, TRIALS_PER_DRAW)
        )
    return found


def _mean_cards(mean: float, variance: float, trials: int, drawn: Floats, cards: int) -> Interval:
    """A normal interval, widened by the draws once their own noise is taken out."""
    own = Interval.of_mean(mean, variance, trials, cards)
    return widened(own, without_noise(drawn, variance / TRIALS_PER_DRAW), most=cards)


@dataclass(frozen=True)
class Limit:
    """None where even the fewest riffles are too many. The search stops at `MAX_RIFFLES`."""

    riffles: int | None
    low: int | None
    """By the low end of each rate's interval."""
    high: int | None


def trick_limit(
    trick: Trick,
    estimate: Estimate,
    known: Mapping[int, Success],
    cards: int,
    stream: Stream,
    trials: int,
) -> Limit:
    """`known` is by the number of riffles. Any other count is simulated, on `TRIALS` at most."""

    def rate_after(riffles: int) -> Interval:
        if riffles in known:
            return known[riffles][WORKS]
        found = successes([trick], estimate, [riffles], cards, stream, min(trials, TRIALS))
        return found[trick.name, riffles][WORKS]

    return limit_of(rate_after, trick.fewest_riffles)


def limit_of(rate_after: Callable[[int], Interval], fewest: int) -> Limit:
    """Takes it that one more riffle never helps the performer."""
    rate = cache(rate_after)
    return Limit(
        _most(lambda riffles: rate(riffles).value, fewest),
        _most(lambda riffles: rate(riffles).low, fewest),
        _most(lambda riffles: rate(riffles).high, fewest),
    )


def _most(chance: Callable[[int], float], fewest: int) -> int | None:
    """Double the riffles until the trick fails, then halve the gap."""
    works, probe = None, fewest
    while chance(probe) >= RELIABLE:
        if probe == MAX_RIFFLES:
            return probe
        works, probe = probe, min(max(2 * probe, 1), MAX_RIFFLES)
    if works is None:
        return None
    between = range(works + 1, probe)
    return works + bisect_left(between, True, key=lambda riffles: chance(riffles) < RELIABLE)
