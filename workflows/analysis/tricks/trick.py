"""`trick`: how often a trick works, under several estimates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rifflelab.comparison.engine.simulation import TRIALS, TRIALS_RANGE
from rifflelab.comparison.tricks.half_in_the_bag import WOVEN
from rifflelab.comparison.tricks.success import (
    Limit,
    Success,
    successes,
    trick_limit,
)
from rifflelab.comparison.tricks.trick import Statistic, Trick
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval, flattened
from rifflelab.models.person import called
from rifflelab.models.recording import BUILT_IN_MODELS
from rifflelab.models.refusal import Either, Give, InOption, check_range
from rifflelab.workflows.analysis.answer import Answer
from rifflelab.workflows.context.duration import announce, limit_moves, trick_moves
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.resolve import resolve, resolve_all
from rifflelab.workflows.context.series import Series

SPECTATORS = ("casual", "amateur")
"""In performance it is a spectator who shuffles."""


@dataclass(frozen=True)
class TrickAnswer(Answer):
    trick: Trick
    trials: int
    successes: Sequence[dict[int, Success]]
    """For each estimate, by count."""
    lab: Lab
    counts_were_asked: bool

    @property
    def rates(self) -> list[dict[int, Interval]]:
        """Only the trick's value: for each estimate, by count."""
        value = self.statistics[0]
        return [{count: each[value] for count, each in found.items()} for found in self.successes]

    @property
    def statistics(self) -> list[Statistic]:
        """The first is the trick's value."""
        return list(self.successes[0][self.series.counts[0]])

    @property
    def rifflers(self) -> Sequence[Estimate]:
        """A woven set-up depends on them whatever the routine."""
        if WOVEN in self.statistics:
            return self.estimates
        return super().rifflers if any(self.series.counts) else []

    @property
    def cautions(self) -> list[str]:
        found = super().cautions
        if not self.trick.is_tuned_to(self.series.unit):
            found.append(
                "The performer's rule is not tuned to this routine. Someone who knew the routine "
                "might do far better, so a low figure does not show that the deck is well mixed."
            )
        return found

    @property
    def pure_chance(self) -> float:
        return self.trick.pure_chance(self.cards)

    @cached_property
    def limits(self) -> list[Limit]:
        """For each estimate, with riffles alone whatever the routine. Simulated on first use."""
        self.lab.progress.expect(len(self.estimates))
        return [self._limit(*each) for each in zip(self.estimates, self.successes, strict=True)]

    def _limit(self, estimate: Estimate, known: dict[int, Success]) -> Limit:
        self.lab.progress.begin(f"Finding where it stops working for {called(estimate.name)}")
        known = known if self.series.is_plain else {}
        return trick_limit(self.trick, estimate, known, self.cards, self.lab.stream, self.trials)

    def never_failed(self, count: int, statistic: Statistic) -> bool:
        rates = (by_count[count][statistic] for by_count in self.successes)
        return not statistic.counts_cards and all(rate.value == 1 for rate in rates)

    def records(self) -> list[dict[str, object]]:
        return [
            {
                "model": estimate.name,
                **self.series.record(count, self.cards),
                **vars(success[self.statistics[0]]),
            }
            | {"kind": "simulated"}
            | flattened({each.key: success[each] for each in self.statistics[1:]})
            for estimate, by_count in zip(self.estimates, self.successes, strict=True)
            for count, success in by_count.items()
        ]


def shufflers_for(named: Sequence[str] | None, lab: Lab, alone: bool = False) -> list[Estimate]:
    """Those named, or GSR; and spectators too, unless only built-in models are named."""
    estimates = resolve_all(named, lab)
    heads = [text.partition(":")[0].strip().casefold() for text in named or ()]
    if alone or (named and all(head in BUILT_IN_MODELS for head in heads)):
        return estimates
    return [*estimates, *(resolve(name) for name in SPECTATORS if name not in heads)]


def ask_trick(
    trick: Trick, estimates: Sequence[Estimate], series: Series, lab: Lab, trials: int | None = None
) -> TrickAnswer:
    counts_were_asked = bool(series.counts)
    cards = lab.for_packs(series.unit.decks).deck_size(estimates)
    series = series.or_counts(trick.usual_riffles)
    if lab.cards is None:
        cards = trick.deck_size(cards)
    trials = TRIALS if trials is None else trials
    check_range(trials, *TRIALS_RANGE, place=InOption("trials"))
    trick.check_size(cards)
    runs = [series]
    if trick.interrupts_shuffling:
        runs = [Series(series.unit, [count]) for count in series.counts]
    moves = sum(trick_moves(estimate, run, cards, trials) for estimate in estimates for run in runs)
    moves += sum(limit_moves(estimate, series, cards, trials) for estimate in estimates)
    announce(
        moves,
        lab.progress,
        Either((Give("trials", how="fewer"), "shorten the routine"), when="To be quicker"),
    )
    lab.progress.expect(len(estimates))
    by_estimate = []
    for estimate in estimates:
        lab.progress.begin(f"Performing {trick.title} for {called(estimate.name)}")
        found = successes([trick], estimate, series.counts, cards, lab.stream, trials, series.unit)
        by_estimate.append({count: found[trick.name, count] for count in series.counts})
    return TrickAnswer(estimates, cards, series, trick, trials, by_estimate, lab, counts_were_asked)
