"""Refusals and cautions as values: a cause, a place and mends, which a `Voice` puts into words.

A mend names an option by its Python keyword. One that reads alike everywhere, such as "Split the
file.", is a plain sentence.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import pairwise
from numbers import Integral
from pathlib import PurePath
from typing import Self


@dataclass(frozen=True)
class Mend:
    """It reads "`when`, do this `then`": "If the deck has 51, give ... to store it"."""

    _: KW_ONLY
    when: str = ""
    then: str = ""

    def around(self, action: str) -> str:
        """Nothing, if a voice has no words for the action."""
        return action and f"{self.when and f'{self.when}, '}{action} {self.then}".rstrip()


@dataclass(frozen=True)
class Give(Mend):
    """Set an option: to `value`, to one of a tuple of values, or to one that the user chooses.

    True turns a switch on. `how` qualifies a value that is left open, as in "fewer" or "another".
    """

    option: str
    value: object = None
    how: str = ""


@dataclass(frozen=True)
class Narrow(Give):
    """Set one of the filters that choose among a shuffler's recordings."""


@dataclass(frozen=True)
class NarrowOne(Narrow):
    """Likewise for one `model` alone, where a question may be put under several."""

    model: str = ""

    @property
    def narrowed_model(self) -> str:
        return f"{self.model}:{self.option}={self.value}"


@dataclass(frozen=True)
class Change(Mend):
    option: str


@dataclass(frozen=True)
class LeaveOut(Mend):
    option: str


@dataclass(frozen=True)
class RunCommand(Mend):
    command: str
    arguments: tuple[object, ...] = ()
    options: Mapping[str, object] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class LookAt(Mend):
    """Open these recordings, by id."""

    ids: tuple[int, ...]


@dataclass(frozen=True)
class Either(Mend):
    """Any one will do. A text among them is a clause, such as "mend the file"."""

    mends: tuple[Mend | str, ...]


@dataclass(frozen=True)
class ByPlace(Mend):
    """Insert, delete or change single cards of this `order` or `pattern`, both top card first.

    `symbols` is how the top half and the bottom half were written. It is empty if the pattern's
    halves may be the other way round.
    """

    order: tuple[str, ...] = ()
    pattern: str = ""
    symbols: str = "TB"
    in_packets: bool = False
    typed_from_bottom: bool = False
    before_changes: bool = False
    in_sitting: bool = False


@dataclass(frozen=True)
class InOption:
    option: str


@dataclass(frozen=True)
class InText:
    """The `width` characters of a line from `start`, which are shown underlined."""

    text: str
    start: int
    width: int

    def __str__(self) -> str:
        return f"at character {self.start + 1}"

    @property
    def excerpt(self) -> str:
        return f"    {self.text}\n    {' ' * self.start}{'^' * self.width}"


class Message(str):
    """A caution, or any other sentence that comes with mends. As text, it is what Python reads.

    The `cause` names no option. `place` is one or several, outermost first: a path, an `InOption`,
    an `InText`, or anything whose text names it. `details` are the faults that make up this one,
    and `repairs` describe the changes that the user may choose among by number.

    Joining or formatting a message keeps only its text. To add to one, make it the cause or a mend
    of another.
    """

    cause: str
    mends: tuple[Mend | str, ...]
    place: tuple[object, ...]
    details: Sequence[str]
    repairs: Sequence[str]

    def __new__(
        cls,
        cause: str,
        *mends: Mend | str,
        place: object = (),
        details: Sequence[str] = (),
        repairs: Sequence[str] = (),
    ) -> Self:
        parts = {"cause": cause, "mends": mends, "details": details, "repairs": repairs}
        draft = super().__new__(cls)
        vars(draft).update(parts, place=place if type(place) is tuple else (place,))
        message = super().__new__(cls, Voice().words(draft))
        vars(message).update(vars(draft))
        return message


class Refusal(ValueError):
    """Input that rifflelab will not guess at. Its text gives the place, the cause and the mend.

    Args:
        cause: What is wrong, as a sentence.
        *mends: What would put it right.
        place: Where it is wrong, such as "the routine".
        details: The faults that make up this one, such as a file's bad rows.
        repairs: Changes to the input that would make it fit.

    Example:
        >>> try:
        ...     rifflelab.mix("gsr", riffles=3, routine="riffle cut")
        ... except rifflelab.Refusal as refusal:
        ...     "Leave out `riffles`" in str(refusal)
        True
    """

    def __init__(
        self,
        cause: object = "",
        *mends: Mend | str,
        place: object = (),
        details: Sequence[str] = (),
        repairs: Sequence[str] = (),
    ) -> None:
        if not isinstance(cause, Message) or mends or place or details or repairs:
            text = cause if isinstance(cause, str) else str(cause)
            cause = Message(text, *mends, place=place, details=details, repairs=repairs)
        super().__init__(cause)
        self.message = cause

    def at(self, place: object, *mends: Mend | str) -> "Refusal":
        """The same fault, inside a wider place and with any further mends."""
        old = self.message
        return Refusal(
            old.cause,
            *old.mends,
            *mends,
            place=(place, *old.place),
            details=old.details,
            repairs=old.repairs,
        )


class Voice:
    """Words for Python, where an option is a keyword. `report/voices.py` has the other voices.

    A method returns no words for a mend that its users cannot act on, which is then left out.
    """

    def words(self, message: str) -> str:
        if not isinstance(message, Message):
            return message
        lines = [f"  {self.words(detail)}" for detail in message.details]
        lines += (each.excerpt for each in message.place if isinstance(each, InText))
        lines += self.repairs(message)
        if message.details:
            return "\n".join(filter(None, [self.cause(message), *lines, self.mends(message)]))
        return "\n".join([f"{self.cause(message)} {self.mends(message)}".strip(), *lines])

    def repairs(self, message: Message) -> list[str]:
        return [f"{n:>4}. {self.words(each)}" for n, each in enumerate(message.repairs, 1)]

    def links(self, message: str) -> dict[str, str]:
        """Addresses by their labels, for the mends that a voice gives as links and not in words."""
        return {}

    def cause(self, message: Message) -> str:
        """With its place."""
        if not message.place:
            return self.words(message.cause)
        place = (self.option(at.option) if isinstance(at, InOption) else at for at in message.place)
        lead = "" if isinstance(message.place[0], PurePath) else "In "
        return f"{lead}{', '.join(map(str, place))}: {self.words(message.cause)}".rstrip()

    def mends(self, message: Message) -> str:
        def sentence(mend: Mend | str) -> str:
            if isinstance(mend, str):
                return self.words(mend)
            clause = self.clause(mend)
            return clause and f"{clause[0].upper()}{clause[1:]}."

        return " ".join(filter(None, map(sentence, message.mends)))

    def clause(self, mend: Mend | str) -> str:
        match mend:
            case Either(mends):
                action = self.either([each for each in mends if self.clause(each)])
            case RunCommand():
                action = self.run(mend)
            case LookAt(ids):
                action = self.run(RunCommand("show", ids[:1]))
            case ByPlace():
                action = ""
            case Give(option) | Change(option) | LeaveOut(option) if not self.offers(option):
                action = ""
            case Give():
                action = self.give(mend)
            case Change(option):
                action = f"change {self.option(option)}"
            case LeaveOut(option):
                action = self.leave_out(option)
            case _:
                return str(mend)
        return mend.around(action)

    def either(self, mends: Sequence[Mend | str]) -> str:
        """A run of like mends has its verb once: "give A, B, or C"."""
        clauses = list(map(self.clause, mends))
        for at, (before, mend) in enumerate(pairwise(mends), 1):
            option = _bare_option(mend)
            if option and _bare_option(before) and type(before) is type(mend):
                clauses[at] = self.option(option)
        return ", or ".join(filter(None, [", ".join(clauses[:-1]), *clauses[-1:]]))

    def offers(self, option: str) -> bool:
        return True

    def option(self, option: str) -> str:
        return f"`{option}`"

    def give(self, mend: Give) -> str:
        values = values_of(mend)
        if isinstance(mend, Narrow):
            filters = " or ".join(f"`:{mend.option}={value}`" for value in values or ["..."])
            return f"add {filters} to the name"
        plain = (str(value) if isinstance(value, str) else value for value in values)
        settings = " or ".join(f"{mend.option}={value!r}" for value in plain)
        return f"pass {settings or f'{mend.how} {self.option(mend.option)}'.lstrip()}"

    def leave_out(self, option: str) -> str:
        return f"leave out {self.option(option)}"

    def run(self, mend: RunCommand) -> str:
        if "save" in mend.options:
            return "call `rifflelab.save`"
        if mend.command == "fit" and "shuffle" in mend.options:
            return "call `rifflelab.fit_packets`"
        if mend.command == "audit" or (mend.command in ("fit", "verdict") and not mend.options):
            return f"call `rifflelab.{mend.command}`"
        return f"use the command `rifflelab {mend.command}`"


class PlainVoice(Voice):
    """For words that are stored, or shown where no option can be changed."""

    def offers(self, option: str) -> bool:
        return False

    def run(self, mend: RunCommand) -> str:
        return ""


PLAIN = PlainVoice()


def _bare_option(mend: Mend | str) -> str | None:
    """That of a mend which says nothing but its verb and its option."""
    if not isinstance(mend, Give | Change | LeaveOut):
        return None
    bare = (Give(mend.option), Give(mend.option, True), Change(mend.option), LeaveOut(mend.option))
    return mend.option if mend in bare else None


def values_of(mend: Give) -> tuple[object, ...]:
    return () if mend.value is None else mend.value if type(mend.value) is tuple else (mend.value,)


def check_range(given: object, least: int, most: int, place: object) -> None:
    """None passes: it stands for an option that was left out."""
    if given is not None and not (isinstance(given, Integral) and least <= int(given) <= most):
        mend = f"Give a whole number from {least} to {most:,}."
        shown = repr(given) if isinstance(given, str) else given
        raise Refusal(f"it cannot be {shown}.", mend, place=place)
