"""What holds a count of riffles back, and the one change of habit that would help most."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations
from math import ceil

import numpy as np

from rifflelab.comparison.engine.uncertainty import across_draws
from rifflelab.comparison.mixing.deck_verdict import MAX_RIFFLES
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.comparison.verdict.count import count_after, sticky_ends, textbook_count
from rifflelab.comparison.verdict.needed import RifflesNeeded
from rifflelab.comparison.verdict.remedies import FREES, Remedy, changed, remedies_for
from rifflelab.comparison.verdict.rough import rough_count
from rifflelab.models.interval import Interval
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.riffles.table import RiffleTable

NO_DIFFERENCE = 0.01
WORTH_A_SECOND_HABIT = 2
"""Riffles saved, beyond what the best single change saves."""


@dataclass(frozen=True)
class Fault:
    """The habit that a remedy mends, as one figure: see `_habit`."""

    remedy: Remedy
    figure: Interval
    textbook: float

    @property
    def is_clear(self) -> bool:
        """In spite of the fit's doubt."""
        return self.textbook not in self.figure


@dataclass(frozen=True)
class BetterWay:
    remedies: tuple[Remedy, ...]
    """One, or two where one would not do."""
    riffles: int | None
    """An estimate of what is then enough. None if that is out of reach."""


@dataclass(frozen=True)
class Diagnosis:
    textbook: int
    fault: Fault | None
    better_way: BetterWay | None


def diagnose(study: MixingStudy, needed: RifflesNeeded) -> Diagnosis:
    """Hands that may be as quick as the textbook's are told to change nothing."""
    table, textbook = study.model.table(study.cards), textbook_count(study.cards)
    better_way = _better_way(study, table, needed) if needed.at_least > textbook else None
    mends = better_way.remedies if better_way else [FREES[end] for end in sticky_ends(table)]
    faults = [_fault(study, remedy) for remedy in mends]
    fault = max(faults, key=lambda each: each.is_clear, default=None)
    return Diagnosis(textbook, fault, better_way)


def _better_way(study: MixingStudy, table: RiffleTable, needed: RifflesNeeded) -> BetterWay | None:
    @cache
    def roughly(remedies: tuple[Remedy, ...]) -> float:
        return min(rough_count(changed(table, remedies)).riffles, 2 * MAX_RIFFLES)

    wanted = [each for each in remedies_for(table) if _is_worse_than_the_textbook(table, each)]
    one, two = (min(combinations(wanted, size), key=roughly, default=()) for size in (1, 2))
    remedies = two if roughly(two) <= roughly(one) - WORTH_A_SECOND_HABIT else one
    if ceil(roughly(remedies)) >= ceil(roughly(())):
        return None
    riffles = count_after(table, remedies, study.given_stream).enough
    if riffles and needed.enough and riffles == needed.at_least:
        riffles = count_after(table, remedies, study.given_stream, narrows=True).enough
    if riffles and needed.enough and riffles >= needed.at_least:
        return None
    return BetterWay(tuple(sorted(remedies, key=lambda each: roughly((each,)))), riffles)


def _is_worse_than_the_textbook(table: RiffleTable, remedy: Remedy) -> bool:
    excess = _habit(table, remedy) - _habit(Gsr().table(table.cards), remedy)
    return (-excess if remedy is Remedy.NEATER else excess) > NO_DIFFERENCE


def _fault(study: MixingStudy, remedy: Remedy) -> Fault:
    figure = across_draws(study.on_tables(lambda table: _habit(table, remedy)), most=study.cards)
    return Fault(remedy, figure, _habit(Gsr().table(study.cards), remedy))


def _habit(table: RiffleTable, remedy: Remedy) -> float:
    """How often an end card stays, how far the cut is from the middle, or the share parted."""
    match remedy:
        case Remedy.TOP_FIRST | Remedy.BOTTOM_LAST:
            top, bottom = table.end_stays()
            return bottom if remedy is Remedy.TOP_FIRST else top
        case Remedy.EVEN_CUT:
            return float(table.cut_chances() @ np.abs(np.arange(table.cards + 1) - table.cards / 2))
    return table.parted_share()
