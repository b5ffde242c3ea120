"""`mix --prove`: brackets for each estimate, begun from the cache and left there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil, inf
from time import monotonic

import numpy as np

from rifflelab.comparison.mixing.exact.gsr import THRESHOLD
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.comparison.mixing.verdict import verdict_as_fitted
from rifflelab.comparison.proof.annealer import MOST_CARDS
from rifflelab.comparison.proof.batch import AnnealBatch
from rifflelab.comparison.proof.brackets import Proof, Proved
from rifflelab.comparison.proof.search import Goal, search
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import TAIL
from rifflelab.models.refusal import Refusal
from rifflelab.workflows.context.budget import Budget
from rifflelab.workflows.context.cache import keep, recall
from rifflelab.workflows.context.lab import Lab

SECONDS_BETWEEN_SAVES = 20


@dataclass
class Proofs:
    """What is cached for one estimate."""

    fitted: Proof = field(default_factory=Proof)
    extremes: dict[int, Proof] = field(default_factory=dict)
    """For one of the best-mixing draws of the fit, then one of the worst, by the draw's number."""

    @property
    def work(self) -> float:
        return sum(proof.work for proof in (self.fitted, *self.extremes.values()))

    def merged(self, other: "Proofs") -> "Proofs":
        extremes = {
            draw: proof.merged(other.extremes.get(draw, Proof()))
            for draw, proof in self.extremes.items()
        }
        return Proofs(self.fitted.merged(other.fitted), extremes)

    def proved(self, threshold: float, was_stopped: bool = False) -> Proved:
        return Proved(self.fitted, list(self.extremes.values()), threshold, was_stopped)


def can_prove(study: MixingStudy) -> bool:
    """Whether the annealer has anything to add to the formulas."""
    return bool(study.unit.riffles_in_a_row) and not study.is_gsr and not study.laws(1)


def proved_before(study: MixingStudy) -> Proved | None:
    """What earlier runs left in the cache, read at the usual threshold."""
    kept = recall(_key(study), Proofs) if study.cards <= MOST_CARDS and can_prove(study) else None
    if kept is None or not kept.work:
        return None
    _run_quick_tests(study.of_riffles_alone(), kept.fitted, THRESHOLD, ())
    for draw, proof in kept.extremes.items():
        if max(proof.tested.values()) <= THRESHOLD:  # it was made for a lower threshold
            _run_quick_tests(study.of_riffles_alone().of_draw(draw), proof, THRESHOLD, ())
    return kept.proved(THRESHOLD)


def prove(
    subjects: Mapping[MixingStudy, Estimate],
    counts: Sequence[int],
    threshold: float,
    budget: Budget,
    lab: Lab,
) -> list[Proved | None]:
    """One budget is shared by all. `counts` are those that the user asked about, if any."""
    if large := [study for study in subjects if study.cards > MOST_CARDS and can_prove(study)]:
        raise Refusal(
            f"--prove handles decks of up to {MOST_CARDS} cards, not {large[0].cards}. Give fewer "
            "--cards, or leave out --prove for lower bounds alone."
        )
    proofs: dict[str, Proofs] = {}
    goals: list[Goal] = []
    for study, estimate in subjects.items():
        if can_prove(study) and (key := _key(study)) not in proofs:
            lab.progress.expect(1)
            lab.progress.begin(f"{estimate.name}: quick tests")
            # A fixed amount of work starts afresh, or it could not be repeated.
            proofs[key] = (None if budget.is_work else recall(key, Proofs)) or Proofs()
            asked = {study.unit.repeated(count).riffles_in_a_row for count in counts}
            goals += _goals(study.of_riffles_alone(), proofs[key], sorted(asked), threshold)
    if goals:
        _spend(budget, goals, proofs, lab)
    return [
        proofs[_key(study)].proved(threshold, budget.stop.is_set()) if can_prove(study) else None
        for study in subjects
    ]


def _goals(study: MixingStudy, proofs: Proofs, asked: list[int], threshold: float) -> list[Goal]:
    stream, cards = study.stream.at("prove"), study.cards
    _run_quick_tests(study, proofs.fitted, threshold, asked)
    goals = [Goal(study.model.table(cards), proofs.fitted, threshold, stream, asked)]
    if study.draws and not proofs.extremes:
        proofs.extremes = {draw: Proof() for draw in _extreme_draws(study)}
    for draw, proof in proofs.extremes.items():
        drawn = study.of_draw(draw)
        _run_quick_tests(drawn, proof, threshold, ())
        table = drawn.model.table(cards)
        goals.append(Goal(table, proof, threshold, stream.at("draw", draw), is_aside=True))
    return goals


def _run_quick_tests(
    study: MixingStudy, proof: Proof, threshold: float, asked: Sequence[int]
) -> None:
    at_least = verdict_as_fitted(study, threshold).at_least
    for count in {max(at_least - 1, 1), at_least, at_least + 1, *asked}:
        proof.tested[count] = study.after(count).lower_as_fitted
    # The search may have ruled that count out by a formula, which `after` only simulates.
    passed = float(np.nextafter(threshold, 1))
    proof.tested[at_least - 1] = max(proof.tested.get(at_least - 1, 0), passed)


def _extreme_draws(study: MixingStudy) -> list[int]:
    """Those at the two ends of the middle 95%, ranked by their worst quick test."""
    count = verdict_as_fitted(study, THRESHOLD).at_least  # where the tests see most difference
    edges = np.max([bound.by_draw for bound in study.bounds(count) if bound.by_draw], axis=0)
    ranked, outside = np.argsort(edges, kind="stable"), int(TAIL * len(edges))
    return [int(ranked[outside]), int(ranked[-1 - outside])]


def _spend(budget: Budget, goals: list[Goal], proofs: dict[str, Proofs], lab: Lab) -> None:
    if budget.seconds and not budget.stop.is_set():
        lab.progress.expect(ceil(budget.seconds) + 1)
        lab.progress.begin("Starting the annealer (the first run also compiles)")
        AnnealBatch(goals[0].table, 1, 1, False, goals[0].stream).run()  # off the clock
    began = saved = monotonic()
    shown = 0

    def goes_on(work: float) -> bool:
        nonlocal saved, shown
        spent = work if budget.is_work else monotonic() - began
        while shown < min(spent, budget.seconds):
            shown += 1
            lab.progress.begin(_so_far(goals))
        if monotonic() - saved > SECONDS_BETWEEN_SAVES:
            saved = monotonic()
            _save(proofs)
        return not budget.stop.is_set() and (budget.is_work or spent < budget.seconds)

    search(goals, goes_on, budget.seconds if budget.is_work else inf)
    _save(proofs)


def _so_far(goals: list[Goal]) -> str:
    main = [goal for goal in goals if not goal.is_aside]
    goal = max(main, key=lambda each: max(each.shares().values(), default=0))
    count = goal.proof.verdict(goal.threshold).at_least
    lower, upper = goal.proof.bracket(count)
    return f"After {count}: {lower:.2f} to {upper or 1:.2f}. Stopping keeps it"


def _save(proofs: dict[str, Proofs]) -> None:
    for key, found in proofs.items():
        keep(key, found.merged(recall(key, Proofs) or Proofs()))


def _key(study: MixingStudy) -> str:
    draws = [draw.values.tolist() for draw in study.draws]
    return f"proof {study.stream.seed} {study.model.table(study.cards).fingerprint} {draws}"
