"""The reading of a deck's pictures, in words and as JSON."""

from rifflelab.collect.notation.order_faults import shuffle_in_words
from rifflelab.collect.photo.checking import Arrangement, Photographed
from rifflelab.collect.photo.sightings import Sighting
from rifflelab.models.card import Card, Deck
from rifflelab.report.blocks.page import Note, Page, Picture, counted, listed, some

_MISSING_TO_PLACE = 3
_PLACES_TO_NAME = 4

HOW_TO_MEND = """\
  y, n              it matches the cards; or leave it
  insert 17 7H      put a card above place 17. Also: change 17 7H, delete 17
  rows 2 1 3 4      put the rows in this order. Add `backwards` to reverse each
  reverse 2         reverse one row
  draw read.jpg     draw the reading on the picture, in this file
  another.jpg       add a picture of the rest of the deck"""


def scanned_page(read: Photographed) -> Page:
    """What needs a look comes first."""
    page: Page = [_headline(read)]
    if read.missing:
        page.append(f"Not seen: {some(read.missing, 24)}.")
    if read.doubtful:
        page.append(f"Look at {doubts_in(read)}, marked ? below.")
    if unexpected := [card for card in read.order if card not in read.expected.deck]:
        page.append(f"Not expected in this deck: {some(unexpected)}.")
    page += [read.fault] if read.fault else []
    if way := read.better_arrangement:
        page.append(f"It would fit the order before with {_arrangement_in_words(way)}.")
    page.append(Picture(_rows(read)))
    if len(read.missing) <= _MISSING_TO_PLACE:
        page += (Note(hint) for card in read.missing if (hint := _where_to_look(read, card)))
    return page


def doubts_in(read: Photographed) -> str:
    places = {card: place for place, card in enumerate(read.order, 1)}
    return some([f"{seen.card} (place {places[seen.card]})" for seen in read.doubtful])


def _headline(read: Photographed) -> str:
    found = f"Read {counted(len(read.order), 'card')} in {counted(len(read.rows), 'row')}"
    return f"{found}." if read.missing or read.doubtful else f"{found}, and none is in doubt."


def _rows(read: Photographed) -> str:
    lines, place = ["Top card first, with each row's places:"], 1
    for row in read.rows:
        cards = "".join(f"{seen.card:>4}{' ' if seen.sure else '?'}" for seen in row)
        lines.append(f"{f'{place}-{place + len(row) - 1}':>7} {cards}".rstrip())
        place += len(row)
    return "\n".join(lines)


def _arrangement_in_words(way: Arrangement) -> str:
    return f"`rows {' '.join(str(row + 1) for row in way.rows)}{' backwards' * way.backwards}`"


def _where_to_look(read: Photographed, card: Card) -> str:
    places, order = read.places_for(card), read.order
    if not places or len(places) > len(order):
        return ""
    if len(places) <= _PLACES_TO_NAME:
        where = listed([f"{_gap(order, at)} (place {at + 1})" for at in places], "or")
    else:
        where = f"somewhere from place {places[0] + 1} to place {places[-1] + 1}"
    done = shuffle_in_words(read.expected.riffles or 1, read.expected.shuffle)
    return f"After {done}, {card} would lie {where}. Look for it there, under another card."


def _gap(order: Deck, at: int) -> str:
    return f"after {order[at - 1]}" if at else "on top"


def scanned_document(read: Photographed) -> dict[str, object]:
    def card(seen: Sighting) -> dict[str, object]:
        return {key: getattr(seen, key) for key in ("card", "x", "y", "sure", "picture")}

    return {"rows": [list(map(card, row)) for row in read.rows], "missing": read.missing}
