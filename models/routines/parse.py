"""Reading a routine.

routine = item, item, ...        apart by spaces, commas or "then"
item    = step[*COUNT] | (routine)[*COUNT]
step    = NAME[:SETTING] | zones[:GRAB](routine) | ladder[:GRAB](routine)
"""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches

from rifflelab.models.options import USUAL_GRAB_SD
from rifflelab.models.refusal import Give, Mend, Refusal
from rifflelab.models.routines.named import RoutineBook, known_routines, routine_name
from rifflelab.models.routines.routine import Routine
from rifflelab.models.routines.steps.by_eye import ByEye
from rifflelab.models.routines.steps.catalogue import STEPS
from rifflelab.models.routines.steps.grabs import MOST_GRAB, GrabPass
from rifflelab.models.scanner import Scanner

MOST_NESTED_PASSES = 2
MOST_NESTED_NAMES = 5
_OTHER_NAMES = {
    "poker": "poker-room",
    "mash": "riffle",
    "outfaro": "out-faro",
    "faro-out": "out-faro",
    "infaro": "in-faro",
    "faro-in": "in-faro",
    "pile-deal": "pile",
    "piles": "pile",
    "shelf-machine": "shelf",
    "random": "uniform",
    "zone": "zones",
    "step-ladder": "stepladder",
    "top-third": "move-top",
    "bottom-third": "move-bottom",
}
_TWO_WORDS = "(?:in|out) faro|poker room|pile deal|shelf machine|step ladder|(?:top|bottom) third"
_NAME = rf"{_TWO_WORDS}|[a-z][a-z_-]*(?:(?<=-)[0-9]+)?"
_SETTING = r"(?::([^\s,;*\u00d7()]*)|\(([\d.]+)\))?"
_COUNT = r"\s*(?:[*\u00d7]|x(?=\s*\d))\s*([^\s,;*()]*(?:,\d+)*)"
_BETWEEN = r"(?:[\s,;]|then\b)*"


def read_routine(
    text: str, house: RoutineBook | None = None, grab_sd: float = USUAL_GRAB_SD
) -> tuple[Routine, int]:
    """The routine as a unit and its repeats: `overhand*500` is one overhand, 500 times."""
    if not isinstance(text, str):
        raise Refusal(f"{text!r} is not a routine.", "Give one as text, like 'riffle*2 cut'.")
    return _Reader(text, _Scope({**known_routines(), **(house or {})}, grab_sd)).routine()


def is_taken(name: str) -> bool:
    """Whether a routine already has a meaning for this word."""
    return name in (*STEPS, *_OTHER_NAMES, *known_routines(), "then", "x")


@dataclass(frozen=True)
class _Scope:
    """What holds where a step is read."""

    book: RoutineBook
    grab_sd: float
    grab: str | None = None
    """For a pass that names none, as the 39 of `stepladder:39`."""
    passes: int = 0
    """How many zones and ladders the step lies within."""
    names: tuple[str, ...] = ()
    """The named routines that it lies within, outermost first."""


class _Reader(Scanner):
    def __init__(self, text: str, scope: _Scope) -> None:
        place = f"the routine {scope.names[-1]}" if scope.names else "the routine"
        super().__init__(text, place, ", with counts and brackets as in (riffle cut)*5")
        self.scope = scope

    def routine(self, opened_at: int | None = None) -> tuple[Routine, int]:
        items, start = [], self.at
        while self.take_sign(_BETWEEN) and self.text[self.at : self.at + 1] not in ("", ")"):
            items.append(self._item())
        is_closed = not self.is_done
        if is_closed and opened_at is None:
            self.refuse(self.at, "this bracket was never opened.", "Remove it.", width=1)
        if opened_at is not None and not is_closed:
            self.refuse(opened_at, "this bracket is never closed.", "Add a ) after it.", width=1)
        if not items:
            self.refuse(
                start, "there is no step here.", "Write one, as in riffle*2 box riffle cut."
            )
        if len(items) == 1:
            return items[0]
        parts = [unit.repeated(times) for unit, times in items]
        whole = Routine(
            tuple(step for part in parts for step in part.steps),
            " ".join(map(str, parts)),
            tuple(dict.fromkeys(remark for part in parts for remark in part.remarks)),
            max(part.decks or 0 for part in parts) or None,
        )
        return whole.repeated(1), 1

    def _item(self) -> tuple[Routine, int]:
        start = self.at
        if self.text[start] == "(":
            self.at += 1
            unit, times = self.routine(opened_at=start)
            self.at += 1
        else:
            unit, times = self._step(), 1
        if count := self.take_sign(_COUNT):
            if not re.fullmatch(r"[0-9]{1,9}", count[1]) or not int(count[1]):
                cause = "a count is a whole number from 1 up, with no commas, as in riffle*3."
                self.refuse(count.start(1), cause)
            times *= int(count[1])
        try:
            unit.repeated(times)
        except Refusal as refusal:
            self.refuse(start, "it is too long.", refusal.message)
        return unit, times

    def _step(self) -> Routine:
        start, book = self.at, self.scope.book
        # Only these may hold digits, or `riffle3` would be taken for a name.
        longest_first = sorted(book, key=len, reverse=True)
        named = "|".join(name.replace("-", "[ _-]") for name in longest_first)
        if not (found := self.take_sign(rf"((?:{named})(?![\w-])|{_NAME}){_SETTING}")):
            self.refuse(start, "a step was expected.", "Its count comes after it, as in riffle*3.")
        name, setting = routine_name(found[1]), found[3] or found[2]
        name = _OTHER_NAMES.get(name, name)
        if name in book:
            return self._named(name, setting, found)
        if name not in STEPS:
            self.refuse(start, *_unknown(name, book), width=len(found[1]))
        kind = STEPS[name]
        if isinstance(kind.usual, GrabPass) and setting is None:
            setting = self.scope.grab
        try:
            step = kind.usual if setting is None else kind.with_setting(setting.lower())
        except ValueError:
            self.refuse(found.end(1), f"{name} takes {kind.setting}.")
        if isinstance(step, ByEye):
            step = replace(step, sd=self.scope.grab_sd)
        return self._with_inner(step, start) if isinstance(step, GrabPass) else Routine((step,))

    def _with_inner(self, step: GrabPass, start: int) -> Routine:
        opened_at, outside = self.at, self.scope
        if not self.take_sign(r"\("):
            mend = f"Put it in brackets, as in {step.name}:{step.grab}(riffle strip riffle)."
            self.refuse(start, "it needs what is done to each pair of grabs.", mend)
        if outside.passes == MOST_NESTED_PASSES:
            cause = f"zones and ladders may be nested {MOST_NESTED_PASSES} deep, and no more."
            self.refuse(start, cause, "Write this one after the others, not inside them.")
        self.scope = replace(outside, passes=outside.passes + 1)
        unit, times = self.routine(opened_at)
        self.at, self.scope = self.at + 1, outside
        return Routine((replace(step, inner=unit.repeated(times)),), remarks=unit.remarks)

    def _named(self, name: str, grab: str | None, found: re.Match[str]) -> Routine:
        named, within = self.scope.book[name], self.scope.names
        if name in within:
            self.refuse(found.start(), f"{name} is made of itself.", "Write out its steps.")
        if len(within) == MOST_NESTED_NAMES:
            cause = f"named routines may be nested {MOST_NESTED_NAMES} deep, and no more."
            self.refuse(found.start(), cause, "Write out its steps.")

        def read(grab: str | None) -> Routine:
            scope = replace(self.scope, grab=grab, names=(*within, name))
            unit, times = _Reader(named.steps, scope).routine()
            return unit.repeated(times)

        if grab is not None and read("1") == read("2"):
            self.refuse(found.end(1), f"{name} takes no setting.")
        if grab is not None and not (grab.isdecimal() and 1 <= int(grab) <= MOST_GRAB):
            self.refuse(found.end(1), f"{name} takes the cards in a grab, as in {name}:39.")
        whole, spelling = read(grab or self.scope.grab), f"{name}:{grab}" if grab else name
        source = f", after {named.source}" * bool(named.source)
        remark = f"{spelling} is {whole}{source}. {named.remark}".strip()
        return Routine(whole.steps, spelling, (remark, *whole.remarks), named.decks or whole.decks)


def _unknown(name: str, book: RoutineBook) -> tuple[str, *tuple[Mend | str, ...]]:
    """The cause, and the mends."""
    if name in ("wash", "scramble", "smoosh"):
        mend = "Leave it out, or write uniform to suppose that it is perfect."
        return "a wash is not modelled.", mend
    cause, names = f"there is no step called {name!r}.", [*STEPS, *book]
    if name in ("in", "out"):
        return cause, f"Write it as one word, {name}-faro."
    if close := get_close_matches(name, names, n=1):
        return cause, f"Did you mean {close[0]}?"
    return cause, f"Choose from: {', '.join(names)}.", Give("routines", when="For a house's own")
