"""What a chart is, and the colours and marks that all of them share."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.ticker import PercentFormatter

from rifflelab.models.interval import Interval
from rifflelab.workflows.context.series import Series

COLOURS = {
    "ink": "#1f2328",
    "grey": "#646b73",
    "rule": "#d9d6cf",
    "paper": "#ffffff",
    "blue": "#0072b2",
    "orange": "#c77c00",
    "green": "#00865f",
    "pink": "#b8608f",
    "sky": "#3f9fd6",
    "red": "#c8500a",
}
"""After Okabe and Ito's set for colour-blind readers, darkened to show on white. In a page each
becomes the style sheet's variable of the same name, and so follows the reader's theme."""
TOP_HALF, BOTTOM_HALF = "#1f78b4", "#f0b23f"
"""Pixels cannot follow a theme, so these two show on either, and differ in lightness too."""
NONE_IS_CLEAR = LinearSegmentedColormap.from_list(
    "none is clear", [to_rgba(TOP_HALF, 0), to_rgba(TOP_HALF)]
)

_LONGEST_NAME = 26
_MOST_TICKS = 12
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Chart:
    """`caption` says how to read it, and whether its numbers are exact, simulated or bounds."""

    title: str
    caption: str
    draw: Callable[[Axes], None]
    height: float = 3.1
    """In inches."""


@dataclass(frozen=True)
class Look:
    """A mark and a dash go with each colour, so that no meaning rests on colour alone."""

    colour: str
    marker: str
    dash: str


GSR = Look(COLOURS["grey"], "s", "--")
DEALER = Look(COLOURS["orange"], "D", "-.")
_OTHERS = [
    Look(COLOURS[colour], marker, dash)
    for colour, marker, dash in (
        ("blue", "o", "-"),
        ("green", "^", ":"),
        ("pink", "v", "-"),
        ("sky", "P", ":"),
        ("red", "X", "-"),
        ("ink", "*", ":"),
    )
]
OWN = _OTHERS[0]


def looks_for(names: Sequence[str]) -> list[Look]:
    """GSR and the dealer look the same in every chart. A namesake before them is someone else."""
    fixed, others = {"gsr": GSR, "dealer": DEALER}, cycle(_OTHERS)
    return [
        fixed[name] if name in fixed and name not in names[place + 1 :] else next(others)
        for place, name in enumerate(names)
    ]


def plain(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def label(name: str, standing: str = "") -> str:
    """A model's name for a legend. A long one keeps both its ends, where names differ."""
    name, half = plain({"gsr": "textbook (GSR)"}.get(name, name)), _LONGEST_NAME // 2
    if len(name) > _LONGEST_NAME:
        name = f"{name[:half]}…{name[-half:]}"
    return f"{name}, {standing}" if standing else name


def legend(axes: Axes, entries: Sequence[tuple[object, str]]) -> None:
    """Above the plot, where it hides nothing."""
    handles, labels = zip(*entries, strict=True)
    axes.legend(
        handles,
        labels,
        loc="lower left",
        bbox_to_anchor=(-0.14, 1.04),
        ncols=2 if max(map(len, labels)) <= _LONGEST_NAME - 3 else 1,
        frameon=False,
        borderaxespad=0,
        columnspacing=1,
        handletextpad=0.5,
    )


def points(
    axes: Axes, places: Sequence[float], values: Sequence[Interval], look: Look, *, joined: bool
) -> object:
    """Each value with its interval. Returns what a legend shows for them."""
    arms = [[max(v.value - v.low, 0) for v in values], [max(v.high - v.value, 0) for v in values]]
    drawn = axes.errorbar(
        places,
        [each.value for each in values],
        arms,
        color=look.colour,
        marker=look.marker,
        linestyle=look.dash if joined else "none",
        markersize=4.5,
        linewidth=1.3,
        elinewidth=1.2,
        capsize=0 if joined else 2.5,
        clip_on=False,
    )
    return drawn.lines[0]


def dodged(count: int, which: int, of: int, spread: float = 0.5) -> list[float]:
    """Places 0, 1, 2 ..., shifted so that several series do not hide each other's intervals."""
    return [place + spread * ((which + 0.5) / of - 0.5) for place in range(count)]


def categories(axes: Axes, names: Sequence[str], title: str) -> None:
    """Evenly spaced along the bottom, thinned if there are many."""
    step = -(-len(names) // _MOST_TICKS)
    axes.set_xticks(range(0, len(names), step), names[::step])
    axes.set_xlim(-0.5, len(names) - 0.5)
    axes.set_xlabel(fill(plain(title), 46, max_lines=2, placeholder=" …"))


def shares_up_the_side(axes: Axes, title: str, most: float | None = None) -> None:
    axes.set_ylim(0, most)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0 if most else None))
    axes.set_ylabel(title)


def landing_axes(axes: Axes, cards: int) -> None:
    """For an image with a row for each place that a card starts at."""
    ticks, words = [0, cards // 2 - 1, cards - 1], ["top", str(cards // 2), "bottom"]
    axes.set_xticks(ticks, words)
    axes.set_yticks(ticks, words, rotation=90, va="center")
    axes.get_yticklabels()[-1].set_verticalalignment("bottom")
    axes.set(xlabel="where it lands", ylabel="where a card starts")
    axes.grid(False)
    axes.spines[:].set_visible(True)


def counts_along_the_bottom(axes: Axes, series: Series) -> None:
    title = "riffles" if series.is_plain else f"rounds of {series.unit}"
    categories(axes, [f"{count:,}" for count in series.counts], title)
