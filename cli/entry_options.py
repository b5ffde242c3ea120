"""Options of the commands that take riffles in, so that each is spelt one way."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rifflelab.collect.choices import Direction, Notation
from rifflelab.models.options import OptionGroup, option
from rifflelab.models.pattern import MAX_CARDS, MIN_CARDS
from rifflelab.models.recording import MAX_RIFFLES_PER_ORDER, Technique

if TYPE_CHECKING:
    from rifflelab.collect.options import EntryOptions


@dataclass(frozen=True)
class NotationOptions(OptionGroup):
    heading = "How it is written"
    top: str | None = option("SYMBOL", "The symbol of the top half, or left or right.")
    read: Direction | None = option(
        "END", "top-first, or drop-order if the card touching the table comes first."
    )
    first: str | None = option("HALF", "top, bottom, left or right: the half of the first packet.")
    cut: int | None = option("N", "The number of cards in the top half.")
    cards: int | None = option("N", f"The deck's size, {MIN_CARDS} to {MAX_CARDS}.")
    start: str | None = option("ORDER", "The order before: a name such as new-deck, or its cards.")
    riffles: int | None = option(
        "N", f"Riffles between one order and the next, 1 to {MAX_RIFFLES_PER_ORDER}."
    )
    notation: Notation | None = option("KIND", "symbols, packets, order or cut, if unclear.")
    separated: bool = option(None, "The halves were not cut but prepared.", default=False)
    repair: int | None = option("N", "Apply the offered repair with this number.")


@dataclass(frozen=True)
class SittingOptions(OptionGroup):
    heading = "The sitting"
    date: str | None = option("YYYY-MM-DD", "The day of the riffles.")
    deck: str | None = option("NAME", "Your name for the deck.")
    technique: Technique | None = option("KIND", "table, in-hands or mash.")
    note: str | None = option("TEXT", "Anything worth remembering.")


def entry_options(written: NotationOptions, sitting: SittingOptions) -> "EntryOptions":
    """Without the repair and the note, whose meaning depends on the command."""
    from rifflelab.collect.options import EntryOptions
    from rifflelab.collect.readers.dates import read_date

    date = None if sitting.date is None else read_date(sitting.date)
    said = vars(written) | vars(sitting) | {"date": date, "repair": None, "note": None}
    return EntryOptions().but(**said)
