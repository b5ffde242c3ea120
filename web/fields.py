"""The forms' fields. Each is named like the option that it stands for, and is read the same way."""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import TypeVar

from starlette.datastructures import FormData, QueryParams

from rifflelab.collect.options import EntryOptions
from rifflelab.collect.readers.dates import read_date
from rifflelab.models.refusal import Refusal

Said = Mapping[str, str]
Kind = TypeVar("Kind", bound=StrEnum)

LABELS = {
    "advise": "Find the cheapest mend",
    "board": "Shared cards",
    "budget": "Seconds of proof",
    "burn": "Cards burnt",
    "cards": "Cards in the deck",
    "classes": "Classes of card",
    "column": "Column of riffles",
    "cut": "Cut",
    "date": "Date",
    "dates": "Dates like 01/02",
    "deck": "Deck",
    "decks": "Packs",
    "depth": "Depth of the moved card",
    "first": "First packet",
    "guesses": "Guesses",
    "hand": "Cards in a hand",
    "holding": "Your own cards",
    "jokers": "Jokers",
    "labels": "Labels in the file",
    "lands": "Lands",
    "measure": "More measures",
    "notation": "Notation",
    "packet": "Cards dealt at a time",
    "players": "Players",
    "read": "End that comes first",
    "repeats": "Rounds of the routine",
    "riffles": "Riffles",
    "routine": "Routine",
    "rule": "Rule",
    "seat": "Seat",
    "seed": "Seed",
    "separated": "Halves prepared, not cut",
    "shuffler": "Shuffler",
    "since": "From",
    "sitting": "Sittings",
    "skip-bad": "Skip bad rows",
    "start": "Starting order",
    "technique": "Technique",
    "top": "Top half",
    "trials": "Trials",
    "under": "Hands",
    "until": "Until",
    "wild": "Wild cards",
    "without": "Cards taken out",
}
CHOICES = {
    "read": {"drop-order": "drop-order: the bottom card", "top-first": "top-first: the top card"},
    "first": {side: side for side in ("top", "bottom", "left", "right")},
    "technique": {"table": "on the table", "in-hands": "in the hands", "mash": "mash"},
    "notation": {kind: kind for kind in ("symbols", "packets", "order", "cut")},
    "dates": {order: order for order in ("day-first", "month-first")},
    "labels": {"names": "names: they are the shufflers", "ignore": "ignore"},
}

_VALUES = "|".join(value for choices in CHOICES.values() for value in choices)
_OPTION = re.compile(
    rf"(?P<verb>\b(?:[Gg]ive|[Aa]dd) )?(?<![\w-])--(?P<name>[a-z-]+)"
    rf"(?: (?P<value>{_VALUES}|new-deck|numbered|\d+|[A-Z])(?![\w|-]))?"
)

_FOR_A_TERMINAL = {
    r"start with `rifflelab record WHO`": "start under Record",
    r"Enter some with `rifflelab record`": "Enter some under Record",
    r"`rifflelab list` shows": "The first page shows",
    r"`rifflelab list WHO` shows": "Browse, under Record, shows",
    r"`rifflelab show ID` reads back": "Once they are stored, Browse shows",
    r"correct it with `rifflelab edit ID --riffles N`": "correct it under Browse once it is stored",
    r"`rifflelab trick premo` tells": "Premo, under Try, tells",
    r"`fit WHO --check` shows": "My hands names",
    r"going on with --budget (\d+)": r"another \1 seconds of proof",
    r"Give it a longer --budget": "Run it for longer",
    r"--prove (goes|handles)": r"a proof \1",
    r"--advise finds the cheapest mend for the leak; --measure all shows more": "The Try page "
    "can find the cheapest mend for the leak, and show more measures",
    r"mix --prove was run": "A proof was run",
    r"leave out --prove": "go without a proof",
    # Cancel kills the worker, which therefore cannot save as it does on Ctrl-C.
    r"^(After \d+): ([\d.]+ to [\d.]+)\. Stopping keeps it$": r"\1 riffles, the distance from "
    r"random is \2. Cancel loses only the last 20 seconds of proof.",
}


def filled_in(form: FormData | QueryParams) -> dict[str, str]:
    """A field left empty was not said."""
    texts = ((name, value.strip()) for name, value in form.items() if isinstance(value, str))
    return {name: text for name, text in texts if text}


def number(said: Said, name: str) -> int | None:
    if name not in said:
        return None
    if not re.fullmatch("[0-9]{1,12}|[0-9]{1,3}(,[0-9]{3}){1,3}", said[name]):
        raise Refusal(f"In “{LABELS.get(name, name)}”: {said[name]!r:.40} is not a whole number.")
    return int(said[name].replace(",", ""))


def one_of(kind: type[Kind], said: Said, name: str) -> Kind | None:
    try:
        return kind(said[name]) if name in said else None
    except ValueError:
        raise Refusal(f"In “{LABELS[name]}”: choose from {', '.join(kind)}.") from None


def entry_options_from(said: Said) -> EntryOptions:
    known = {name: said[name] for name in EntryOptions.model_fields.keys() & said.keys() - {"date"}}
    return EntryOptions().but(**known, date=read_date(said["date"]) if "date" in said else None)


def without_commands(text: str) -> str:
    """Whole phrases only, so it is safe on a sentence that holds a name or a note."""
    for phrase, for_a_page in _FOR_A_TERMINAL.items():
        text = re.sub(phrase, for_a_page, text)
    return text


def reworded(text: str) -> str:
    """Advice about options, as advice about fields: `give --cards 51` is `set “Cards…” to 51`."""

    def as_field(found: re.Match[str]) -> str:
        if found["name"] not in LABELS:
            return found[0]
        label, verb = f"“{LABELS[found['name']]}”", found["verb"] or ""
        action = "set " if found["value"] else "use "
        verb = verb and (action.capitalize() if verb[0].isupper() else action)
        value = found["value"] and (f" to {found['value']}" if verb else f" = {found['value']}")
        return f"{verb}{label}{value or ''}"

    return _OPTION.sub(as_field, without_commands(text))


def asked_about(text: str) -> list[str]:
    """The fields that a refusal asks about, so that the form can point at them."""
    return list(dict.fromkeys(found["name"] for found in _OPTION.finditer(text)))
