"""Reading a house's own routines: a TOML file, in the form of `data/routines.toml`."""

import re
from dataclasses import fields
from pathlib import Path

from rifflelab.collect.files import decoded, file_bytes
from rifflelab.collect.questions.toml_file import decks_in, parsed_toml
from rifflelab.models.refusal import Refusal
from rifflelab.models.routines.named import NamedRoutine, RoutineBook, routine_name
from rifflelab.models.routines.parse import is_taken, read_routine

MOST_ROUTINES = 200
_KEYS = [each.name for each in fields(NamedRoutine)]
_EXAMPLE = 'Write one routine a line, like pit-3 = "plug zones:39(riffle strip riffle) cut".'


def load_routines(path: Path) -> RoutineBook:
    try:
        return read_routines(decoded(file_bytes(path)))
    except Refusal as refusal:
        raise refusal.at(path) from None


def read_routines(text: str) -> RoutineBook:
    book: dict[str, NamedRoutine] = {}
    for written, entry in parsed_toml(text, _EXAMPLE).items():
        if (name := _checked_name(written)) in book:
            raise Refusal(f"{name} is given twice.", "Remove one, or rename it.")
        try:
            book[name] = _entry(entry if isinstance(entry, dict) else {"steps": entry})
        except Refusal as refusal:
            raise refusal.at(name) from None
    if not 0 < len(book) <= MOST_ROUTINES:
        raise Refusal(
            f"It names {len(book):,} routines, and may name 1 to {MOST_ROUTINES}.", _EXAMPLE
        )
    for name in book:
        read_routine(name, book)
    return book


def _checked_name(written: str) -> str:
    name = routine_name(written)
    if name in _KEYS:
        raise Refusal(f"{name} belongs to one routine.", "Put it under a heading such as [pit-3].")
    if not re.fullmatch("[a-z0-9-]{1,40}", name) or not re.search("[a-z]", name):
        mend = "Use up to 40 plain letters, digits and hyphens, as in pit-3."
        raise Refusal(f"{written!r:.60} will not do as the name of a routine.", mend)
    if is_taken(name):
        raise Refusal(f"{name} already means something in a routine.", f"Call it our-{name}.")
    return name


def _entry(entry: dict[str, object]) -> NamedRoutine:
    given = {key.casefold(): value for key, value in entry.items()}
    if unknown := [key for key in given if key not in _KEYS]:
        raise Refusal(f"{unknown[0]!r:.60} is no key here.", f"The keys are {', '.join(_KEYS)}.")
    if len(given) < len(entry):
        raise Refusal("a key is given twice.", "Remove one.")
    decks = decks_in(given.pop("decks"), "decks") if "decks" in given else None
    if "steps" not in given:
        raise Refusal("it has no steps.", 'Add a line like steps = "plug zones:26(riffle)".')
    for key, value in given.items():
        if not isinstance(value, str):
            raise Refusal(f"{value!r:.60} is not text.", "Put it in one pair of quotes.", place=key)
    texts = {key: " ".join(str(value).split()) for key, value in given.items()}
    return NamedRoutine(decks=decks, **texts)
