"""Cards as they are printed and read aloud."""

from rifflelab.models.card import Card, is_joker

_SUITS = {"S": ("♠", "spades"), "H": ("♥", "hearts"), "D": ("♦", "diamonds"), "C": ("♣", "clubs")}
_COURT = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}


def face(card: Card) -> dict[str, str]:
    if is_joker(card) or card[-1] not in _SUITS:
        return {"rank": card, "pip": "", "suit": "plain", "name": card}
    rank, (pip, suit) = card[:-1], _SUITS[card[-1]]
    name = f"{_COURT.get(rank, rank)} of {suit}"
    # The selector keeps a phone from drawing the pip as an emoji.
    return {"rank": rank, "pip": f"{pip}\ufe0e", "suit": suit, "name": name}
