"""`mix`: how far from random a deck is, what gives it away, and what to change."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from rifflelab.comparison.mixing.advice import USUAL_TRIES, Advice, advise
from rifflelab.comparison.mixing.deck_verdict import DeckVerdict
from rifflelab.comparison.mixing.exact.formulas import THRESHOLD, gsr_riffles_needed
from rifflelab.comparison.mixing.measures.catalogue import (
    ONLY_SIMULATED,
    TRACKING,
    measure_names,
    measures_named,
)
from rifflelab.comparison.mixing.measures.figure import Figures, Measure
from rifflelab.comparison.mixing.measures.matching import DECKS_IN_HISTORY
from rifflelab.comparison.mixing.study import Mixing, MixingStudy
from rifflelab.comparison.proof.brackets import Proved
from rifflelab.comparison.proof.search import counts_around
from rifflelab.comparison.verdict.headline import (
    Headline,
    best_brackets,
    headline_count,
    headline_of,
    mixing_after,
)
from rifflelab.comparison.verdict.needed import RifflesNeeded
from rifflelab.models.estimate import Estimate
from rifflelab.models.refusal import Give, InOption, LeaveOut, Refusal, RunCommand
from rifflelab.models.routines.steps.grabs import GrabPass
from rifflelab.workflows.analysis.answer import Answer
from rifflelab.workflows.analysis.mixing.proving import prove, proved_before
from rifflelab.workflows.analysis.mixing.shoe import (
    SMALLEST_SHOE,
    ProcedureQuestion,
    ShoeAnswer,
    ask_shoe,
    check_limits_on_tracking,
)
from rifflelab.workflows.analysis.needed import riffles_needed
from rifflelab.workflows.context.budget import Budget
from rifflelab.workflows.context.duration import (
    announcing_after,
    mixing_moves,
    warn_of_a_whole_shoe,
)
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.series import Series

COUNTS_EITHER_SIDE = 3
MOST_AMONG = 1e100
THRESHOLD_RANGE = (0.001, 0.9)


@dataclass(frozen=True)
class MixResult:
    estimate: Estimate
    headline: Headline
    mixings: Sequence[Mixing]
    figures: Mapping[str, Mapping[int, Figures]]
    """By measure, then by count."""
    advice: Advice | None


@dataclass(frozen=True)
class MixAnswer(Answer):
    results: Sequence[MixResult]
    """Empty where only tracking is measured."""
    among: float
    """How many decks `matches_expected` is among."""
    threshold: float = THRESHOLD
    was_to_prove: bool = False
    shoe: ShoeAnswer | None = None
    shoe_figures: Sequence[Figures] = ()
    """With no `results`: any other measures, for each of the shoe's cases."""

    @property
    def leads_with_tracking(self) -> bool:
        return bool(self.shoe) and (self.cards >= SMALLEST_SHOE or not self.results)

    @property
    def notes(self) -> list[str]:
        return self.shoe.notes if self.shoe else super().notes

    @property
    def verdicts(self) -> list[DeckVerdict]:
        return [result.headline.verdict for result in self.results]

    @property
    def cautions(self) -> list[str]:
        """Advice may try a cut or a strip of their own, though the routine has none."""
        tried = (
            attempt.change.routine.done_by(result.estimate)
            for result in self.results
            if result.advice
            for attempt in result.advice.attempts
        )
        of_tried = [caution for routine in tried for caution in routine.cautions]
        own = self.shoe.cautions if self.shoe else super().cautions
        return list(dict.fromkeys(own + of_tried))

    def records(self) -> list[dict[str, object]]:
        others = self._whole_deck_records() or list(map(flat_figures, self.shoe_figures))
        if not self.shoe:
            return others
        return [tracked | rest for tracked, rest in zip(self.shoe.records(), others, strict=True)]

    def _whole_deck_records(self) -> list[dict[str, object]]:
        return [
            {"model": result.estimate.name}
            | self.series.record(mixing.count, self.cards)
            | mixing.record()
            | {
                key: value
                for by_count in result.figures.values()
                for key, value in flat_figures(by_count[mixing.count]).items()
            }
            for result in self.results
            for mixing in result.mixings
        ]


def flat_figures(figures: Figures) -> dict[str, object]:
    return {
        name if part == "value" else f"{name}_{part}": value
        for name, figure in figures.items()
        for part, value in asdict(figure).items()
    }


class _Wanted(NamedTuple):
    measures: Sequence[str]
    among: float | str | None
    advice: bool
    threshold: float
    budget: Budget | None


def ask_mix(
    estimates: Sequence[Estimate],
    series: Series,
    lab: Lab,
    measures: Sequence[str] = (),
    among: float | str | None = None,
    with_advice: bool = False,
    threshold: float = THRESHOLD,
    budget: Budget | None = None,
    shoe: ProcedureQuestion | None = None,
) -> MixAnswer:
    """With a `budget`, or earlier proofs in the cache, distances are bounded from above too.

    `series` is the first of the `shoe`'s procedures, if there is one.
    """
    shoe = shoe.put_to(estimates) if shoe else ProcedureQuestion([series])
    series, cards = shoe.procedures[0], lab.deck_size(estimates)
    wanted = _Wanted(measures, among, with_advice, threshold, budget)
    if shoe.standard and not shoe.standard.on_tracking.limits:
        raise Refusal(
            "it sets neither max_follower nor max_slug.",
            RunCommand("rank", options={"standard": "FILE"}, when="For its other limits"),
            place=InOption("standard"),
        )
    if _is_only_tracked(shoe, cards):
        return _tracked_only(estimates, shoe, lab, wanted)
    if not (shoe.asks_for_tracking or TRACKING in measure_names(measures)):
        return _whole_deck(estimates, series, lab, wanted)
    check_limits_on_tracking(shoe.standard, cards)
    with lab.progress.with_more_to_come(1):
        whole = _whole_deck(estimates, series, lab, wanted)
    leading = whole.results[0].headline.mixing.count
    tracked = ask_shoe(
        estimates,
        replace(shoe, procedures=[whole.series]),
        lab,
        lead_count=leading if leading in whole.series.counts else None,
        with_additions=cards >= SMALLEST_SHOE,
    )
    return replace(whole, shoe=tracked)


def _is_only_tracked(shoe: ProcedureQuestion, cards: int) -> bool:
    """The distance needs each card's exact law, and after a shoe's few riffles it is all but 1."""
    first, *others = shoe.procedures
    passes = [step for step in first.unit.every_step if isinstance(step, GrabPass)]
    return bool(others) or any(step.sd or cards >= SMALLEST_SHOE for step in passes)


def _tracked_only(
    estimates: Sequence[Estimate], shoe: ProcedureQuestion, lab: Lab, wanted: _Wanted
) -> MixAnswer:
    cause = "A shoe worked in grabs, and routines side by side, are judged by tracking."
    names = [name for name in measure_names(wanted.measures, ONLY_SIMULATED) if name != TRACKING]
    of_the_distance = {
        "prove": wanted.budget,
        "threshold": wanted.threshold != THRESHOLD,
        "among": wanted.among,
    }
    if unused := [LeaveOut(option) for option, given in of_the_distance.items() if given]:
        raise Refusal(cause, *unused)
    if not {*names} <= {*ONLY_SIMULATED}:
        raise Refusal(cause, Give("measure", (TRACKING, *ONLY_SIMULATED)))
    tracked, figures = ask_shoe(estimates, shoe, lab), []
    for case in tracked.cases:
        study = MixingStudy(case.estimate, tracked.cards, lab.stream, case.series.unit)
        found = (measure(study, case.count) for measure in measures_named(names).values())
        figures.append({key: figure for each in found for key, figure in each.items()})
    series = shoe.procedures[0]
    return MixAnswer(
        estimates, tracked.cards, series, [], DECKS_IN_HISTORY, shoe=tracked, shoe_figures=figures
    )


def _whole_deck(
    estimates: Sequence[Estimate], series: Series, lab: Lab, wanted: _Wanted
) -> MixAnswer:
    among = None if wanted.among is None else _count_of_decks(wanted.among)
    cards, chosen = lab.deck_size(estimates), measures_named(wanted.measures, among)
    threshold, budget = wanted.threshold, wanted.budget
    _check_threshold(threshold)
    # A replay, or a step too large for the deck, is refused here, before any time is spent.
    studies = [MixingStudy(estimate, cards, lab.stream, series.unit) for estimate in estimates]
    usual, tries = gsr_riffles_needed(cards, threshold), USUAL_TRIES * wanted.advice
    counts = series.counts or range(
        max(usual - COUNTS_EITHER_SIDE, 1), usual + COUNTS_EITHER_SIDE + 1
    )
    moves = sum(mixing_moves(study, counts, len(chosen), tries) for study in studies)
    quicker = "Fewer counts, models or measures would be quicker."
    with announcing_after(moves, lab.progress, quicker):
        warn_of_a_whole_shoe(studies, lab.progress, Give("routine", "stepladder"))
        proofs = prove(studies, series.counts, threshold, budget, lab) if budget else []
        is_quoted = series.is_plain or (wanted.advice and series.unit.riffles > 0)
        is_counted = is_quoted and threshold == THRESHOLD and not (budget and budget.stop.is_set())
        needs = [riffles_needed(each, cards, lab) if is_counted else None for each in estimates]
    if verdicts := [proved.verdict for proved in proofs if proved and not proved.verdict.gave_up]:
        counts = sorted({count for verdict in verdicts for count in counts_around(verdict)})
    proofs = proofs or [proved_before(study, threshold) for study in studies]
    series = series.or_counts(counts)
    lab.progress.expect(len(estimates) * (len(series.counts) + 1 + len(chosen) + tries))
    results = [  # taking each study off the list frees its matrices
        _result(studies.pop(0), series, lab, chosen, wanted, proved, needed)
        for proved, needed in zip(proofs, needs, strict=True)
    ]
    among = among or DECKS_IN_HISTORY
    return MixAnswer(estimates, cards, series, results, among, threshold, budget is not None)


def _check_threshold(threshold: float) -> None:
    least, most = THRESHOLD_RANGE
    if not (isinstance(threshold, float | int) and least <= threshold <= most):
        raise Refusal(
            f"it cannot be {threshold!r}.",
            f"Give the distance that counts as mixed, from {least} to {most}; the seven-shuffle "
            f"rule's is {THRESHOLD}.",
            place=InOption("threshold"),
        )


def _count_of_decks(given: float | str) -> float:
    with suppress(ValueError):
        count = float(re.sub(r",(?=\d{3}\b)", "", str(given)))
        if 2 <= count <= MOST_AMONG and count.is_integer():
            return count
    raise Refusal(
        f"Cannot count matches among {given!r} decks.",
        "Give a whole number from 2 to 1e100, like 1,000,000 or 1e20.",
    )


def _result(
    study: MixingStudy,
    series: Series,
    lab: Lab,
    measures: Mapping[str, Measure],
    wanted: _Wanted,
    proved: Proved | None,
    needed: RifflesNeeded | None,
) -> MixResult:
    def begin(step: str) -> None:
        lab.progress.begin(f"{study.estimate.name}: {step}")

    def shown(changed: MixingStudy, count: int) -> Mixing:
        return mixing_after(changed, count, proved if changed is study else None)

    for count in series.counts:
        begin(f"mixing after {'riffle' if series.is_plain else 'round'} {count}")
        study.after(count)
    begin("the bounds on the count")
    proved = best_brackets(study, series.counts, proved, needed)
    mixings = [shown(study, count) for count in series.counts]
    leading = headline_count(study, mixings, wanted.threshold, proved if wanted.budget else None)
    headline = headline_of(study, leading, wanted.threshold, proved, needed)
    figures = {}
    for name, measure in measures.items():
        begin(name)
        figures[name] = {count: measure(study, count) for count in series.counts}
    enough = needed.deck.enough if needed and needed.deck else None
    advice = advise(study, leading, begin, enough, shown) if wanted.advice else None
    return MixResult(study.estimate, headline, mixings, figures, advice)
