"""What a guided sitting answers to a line."""

from dataclasses import dataclass
from enum import Enum, auto

from rifflelab.collect.store.recordings import StoredRecording
from rifflelab.fitting.counted.first_look import FirstLook
from rifflelab.models.card import Deck
from rifflelab.models.recording import Observation
from rifflelab.models.refusal import ByPlace


class Question(Enum):
    HOW_MANY_CARDS = auto()
    WHICH_END = auto()
    WHICH_HAND = auto()


class Signal(Enum):
    HELP = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class Saved:
    stored: StoredRecording
    look: FirstLook | None = None
    before: Observation | None = None
    """What the shuffler recorded last."""


@dataclass(frozen=True)
class Mended:
    """A recording that was saved already. `undone` if a mend of it was taken back."""

    stored: StoredRecording
    undone: bool = False


@dataclass(frozen=True)
class Undone:
    stored: StoredRecording


@dataclass(frozen=True)
class Started:
    order: Deck


@dataclass(frozen=True)
class Switched:
    """The lines that follow are of another kind of shuffle."""

    shuffle: str


@dataclass(frozen=True)
class Dropped:
    """`undo` was for a line that was never saved. Another would take back `next_to_undo`."""

    next_to_undo: StoredRecording | None


Reply = Saved | Mended | Undone | Dropped | Started | Switched | ByPlace | Question | Signal
