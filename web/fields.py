"""The forms' fields. Each is named like the option that it stands for, and is read the same way."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import TypeVar

from starlette.datastructures import FormData, QueryParams

from rifflelab.collect.choices import DateOrder
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.readers.dates import checked_past, read_date
from rifflelab.models.options import (
    DeckOptions,
    OptionGroup,
    ShuffleOptions,
    TableOptions,
    TrickOptions,
    typed_as,
)
from rifflelab.models.recording import Technique
from rifflelab.models.refusal import (
    ByPlace,
    Change,
    Either,
    Give,
    InOption,
    LeaveOut,
    Message,
    Refusal,
)
from rifflelab.models.routines.named import known_routines
from rifflelab.models.shuffles import PACKET_SHUFFLES

Said = Mapping[str, str]
Kind = TypeVar("Kind", bound=StrEnum)
Group = TypeVar("Group", bound=OptionGroup)

CHOICES = {
    "read": {"drop-order": "drop-order: the bottom card", "top-first": "top-first: the top card"},
    "first": {side: side for side in ("top", "bottom", "left", "right")},
    "technique": {"table": "on the table", "in-hands": "in the hands", "mash": "mash"},
    "notation": {kind: kind for kind in ("symbols", "packets", "order", "cut")},
    "shuffle": {kind: kind for kind in (Technique.MASH, *PACKET_SHUFFLES)},
    "dates": {order: order for order in DateOrder},
    "runs": {"across": "across a row", "down": "down a column"},
    "labels": {"names": "names: they are the shufflers", "ignore": "ignore"},
}
_GROUPS: dict[str, type[OptionGroup]] = {
    "trick": TrickOptions,
    "deck": DeckOptions,
    "table": TableOptions,
}
CONTROLS = {
    subject: [(each, typed_as(each) is int) for each in group.controls()]
    for subject, group in _GROUPS.items()
}
"""The further options of what is tried, and whether each is a count."""
HINTS = {each.name: each.metadata["hint"] for each in ShuffleOptions.controls()}
SHOES = {name: each for name, each in known_routines().items() if (each.decks or 1) > 1}


def filled_in(form: FormData | QueryParams) -> dict[str, str]:
    """A field left empty was not said."""
    texts = ((name, value.strip()) for name, value in form.items() if isinstance(value, str))
    return {name: text for name, text in texts if text}


def number(said: Said, name: str) -> int | None:
    if name not in said:
        return None
    if not re.fullmatch("[0-9]{1,12}|[0-9]{1,3}(,[0-9]{3}){1,3}", said[name]):
        raise Refusal(f"{said[name]!r:.40} is not a whole number.", place=InOption(name))
    return int(said[name].replace(",", ""))


def one_of(kind: type[Kind], said: Said, name: str) -> Kind | None:
    try:
        return kind(said[name]) if name in said else None
    except ValueError:
        mend = f"Choose from {', '.join(kind)}."
        raise Refusal(f"it cannot be {said[name]!r:.40}.", mend, place=InOption(name)) from None


def group_from(group: type[Group], said: Said) -> Group:
    """An option that has no control is not read, and a number must be whole."""
    named = ((each, each.name.replace("_", "-")) for each in group.controls())
    given = {
        each.name: said[name] if typed_as(each) is str else number(said, name)
        for each, name in named
        if name in said
    }
    return group(**given)


def entry_options_from(said: Said) -> EntryOptions:
    known = {name: said[name] for name in EntryOptions.model_fields.keys() & said.keys() - {"date"}}
    date = checked_past(read_date(said["date"])) if "date" in said else None
    return EntryOptions().but(**known, date=date)


def cards_to_mend(message: Message) -> Sequence[str]:
    """The refused cards, top first, if they can be pictured: the halves of bare sizes cannot."""
    for mend in message.mends:
        if isinstance(mend, ByPlace) and mend.symbols:
            return mend.order or mend.pattern
    return ()


def controls_asked_for(message: object) -> list[str]:
    """The fields that a refusal points at or asks for, so that the form can mark them."""
    match message:
        case Message():
            parts = [*message.place, message.cause, *message.details, *message.mends]
        case Either(mends):
            parts = list(mends)
        case Give(option) | Change(option) | LeaveOut(option) | InOption(option):
            return [option.replace("_", "-")]
        case _:
            return []
    return list(dict.fromkeys(name for part in parts for name in controls_asked_for(part)))
