"""What was recorded: shufflers' names, sittings, recordings, and what each was read as."""

import datetime
import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from rifflelab.models.packets.restacking import packet_sizes
from rifflelab.models.pattern import Pattern, riffled
from rifflelab.models.shuffles import PACKET_SHUFFLES, RIFFLE
from rifflelab.models.threads import Order, patterns_of_labels, thread_numbers

MAX_RIFFLES_PER_ORDER = 3
FEWEST_RIFFLES = 5
"""From fewer recorded riffles, a count would tell of the priors and not of the hands."""
BUILT_IN_MODELS = ("gsr", "dealer", "vegas", "casual", "amateur", "markov", "shares", "file")
BUILT_IN_EXAMPLES = "gsr, dealer, vegas, casual, amateur, markov:0.2, shares:66,26,5, file:PATH"


class Technique(StrEnum):
    TABLE = "table"
    IN_HANDS = "in-hands"
    MASH = "mash"


class Hand(StrEnum):
    LEFT = "left"
    RIGHT = "right"


@dataclass(frozen=True, slots=True)
class SeenPattern:
    """One riffle, card by card. Halves that were `separated` beforehand say nothing of the cut."""

    pattern: Pattern
    separated: bool = False
    riffles: ClassVar[int] = 1
    shuffle: ClassVar[str] = RIFFLE

    @property
    def cards(self) -> int:
        return len(self.pattern)

    @property
    def patterns(self) -> tuple[Pattern, ...]:
        return (self.pattern,)

    @property
    def order(self) -> Order:
        return tuple(riffled(range(self.cards), self.pattern))


@dataclass(frozen=True, slots=True)
class SeenCut:
    """A riffle's cut alone: it says nothing of the drops."""

    cards: int
    cut: int
    riffles: ClassVar[int] = 0
    patterns: ClassVar[tuple[Pattern, ...]] = ()
    shuffle: ClassVar[str] = RIFFLE


@dataclass(frozen=True, slots=True)
class SeenOrder:
    """Two orders some riffles apart, held as the starting position of each card of the second."""

    order: Order
    riffles: int
    shuffle: ClassVar[str] = RIFFLE

    @property
    def cards(self) -> int:
        return len(self.order)

    @property
    def patterns(self) -> tuple[Pattern, ...]:
        """The riffles that made the order, or none where more than one sequence could have."""
        threads = thread_numbers(self.order)
        if threads[-1] + 1 != 2**self.riffles:
            return ()
        return patterns_of_labels([threads[card] for card in self.order], self.riffles)


@dataclass(frozen=True, slots=True)
class SeenShuffle:
    """One shuffle that is no riffle, held as the starting position of each card after it."""

    order: Order
    shuffle: str
    riffles: ClassVar[int] = 0
    patterns: ClassVar[tuple[Pattern, ...]] = ()

    @property
    def cards(self) -> int:
        return len(self.order)

    @property
    def packets(self) -> tuple[int, ...]:
        """Their sizes, as they came off the top. Only a packet shuffle has any."""
        return packet_sizes(self.order) if self.shuffle in PACKET_SHUFFLES else ()


Observation = SeenPattern | SeenCut | SeenOrder | SeenShuffle


@dataclass(frozen=True, slots=True)
class Sitting:
    """Shuffles recorded together. None means that the shuffler did not say."""

    id: int
    shuffler: str
    cards: int
    date: datetime.date | None = None
    deck: str | None = None
    technique: Technique | None = None
    top_hand: Hand | None = None
    notes: str | None = None
    simulated: bool = False


@dataclass(frozen=True, slots=True)
class Recording:
    """One entry: a permanent id, the text as typed, and what it was read as."""

    id: int
    sitting: Sitting
    typed: str
    observation: Observation


def riffle_noun(technique: str | None, count: int = 1) -> str:
    """What so many of someone's riffles are called: a mash is called a mash."""
    one, several = ("mash", "mashes") if technique == Technique.MASH else ("riffle", "riffles")
    return one if count == 1 else several


def riffles_counted(count: int, technique: str | None) -> str:
    """`1 riffle`, `1,200 mashes`."""
    return f"{count:,} {riffle_noun(technique, count)}"


def shuffler_of(model: str) -> str:
    """The name in a MODEL such as `@dealer:since=2026-01-31`."""
    return model.partition(":")[0].strip().removeprefix("@")


def as_model(shuffler: str) -> str:
    """The MODEL that means this shuffler, even if it is named like a built-in model or a flag."""
    is_mistakable = name_key(shuffler) in BUILT_IN_MODELS or shuffler.startswith("-")
    return f"@{shuffler}" if is_mistakable else shuffler


def name_key(name: str) -> str:
    """What two spellings of one shuffler's name have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removeprefix("@")
