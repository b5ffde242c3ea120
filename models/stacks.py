"""Starting orders, named or typed. A deck is held top card first."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from rifflelab.models.card import RANKS, Card, Deck, card_named, card_words
from rifflelab.models.pattern import MIN_CARDS
from rifflelab.models.refusal import Refusal

NUMBERED = "numbered"
IN_THE_START = "the starting order"


@cache
def _listed() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("rifflelab.data") / "stacks.toml").read_text(encoding="utf-8"))


@cache
def named_stacks() -> dict[str, Deck]:
    """All but `numbered`, which has no size of its own."""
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


def stack_names() -> list[str]:
    return [*named_stacks(), NUMBERED]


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
    return named_stacks().get(name)


def starting_order(
    text: str, cards: int, *, bottom_first: bool = False, other_names: Sequence[str] = ()
) -> Deck:
    """The order that `text` names, or whose cards it lists. Listed cards may repeat.

    `cards` is the size of `numbered`. `other_names`, which the caller reads itself, are offered
    beside the stacks' when `text` is neither.
    """
    if (named := stack_named(text, cards)) is not None:
        return named
    words = card_words(text)
    deck = tuple(filter(None, map(card_named, words)))
    if len(words) < MIN_CARDS or not deck:
        raise Refusal(
            f"No starting order is called {text[:40]!r}.",
            f"Type its cards, or name one of: {', '.join([*stack_names(), *other_names])}.",
        )
    for place, word in enumerate(words, 1):
        if not card_named(word):
            cause = f"card {place} is {word[:20]!r}, which is not a card."
            raise Refusal(cause, "Write it like AS, 10H or JK.", place=IN_THE_START)
    return deck[::-1] if bottom_first else deck
