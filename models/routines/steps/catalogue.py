"""The steps by name, and the setting that each may take after a colon."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from rifflelab.models.pattern import MAX_CARDS
from rifflelab.models.routines.routine import ONE_RIFFLE
from rifflelab.models.routines.steps.by_eye import MovePart, Plug, Portion
from rifflelab.models.routines.steps.fixed import Faro, PileDeal, Turn
from rifflelab.models.routines.steps.grabs import MOST_GRAB, Ladder, Zones
from rifflelab.models.routines.steps.packets import DeckCut, Overhand, Strip
from rifflelab.models.routines.steps.shelf import MAX_SHELVES, Shelf
from rifflelab.models.routines.steps.step import FIRST_TO_FALL, Riffle, Step
from rifflelab.models.routines.steps.uniform import Uniform
from rifflelab.models.shuffles import BOX_PACKETS

MIN_BREAK_CHANCE = 0.001


def _no_setting(text: str) -> Step:
    raise ValueError(text)


@dataclass(frozen=True)
class StepKind:
    usual: Step | Riffle
    with_setting: Callable[[str], Step | Riffle] = _no_setting
    """Raises ValueError for a setting that it cannot use."""
    setting: str = "no setting"
    """What it takes, in the words of a refusal."""


def _whole(text: str, least: int, most: int = MAX_CARDS) -> int:
    if not least <= int(text) <= most:
        raise ValueError(text)
    return int(text)


def _cut(text: str) -> DeckCut:
    if text in ("uniform", "binomial"):
        return DeckCut(is_uniform=text == "uniform", is_set=text == "binomial")
    return DeckCut(_whole(text, 1))


def _overhand(text: str) -> Overhand:
    if not MIN_BREAK_CHANCE <= float(text) < 1:
        raise ValueError(text)
    return Overhand(float(text), is_set=True)


def _portion(text: str) -> Portion:
    above, slash, below = text.partition("/")
    if not slash:
        return _whole(text, 1)
    return Fraction(_whole(above, 1, _whole(below, 2) - 1), int(below))


def _grab(text: str) -> int:
    return _whole(text, 1, MOST_GRAB)


STEPS = {
    "riffle": StepKind(
        Riffle(), lambda text: Riffle(FIRST_TO_FALL.index(text)), " or ".join(FIRST_TO_FALL)
    ),
    "cut": StepKind(DeckCut(), _cut, "uniform, or a number of cards, as in cut:20"),
    "strip": StepKind(
        Strip(),
        lambda text: Strip(_whole(text, 2), is_set=True),
        "2 or more packets, as in strip:8",
    ),
    "box": StepKind(Strip(BOX_PACKETS), setting="no setting: it is strip:4"),
    "overhand": StepKind(
        Overhand(),
        _overhand,
        f"the chance of a break at each gap, from {MIN_BREAK_CHANCE} to under 1, as in "
        "overhand:0.2 for packets of about five cards",
    ),
    "faro": StepKind(Faro(), lambda text: Faro(bool(("in", "out").index(text))), "in or out"),
    "out-faro": StepKind(Faro()),
    "in-faro": StepKind(Faro(is_out=False)),
    "pile": StepKind(PileDeal(), lambda text: PileDeal(_whole(text, 1)), "the piles, as in pile:5"),
    "shelf": StepKind(
        Shelf(),
        lambda text: Shelf(_whole(text, 1, MAX_SHELVES)),
        f"1 to {MAX_SHELVES:,} shelves, as in shelf:10",
    ),
    "uniform": StepKind(Uniform()),
    "zones": StepKind(
        Zones(ONE_RIFFLE),
        lambda text: Zones(ONE_RIFFLE, _grab(text)),
        f"the cards in a grab, 1 to {MOST_GRAB}, as in zones:26(riffle)",
    ),
    "ladder": StepKind(
        Ladder(ONE_RIFFLE),
        lambda text: Ladder(ONE_RIFFLE, _grab(text)),
        f"the cards in a grab, 1 to {MOST_GRAB}, as in ladder:26(riffle)",
    ),
    "plug": StepKind(
        Plug(),
        lambda text: Plug(_portion(text)),
        "the share or number of cards that were not dealt, as in plug:1/3 or plug:78",
    ),
    "move-top": StepKind(
        MovePart(from_top=True),
        lambda text: MovePart(True, _portion(text)),
        "a share or a number of cards, as in move-top:1/3 or move-top:20",
    ),
    "move-bottom": StepKind(
        MovePart(from_top=False),
        lambda text: MovePart(False, _portion(text)),
        "a share or a number of cards, as in move-bottom:1/3 or move-bottom:20",
    ),
    "turn": StepKind(Turn()),
}
