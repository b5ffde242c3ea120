"""The search for cards that fill little of a picture."""

from drawn_tables import NEW_DECK, in_rows, riffled, table
from PIL import Image

from rifflelab.collect.photo.scan import rows_in
from rifflelab.models.card import PACK


def test_cards_are_found_in_a_small_part_of_a_large_picture():
    rows, far = in_rows(riffled(NEW_DECK)), Image.new("RGB", (4000, 3000), "darkgreen")
    far.paste(table(rows), (2300, 900))
    assert tuple(tuple(seen.card for seen in row) for row in rows_in(far, PACK)) == rows
