"""What may be stored. Everything on its way into the database is validated here."""

import datetime
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic.dataclasses import dataclass

from rifflelab.collect.choices import Direction, Notation
from rifflelab.models.card import Deck, starting_positions
from rifflelab.models.packets.restacking import restacked
from rifflelab.models.pattern import BOTTOM, TOP, checked_size, cut_of
from rifflelab.models.recording import (
    MAX_RIFFLES_PER_ORDER,
    Hand,
    Observation,
    SeenCut,
    SeenOrder,
    SeenPattern,
    SeenShuffle,
    Technique,
    name_key,
)
from rifflelab.models.refusal import Give, Refusal
from rifflelab.models.threads import count_threads

MAX_NAME_LENGTH = 80
MAX_TEXT_LENGTH = 10_000
_SWAP = str.maketrans(TOP + BOTTOM, BOTTOM + TOP)


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not name_key(name) or len(name) > MAX_NAME_LENGTH:
        raise Refusal(f"A shuffler's name needs 1 to {MAX_NAME_LENGTH} characters.")
    if ":" in name or name.startswith("@"):
        cause = f"The name {name!r} will not do: a colon, or an @ at the start, is for models."
        raise Refusal(cause, "Leave it out.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise Refusal(f"The name {name!r} holds a character that cannot be shown.", "Delete it.")
    return name


Text = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT_LENGTH, pattern=r"^[^\x00]*$")
]


@contextmanager
def validating() -> Iterator[None]:
    """Turn pydantic's complaints into one refusal."""
    try:
        yield
    except ValidationError as invalid:
        error = invalid.errors()[0]
        if isinstance(cause := error.get("ctx", {}).get("error"), Refusal):
            raise cause from None
        field = str(error["loc"][0]).replace("_", " ") if error["loc"] else "entry"
        cause = f"The {field} {error['input']!r:.60} will not do."
        raise Refusal(cause, f"{error['msg']}.") from None


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class SittingDetails(Frozen):
    shuffler: Annotated[str, AfterValidator(checked_name)]
    cards: Annotated[int, AfterValidator(checked_size)]
    date: datetime.date | None = None
    deck: Text | None = None
    technique: Technique | None = None
    top_hand: Hand | None = None
    notes: Text | None = None
    simulated: bool = False


class Reading(Frozen):
    """How a text was read. `symbols` holds the top half's symbol, then the bottom half's."""

    notation: Notation
    read: Direction = Direction.TOP_FIRST
    symbols: str | None = None
    repair: str | None = None


# Thousands of recordings share a few readings.
reading_from_json = lru_cache(maxsize=256)(Reading.model_validate_json)


class ReadingHabits(Frozen):
    """How a shuffler writes riffles down. `symbols` holds pairs, each with the top half's first.

    `tapped` holds how each pair of pads or keys was last read, which no text or file changes.
    """

    read: Direction | None = None
    symbols: tuple[str, ...] = ()
    tapped: tuple[Reading, ...] | None = None

    def top_of(self, symbols: set[str]) -> str | None:
        return next((pair[0] for pair in self.symbols if set(pair) == symbols), None)

    def of_taps(self, symbols: Iterable[str]) -> Reading | None:
        return next((one for one in self._taps if set(one.symbols or ()) == set(symbols)), None)

    def after(self, reading: Reading, *, tapped: bool = False) -> "ReadingHabits":
        """Notations that have a default teach nothing about those that have none."""
        pair = reading.symbols
        has_default = reading.notation in (Notation.ORDER, Notation.CUT, Notation.OFF_THE_TOP)
        if has_default or set(pair or ()) == {TOP, BOTTOM}:
            return self
        others = tuple(known for known in self.symbols if set(known) != set(pair or ""))
        taps = self._taps
        if tapped and pair:
            taps = (*(one for one in taps if one != self.of_taps(pair)), _taps(reading.read, pair))
        symbols = (*others, pair) if pair else others
        return ReadingHabits(read=reading.read, symbols=symbols, tapped=taps)

    @property
    def _taps(self) -> tuple[Reading, ...]:
        """Habits that an earlier release stored served for taps too."""
        if self.tapped is None and self.read:
            return tuple(_taps(self.read, pair) for pair in self.symbols)
        return self.tapped or ()


def _taps(read: Direction, symbols: str) -> Reading:
    return Reading(notation=Notation.SYMBOLS, read=read, symbols=symbols)


@dataclass(frozen=True, slots=True)
class Entry:
    """A text and what it was read as. A deck order also keeps its cards, before and after.

    `key` says where the entry came from, so that it is recognised if it arrives again.
    """

    typed: Text
    observation: Observation
    reading: Reading
    start: Deck = ()
    end: Deck = ()
    note: Text | None = None
    key: Text | None = None

    @property
    def sizes(self) -> str:
        """Of a packet shuffle that was entered without its orders, as they are written."""
        seen = self.observation
        return (
            " ".join(map(str, seen.packets))
            if isinstance(seen, SeenShuffle) and not self.end
            else ""
        )

    @model_validator(mode="after")
    def _could_have_happened(self) -> Self:
        checked_size(self.observation.cards)
        match self.observation:
            case SeenPattern(pattern) if pattern.strip(TOP + BOTTOM):
                raise Refusal(f"A pattern holds only {TOP} and {BOTTOM}.")
            case SeenCut(cards, cut) if not 0 < cut < cards:
                raise Refusal(
                    f"A cut of {cards} cards leaves 1 to {cards - 1} in the top half, not {cut}.",
                    Give("cards", when="For another deck"),
                )
            case SeenOrder(order, riffles) if (
                not 1 <= riffles <= MAX_RIFFLES_PER_ORDER
                or count_threads(order) > 2**riffles
                or tuple(self.start[place] for place in order) != self.end
            ):
                raise Refusal(f"These two orders are not {riffles} riffles apart.")
            case SeenShuffle(order) as seen if order != (
                starting_positions(self.start, self.end) if self.end else restacked(seen.packets)
            ):
                raise Refusal(f"Those are not the cards or the packets of this {seen.shuffle}.")
        return self


def patterns_and_cuts(seen: Observation) -> Sequence[tuple[str | None, int | None]]:
    """Of each riffle, None where it is not known."""
    match seen:
        case SeenCut(_, cut):
            return [(None, cut)]
        case SeenPattern(pattern, separated=True):
            return [(pattern, None)]
    return [(one, cut_of(one)) for one in seen.patterns] or [(None, None)] * seen.riffles


def with_orders(entry: Entry, start: Deck) -> Entry:
    """A packet shuffle that was entered as its sizes, as it was done to a deck in this order."""
    assert isinstance(entry.observation, SeenShuffle)
    return replace(entry, start=start, end=tuple(start[place] for place in entry.observation.order))


def turned(entry: Entry, *, reverse: bool = False, swap_halves: bool = False) -> Entry:
    entry = read_backwards(entry) if reverse else entry
    return with_halves_swapped(entry) if swap_halves else entry


def read_backwards(entry: Entry) -> Entry:
    """A cut alone has no direction."""
    reading = entry.reading.model_copy(update={"read": entry.reading.read.opposite})
    match seen := entry.observation:
        case SeenPattern(pattern):
            return replace(entry, observation=replace(seen, pattern=pattern[::-1]), reading=reading)
        case SeenOrder(order) | SeenShuffle(order):
            start, end = entry.start[::-1], entry.end[::-1]
            mirrored = replace(seen, order=tuple(len(order) - 1 - card for card in order[::-1]))
            if entry.reading.notation is Notation.OFF_THE_TOP:  # its start was not read with it
                start, end = entry.start, tuple(entry.start[at] for at in mirrored.order if end)
            return replace(entry, observation=mirrored, reading=reading, start=start, end=end)
    return entry


def with_halves_swapped(entry: Entry) -> Entry:
    """A deck order shows which half was which, so it cannot have them swapped."""
    match seen := entry.observation:
        case SeenPattern(pattern):
            symbols = entry.reading.symbols
            return replace(
                entry,
                observation=replace(seen, pattern=pattern.translate(_SWAP)),
                reading=entry.reading.model_copy(update={"symbols": symbols and symbols[::-1]}),
            )
        case SeenCut(cards, cut):
            return replace(entry, observation=SeenCut(cards, cards - cut))
    return entry
