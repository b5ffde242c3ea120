"""The tricks, by name."""

from dataclasses import fields

from rifflelab.comparison.tricks.lone_card import LoneCard
from rifflelab.comparison.tricks.premo import Premo
from rifflelab.comparison.tricks.trick import Trick
from rifflelab.models.refusal import Refusal

TRICKS = {trick.name: trick for trick in (Premo, LoneCard)}


def trick_named(name: str, **settings: int | None) -> Trick:
    """A setting of None is left at the trick's default."""
    kind = TRICKS.get(name.casefold().replace("_", "-"))
    if kind is None:
        raise Refusal(f"There is no trick called {name!r}. Choose from: {', '.join(TRICKS)}.")
    given = {setting: value for setting, value in settings.items() if value is not None}
    if unknown := sorted(given.keys() - {field.name for field in fields(kind)}):
        raise Refusal(f"The trick {kind.name} has no {unknown[0]}. Leave that option out.")
    return kind(**given)
