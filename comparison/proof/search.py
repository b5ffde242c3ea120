"""Spending work on proofs, batch by batch, wherever it is most wanted.

Each batch is chosen in the light of the earlier ones, taken strictly in order. So the same work
gives the same brackets, however many workers there are and whichever of them finishes first.
"""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from math import inf
from typing import NamedTuple

from rifflelab.comparison.proof.batch import USUAL_WORK, Batch, Estimates
from rifflelab.comparison.proof.goal import Goal
from rifflelab.comparison.workers import workers

SHARE_AHEAD = 1 / 10
"""Work that is handed out before its forerunners are back, as a share of the work done."""
FEWEST_AHEAD, MOST_AHEAD = 4, 512
PATIENCE = 0.1
"""Seconds between two askings of whether to go on."""


class _Job(NamedTuple):
    goal: Goal
    batch: Batch
    future: Future[Estimates]


def search(goals: Sequence[Goal], goes_on: Callable[[float], bool], most_work: float = inf) -> None:
    """Add to each goal's proof until `goes_on(work done)` is false, or `most_work` is done."""
    jobs: deque[_Job] = deque()
    done = handed_out = 0.0
    with workers() as pool:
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


def _next(goals: Sequence[Goal], jobs: deque[_Job]) -> tuple[Goal, Batch] | None:
    """For the count that is furthest behind its share."""

    def ahead(goal: Goal, count: int) -> list[float]:
        return [job.batch.work for job in jobs if job.goal is goal and job.batch.riffles == count]

    needs = {
        (goal, count): share / (goal.work_at(count) + sum(ahead(goal, count)) + USUAL_WORK)
        for goal in goals
        for count, share in goal.shares().items()
    }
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
