"""Simulating until the intervals are narrow enough, without flattering them.

Adding trials until an interval looks narrow favours runs that were lucky. So, after Stein's two
stages, one run only sets the size of the next, and the answer comes from fresh decks. The size
has room to spare: under a fixed model, the second run all but never needs a third. A fit's share
of the width cannot be foretold so well, so there the answer is a larger run after a narrow one.
"""

from collections.abc import Callable
from itertools import count
from math import ceil, sqrt

from rifflelab.comparison.deals.sampling import TRIALS_PER_DRAWN_DECK
from rifflelab.comparison.deals.tally import SURE, VARIANCE_ERROR, Tally
from rifflelab.comparison.success import TRIALS
from rifflelab.models.interval import NORMAL_QUANTILE, Interval
from rifflelab.models.refusal import Refusal

PILOT_TRIALS = 10_000
MOST_FOR_THE_FIT = 0.9
"""If the fit takes more of the target than this, the trials needed grow without limit."""
MOST_GROWTH = 10
"""Under a fit, runs grow by steps, since each may show that the target is out of reach."""
SPARE_FOR_ROUNDS = 1.25
"""What a shoe is worth is itself an estimate."""
SPARE_FOR_DRAWS = 1 + 3 * VARIANCE_ERROR * TRIALS_PER_DRAWN_DECK
"""For the noise that an interval leaves in the draws, and two standard errors more."""


def to_precision(
    simulate: Callable[[int, int], list[Tally]], target: float, most_trials: int
) -> list[Tally]:
    """`simulate(trials, stage)` deals fresh decks at each stage.

    Each interval that is returned reaches `target` at most, unless its fit leaves no room.
    """
    tallies = simulate(PILOT_TRIALS, 0)
    is_fitted, was_promised = len(tallies[0].under_draws) > 0, False
    for stage in count(1):
        done = tallies[0].trials
        hopeful = [tally for tally in tallies if tally.fit_floor < MOST_FOR_THE_FIT * target]
        is_narrow = all(tally.interval.reach <= target for tally in hopeful)
        if is_narrow and was_promised:
            break
        was_promised = is_narrow or not is_fitted
        trials = max((_trials_for(tally, target) for tally in hopeful), default=TRIALS)
        trials = max(trials, done if stage == 1 else 2 * done)
        # A pilot is too small to show that the fit, and not the cost, is what stands in the way.
        if trials > most_trials and not (is_fitted and stage == 1):
            raise Refusal(
                f"--precision {target:g} would take about {trials:,} trials, and a run may have "
                f"{most_trials:,}. Ask for a wider interval."
            )
        tallies = simulate(min(trials, MOST_GROWTH * done) if is_fitted else trials, stage)
    return tallies


def _trials_for(tally: Tally, target: float) -> int:
    """Wilson's limit p lies z sqrt(p (1 - p) / n) from the share: solve that for n."""
    room = sqrt(target**2 - tally.fit_floor**2)
    possible = Interval.wilson(tally.share, tally.trials * tally.deck_worth, SURE)
    limit = min(possible.high + room, 1 - possible.low + room, 0.5)
    trials = NORMAL_QUANTILE**2 * limit * (1 - limit) / room**2 / tally.deck_worth
    trials *= SPARE_FOR_ROUNDS if tally.rounds > 1 else 1
    return ceil(trials * (SPARE_FOR_DRAWS if len(tally.under_draws) else 1))
