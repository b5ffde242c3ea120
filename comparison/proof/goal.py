"""What a search wants to know about one model, and so which counts deserve its time."""

from collections.abc import Sequence
from dataclasses import dataclass

from rifflelab.comparison.mixing import FAR_FROM_UNIFORM
from rifflelab.comparison.proof.annealer import MOST_RIFFLES
from rifflelab.comparison.proof.batch import Batch, Estimates
from rifflelab.comparison.proof.evidence import Evidence
from rifflelab.comparison.proof.proof import Proof
from rifflelab.comparison.runner import Stream
from rifflelab.comparison.verdict import Verdict
from rifflelab.models.table import RiffleTable

FURTHER_ON = (0, 1, 2, 4, 8)
"""While the verdict is open, these many more riffles than the least are tried."""
OPEN, ASKED, ENOUGH, NEARBY, ASIDE = 8, 8, 2, 1, 2
"""Claims on the time, for each unit of a bracket's width, up to WIDEST."""
WIDEST = 0.2
WORTH_A_BET = 0.01


def counts_around(verdict: Verdict) -> range:
    """From the last that is too few to the one after enough."""
    return range(max(verdict.at_least - 1, 1), (verdict.enough or verdict.at_least + 1) + 2)


@dataclass(frozen=True, eq=False)
class Goal:
    table: RiffleTable
    proof: Proof
    threshold: float
    stream: Stream
    asked: Sequence[int] = ()
    """Counts to tighten. With none, those around the verdict are."""
    is_aside: bool = False
    """Only the verdict matters, and it matters less."""

    def shares(self) -> dict[int, float]:
        """How the time should be split among counts."""
        verdict, claims = self.proof.verdict(self.threshold), {}
        if not self.is_aside:
            claims = dict.fromkeys(self.asked, ASKED) or {
                count: ENOUGH if count == verdict.enough else NEARBY
                for count in counts_around(verdict)
            }
        claims = {n: claim for n, claim in claims.items() if self.proof.lower(n) < FAR_FROM_UNIFORM}
        for rank, count in enumerate(_open_counts(verdict)):
            claim = (ASIDE if self.is_aside else OPEN) / 2**rank
            claims[count] = max(claim, claims.get(count, 0))
        return {
            count: claim * min(self.proof.bracket(count).width, WIDEST)
            for count, claim in claims.items()
            if count <= MOST_RIFFLES
        }

    def work_at(self, count: int) -> float:
        return self.proof.annealed[count].work if count in self.proof.annealed else 0.0

    def batch(self, count: int, ahead: int) -> Batch:
        evidence = self.proof.annealed.setdefault(count, Evidence(count))
        lower, upper = self.proof.bracket(count)
        is_open = lower <= self.threshold < (upper or 1)
        to_beat = self.threshold - WORTH_A_BET if is_open else lower + WORTH_A_BET
        return evidence.batch(
            self.table, ahead, evidence.outlook.guess(lower) > to_beat, self.stream
        )

    def add(self, batch: Batch, found: Estimates) -> None:
        self.proof.annealed[batch.riffles].add(batch, found, self.proof.lower(batch.riffles))
        self.proof.bracket(batch.riffles)  # raises if the bounds contradict each other


def _open_counts(verdict: Verdict) -> list[int]:
    counts = {verdict.at_least + more for more in FURTHER_ON}
    if verdict.enough is None:
        return sorted(counts)
    return sorted({*counts, verdict.enough - 1} & {*range(verdict.at_least, verdict.enough)})
