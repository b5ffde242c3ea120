"""What is shuffled in a question: some riffles, or a routine done some number of times."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rifflelab.comparison.mixing.verdict import MAX_RIFFLES
from rifflelab.models.refusal import Refusal
from rifflelab.models.routines.parse import read_routine
from rifflelab.models.routines.routine import MAX_STEPS, ONE_RIFFLE, Routine

Counts = int | str | Iterable[int] | None
"""One count, several, or text such as `3-8`."""


@dataclass(frozen=True)
class Series:
    unit: Routine
    counts: Sequence[int]
    """How many times the unit is done, rising. Empty if the question should choose."""

    @property
    def is_plain(self) -> bool:
        """Riffles and nothing else."""
        return self.unit == ONE_RIFFLE

    def or_counts(self, usual: Sequence[int]) -> "Series":
        return Series(self.unit, self.counts or usual)

    def record(self, count: int) -> dict[str, object]:
        """The keys that say what a result comes after."""
        whole = self.unit.repeated(count)
        return {"riffles": whole.riffles, "routine": str(whole) if count else "", "repeats": count}


def series_of(
    riffles: Counts = None, routine: str | None = None, repeats: Counts = None, fewest: int = 1
) -> Series:
    """`fewest` is 0 for a question that has an answer with no shuffle at all."""
    if routine is None:
        if repeats is not None:
            raise Refusal("--repeats counts a routine. Give --routine too, or use --riffles.")
        return Series(ONE_RIFFLE, _counts(riffles, "riffles", fewest, MAX_RIFFLES))
    if riffles is not None:
        raise Refusal(
            "Give --riffles or --routine, not both. Put the riffles in the routine, as in "
            "riffle*3 cut, or do the whole routine several times with --repeats."
        )
    unit, times = read_routine(routine)
    if repeats is None:
        return Series(unit, [times])
    unit = unit.repeated(times)
    return Series(unit, _counts(repeats, "repeats", fewest, MAX_STEPS // len(unit.steps)))


def _counts(given: Counts, what: str, fewest: int, most: int) -> list[int]:
    """Sorted, without repeats; empty for None."""
    if given is None:
        return []
    if isinstance(given, Iterable) and not isinstance(given, str):
        given = ",".join(map(str, given))
    counts: set[int] = set()
    for piece in str(given).split(","):
        found = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-\u2013]\s*(\d{1,9})\s*)?", piece)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (-1, -1)
        if not fewest <= first <= last <= most:
            raise Refusal(
                f"Cannot use {piece!r} as {what}. Give counts from {fewest} to {most:,}, "
                "like 3, or 3-8, or 3,5,7."
            )
        counts.update(range(first, last + 1))
    if len(counts) > MAX_RIFFLES:
        raise Refusal(
            f"That is {len(counts):,} counts of {what}, and a table may have {MAX_RIFFLES}. "
            "List a few, as in 10,100,1000."
        )
    return sorted(counts)
