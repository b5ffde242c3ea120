"""Running proofs on a budget: each is begun from the cache, and left there."""

from collections.abc import Sequence
from math import ceil, inf
from time import monotonic

from rifflelab.comparison.mixing.exact.formulas import THRESHOLD
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.comparison.proof.annealer import MOST_CARDS, AnnealBatch
from rifflelab.comparison.proof.brackets import Proved
from rifflelab.comparison.proof.goals import Proofs, can_prove, most_pressing
from rifflelab.comparison.proof.search import Goal, search
from rifflelab.models.refusal import Either, Give, LeaveOut, Refusal
from rifflelab.workflows.context.budget import Budget
from rifflelab.workflows.context.cache import keep, recall
from rifflelab.workflows.context.lab import Lab

SECONDS_BETWEEN_SAVES = 20


def proved_before(study: MixingStudy, threshold: float = THRESHOLD) -> Proved | None:
    """What earlier runs left in the cache."""
    return kept.at_threshold(study, threshold) if (kept := kept_proofs(study)) else None


def kept_proofs(study: MixingStudy) -> Proofs | None:
    kept = recall(_key(study), Proofs) if study.cards <= MOST_CARDS and can_prove(study) else None
    return kept if kept and kept.work else None


def prove(
    studies: Sequence[MixingStudy],
    counts: Sequence[int],
    threshold: float,
    budget: Budget,
    lab: Lab,
) -> list[Proved | None]:
    """One budget is shared by all. `counts` are those that the user asked about, if any."""
    if large := [study for study in studies if study.cards > MOST_CARDS and can_prove(study)]:
        raise Refusal(
            f"A proof handles decks of up to {MOST_CARDS} cards, not {large[0].cards}.",
            Either((Give("cards", how="fewer"), LeaveOut("prove", then="for lower bounds alone"))),
        )
    proofs: dict[str, Proofs] = {}
    goals: list[Goal] = []
    for study in studies:
        if can_prove(study) and (key := _key(study)) not in proofs:
            lab.progress.step(f"{study.estimate.name}: quick tests")
            # A fixed amount of work starts afresh, or it could not be repeated.
            proofs[key] = (None if budget.is_work else recall(key, Proofs)) or Proofs()
            goals += proofs[key].goals(study, counts, threshold)
    if goals:
        _spend(budget, goals, proofs, lab)
    return [
        proofs[_key(study)].proved(threshold, budget.stop.is_set()) if can_prove(study) else None
        for study in studies
    ]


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
            lab.progress.bracket(*most_pressing(goals))
        if monotonic() - saved > SECONDS_BETWEEN_SAVES:
            saved = monotonic()
            _save(proofs)
        return not budget.stop.is_set() and (budget.is_work or spent < budget.seconds)

    search(goals, goes_on, budget.seconds if budget.is_work else inf)
    if budget.seconds:  # or looking at a proof would pass for adding to it
        _save(proofs)


def _save(proofs: dict[str, Proofs]) -> None:
    for key, found in proofs.items():
        keep(key, found.merged(recall(key, Proofs) or Proofs()))


def _key(study: MixingStudy) -> str:
    return f"proof {study.fingerprint}"
