"""Reading a routine.

routine = item, item, ...        apart by spaces, commas or "then"
item    = NAME[:SETTING][*COUNT] | (routine)[*COUNT]
"""

import re
from dataclasses import replace
from difflib import get_close_matches

from rifflelab.models.refusal import Refusal
from rifflelab.models.routines.routine import Routine
from rifflelab.models.routines.steps.catalogue import STEPS
from rifflelab.models.scanner import Scanner

_NO_WASH = "A wash is not modelled"
NAMED_ROUTINES = {
    "poker-room": (
        "riffle*2 box riffle cut",
        f"{_NO_WASH}, and a poker room may wash the cards before this routine.",
    ),
}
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
}
_TWO_WORDS = "(?:in|out) faro|poker room|pile deal|shelf machine"
_STEP = rf"({_TWO_WORDS}|[a-z][a-z_-]*)(?::([^\s,;*\u00d7()]*)|\(([\d.]+)\))?"
_COUNT = r"\s*(?:[*\u00d7]|x(?=\s*\d))\s*([^\s,;*()]*(?:,\d+)*)"
_BETWEEN = r"(?:[\s,;]|then\b)*"


def read_routine(text: str) -> tuple[Routine, int]:
    """The routine as a unit and its repeats: `overhand*500` is one overhand, 500 times."""
    if not isinstance(text, str):
        raise Refusal(f"{text!r} is not a routine.", "Give one as text, like 'riffle*2 cut'.")
    shorten = ", with counts and brackets as in (riffle cut)*5"
    return _Reader(text, "the routine", shorten).routine()


class _Reader(Scanner):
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
        start = self.at
        if not (found := self.take_sign(_STEP)):
            self.refuse(start, "a step was expected.", "Its count comes after it, as in riffle*3.")
        name, setting = re.sub("[ _]", "-", found[1].lower()), found[3] or found[2]
        name = _OTHER_NAMES.get(name, name)
        if name in NAMED_ROUTINES:
            if setting is not None:
                self.refuse(found.end(1), f"{name} takes no setting.")
            steps, remark = NAMED_ROUTINES[name]
            remarks = (f"{name} is {steps}. {remark}",)
            return replace(read_routine(steps)[0], spelling=name, remarks=remarks)
        if name not in STEPS:
            self.refuse(start, *_unknown(name), width=len(found[1]))
        kind = STEPS[name]
        try:
            return Routine((kind.usual if setting is None else kind.with_setting(setting.lower()),))
        except ValueError:
            self.refuse(found.end(1), f"{name} takes {kind.setting}.")


def _unknown(name: str) -> tuple[str, str]:
    """The cause, and the mend."""
    if name in ("wash", "scramble", "smoosh"):
        mend = "Leave it out, or write uniform to suppose that it is perfect."
        return f"{_NO_WASH.lower()}.", mend
    names = [*STEPS, *NAMED_ROUTINES]
    close = get_close_matches(name, names, n=1)
    mend = f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(names)}."
    if name in ("in", "out"):
        mend = f"Write it as one word, {name}-faro."
    return f"there is no step called {name!r}.", mend
