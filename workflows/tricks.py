"""`trick`: how often a trick works, under several estimates."""

from collections.abc import Sequence
from dataclasses import dataclass

from rifflelab.comparison.success import TRIALS, success_rates
from rifflelab.comparison.tricks.trick import Trick
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.refusal import Refusal
from rifflelab.workflows.duration import announce, trick_moves
from rifflelab.workflows.lab import Lab
from rifflelab.workflows.questions import Answer, deck_size
from rifflelab.workflows.series import Series

TRICK_RIFFLES = range(2, 7)
TRIALS_RANGE = (100, 100_000_000)


@dataclass(frozen=True)
class TrickAnswer(Answer):
    trick: Trick
    trials: int
    rates: Sequence[dict[int, Interval]]
    """For each estimate, by count."""

    def records(self) -> list[dict[str, object]]:
        return [
            {"model": estimate.name, **self.series.record(count), **vars(rate), "kind": "simulated"}
            for estimate, rates in zip(self.estimates, self.rates, strict=True)
            for count, rate in rates.items()
        ]


def ask_trick(
    trick: Trick, estimates: Sequence[Estimate], series: Series, lab: Lab, trials: int | None = None
) -> TrickAnswer:
    cards, series = deck_size(estimates, lab), series.or_counts(TRICK_RIFFLES)
    trials = TRIALS if trials is None else trials
    fewest, most = TRIALS_RANGE
    if not fewest <= trials <= most:
        raise Refusal(f"Give {fewest} to {most:,} trials, not {trials:,}.")
    trick.protocol(cards)
    moves = sum(trick_moves(estimate, series, cards, trials) for estimate in estimates)
    announce(moves, lab.progress, "Fewer --trials or a shorter routine would be quicker.")
    lab.progress.expect(len(estimates))
    rates = []
    for estimate in estimates:
        lab.progress.begin(f"Performing {trick.title} under {estimate.name}")
        found = success_rates(
            [trick], estimate, series.counts, cards, lab.stream, trials, series.unit
        )
        rates.append({count: found[trick.name, count] for count in series.counts})
    return TrickAnswer(estimates, cards, series, trick, trials, rates)
