"""A whole deck, as a user types it at the table."""

from rifflelab.collect.choices import Direction
from rifflelab.collect.notation.order_faults import card_faults
from rifflelab.collect.notation.orders import draft_order
from rifflelab.collect.options import EntryOptions
from rifflelab.models.card import Deck
from rifflelab.models.mends import Mend
from rifflelab.models.refusal import Refusal

_LONGEST_TEXT = 20_000
"""Room for the largest deck with every card written in words."""


def read_deck(text: str, read: Direction | None, place: str) -> Deck:
    """Top card first. A word that is no card stays in it, for `check_cards` to name."""
    if len(text) > _LONGEST_TEXT:
        cause = f"there are over {_LONGEST_TEXT:,} characters."
        raise Refusal(cause, "Give one deck.", place=place)
    if not (deck := draft_order(text, text, EntryOptions(read=read)).deck):
        raise Refusal("there are no cards.", "Type them all, as in AS 7H 10D.", place=place)
    return deck


def check_cards(deck: Deck, whole: Deck, place: str, *mends: Mend | str) -> None:
    """Refuse unless `deck` holds each card of `whole` once."""
    if faults := card_faults(deck, whole, if_many=""):
        raise Refusal(faults, *mends, place=place)
