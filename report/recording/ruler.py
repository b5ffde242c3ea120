"""Cards under the numbers of their places, for mending by place in a terminal."""

from itertools import accumulate, groupby

from rifflelab.models.pattern import BOTTOM, TOP
from rifflelab.models.refusal import ByPlace

_WIDTH = 70
_IN_A_GROUP = 5


def ruler(shown: ByPlace) -> str:
    cells = _cells(shown)
    places = map(str, accumulate((cards for _, cards in cells), initial=1))
    columns = [(place, text) for place, (text, _) in zip(places, cells, strict=False)]
    width = max((len(part) for column in columns for part in column), default=0) + 1
    in_a_row = max(_WIDTH // width // _IN_A_GROUP * _IN_A_GROUP, 1)
    labels = ("place", "packet" if shown.in_packets else "card")
    rows = (
        f"  {label:<8}{''.join(part.ljust(width) for part in row)}".rstrip()
        for start in range(0, len(columns), in_a_row)
        for label, *row in zip(labels, *columns[start : start + in_a_row], strict=True)
    )
    return "\n".join([_heading(shown), *rows])


def _cells(shown: ByPlace) -> list[tuple[str, int]]:
    """Each is a text, and how many cards it stands for."""
    if shown.order:
        return [(card, 1) for card in shown.order]
    written = dict(zip(TOP + BOTTOM, shown.symbols, strict=False))
    if shown.in_packets:
        packets = ((half, len(list(run))) for half, run in groupby(shown.pattern))
        return [(f"{written.get(half, '')}{size}", size) for half, size in packets]
    cards = shown.pattern.translate(str.maketrans(written))
    return [(cards[at : at + _IN_A_GROUP], _IN_A_GROUP) for at in range(0, len(cards), _IN_A_GROUP)]


def _heading(shown: ByPlace) -> str:
    what = "The place of each packet's first card" if shown.in_packets else "Places"
    when = ", before your changes" * shown.before_changes
    top = f" {shown.symbols[0]} is the top half." if shown.pattern and shown.symbols else ""
    turned = "\nYou typed the bottom card first, so this runs the other way."
    return f"{what}{when}. 1 is the top card.{top}{turned * shown.typed_from_bottom}"


def how_to_mend(shown: ByPlace) -> str:
    if shown.in_sitting:
        lead, dashes, colon = "To mend it, type any of these, one or several on a line:", "", " "
    else:
        lead, dashes, colon = "To mend it, give any of these, each as often as needed:", "--", ":"
    ways = {"insert PLACE": "that packet has one more card"} if shown.in_packets else {}
    if shown.order:
        ways[f"insert PLACE{colon}CARD"] = "CARD goes in above the card at that place"
        ways[f"change PLACE{colon}CARD"] = "CARD takes the place of that card"
    else:
        ways[f"insert PLACE{colon}HALF"] = "a card of HALF (top or bottom) goes in above that place"
        ways["change PLACE"] = "that card is from the other half"
    ways["delete PLACE"] = "that card comes out"
    return "\n".join([lead, *(f"    {dashes}{way:<19}{does}" for way, does in ways.items())])
