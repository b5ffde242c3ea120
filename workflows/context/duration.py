"""Counting a run's work before it starts: for the countdown, and to refuse one of hours."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from math import ceil, log2

from rifflelab.comparison.engine import simulation
from rifflelab.comparison.engine.cost import OTHER_STEP, SCORE, moves_per_deck, moves_per_draw
from rifflelab.comparison.engine.simulation import TRIALS
from rifflelab.comparison.engine.uncertainty import DRAWS
from rifflelab.comparison.mixing.bounds import bets
from rifflelab.comparison.mixing.deck_verdict import usual_count
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.comparison.tricks.success import TRIALS_PER_DRAW, limit_of
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.pattern import MOST_IN_THE_HANDS
from rifflelab.models.refusal import Mend, Message, Refusal
from rifflelab.models.routines.routine import ONE_RIFFLE
from rifflelab.workflows.context.countdown import plan
from rifflelab.workflows.context.progress import Progress
from rifflelab.workflows.context.series import Series

MOVES_PER_SECOND = 4e8
"""Very roughly, on two cores. It is fixed, so that every machine refuses the same runs."""
TOO_LONG = 2 * 3600

PRODUCTS_PER_MOVE = 200
OWN_SUMS_PER_MOVE = 2
VERDICT_PROBES = 2
"""Counts that the search for a verdict simulates: from none to three or so."""


def announce(card_moves: float, progress: Progress, *mends: Mend | str, extra: float = 0) -> None:
    """`mends` say how to ask for less. `extra` moves follow, but are no reason to refuse."""
    check_length(card_moves, progress, mends)
    plan(card_moves + extra, mends)


def is_affordable(card_moves: float, progress: Progress) -> bool:
    try:
        check_length(card_moves, progress, ())
    except Refusal:
        return False
    return True


@contextmanager
def announcing_after(card_moves: float, progress: Progress, *mends: Mend | str) -> Iterator[None]:
    """Refuses at once, but counts down only after the work inside, which cannot be foretold.

    Annealing is such work: it may be cached, or stop early, and its time would spoil the pace.
    """
    check_length(card_moves, progress, mends)
    plan(0, ())
    yield
    plan(card_moves, mends)


def check_length(card_moves: float, progress: Progress, mends: Sequence[Mend | str]) -> None:
    """A refusal names no time, since none was measured."""
    seconds, most = card_moves / MOVES_PER_SECOND, progress.most_minutes
    if seconds > TOO_LONG:
        times = f"about {ceil(seconds / TOO_LONG):,} times too much work"
        raise Refusal(f"That is {times}: it could take many hours on two cores.", *mends)
    if most and seconds > 60 * most:
        cause = f"That could take too long for a page: the limit here is {most} minutes."
        raise Refusal(cause, *mends, "Or ask on the command line.")


def warn_of_a_whole_shoe(studies: Sequence[MixingStudy], progress: Progress, instead: Mend) -> None:
    """The countdown cannot foresee that work, and it is seldom what is meant."""
    riffled = (each for each in studies if each.unit.riffles and not each.is_gsr)
    unrecorded = (each for each in riffled if each.cards != each.estimate.cards)
    if any(each.cards > MOST_IN_THE_HANDS for each in unrecorded):
        cause = "Riffling so many cards at once can take minutes to work out."
        mend = replace(instead, when="For a casino's procedure, which is quick")
        progress.warn(Message(cause, mend))


def trick_moves(estimate: Estimate, series: Series, cards: int, trials: int) -> float:
    is_uncertain = estimate.uncertainty or series.unit.done_by(estimate).own_steps
    draws, counts = DRAWS if is_uncertain else 0, series.counts
    each = moves_per_deck(cards, series.unit, max(counts), is_fitted=draws > 0, scores=len(counts))
    return trials * each + draws * moves_per_draw(cards, TRIALS_PER_DRAW, each)


def limit_moves(estimate: Estimate, series: Series, cards: int, trials: int) -> float:
    """The search for where a trick stops working, if that is where Premo does."""
    probes = set()

    def guessed_rate(riffles: int) -> Interval:
        probes.add(riffles)
        return Interval.exact(float(riffles <= log2(cards) - 3))

    limit_of(guessed_rate, 1)
    unknown = probes.difference(series.counts if series.is_plain else ())
    runs = (Series(ONE_RIFFLE, [count]) for count in unknown)
    return sum(trick_moves(estimate, run, cards, min(trials, TRIALS)) for run in runs)


def mixing_moves(study: MixingStudy, counts: Sequence[int], measures: int, tries: int) -> float:
    """`tries` are the changes that advice will try."""
    cards, models = study.cards, 1 + len(study.draws)
    decks = bets.LEARNING_DECKS + bets.TUNING_DECKS + bets.SCORING_DECKS

    def simulating(count: int) -> float:
        share = simulation.effort(count * study.unit.card_moves(cards))
        each = moves_per_deck(cards, study.unit, count, is_fitted=bool(study.draws))
        drawn = moves_per_draw(cards, round(share * simulation.DECKS_PER_DRAW), each)
        uniform = (share * bets.TUNING_DECKS + bets.SCORING_DECKS) * cards * (OTHER_STEP + SCORE)
        return decks * share * each + len(study.draws) * drawn + uniform

    def multiplying(matrices: int) -> float:
        return models * cards**3 * matrices / PRODUCTS_PER_MOVE

    is_exact = study.has_formula(min(counts))
    probes = VERDICT_PROBES * (1 if study.unit.riffles else 2)
    rounds = measures / 2 + (not is_exact)
    one_card = models * cards**3 * bool(study.unit.riffles) + multiplying(len(study.unit.runs))
    own_rows = sum(step.learnt.law.packets**2 for step in study.unit.own_steps)
    one_card += models * cards**3 * own_rows / OWN_SUMS_PER_MOVE
    return (
        sum(rounds * simulating(count) + multiplying(2 * count.bit_length()) for count in counts)
        + tries * simulating(min(counts))
        + (not is_exact) * probes * simulating(usual_count(study))
        + (1 + tries) * one_card
    )
