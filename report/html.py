"""Pages and sheets as HTML. Everything is escaped but a drawing's SVG, which is escaped already."""

import datetime
import re
from functools import cache
from importlib.resources import files

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined

from rifflelab.report.faces import face
from rifflelab.report.page import counted
from rifflelab.report.sheet import Sheet

# Narrow, so that backticks in a name stay what they are.
_QUOTED_ROUTINE = re.compile(
    r"`([-\w*:=.() ]*(?:riffle|cut|strip|box|overhand|faro|room|uniform|:\d)[-\w*:=.() ]*)`"
)


def environment(*loaders: BaseLoader) -> Environment:
    """With the templates that the browser and the report share, after those of `loaders`.

    A front end may replace the filters `reworded` and `without_commands`, which advice about
    options and commands passes through.
    """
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
        "reworded": str,
        "without_commands": str,
    }
    return found


@cache
def style_sheet() -> str:
    return (files("rifflelab.report") / "templates" / "sheet.css").read_text(encoding="utf-8")


def standalone(sheet: Sheet) -> str:
    """One file that has no script and loads nothing."""
    template = environment().get_template("report.html")
    return template.render(sheet=sheet, css=style_sheet(), today=datetime.date.today())
