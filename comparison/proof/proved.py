"""A proof's findings, laid over what the quick tests found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rifflelab.comparison.mixing import Mixing, MixingStudy
from rifflelab.comparison.proof.proof import Proof
from rifflelab.comparison.verdict import LOOK_AHEAD, MAX_RIFFLES, Verdict, verdict_as_fitted
from rifflelab.models.routine import ONE_RIFFLE

ALLOWANCE = 3
"""Other counts take their share of a budget, and early guesses run low."""


@dataclass(frozen=True)
class Proved:
    """For riffles and nothing else, under the model as fitted."""

    proof: Proof
    extremes: Sequence[Proof]
    """For one of the best-mixing draws of a fit, and one of the worst."""
    threshold: float
    was_stopped: bool = False

    @property
    def verdict(self) -> Verdict:
        verdict = self.proof.verdict(self.threshold)
        return replace(verdict, gave_up=verdict.at_least > MAX_RIFFLES)

    @property
    def verdicts_at_extremes(self) -> list[Verdict]:
        verdicts = (proof.verdict(self.threshold) for proof in self.extremes)
        return sorted(verdicts, key=lambda each: (each.at_least, each.enough or MAX_RIFFLES))

    @property
    def seconds_to_settle(self) -> float | None:
        """A rough guess, for two ordinary cores. None if it is settled, or nothing was tried."""
        verdict = self.verdict
        count = verdict.enough - 1 if verdict.enough else verdict.at_least
        if count < verdict.at_least:
            return None
        work = self.proof.work_to_settle(count, self.threshold)
        return work and ALLOWANCE * work

    def mixing(self, study: MixingStudy, count: int) -> Mixing:
        """No step before or after some riffles in a row can undo their work."""
        quick = study.after(count)
        lower, upper = self.proof.bracket(study.unit.repeated(count).riffles_in_a_row)
        lower = max(quick.lower_as_fitted, lower if study.unit == ONE_RIFFLE else 0)
        # A routine's own lower bound may pass an upper one that has missed.
        uppers = [each for each in (quick.upper, upper) if each is not None and each >= lower]
        return replace(quick, lower=lower, lower_as_fitted=lower, upper=min(uppers, default=None))

    def verdict_for(self, study: MixingStudy) -> Verdict:
        """In rounds of the study's routine."""
        if study.unit == ONE_RIFFLE:
            return self.verdict
        quick, needed = verdict_as_fitted(study, self.threshold), self.verdict.enough
        if quick.gave_up or needed is None:
            return quick
        later = range(quick.at_least, quick.enough or quick.at_least + LOOK_AHEAD)
        enough = (each for each in later if study.unit.repeated(each).riffles_in_a_row >= needed)
        return replace(quick, enough=next(enough, quick.enough))
