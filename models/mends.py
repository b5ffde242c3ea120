"""What a user can do about a refusal or a caution, as values that each front end words its way.

An option is named by its Python keyword. A mend that reads alike everywhere, such as "Split the
file.", is a plain sentence and needs none of these.
"""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field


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
class Either(Mend):
    """Any one will do. A text among them is a clause, such as "mend the file"."""

    mends: tuple[Mend | str, ...]
