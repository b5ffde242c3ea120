"""`compare`: one person's hands beside GSR, the dealer and any other model."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from rifflelab.comparison.gsr_mixing import gsr_riffles_needed
from rifflelab.comparison.habits import Habits, habits_of
from rifflelab.comparison.mixing import Mixing, MixingStudy, Verdict
from rifflelab.comparison.success import success_rates
from rifflelab.comparison.tricks.lone_card import LoneCard
from rifflelab.comparison.tricks.premo import Premo
from rifflelab.fitting.results import Fit
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.refusal import Refusal
from rifflelab.models.riffle_model import RiffleModel
from rifflelab.workflows.lab import Lab
from rifflelab.workflows.models import CUT_SD, replay_of, resolve
from rifflelab.workflows.questions import Answer, deck_size

TRICKS = (Premo(), LoneCard())
TRICK_RIFFLES = (3, 4, 5)
TELLING_RIFFLES = 4
"""The count at which Premo depends most on whose hands they are."""
REFERENCES = ("gsr", "dealer")
OTHER_DEALER_CUTS = (1.0, 3.0)


@dataclass(frozen=True)
class Column:
    """A replay has tricks and nothing else."""

    estimate: Estimate
    tricks: dict[tuple[str, int], Interval]
    habits: Habits
    mixing: Mixing | None
    verdict: Verdict | None

    @property
    def premo(self) -> Interval:
        return self.tricks[Premo.name, TELLING_RIFFLES]


@dataclass(frozen=True)
class Comparison(Answer):
    fit: Fit
    usual_riffles: int
    """What GSR needs, and so the count at which mixing is compared."""
    columns: Sequence[Column]
    """The shuffler's best model first, with their habits as measured."""
    replayed_premo: Interval | None
    dealer_premo_by_cut_sd: dict[float, Interval]

    def column(self, name: str) -> Column:
        return next(column for column in self.columns[1:] if column.estimate.name == name)

    def records(self) -> list[dict[str, object]]:
        return [
            {"model": column.estimate.name, "trick": trick, "riffles": riffles}
            | vars(rate)
            | {"kind": "simulated"}
            for column in self.columns
            for (trick, riffles), rate in column.tricks.items()
        ]


def compare(who: str, others: Sequence[str], lab: Lab) -> Comparison:
    """With no `others`, every model fitted to the shuffler is shown."""
    fit = lab.fit(who)
    own = fit.estimate()
    cards = deck_size([own], lab)
    lab = replace(lab, cards=cards)
    estimates = [own]
    if not others:
        rivals = [each.name for each in fit.models if each.name not in (fit.best, "gsr")]
        # The table's own note says that these fit worse, so they add no caution.
        estimates += [replace(fit.estimate(name), cautions=()) for name in rivals]
    named = [name for name in dict.fromkeys(others) if name.casefold() not in REFERENCES]
    estimates += [resolve(name, lab) for name in (*named, *REFERENCES)]

    usual = gsr_riffles_needed(cards)
    lab.progress.expect(2 * len(estimates) + 1)
    columns = [_column(estimate, usual, cards, lab) for estimate in estimates]
    if cards == fit.cards:
        columns[0] = replace(columns[0], habits=_measured(fit))

    def premo(estimate: Estimate) -> Interval:
        rates = success_rates([Premo()], estimate, [TELLING_RIFFLES], cards, lab.stream)
        return rates[Premo.name, TELLING_RIFFLES]

    lab.progress.begin("Cross-checks")
    replayed = None
    with suppress(Refusal):  # too few recordings, or another deck size
        replayed = premo(replay_of(who, lab))
    by_cut = {sd: premo(resolve(f"dealer:{CUT_SD}{sd}")) for sd in OTHER_DEALER_CUTS}
    return Comparison(estimates, cards, fit, usual, columns, replayed, by_cut)


def _column(estimate: Estimate, riffles: int, cards: int, lab: Lab) -> Column:
    lab.progress.begin(f"Tricks under {estimate.name}")
    tricks = success_rates(TRICKS, estimate, TRICK_RIFFLES, cards, lab.stream)
    lab.progress.begin(f"Mixing under {estimate.name}")
    if not isinstance(estimate.model, RiffleModel):
        return Column(estimate, tricks, Habits(None, None, None, None), None, None)
    study = MixingStudy(estimate, cards, lab.stream)
    habits = habits_of(estimate, cards, lab.stream)
    return Column(estimate, tricks, habits, study.after(riffles), study.verdict())


def _measured(fit: Fit) -> Habits:
    singles, pairs = fit.drops.packet_shares[:2] if fit.drops else (None, None)
    return Habits(singles, pairs, *((fit.cuts.mean, fit.cuts.sd) if fit.cuts else (None, None)))
