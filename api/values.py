"""What a program passes, as the paths, names and texts that a user would have typed."""

import datetime
import re
from collections.abc import Iterable, Mapping, Set
from numbers import Number
from os import PathLike
from pathlib import Path

from rifflelab.collect.notation.detect import is_order, tidied
from rifflelab.collect.notation.packets import names_its_halves
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.readers.dates import checked_past, read_date
from rifflelab.models.card import card_named, card_words
from rifflelab.models.pattern import MAX_CARDS, by_place, is_missing
from rifflelab.models.refusal import Give, InOption, Refusal, RunCommand
from rifflelab.models.user_files import user_path

Database = str | PathLike[str]

HOLDS = "rifflelab_holds"
"""The key in a table's `attrs`, which pandas hands on to its columns, for what they cannot say."""

_LONGEST_CARD = len("queen of diamonds")
_ONE_PACKET = re.compile(r"\D ?[0-9]+|[0-9]+ ?\D")
_BITS = {"True": "1", "False": "0"}


def path_of(database: Database) -> Path:
    if not (isinstance(database, str | PathLike) and database):
        mend = "Give the path of a file, such as 'riffles.db'."
        raise Refusal(f"it cannot be {database!r:.40}.", mend, place=InOption("database"))
    return user_path(database)


def checked_who(who: object) -> str:
    if not isinstance(who, str):
        raise Refusal(f"{who!r:.40} is not a name.", "Give one shuffler's, as a string, first.")
    return who


def day_of(date: object) -> datetime.date | None:
    if date is None:
        return None
    if isinstance(date, datetime.datetime):
        date = str(date.date()) if str(date) != "NaT" else "NaT"
    try:
        day = read_date(str(date))
    except Refusal as refusal:  # its own mends are for a file
        mend = "Write it as YYYY-MM-DD."
        raise Refusal(refusal.message.cause, mend, place=InOption("date")) from None
    return checked_past(day)


def is_list(given: object) -> bool:
    """An array of no dimensions is a number, though it claims to be iterable."""
    is_text = isinstance(given, str | bytes)
    return isinstance(given, Iterable) and not is_text and getattr(given, "ndim", 1) > 0


def items_of(given: object, name: str) -> list[tuple[str, object]]:
    """Each beside its place."""
    if hasattr(given, "columns"):
        raise Refusal(
            f"`{name}` is a whole table.",
            "Give one column, such as frame.pattern, or frame.to_numpy() if a row is one riffle.",
        )
    if isinstance(given, Set | Mapping) or not isinstance(given, Iterable):
        raise Refusal(f"`{name}` is a {type(given).__name__}.", "Give a list, in order.")
    return by_place(name, given)


def check_one_size(sizes: list[tuple[str, int]]) -> None:
    """Each deck's size, beside its place."""
    first, cards = sizes[0]
    for place, other in sizes:
        if other != cards:
            cause = f"{place} has {other} cards and {first} has {cards}."
            raise Refusal(cause, "Mend the miscount, or take each deck size apart.")


def texts_of(
    given: object, name: str, *, numbers_are_cuts: bool = False
) -> str | list[tuple[str, str]]:
    """One text, or several beside their places.

    A list is one text if it is mostly single cards, symbols or packets, as no entry can be.
    """
    if not is_list(given):
        return _text(given, name)
    items = items_of(given, name)
    if not numbers_are_cuts and _are_pieces([item for _, item in items]):
        return _joined(items, name)
    return [(place, _text(item, place)) for place, item in items]


def check_is_one_entry(text: str, place: str, options: EntryOptions) -> None:
    """Spacing is ignored, so lines of riffles would be read as one larger deck."""
    if len(text.strip().splitlines()) > 1 and not is_order(tidied(text), options):
        raise Refusal(
            f"{place} has several lines.",
            "If each is a riffle, pass text.splitlines(). If they are one riffle, join them.",
        )


def _are_pieces(items: list[object]) -> bool:
    """A deck has some low cards, so texts that all have three digits are each three packets."""
    if all(isinstance(item, str) and re.fullmatch("[0-9]{3}", item) for item in items):
        return False
    return 2 * sum(map(_is_a_piece, items)) > len(items)


def _is_a_piece(item: object) -> bool:
    if not isinstance(item, str):
        return _is_a_number(item)
    if len(word := tidied(item)) > _LONGEST_CARD:
        return False
    is_a_packet = _ONE_PACKET.fullmatch(word) and names_its_halves(word)
    words = card_words(word)
    is_a_card = len(words) == 1 and card_named(words[0])
    return bool(len(word.replace("\ufe0f", "")) == 1 or is_a_packet or is_a_card)


def _is_a_number(item: object) -> bool:
    return (isinstance(item, Number) and not is_missing(item)) or str(item) in _BITS


def _text(item: object, place: str) -> str:
    if not is_list(item):
        return _word(item, place)
    items = items_of(item, place)
    if not _are_pieces([each for _, each in items if not is_missing(each)]):
        raise Refusal(
            f"{place} is not a list of single cards, symbols or packet sizes.",
            "If it holds whole riffles, put them all in one flat list.",
        )
    return _joined(items, place)


def _joined(items: list[tuple[str, object]], name: str) -> str:
    if len(items) < 2:  # the digits of a lone number would be read as packets
        raise Refusal(
            f"`{name}` has too few cards or packets for a riffle.",
            Give("notation", "cut", when="If each number is a cut alone"),
        )
    return " ".join(_word(item, place) for place, item in items)


def _word(item: object, place: str) -> str:
    if is_missing(item) or (isinstance(item, str) and not item.strip()):
        raise Refusal(f"{place} is empty.", "Fill it in, or leave it out.")
    if isinstance(item, str):
        return str(item)
    if isinstance(item, PathLike):
        raise Refusal(f"{place} is a path.", RunCommand("import", when="To read a file"))
    if not _is_a_number(item):
        mend = "Give text, or a list of cards, symbols or packet sizes."
        raise Refusal(f"{place} cannot be {item!r:.40}.", mend)
    word = _BITS.get(str(item)) or str(item).removesuffix(".0")
    if not (len(word) <= len(str(MAX_CARDS)) and word.isdecimal()):
        raise Refusal(
            f"{place} is the number {word:.60}, which is no card, cut or packet size.",
            "Give a riffle in digits as a string: a number loses any 0s at its start.",
        )
    return word
