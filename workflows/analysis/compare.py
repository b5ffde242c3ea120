"""`compare`: one person's hands beside GSR, the dealer and any other model. `demo` shows it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rifflelab.comparison.engine.simulation import TRIALS
from rifflelab.comparison.engine.uncertainty import riffle_model_of
from rifflelab.comparison.habits import Habits, habits_of
from rifflelab.comparison.mixing.exact.formulas import gsr_riffles_needed
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.comparison.tricks.lone_card import LoneCard
from rifflelab.comparison.tricks.premo import Premo
from rifflelab.comparison.tricks.success import TrickCase, successes
from rifflelab.comparison.tricks.trick import WORKS
from rifflelab.comparison.verdict.headline import Headline, best_brackets, headline_of
from rifflelab.comparison.verdict.needed import RifflesNeeded
from rifflelab.models.arrays import as_text
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.options import ShuffleOptions
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.refusal import Refusal, RunCommand
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.workflows.analysis.answer import Answer
from rifflelab.workflows.analysis.fit import PersonFit
from rifflelab.workflows.analysis.mixing.proving import proved_before
from rifflelab.workflows.analysis.needed import riffles_needed
from rifflelab.workflows.analysis.verdict import VerdictAnswer, verdict_on
from rifflelab.workflows.context.duration import announcing_after, mixing_moves, trick_moves
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.resolve import CUT_SD_SETTING, is_own_hands, replay_of, resolve
from rifflelab.workflows.context.series import Series, series_asked
from rifflelab.workflows.recording.adding import store_simulated

COMPARED_TRICKS = (Premo(), LoneCard())
TRICK_RIFFLES = (3, 4, 5)
HEADLINE_RIFFLES = 4
"""The count at which Premo depends most on whose hands they are."""
REFERENCES = ("gsr", "dealer")
OTHER_DEALER_CUTS = (1.0, 3.0)
DEMO_MODEL = "amateur"
DEMO_RIFFLES = 100
DEMO_SHUFFLER = "demo"


@dataclass(frozen=True)
class Column:
    """A replay has tricks and nothing else."""

    estimate: Estimate
    tricks: dict[TrickCase, Interval]
    habits: Habits
    headline: Headline | None
    is_measured: bool = False
    """Whether the habits are counted from someone's recordings, and not those of a model."""


@dataclass(frozen=True)
class Comparison(Answer):
    fit: PersonFit
    premo_count: int
    mixing_count: int
    """The routine as given; else the riffles that GSR needs."""
    columns: Sequence[Column]
    """The shuffler's best model first."""
    replayed_premo: Interval | None
    dealer_premo_by_cut_sd: dict[float, Interval]
    verdict: VerdictAnswer

    def column(self, name: str) -> Column:
        return next(column for column in self.columns[1:] if column.estimate.name == name)

    @property
    def leads_in_singles(self) -> dict[str, Interval]:
        """How far the shuffler's share of single cards lies above each other person's."""
        own, *others = self.columns
        return {
            other.estimate.name: own.habits.singles.minus(other.habits.singles)
            for other in others
            if own.is_measured and other.is_measured and own.habits.singles and other.habits.singles
        }

    def premo(self, column: Column) -> Interval:
        return column.tricks[Premo.name, self.premo_count]

    @property
    def rifflers(self) -> Sequence[Estimate]:
        """Their packets and cut are shown whatever the routine."""
        return self.estimates

    def records(self) -> list[dict[str, object]]:
        return [
            {"model": column.estimate.name, "trick": trick, **self.series.record(count, self.cards)}
            | vars(rate)
            | {"kind": "simulated"}
            for column in self.columns
            for (trick, count), rate in column.tricks.items()
        ]


def compare(
    who: str,
    others: Sequence[str],
    lab: Lab,
    shuffles: ShuffleOptions | None = None,
    with_other_fits: bool = True,
) -> Comparison:
    """The other models fitted to the shuffler give way to any `others` that are named."""
    routine = shuffles and shuffles.routine
    series = series_asked(shuffles or ShuffleOptions()).or_counts(TRICK_RIFFLES)
    if series.unit.works_by_grabs:
        asked = {"routine": routine, "under": who}
        mend = RunCommand("mix", options=asked, then="with any other hands too")
        raise Refusal("A shoe's procedure is judged by what can be tracked through it.", mend)
    lab = lab.for_packs(series.unit.decks)
    fit = lab.fit(who)
    own = fit.estimate()
    cards = lab.deck_size([own])
    lab = replace(lab, cards=cards)
    estimates, rivals = [own], []
    if with_other_fits and not others:
        rivals = [each.name for each in fit.models if each.name not in (fit.best, "gsr")]
        # The table's own note says that these fit worse, so they add no caution.
        estimates += [replace(fit.estimate(name), cautions=()) for name in rivals]
    named = [name for name in dict.fromkeys(others) if name.casefold() not in REFERENCES]
    estimates += [*(resolve(name, lab) for name in named), *map(resolve, REFERENCES)]

    premo_count = series.counts[0] if routine else HEADLINE_RIFFLES
    mixing_count = series.counts[0] if routine else gsr_riffles_needed(cards)
    moves = sum(_moves(estimate, series, mixing_count, cards, lab) for estimate in estimates)
    quicker = "Naming one MODEL, such as gsr, leaves out any other fits."
    with announcing_after(moves, lab.progress, quicker):
        lab.progress.expect(2 * len(estimates) + 1)
        verdict = verdict_on(lab.present(who).estimate(), lab, lab.shift(who))
        # A rival's count would take as long as the verdict.
        counts = [_needed(own, cards, lab), *[None] * len(rivals)]
        counts += [_needed(each, cards, lab) for each in estimates[len(counts) :]]
    columns = [
        _column(estimate, needed, series, mixing_count, cards, lab)
        for estimate, needed in zip(estimates, counts, strict=True)
    ]
    people = {name: lab.fit(name) for name in named if is_own_hands(name)} | {own.name: fit}
    for index, column in enumerate(columns[: -len(REFERENCES)]):
        if (person := people.get(column.estimate.name)) and person.cards == cards:
            columns[index] = replace(column, habits=_measured(person), is_measured=True)

    def premo(estimate: Estimate) -> Interval:
        found = successes([Premo()], estimate, [premo_count], cards, lab.stream, unit=series.unit)
        return found[Premo.name, premo_count][WORKS]

    lab.progress.begin("Cross-checks")
    replayed = None
    with suppress(Refusal):  # too few recordings, or another deck size
        replayed = premo(replay_of(who, lab))
    by_cut = {sd: premo(resolve(f"dealer:{CUT_SD_SETTING}{sd}")) for sd in OTHER_DEALER_CUTS}
    return Comparison(
        estimates, cards, series, fit, premo_count, mixing_count, columns, replayed, by_cut, verdict
    )


def _moves(estimate: Estimate, series: Series, count: int, cards: int, lab: Lab) -> float:
    moves = trick_moves(estimate, series, cards, TRIALS)
    if isinstance(estimate.model, RiffleModel):
        moves += mixing_moves(MixingStudy(estimate, cards, lab.stream, series.unit), [count], 0, 0)
    return moves


def _needed(estimate: Estimate, cards: int, lab: Lab) -> RifflesNeeded | None:
    return riffles_needed(estimate, cards, lab) if isinstance(estimate.model, RiffleModel) else None


def _column(
    estimate: Estimate,
    needed: RifflesNeeded | None,
    series: Series,
    count: int,
    cards: int,
    lab: Lab,
) -> Column:
    lab.progress.begin(f"Tricks under {estimate.name}")
    found = successes(COMPARED_TRICKS, estimate, series.counts, cards, lab.stream, unit=series.unit)
    tricks = {case: success[WORKS] for case, success in found.items()}
    lab.progress.begin(f"Mixing under {estimate.name}")
    if not isinstance(estimate.model, RiffleModel):
        return Column(estimate, tricks, Habits(None, None, None, None), None)
    study = MixingStudy(estimate, cards, lab.stream, series.unit)
    proved = best_brackets(study, [count], proved_before(study), needed)
    headline = headline_of(study, count, proved=proved, needed=needed)
    return Column(estimate, tricks, habits_of(study), headline)


def _measured(fit: PersonFit) -> Habits:
    singles, pairs = fit.drops.packet_shares[:2] if fit.drops else (None, None)
    return Habits(singles, pairs, *((fit.cuts.mean, fit.cuts.sd) if fit.cuts else (None, None)))


def demo(lab: Lab, with_other_fits: bool = True) -> Comparison:
    table = riffle_model_of(resolve(DEMO_MODEL)).table(STANDARD_DECK)
    patterns = as_text(table.sample(DEMO_RIFFLES, lab.stream.at("demo").rng()))
    with TemporaryDirectory(prefix="rifflelab-demo-") as folder:
        database = Path(folder) / "demo.db"
        store_simulated(database, DEMO_SHUFFLER, patterns)
        return compare(DEMO_SHUFFLER, [], replace(lab, database=database), None, with_other_fits)
