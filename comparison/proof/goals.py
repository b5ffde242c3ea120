"""What there is to prove about an estimate: its model, and the two extremes of its fit."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from rifflelab.comparison.mixing.deck_verdict import verdict_as_fitted
from rifflelab.comparison.mixing.exact.formulas import THRESHOLD
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.comparison.proof.brackets import Proof, Proved
from rifflelab.comparison.proof.search import Goal
from rifflelab.models.interval import TAIL
from rifflelab.models.routines.routine import ONE_RIFFLE


def can_prove(study: MixingStudy) -> bool:
    """Whether the annealer has anything to add to the formulas."""
    return bool(study.unit.riffles_in_a_row) and not study.is_gsr and not study.laws(1)


@dataclass
class Proofs:
    """All that has been shown about one estimate."""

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

    def at_threshold(self, study: MixingStudy, threshold: float) -> Proved:
        """Whatever threshold they were made for."""
        study = study.of_routine(ONE_RIFFLE)
        _run_quick_tests(study, self.fitted, threshold)
        for draw, proof in self.extremes.items():
            if max(proof.tested.values()) <= threshold:  # it was made for a lower threshold
                _run_quick_tests(study.of_draw(draw), proof, threshold)
        return self.proved(threshold)

    def goals(self, study: MixingStudy, counts: Sequence[int], threshold: float) -> list[Goal]:
        """Run the quick tests, and leave the rest to the annealer. `counts` are of rounds."""
        asked = sorted({study.unit.repeated(count).riffles_in_a_row for count in counts})
        study, stream = study.of_routine(ONE_RIFFLE), study.stream.at("prove")
        _run_quick_tests(study, self.fitted, threshold, *asked)
        goals = [Goal(study.model.table(study.cards), self.fitted, threshold, stream, asked)]
        if study.draws and not self.extremes:
            self.extremes = {draw: Proof() for draw in _extreme_draws(study)}
        for draw, proof in self.extremes.items():
            _run_quick_tests(study.of_draw(draw), proof, threshold)
            table = study.draws[draw].table(study.cards)
            goals.append(Goal(table, proof, threshold, stream.at("draw", draw), is_extreme=True))
        return goals


def most_pressing(goals: Sequence[Goal]) -> tuple[int, float, float]:
    """The count that the work is mainly for, and its two bounds so far."""
    main = (goal for goal in goals if not goal.is_extreme)
    goal = max(main, key=lambda each: max(each.shares().values(), default=0))
    count = goal.proof.verdict(goal.threshold).at_least
    lower, upper = goal.proof.bracket(count)
    return count, lower, upper or 1.0


def _run_quick_tests(study: MixingStudy, proof: Proof, threshold: float, *asked: int) -> None:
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
