"""How many repeats of a routine a deck needs: the fewest that no test rules out."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain, count
from math import ceil, lcm

from scipy.sparse.csgraph import connected_components

from rifflelab.comparison.engine.uncertainty import across_draws
from rifflelab.comparison.mixing.bounds.counting import share_within_reach
from rifflelab.comparison.mixing.exact.formulas import THRESHOLD, gsr_riffles_needed
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.models.routines.routine import MAX_STEPS, Routine

MAX_RIFFLES = 64
MAX_OTHER_STEPS = 5000
"""How far the search goes for a routine with no riffle in it, such as the overhand."""
CLOSE_ENOUGH = 0.04
"""Among hundreds of repeats, the search stops within this share of the crossing."""
LOOK_AHEAD = 8
"""How many more repeats are tried for an upper bound that settles it."""


@dataclass(frozen=True)
class DeckVerdict:
    at_least: int
    """Fewer repeats than this leave a distance above the threshold."""
    enough: int | None
    is_exact: bool = False
    gave_up: bool = False
    """Even the most repeats that were searched are too few."""
    cycle: int | None = None
    """For a routine with nothing random in it: this many repeats restore the deck."""

    def record(self) -> dict[str, object]:
        cycle = {"cycle": self.cycle} if self.cycle else {}
        return {"at_least": self.at_least, "enough": self.enough, **cycle}


def most_searched(unit: Routine) -> int:
    most = MAX_RIFFLES // unit.riffles if unit.riffles else MAX_OTHER_STEPS // len(unit.steps)
    return max(min(most, MAX_STEPS // len(unit.steps)), 1)


def usual_count(study: MixingStudy) -> int:
    """A guess at the verdict: what GSR needs, or a tenth of the search where nobody riffles."""
    if study.unit.riffles:
        return ceil(gsr_riffles_needed(study.cards) / study.unit.riffles)
    return ceil(most_searched(study.unit) / 10)


def verdict_of(study: MixingStudy, threshold: float = THRESHOLD) -> DeckVerdict:
    """Distance never rises with another repeat, so the crossing can be searched for."""
    most = most_searched(study.unit)
    if study.unit.is_fixed(study.cards):
        return DeckVerdict(most + 1, None, gave_up=True, cycle=_cycle_length(study))
    unmixed, undecided, probe = 0, most + 1, _first_probe(study, most, threshold)
    # Most hands are within two riffles of the first probe; other shuffles may be far from it.
    steps = chain([1], (2**power for power in count()))
    while undecided - unmixed > max(1, CLOSE_ENOUGH * unmixed) or unmixed < most < undecided:
        probe = min(max(probe, unmixed + 1), undecided - 1)
        step = next(steps) if study.unit.riffles else probe
        if _is_too_few(study, probe, threshold):
            unmixed, probe = probe, min(probe + step, most)
        else:
            undecided, probe = probe, probe - step
        if not unmixed < probe < undecided:
            probe = (unmixed + undecided) // 2
    later = range(unmixed + 1, min(unmixed + LOOK_AHEAD, most) + 1)
    enough = (m for m in later if (upper := study.upper(m)) is not None and upper <= threshold)
    is_exact = len(study.laws(min(unmixed + 1, most))) == 1
    return DeckVerdict(unmixed + 1, next(enough, None), is_exact, gave_up=unmixed == most)


def verdict_as_fitted(study: MixingStudy, threshold: float) -> DeckVerdict:
    """Taking the fitted model as true, which can only raise a lower bound."""
    verdict, most = verdict_of(study, threshold), most_searched(study.unit)
    at_least = verdict.at_least
    while at_least <= most and study.after(at_least).lower_as_fitted > threshold:
        at_least += 1
    return replace(verdict, at_least=at_least, gave_up=at_least > most)


def _cycle_length(study: MixingStudy) -> int:
    """A fixed routine moves the cards in cycles, and restores the deck when all come round."""
    _, cycle_of_card = connected_components(study.landings(1).chances[0])
    return lcm(*Counter(cycle_of_card).values())


def _first_probe(study: MixingStudy, most: int, threshold: float) -> int:
    """From what GSR needs; with no riffle, the first power of two that is not plainly too few."""
    if study.unit.riffles:
        return _first_past_counting(study, usual_count(study), most, threshold)
    probe = 1
    while probe < most and _is_plainly_too_few(study, probe, threshold):
        probe *= 2
    return probe


def _first_past_counting(study: MixingStudy, first: int, most: int, threshold: float) -> int:
    """Neat hands may need dozens of riffles, and counting finds that far sooner than bets do."""
    while first < most and not study.laws(first) and _counting_rules_out(study, first, threshold):
        first += 1
    return first


def _counting_rules_out(study: MixingStudy, count: int, threshold: float) -> bool:
    return study.counting.bound(study.unit.repeated(count), threshold).lower > threshold


def _is_too_few(study: MixingStudy, count: int, threshold: float) -> bool:
    if laws := study.laws(count):
        return across_draws([law.distance for law in laws]).low > threshold
    return (
        _is_plainly_too_few(study, count, threshold)
        or (study.unit.riffles > 0 and _counting_rules_out(study, count, threshold))
        or study.after(count).lower > threshold
    )


def _is_plainly_too_few(study: MixingStudy, count: int, threshold: float) -> bool:
    """By the tests that need no simulation."""
    out_of_reach = 1 - share_within_reach(study.unit.repeated(count), study.cards)
    return max(out_of_reach, study.landings(count).bound().lower) > threshold
