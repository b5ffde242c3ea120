"""Pages and sheets as HTML. Everything is escaped but a drawing's SVG, which is escaped already."""

import datetime
import re
from functools import cache
from importlib.resources import files

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined

from rifflelab.models.card import Card, is_joker
from rifflelab.models.refusal import Voice
from rifflelab.report.blocks.page import Sheet, counted
from rifflelab.report.voices import REPORT

# Narrow, so that backticks in a name stay what they are.
_QUOTED_ROUTINE = re.compile(
    r"`([-\w*:=.()/ ]*(?:riffle|cut|strip|box|overhand|faro|room|uniform|:\d)"
    r"[-\w*:=.()/ ]*)`"
)
_SUITS = {"S": ("♠", "spades"), "H": ("♥", "hearts"), "D": ("♦", "diamonds"), "C": ("♣", "clubs")}
_COURT = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}


def environment(voice: Voice, *loaders: BaseLoader) -> Environment:
    """With the templates that the browser and the report share, after those of `loaders`."""
    found = Environment(
        loader=ChoiceLoader([*loaders, PackageLoader("rifflelab.report")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.filters |= {
        "kind": lambda block: type(block).__name__,
        "counted": counted,
        "around_routines": _QUOTED_ROUTINE.split,
        "face": face,
    }
    found.globals["voice"] = voice
    return found


@cache
def style_sheet() -> str:
    return (files("rifflelab.report") / "templates" / "sheet.css").read_text(encoding="utf-8")


def standalone(sheet: Sheet) -> str:
    """One file that has no script and loads nothing."""
    template = environment(REPORT).get_template("report.html")
    return template.render(sheet=sheet, css=style_sheet(), today=datetime.date.today())


def face(card: Card) -> dict[str, str]:
    if is_joker(card) or card[-1] not in _SUITS:
        return {"rank": card, "pip": "", "suit": "plain", "name": card}
    rank, (pip, suit) = card[:-1], _SUITS[card[-1]]
    name = f"{_COURT.get(rank, rank)} of {suit}"
    # The selector keeps a phone from drawing the pip as an emoji.
    return {"rank": rank, "pip": f"{pip}\ufe0e", "suit": suit, "name": name}
