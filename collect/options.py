"""What the user has said about an entry, by an option or in a column. None means "not said"."""

import datetime
from contextlib import suppress
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field

from rifflelab.collect.choices import Direction, Half, Notation, NotationOptions, SittingOptions
from rifflelab.collect.entry import Frozen, Reading, ReadingHabits, SittingDetails, Text, validating
from rifflelab.collect.readers.dates import checked_past, read_date
from rifflelab.models.pattern import checked_size
from rifflelab.models.recording import MAX_RIFFLES_PER_ORDER, Hand, Technique
from rifflelab.models.refusal import Give, Message, Refusal
from rifflelab.models.shuffles import MIXED, RIFFLE, shuffle_named, usual_shuffle_in

LEFT, RIGHT = "L", "R"
HANDS = {LEFT: Hand.LEFT, RIGHT: Hand.RIGHT}
SITTING_FACTS = ("date", "deck", "technique")

WHICH_END = Message(
    "Did you begin with the bottom card, the one touching the table?",
    Give("read", Direction.DROP_ORDER, when="If so"),
    Give("read", Direction.TOP_FIRST, when="If it was the top card"),
)

_SYMBOLS_IN_WORDS = {"left": LEFT, "right": RIGHT, "top": "T", "bottom": "B"}


def _slug(value: object) -> str:
    return "-".join(str(value).casefold().replace("_", " ").split())


def symbol_for(word: str) -> str:
    """`left hand` is L and `top` is T. Anything else is its own symbol."""
    return _SYMBOLS_IN_WORDS.get(_slug(word).removesuffix("-hand").removesuffix("-half"), word)


def _one_symbol(word: str) -> str:
    symbol = symbol_for(word.replace("\ufe0f", ""))
    if len(symbol) != 1:
        raise Refusal(f"The top half is named by one symbol, or by left or right, not {word!r}.")
    return symbol


def _half_or_hand(word: str) -> Half | Hand:
    named = {"T": Half.TOP, "B": Half.BOTTOM, **HANDS}.get(symbol_for(word).upper())
    if not isinstance(named, Half | Hand):
        raise Refusal(f"The first packet is from top, bottom, left or right, not {word!r}.")
    return named


def _technique(word: str) -> str:
    """`Table riffle` is table and `in the hands` is in-hands."""
    for part, technique in (("mash", "mash"), ("table", "table"), ("hand", "in-hands")):
        if part in _slug(word) and "overhand" not in _slug(word):
            return technique
    mend = "Or leave it empty."
    if usual_shuffle_in(word) not in (None, RIFFLE):
        mend = "That is a kind of shuffle: in a table, head its column `shuffle kind`."
    raise Refusal(f"The technique is table, in-hands or mash, not {word!r}.", mend)


def whole_number(word: str | int) -> int:
    """A spreadsheet may write 52 as 52.0, 52,0 or 5.2E+01."""
    with suppress(ValueError, OverflowError):
        if (number := float(str(word).replace(",", "."))) == int(number):
            return int(number)
    raise Refusal(f"{word!r:.40} is not a whole number, as a cut, a size or a count must be.")


def _direction(word: str) -> str:
    return _slug(word).replace("bottom-first", Direction.DROP_ORDER)


WholeNumber = Annotated[int, BeforeValidator(whole_number)]


class EntryOptions(Frozen):
    shuffle: Annotated[str, AfterValidator(shuffle_named)] | None = None
    notation: Notation | None = None
    top: Annotated[str, AfterValidator(_one_symbol)] | None = None
    read: Annotated[Direction, BeforeValidator(_direction)] | None = None
    first: Annotated[Half | Hand, BeforeValidator(_half_or_hand)] | None = None
    cut: WholeNumber | None = None
    cards: Annotated[WholeNumber, AfterValidator(checked_size)] | None = None
    start: Text | None = None
    riffles: Annotated[WholeNumber, Field(ge=0, le=MAX_RIFFLES_PER_ORDER)] | None = None
    separated: bool = False
    date: datetime.date | None = None
    deck: Text | None = None
    technique: Annotated[Technique, BeforeValidator(_technique)] | None = None
    sitting_note: Text | None = None
    simulated: bool = False

    @property
    def is_of_riffles(self) -> bool:
        """Whether a text that is no deck order is read as a riffle."""
        return self.shuffle in (None, RIFFLE, MIXED)

    def but(self, **changes: object) -> Self:
        """A validated copy. A change to None changes nothing."""
        said = {field: value for field, value in changes.items() if value is not None}
        with validating():
            return self.model_validate(dict(self) | said)

    def direction(self, habits: ReadingHabits, *, has_default: bool) -> Direction:
        read = self.read or (Direction.TOP_FIRST if has_default else habits.read)
        if read is None:
            raise Refusal(WHICH_END)
        return read

    def top_hand(self, reading: Reading | None = None) -> Hand | None:
        if reading and set(reading.symbols or ()) == HANDS.keys():
            return HANDS[str(reading.symbols)[0]]
        return HANDS.get((self.top or "").upper())

    def first_half(self, habits: ReadingHabits) -> Half | None:
        if not isinstance(self.first, Hand):
            return self.first
        top_hand = self.top_hand() or HANDS.get(habits.top_of({LEFT, RIGHT}) or "")
        if top_hand is None:
            raise Refusal("Which hand held the top half?", Give("top", ("left", "right")))
        return Half.TOP if self.first is top_hand else Half.BOTTOM

    def sitting(self, shuffler: str, cards: int, top_hand: Hand | None = None) -> SittingDetails:
        more = {"shuffler": shuffler, "cards": cards, "top_hand": top_hand}
        with validating():
            return SittingDetails.model_validate(dict(self, notes=self.sitting_note) | more)

    def sitting_now(self, shuffler: str, cards: int, usual: Reading) -> SittingDetails:
        """For a riffle that is entered by itself, and so is today's unless it has a date."""
        dated = self.but(date=self.date or datetime.date.today())
        return dated.sitting(shuffler, cards, self.top_hand(usual))


def entry_options(written: NotationOptions, sitting: SittingOptions) -> EntryOptions:
    """Without the repair and the note, whose meaning depends on the command."""
    date = None if sitting.date is None else checked_past(read_date(sitting.date))
    said = vars(written) | vars(sitting) | {"date": date, "repair": None, "note": None}
    return EntryOptions().but(**said)
