"""How often an event came up in a simulation, and what may be said from that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from math import ceil, sqrt
from numbers import Real

import numpy as np
from scipy.special import chdtrc, gammaincinv

from rifflelab.comparison.engine.simulation import TRIALS, TRIALS_RANGE
from rifflelab.comparison.engine.uncertainty import DRAWS, widened
from rifflelab.models.arrays import Floats, Ints
from rifflelab.models.interval import NORMAL_QUANTILE, TAIL, Interval
from rifflelab.models.refusal import Either, Give, InOption, LeaveOut, Refusal, check_range

VARIANCE_ERROR = sqrt(2 / (DRAWS - 1))
"""The relative standard error of a variance across the draws."""
SURE = 4
"""Standard errors that chance all but never exceeds."""
FEWEST_FOR_A_VARIANCE = 30
FEWEST_PER_BATCH = 5
FEW_HITS = 3
TRIALS_PER_DRAWN_DECK = 25
"""Draws get more decks as the trials grow, so that more trials always narrow an interval."""
BATCHES_DISAGREE = 0.001
"""The chance that an answer is cautioned about its batches for no reason."""
PRECISION_RANGE = (1e-7, 0.1)
PILOT_TRIALS = 10_000
MOST_FOR_THE_FIT = 0.9
"""If the fit takes more of the target than this, the trials needed grow without limit."""
MOST_GROWTH = 10
"""Under a fit, runs grow by steps, since each may show that the target is out of reach."""
SPARE_FOR_ROUNDS = 1.25
"""What a shoe is worth is itself an estimate."""
SPARE_FOR_DRAWS = 1 + 3 * VARIANCE_ERROR * TRIALS_PER_DRAWN_DECK
"""For the noise that an interval leaves in the draws, and two standard errors more."""


@dataclass(frozen=True, eq=False)
class Tally:
    """A deck's score is the share of its rounds in which the event came up: often just 0 or 1."""

    batch_decks: Ints
    batch_scores: Floats
    """The sum of the scores in each batch."""
    squared_scores: float
    rounds: int
    under_draws: Floats
    """The mean score under each draw of a fitted model. Empty for a fixed one."""
    decks_per_draw: int

    @cached_property
    def trials(self) -> int:
        return int(self.batch_decks.sum())

    @cached_property
    def share(self) -> float:
        return float(self.batch_scores.sum() / self.trials)

    @property
    def variance(self) -> float:
        """Of one deck's score."""
        return max(self.squared_scores / self.trials - self.share**2, 0.0)

    @property
    def deck_worth(self) -> float:
        """How many independent rounds one deck is worth (Kish's design effect, inverted).

        Rounds from one shoe go together. Until enough shoes show how much, a shoe counts as one.
        """
        if self.rounds == 1 or self._decks_that_tell < FEWEST_FOR_A_VARIANCE:
            return 1.0
        spread = self.share * (1 - self.share)
        return spread / max(self.variance, spread / self.rounds)

    @cached_property
    def interval(self) -> Interval:
        """Wilson's, widened by the spread of the draws.

        Noise can hide a small spread, so one standard error of the noise is left in.
        """
        own = _wilson(self.share, self.trials * self.deck_worth)
        return self._widened(own, noise_removed=1 - VARIANCE_ERROR)

    @cached_property
    def fit_floor(self) -> float:
        """The fit alone makes the interval reach at least this far, whatever the trials."""
        fit_alone = self._widened(Interval.exact(self.share), 1 + SURE * VARIANCE_ERROR)
        noise = Interval.wilson(self.share, self.trials * self.deck_worth, SURE)
        return max(fit_alone.reach - noise.reach, 0.0)

    @property
    def batch_shares(self) -> Floats:
        return self.batch_scores / self.batch_decks

    @property
    def batch_p_value(self) -> float | None:
        """Of the chi-square test that the batches share one chance. None if too few came up."""
        batches = len(self.batch_decks)
        if self._decks_that_tell < FEWEST_PER_BATCH * batches or not self.variance:
            return None
        scatter = self.batch_decks @ (self.batch_shares - self.share) ** 2
        return float(chdtrc(batches - 1, scatter / self.variance))

    @property
    def _decks_that_tell(self) -> float:
        """In effect, those with the event or those without it, whichever are fewer."""
        rarer = min(self.share, 1 - self.share)
        return self.trials * rarer**2 / (self.variance + rarer**2) if rarer else 0.0

    def _widened(self, own: Interval, noise_removed: float) -> Interval:
        decks = round(self.decks_per_draw * self.deck_worth / noise_removed)
        wider = widened(own, np.asarray(self.under_draws), decks)
        return Interval(wider.value, float(wider.low), float(wider.high))


def _wilson(share: float, trials: float) -> Interval:
    """After a few hits Wilson's lower limit is too high, so Poisson's is used. Likewise misses."""
    interval = Interval.wilson(share, trials)
    low, high, hits, misses = interval.low, interval.high, share * trials, (1 - share) * trials
    if hits > 0 and round(hits) <= FEW_HITS:
        low = min(low, float(gammaincinv(hits, TAIL)) / trials)
    if misses > 0 and round(misses) <= FEW_HITS:
        high = max(high, 1 - float(gammaincinv(misses, TAIL)) / trials)
    return Interval(share, low, high)


def batches_agree(tallies: Sequence[Tally]) -> bool | None:
    """By Bonferroni's rule, over the tallies. None if nothing came up often enough to tell."""
    p_values = [p for tally in tallies if (p := tally.batch_p_value) is not None]
    return min(p_values) * len(p_values) >= BATCHES_DISAGREE if p_values else None


def first_trials(trials: int | None, precision: object) -> int:
    """The size of the only run or, with a `precision`, of the pilot."""
    check_range(trials, *TRIALS_RANGE, place=InOption("trials"))
    if precision is None:
        return trials or TRIALS
    if trials is not None:
        cause = "The trials or the precision may set how long the run is, but not both."
        raise Refusal(cause, Either((LeaveOut("trials"), LeaveOut("precision"))))
    finest, widest = PRECISION_RANGE
    if not (isinstance(precision, Real) and finest <= float(precision) <= widest):
        raise Refusal(
            f"it cannot be {precision}.",
            f"Give how far an interval may reach either way, from {finest:.7f} to {widest}: 0.005 "
            "is half a percentage point.",
            place=InOption("precision"),
        )
    return PILOT_TRIALS


def to_precision(
    simulate: Callable[[int, int], list[Tally]], target: float, most_trials: int
) -> list[Tally]:
    """Simulate until each interval reaches `target` at most, unless its fit leaves no room.

    Adding trials until an interval looks narrow favours runs that were lucky. So, after Stein's
    two stages, one run only sets the size of the next, and `simulate(trials, stage)` deals fresh
    decks at each. The size has room to spare: under a fixed model, the second run all but never
    needs a third. A fit's share of the width cannot be foretold so well, so there the answer is a
    larger run after a narrow one.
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
                f"A precision of {target:g} would take about {trials:,} trials, and a run may "
                f"have {most_trials:,}.",
                Give("precision", how="a wider"),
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
