"""Named starting orders, top card first."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from rifflelab.models.card import RANKS, Card, Deck

NUMBERED = "numbered"


@cache
def _listed() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("rifflelab.data") / "stacks.toml").read_text(encoding="utf-8"))


@cache
def _stacks() -> dict[str, Deck]:
    return {
        name: tuple(card for run in stack["cards"].split() for card in _cards_of(run))
        for name, stack in _listed().items()
    }


def _cards_of(run: str) -> list[Card]:
    """`AH..KH` is the hearts from ace to king, and `AH` is itself."""
    first, _, last = run.partition("..")
    begin, end = RANKS.index(first[:-1]), RANKS.index((last or first)[:-1])
    step = 1 if begin <= end else -1
    return [RANKS[rank] + first[-1] for rank in range(begin, end + step, step)]


def named_stacks() -> dict[str, Deck]:
    """All but `numbered`, which has no size of its own."""
    return dict(_stacks())


def stack_names() -> list[str]:
    return [*_stacks(), NUMBERED]


def stack_key(name: str) -> str:
    """`New Deck` is `new-deck`."""
    return re.sub(r"[\s_]+", "-", name.strip().lower())


def stack_source(name: str) -> str:
    """What one of `stack_names` is, and where it comes from."""
    return "Cards numbered from the top." if name == NUMBERED else _listed()[name]["source"]


def stack_named(name: str, cards: int) -> Deck | None:
    """The order called `name`, if any. Only `numbered` (1, 2, 3 ...) depends on `cards`."""
    name = stack_key(name)
    if name == NUMBERED:
        return tuple(str(number) for number in range(1, cards + 1))
    return _stacks().get(name)
