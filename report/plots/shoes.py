"""Charts of tracking: where each part of a shoe goes, and how far behind a follower ends."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from rifflelab.comparison.mixing.exact.formulas import random_gaps
from rifflelab.report.plots import chart
from rifflelab.report.plots.chart import COLOURS, NONE_IS_CLEAR, Chart, label, looks_for
from rifflelab.workflows.analysis.mixing.shoe import ShoeAnswer, TrackedCase

MOST_MAPS, MOST_LINES = 3, 6
GAPS_SHOWN = np.r_[-8:0, 1:33]


def tracking_charts(answer: ShoeAnswer) -> list[Chart]:
    lead = answer.lead
    others = [case for case in answer.cases if case is not lead]
    others = [case for case in others if case.series is not lead.series or case.count == lead.count]
    mapped = [lead, *(case for case in others if case.estimate is lead.estimate)]
    return [*map(_map_chart, mapped[:MOST_MAPS]), _gaps_chart([lead, *others][:MOST_LINES])]


def _map_chart(case: TrackedCase) -> Chart:
    tracking = case.tracking

    def draw(axes: Axes) -> None:
        edge = len(tracking.map) * tracking.part - 0.5
        image = axes.imshow(
            tracking.map,
            cmap=NONE_IS_CLEAR,
            vmin=0,
            extent=(-0.5, edge, edge, -0.5),
            interpolation="none",
            aspect="auto",
        )
        chart.landing_axes(axes, tracking.cards)
        axes.set(xlim=(-0.5, tracking.cards - 0.5), ylim=(tracking.cards - 0.5, -0.5))
        axes.figure.colorbar(image, ax=axes, aspect=28, pad=0.03, format=PercentFormatter(1, 0))

    return Chart(
        f"Where each part goes in {case.series.unit.repeated(case.count)}",
        f"Simulated for {case.estimate.name}, before any last cut. Each row is {tracking.part} "
        "cards of the old order, and shows the share of them in each part of the new. A strong "
        "square is a slug that stays together. After a perfect shuffle all would be alike.",
        draw,
        3.6,
    )


def _gaps_chart(cases: list[TrackedCase]) -> Chart:
    cards = cases[0].tracking.cards
    gaps = GAPS_SHOWN[np.abs(GAPS_SHOWN) < cards]
    hands = [case.estimate.name for case in cases]
    routines = [str(case.series.unit.repeated(case.count)) for case in cases]
    names = routines if len({*hands}) == 1 else hands
    if len({*names}) < len(cases):
        names = [f"{who}: {routine}" for who, routine in zip(hands, routines, strict=True)]

    def draw(axes: Axes) -> None:
        entries: list[tuple[object, str]] = []
        for case, name, look in zip(cases, names, looks_for(names), strict=True):
            chances = case.tracking.gaps[gaps + cards]
            style = look.marker + look.dash
            [line] = axes.plot(gaps, chances, style, color=look.colour, markersize=3, lw=1.2)
            entries.append((line, label(name)))
        [random] = axes.plot(gaps, random_gaps(cards)[gaps + cards], color=COLOURS["ink"], lw=0.7)
        chart.shares_up_the_side(axes, "of the time")
        axes.set_xlabel("cards after the key card")
        chart.legend(axes, [*entries, (random, "random")])

    return Chart(
        "Where the follower ends",
        "Simulated: the gap between two cards that lay together. 1 is the very next card. A "
        "sequencer bets on a peak.",
        draw,
        3.1 + 0.1 * len(cases),
    )
