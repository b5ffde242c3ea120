"""The tricks, by name."""

from rifflelab.comparison.tricks.card_reading import CardReading
from rifflelab.comparison.tricks.gilbreath import Gilbreath
from rifflelab.comparison.tricks.guessing import Guessing
from rifflelab.comparison.tricks.half_in_the_bag import HalfInTheBag
from rifflelab.comparison.tricks.lone_card import LoneCard
from rifflelab.comparison.tricks.long_distance import LongDistance
from rifflelab.comparison.tricks.new_age import NewAge
from rifflelab.comparison.tricks.premo import Premo, PremoStage
from rifflelab.comparison.tricks.trick import Trick
from rifflelab.models.options import TrickOptions
from rifflelab.models.refusal import LeaveOut, Refusal

_LISTED: list[type[Trick]] = [
    Premo,
    PremoStage,
    LoneCard,
    CardReading,
    LongDistance,
    Guessing,
    NewAge,
    Gilbreath,
    HalfInTheBag,
]
TRICKS = {trick.name: trick for trick in _LISTED}


def trick_named(name: str, options: TrickOptions) -> Trick:
    kind = TRICKS.get("-".join(name.casefold().replace("_", " ").split()))
    if kind is None:
        raise Refusal(f"There is no trick called {name!r}.", f"Choose from: {', '.join(TRICKS)}.")
    given = {option: value for option, value in vars(options).items() if value is not None}
    if unknown := sorted(given.keys() - vars(kind()).keys()):
        raise Refusal(f"The trick {kind.name} has no {unknown[0]}.", LeaveOut(unknown[0]))
    return kind(**given)
