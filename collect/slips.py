"""Cautions about what was stored as typed, but is more often a slip than the truth."""

from rifflelab.models.pattern import BOTTOM, STANDARD_DECK, TOP, cut_of
from rifflelab.models.recording import Observation, SeenPattern

_CARDS_EASILY_MISCOUNTED = 2


def about_the_weave(seen: Observation) -> list[str]:
    if not isinstance(seen, SeenPattern):
        return []
    if TOP + BOTTOM in seen.pattern and BOTTOM + TOP in seen.pattern:
        return []
    cut = f"a plain cut of {cut_of(seen.pattern)} cards"
    return [
        "The halves do not interleave: that is "
        f"{'the deck unchanged' if seen.pattern[0] == TOP else cut}. It counts as a riffle, so "
        "remove it unless one really fell that way."
    ]


def about_a_guessed_size(cards: int, mend: str) -> list[str]:
    """For a deck whose size was taken from the length of what was typed."""
    if not 0 < abs(cards - STANDARD_DECK) <= _CARDS_EASILY_MISCOUNTED:
        return []
    slip = "dropped" if cards < STANDARD_DECK else "doubled"
    return [
        f"That is {cards} cards, not {STANDARD_DECK}, and the deck is taken to have {cards} cards "
        f"from now on. If a key was {slip}, {mend}"
    ]
