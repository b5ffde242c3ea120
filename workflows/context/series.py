"""What is shuffled in a question: some riffles, or a routine done some number of times."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike

from rifflelab.collect.questions.routine_file import load_routines
from rifflelab.comparison.mixing.deck_verdict import MAX_RIFFLES
from rifflelab.models.options import MOST_GRAB_SD, USUAL_GRAB_SD, Counts, ShuffleOptions
from rifflelab.models.refusal import Either, Give, InOption, LeaveOut, Refusal, RunCommand
from rifflelab.models.routines.named import NamedRoutine, RoutineBook
from rifflelab.models.routines.parse import read_routine
from rifflelab.models.routines.routine import MAX_STEPS, ONE_RIFFLE, Routine
from rifflelab.models.routines.steps.packets import ASSUMED
from rifflelab.models.shuffles import RIFFLE, a_shuffle, shuffle_named
from rifflelab.models.user_files import user_path

USUAL_PACKET_SHUFFLES = "5,10,20"


@dataclass(frozen=True)
class Series:
    unit: Routine
    counts: Sequence[int]
    """How many times the unit is done, rising. Empty if the question should choose."""
    grab_sd: float = USUAL_GRAB_SD

    @property
    def is_plain(self) -> bool:
        """Riffles and nothing else."""
        return self.unit == ONE_RIFFLE

    def or_counts(self, usual: Sequence[int]) -> "Series":
        return replace(self, counts=self.counts or usual)

    def record(self, count: int, cards: int) -> dict[str, object]:
        """The keys that say what a result comes after."""
        whole = self.unit.repeated(count)
        riffles = whole.riffles_by_size(cards).total()
        return {"riffles": riffles, "routine": str(whole) if count else "", "repeats": count}


RIFFLES_ALONE = Series(ONE_RIFFLE, ())


def series_asked(asked: ShuffleOptions, fewest: int = 1) -> Series:
    """`fewest` is 0 for a question that has an answer with no shuffle at all."""
    grab_sd, house = _grab_sd(asked.grab_sd), house_routines(asked)
    if asked.shuffle is not None and (shuffle := shuffle_named(asked.shuffle)) != RIFFLE:
        asked = _as_a_routine(shuffle, asked)
    if asked.routine is None:
        if house and asked.riffles is None:
            raise Refusal(
                "None of the house's routines is chosen.", Give("routine", tuple(house)[:5])
            )
        if asked.repeats is not None:
            mend = Either((Give("routine", then="too"), Give("riffles", then="instead")))
            raise Refusal("there is no routine to count.", mend, place=InOption("repeats"))
        return Series(ONE_RIFFLE, _counts(asked.riffles, "riffles", fewest, MAX_RIFFLES), grab_sd)
    if asked.riffles is not None:
        raise Refusal(
            "A question takes riffles or a routine, not both.",
            LeaveOut("riffles", then="and put them in the routine"),
            Give("routine", "riffle*3 cut", when="For three riffles and a cut"),
            Give("repeats", when="To do the whole routine several times"),
        )
    unit, times = read_routine(asked.routine, house, grab_sd)
    if asked.repeats is None:
        return Series(unit, [times], grab_sd)
    unit = unit.repeated(times)
    counts = _counts(asked.repeats, "repeats", fewest, MAX_STEPS // len(unit.steps))
    return Series(unit, counts, grab_sd)


def house_routines(asked: ShuffleOptions) -> RoutineBook:
    given = asked.routines
    if isinstance(given, str | PathLike):
        return load_routines(user_path(given))
    if given is None:
        return {}
    if isinstance(given, Mapping) and all(isinstance(one, NamedRoutine) for one in given.values()):
        return given
    raise Refusal("it must be the path of a file.", place=InOption("routines"))


def _grab_sd(given: float | str | None) -> float:
    if given is None:
        return USUAL_GRAB_SD
    with suppress(ValueError):
        if 0 <= (cards := float(str(given))) <= MOST_GRAB_SD:
            return cards
    mend = f"Give a number of cards from 0 to {MOST_GRAB_SD}, like 2 or 1.5."
    raise Refusal(f"it cannot be {given!r:.40}.", mend, place=InOption("grab_sd"))


def _as_a_routine(shuffle: str, asked: ShuffleOptions) -> ShuffleOptions:
    """A count of riffles is taken to count this shuffle."""
    if shuffle not in ASSUMED:
        audit = RunCommand(
            "audit", ("WHO",), {"shuffle": shuffle}, then="to test recordings of one"
        )
        raise Refusal(f"There is no model of {a_shuffle(shuffle)} to simulate.", audit)
    if asked.routine is not None:
        raise Refusal(
            "A question takes one shuffle or a routine, not both.",
            LeaveOut("shuffle", then="and put it in the routine"),
        )
    if asked.repeats is not None and asked.riffles is not None:
        raise Refusal("That is two counts of one shuffle.", LeaveOut("riffles"))
    counts = (each for each in (asked.repeats, asked.riffles) if each is not None)
    return ShuffleOptions(routine=shuffle, repeats=next(counts, USUAL_PACKET_SHUFFLES))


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
            mend = f"Give counts from {fewest} to {most:,}, like 3, or 3-8, or 3,5,7."
            raise Refusal(f"Cannot use {piece!r} as {what}.", mend)
        counts.update(range(first, last + 1))
    if len(counts) > MAX_RIFFLES:
        cause = f"That is {len(counts):,} counts of {what}, and a table may have {MAX_RIFFLES}."
        raise Refusal(cause, "List a few, as in 10,100,1000.")
    return sorted(counts)
