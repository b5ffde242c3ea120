"""Spending work on proofs, batch by batch, on the counts that a verdict most needs.

Each batch is chosen in the light of the earlier ones, taken strictly in order. So the same work
gives the same brackets, however many workers there are and whichever of them finishes first.
"""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from rifflelab.comparison.engine.runner import Stream, Workers
from rifflelab.comparison.mixing.deck_verdict import DeckVerdict
from rifflelab.comparison.mixing.study import FAR_FROM_UNIFORM
from rifflelab.comparison.proof.annealer import MOST_RIFFLES, USUAL_WORK, AnnealBatch, LogRatios
from rifflelab.comparison.proof.brackets import DistanceLimits, Proof
from rifflelab.models.riffles.table import RiffleTable

FURTHER_ON = (0, 1, 2, 4, 8)
"""While the verdict is open, these many more riffles than the least are tried."""
OPEN, ASKED, ENOUGH, NEARBY, EXTREME = 8, 8, 2, 1, 2
"""A count's claim on the time, for each unit of its bracket's width up to WIDEST: if it leaves the
verdict open, was asked for, is the first that is enough, is near that, or is an extreme draw's."""
WIDEST = 0.2
WORTH_A_BET = 0.01
BOTH_WAYS_EVERY = 4
"""One batch in so many is annealed both ways even with no bet to make, to measure the noise."""
SHARE_AHEAD = 1 / 10
"""Work that is handed out before its forerunners are back, as a share of the work done."""
FEWEST_AHEAD, MOST_AHEAD = 4, 512
PATIENCE = 0.1
"""Seconds between two askings of whether to go on."""


def counts_around(verdict: DeckVerdict) -> range:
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
    is_extreme: bool = False
    """Whether it is for an extreme draw of a fit. Then only the verdict is wanted, and less."""

    def shares(self) -> dict[int, float]:
        """How the time should be split among counts."""
        verdict, claims = self.proof.verdict(self.threshold), {}
        if not self.is_extreme:
            claims = dict.fromkeys(self.asked, ASKED) or {
                count: ENOUGH if count == verdict.enough else NEARBY
                for count in counts_around(verdict)
            }
        claims = {n: claim for n, claim in claims.items() if self.proof.lower(n) < FAR_FROM_UNIFORM}
        for rank, count in enumerate(_open_counts(verdict)):
            claim = (EXTREME if self.is_extreme else OPEN) / 2**rank
            claims[count] = max(claim, claims.get(count, 0))
        return {
            count: claim * min(self.proof.bracket(count).width, WIDEST)
            for count, claim in claims.items()
            if count <= MOST_RIFFLES
        }

    def batch(self, count: int, ahead: int) -> AnnealBatch:
        """The next one for that count, after `ahead` that are not yet back."""
        limits = self.proof.annealed.setdefault(count, DistanceLimits(count))
        lower, upper = self.proof.bracket(count)
        is_open = lower <= self.threshold < (upper or 1)
        to_beat = self.threshold - WORTH_A_BET if is_open else lower + WORTH_A_BET
        number = limits.batches + ahead
        both_ways = limits.plan.guess(lower) > to_beat or number % BOTH_WAYS_EVERY == 0
        stream = self.stream.at(count, number)
        return AnnealBatch(self.table, count, limits.plan.sweeps, both_ways, stream).of_usual_size()

    def add(self, batch: AnnealBatch, found: LogRatios) -> None:
        self.proof.annealed[batch.riffles].add(batch, found, self.proof.lower(batch.riffles))
        self.proof.bracket(batch.riffles)  # raises if the bounds contradict each other


def _open_counts(verdict: DeckVerdict) -> list[int]:
    counts = {verdict.at_least + more for more in FURTHER_ON}
    if verdict.enough is None:
        return sorted(counts)
    return sorted({*counts, verdict.enough - 1} & {*range(verdict.at_least, verdict.enough)})


class _Job(NamedTuple):
    goal: Goal
    batch: AnnealBatch
    future: Future[LogRatios]


def search(goals: Sequence[Goal], goes_on: Callable[[float], bool], most_work: float = inf) -> None:
    """Add to each goal's proof until `goes_on(work done)` is false, or `most_work` is done."""
    jobs: deque[_Job] = deque()
    done = handed_out = 0.0
    with Workers() as pool:
        while goes_on(done):
            while (
                handed_out < most_work and _has_room(jobs, done) and (next_up := _next(goals, jobs))
            ):
                goal, batch = next_up
                jobs.append(_Job(goal, batch, pool.submit(batch.run)))
                handed_out += batch.work
            if not jobs:
                return
            if wait([jobs[0].future], PATIENCE).done:
                goal, batch, future = jobs.popleft()
                goal.add(batch, future.result())
                done += batch.work
        _add_finished(jobs)


def _has_room(jobs: deque[_Job], done: float) -> bool:
    """While the oldest batch runs, the other workers need at least as much to do."""
    if not FEWEST_AHEAD <= len(jobs) < MOST_AHEAD:
        return len(jobs) < MOST_AHEAD
    oldest, *later = (job.batch.work for job in jobs)
    return sum(later) < max(SHARE_AHEAD * done, 1.5 * oldest)


def _next(goals: Sequence[Goal], jobs: deque[_Job]) -> tuple[Goal, AnnealBatch] | None:
    """For the count that is furthest behind its share."""

    def ahead(goal: Goal, count: int) -> list[float]:
        return [job.batch.work for job in jobs if job.goal is goal and job.batch.riffles == count]

    def work(goal: Goal, count: int) -> float:
        done = goal.proof.annealed[count].work if count in goal.proof.annealed else 0.0
        return done + sum(ahead(goal, count)) + USUAL_WORK

    needs = {(g, n): share / work(g, n) for g in goals for n, share in g.shares().items()}
    if not needs:
        return None
    goal, count = max(needs, key=needs.__getitem__)
    return goal, goal.batch(count, len(ahead(goal, count)))


def _add_finished(jobs: deque[_Job]) -> None:
    """Within a count, none is taken past one that is unfinished: a slow batch may be unlike it."""
    held_up = set()
    for goal, batch, future in jobs:
        if future.done() and (goal, batch.riffles) not in held_up:
            goal.add(batch, future.result())
        else:
            held_up.add((goal, batch.riffles))
