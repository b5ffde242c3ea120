"""Counting a run's work before it starts: for the countdown, and to refuse one of hours.

Work is counted in card moves: one card put through one shuffle.
"""

from collections.abc import Sequence

from rifflelab.comparison.engine import simulation
from rifflelab.comparison.engine.meter import moves_per_deck
from rifflelab.comparison.engine.uncertainty import DRAWS
from rifflelab.comparison.mixing.bounds import bets
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.comparison.mixing.verdict import usual_count
from rifflelab.comparison.tricks.success import TRIALS_PER_DRAW
from rifflelab.models.estimate import Estimate
from rifflelab.models.refusal import Mend, Refusal
from rifflelab.workflows.context.countdown import plan
from rifflelab.workflows.context.progress import Progress
from rifflelab.workflows.context.series import Series

MOVES_PER_SECOND = 1e8
"""On two ordinary cores. It is fixed, so that every machine refuses the same runs."""
TOO_LONG = 2 * 3600

PRODUCTS_PER_MOVE = 200
VERDICT_PROBES = 3


def announce(card_moves: float, progress: Progress, *mends: Mend | str) -> None:
    """`mends` say how to ask for less."""
    seconds = card_moves / MOVES_PER_SECOND
    minutes = f"about {seconds / 60 + 0.5:.0f} minutes on two cores"
    if seconds > TOO_LONG:
        raise Refusal(f"That would take about {seconds / 3600:,.0f} hours on two cores.", *mends)
    if progress.most_minutes and seconds > 60 * progress.most_minutes:
        cause = f"That would take {minutes}, and the limit here is {progress.most_minutes}."
        raise Refusal(cause, *mends, "Or ask on the command line.")
    plan(card_moves, mends)


def trick_moves(estimate: Estimate, series: Series, cards: int, trials: int) -> float:
    drawn = DRAWS * TRIALS_PER_DRAW if estimate.uncertainty else 0
    steps = max(series.counts) * len(series.unit.steps)
    return (trials + drawn) * moves_per_deck(cards, steps, len(series.counts))


def mixing_moves(study: MixingStudy, counts: Sequence[int], measures: int, tries: int) -> float:
    """`tries` are the changes that advice will try."""
    cards, models = study.cards, 1 + len(study.draws)
    decks = bets.LEARNING_DECKS + bets.TUNING_DECKS + bets.SCORING_DECKS
    decks += len(study.draws) * simulation.DECKS_PER_DRAW

    def simulating(count: int) -> float:
        steps = count * len(study.unit.steps)
        share = simulation.effort(steps, cards)
        uniform = share * bets.TUNING_DECKS + bets.SCORING_DECKS
        return decks * share * moves_per_deck(cards, steps) + uniform * moves_per_deck(cards, 1)

    def multiplying(matrices: int) -> float:
        return models * cards**3 * matrices / PRODUCTS_PER_MOVE

    is_exact = study.has_formula(min(counts))
    probes = VERDICT_PROBES * (1 if study.unit.riffles else 2)
    rounds = measures / 2 + (not is_exact)
    one_card = models * cards**3 * bool(study.unit.riffles) + multiplying(len(study.unit.runs))
    return (
        sum(rounds * simulating(count) + multiplying(2 * count.bit_length()) for count in counts)
        + tries * simulating(min(counts))
        + (not is_exact) * probes * simulating(usual_count(study))
        + (1 + tries) * one_card
    )
