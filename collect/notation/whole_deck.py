"""A whole deck, as a user types it at the table."""

from rifflelab.collect.choices import Direction
from rifflelab.collect.notation.order_faults import card_faults
from rifflelab.collect.notation.orders import draft_order
from rifflelab.collect.options import EntryOptions
from rifflelab.models.card import Deck
from rifflelab.models.refusal import Refusal

MAX_LENGTH = 20_000
"""Room for the largest deck with every card written in words."""


def read_deck(text: str, read: Direction | None, place: str) -> Deck:
    """Top card first. A word that is no card stays in it, for `check_cards` to name."""
    if len(text) > MAX_LENGTH:
        raise Refusal(f"In {place}: there are over {MAX_LENGTH:,} characters. Give only one deck.")
    if not (deck := draft_order(text, text, EntryOptions(read=read)).deck):
        raise Refusal(f"In {place}: there are no cards. Type them all, as in AS 7H 10D.")
    return deck


def check_cards(deck: Deck, whole: Deck, place: str, mend: str) -> None:
    """Refuse unless `deck` holds each card of `whole` once."""
    if faults := card_faults(deck, whole, if_many=""):
        raise Refusal(f"In {place}: {faults} {mend}")
