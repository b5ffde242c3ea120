"""Charts as markup for a page, or as a PNG or SVG file."""

import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from textwrap import fill
from typing import Any
from uuid import uuid4
from xml.etree import ElementTree

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from rifflelab.report.blocks.page import Drawing
from rifflelab.report.plots.chart import COLOURS, Chart, plain
from rifflelab.report.voices import REPORT

WIDTH = 4.5
"""In inches. Narrow, so that the type is still legible when a phone scales the chart to fit."""
_CAPTION_LINE = 0.155
_SETTINGS: dict[str, Any] = {
    "text.parse_math": False,  # a name may hold dollar signs
    "font.size": 10,
    "legend.fontsize": 9.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "rifflelab",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.facecolor": "none",
    "grid.color": COLOURS["rule"],
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), COLOURS["grey"]),
    **dict.fromkeys(("text.color", "axes.labelcolor"), COLOURS["ink"]),
}
_THEMED = {colour: f"var(--{name})" for name, colour in COLOURS.items()}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_LINK = "{http://www.w3.org/1999/xlink}href"


def drawing(chart: Chart) -> Drawing:
    # Several drawings share a page, so each needs ids of its own.
    with _styled({"svg.hashsalt": uuid4().hex}):
        figure = Figure(figsize=(WIDTH, chart.height), layout="constrained")
        chart.draw(figure.add_subplot())
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", transparent=True, metadata=_NO_METADATA)
    return Drawing(chart.title, _for_a_page(svg.getvalue(), chart.title), chart.caption)


def picture(charts: Sequence[Chart], cautions: Sequence[str], kind: str) -> bytes:
    """As png or svg."""
    figure, file = figure_of(charts, cautions), io.BytesIO()
    with _styled({}):
        figure.savefig(file, format=kind, dpi=180, metadata=_NO_METADATA if kind == "svg" else None)
    return file.getvalue()


def figure_of(
    charts: Sequence[Chart], cautions: Sequence[str], new_figure: Callable[..., Figure] = Figure
) -> Figure:
    """Up to three across. It travels without its page, so it has the cautions."""
    captions = [fill(plain(chart.caption), 68) for chart in charts]
    captions[0] += "".join(
        f"\n{fill(plain(f'Caution: {REPORT.words(each)}'), 68)}" for each in cautions
    )
    below = _CAPTION_LINE * (max(each.count("\n") for each in captions) + 2)
    above = max(chart.height for chart in charts) + 0.5
    across = 2 if len(charts) == 4 else min(len(charts), 3)
    down = -(-len(charts) // across)
    with _styled({}):
        size = ((WIDTH + 0.4) * across, (above + below) * down)
        figure = new_figure(figsize=size, layout=ConstrainedLayoutEngine(w_pad=0.15, h_pad=0.08))
        panels = figure.subfigures(down, across, squeeze=False).flat
        for chart, caption, panel in zip(charts, captions, panels, strict=False):
            plot, foot = panel.subfigures(2, 1, height_ratios=[above, below])
            plot.suptitle(fill(plain(chart.title), 44), x=0.03, ha="left", weight="bold")
            chart.draw(plot.add_subplot())
            foot.text(0.03, 0.92, caption, va="top", size=8.5, color=COLOURS["grey"])
    return figure


@contextmanager
def _styled(more: dict[str, Any]) -> Iterator[None]:
    """From matplotlib's defaults, since a user's own settings could hand our labels to TeX."""
    with style.context(["default", _SETTINGS | more]), warnings.catch_warnings():
        # In SVG the reader's fonts draw the text, and in PNG a box stands in for the letter.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def _for_a_page(svg: bytes, title: str) -> str:
    """Sized by its container, coloured by the page's variables, and with no global style."""
    root = ElementTree.fromstring(svg)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        if element.tag == "style":
            element.text = ""
        if element.tag == "g":
            element.attrib.pop("id", None)
        if _LINK in element.attrib:
            element.set("href", element.attrib.pop(_LINK))
        if rules := element.get("style"):
            element.set("style", re.sub("#[0-9a-f]{6}", lambda c: _THEMED.get(c[0], c[0]), rules))
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": plain(title)}
    return ElementTree.tostring(root, encoding="unicode")
