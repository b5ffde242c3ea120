"""One picture read: its indices found, named, and put in rows. Or else how to take it again."""

from PIL import Image

from rifflelab.collect.photo.corners import named_cards
from rifflelab.collect.photo.finding import indices_in
from rifflelab.collect.photo.naming import read_indices
from rifflelab.collect.photo.picture import is_blurred
from rifflelab.collect.photo.rows import Placed, rows_of
from rifflelab.collect.photo.sightings import Rows, Sighting
from rifflelab.collect.photo.sizing import index_height_in
from rifflelab.models.card import Deck
from rifflelab.models.refusal import Message, Refusal

_LEAST_SIDE = 64
_SMALL_SIDE = 500
_SMALL_INDEX = 22
_LEAST_SHARE_CLEAR = 0.5

TOO_SMALL = Message(
    "The cards are too small in the picture to be read.",
    "Move closer, so that they fill it, and use the camera's own picture, not a reduced copy.",
)
BLURRED = Message(
    "No cards can be read in the picture, which looks too blurred.",
    "Take it again in more light: hold the phone still, and touch its screen to focus.",
)
NO_CARDS = Message(
    "No cards can be read in the picture.",
    "Spread them face up, with the top left corner of each showing, and take it from above, near "
    "enough that they fill it.",
)


def rows_in(picture: Image.Image, deck: Deck, number: int = 0) -> Rows:
    """`deck` holds the cards to expect. Its order is not looked at."""
    if min(picture.size) < _LEAST_SIDE:
        raise Refusal(TOO_SMALL)
    height = index_height_in(picture)
    read = read_indices(picture, indices_in(picture, height), height) if height else []
    cards = named_cards(read, deck) if read else []
    clear = sum(card.is_clear for card in cards)
    if clear <= _LEAST_SHARE_CLEAR * len(cards):
        is_small = height < _SMALL_INDEX if height and clear else max(picture.size) < _SMALL_SIDE
        raise Refusal(BLURRED if is_blurred(picture) else TOO_SMALL if is_small else NO_CARDS)

    def sighting(placed: Placed) -> Sighting:
        x, y, *up = (
            round(share, 4)
            for place in (placed.seen_at, placed.index.up)
            for share in (place.real / picture.width, place.imag / picture.height)
        )
        named = placed.named
        return Sighting(named.card, x, y, placed.sure, number, (up[0], up[1]), named.alternatives)

    return [list(map(sighting, row)) for row in rows_of(cards)]
