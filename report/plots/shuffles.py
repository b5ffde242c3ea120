"""Charts of shuffles that are no riffles: where packets broke, and where an audit's cards went."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rifflelab.comparison.audit.audit import Audit
from rifflelab.models.packets.restacking import out_of_turn
from rifflelab.models.shuffles import shuffles_counted
from rifflelab.report.blocks.page import counted
from rifflelab.report.plots.chart import (
    BOTTOM_HALF,
    COLOURS,
    NONE_IS_CLEAR,
    TOP_HALF,
    Chart,
    landing_axes,
)
from rifflelab.workflows.analysis.packets.fit import PacketFit

_MOST_ROWS = 30


def breaks_chart(fit: PacketFit) -> Chart:
    latest, skipped = fit.seen[-_MOST_ROWS:], max(len(fit.seen) - _MOST_ROWS, 0)

    def draw(axes: Axes) -> None:
        for row, seen in enumerate(latest, skipped + 1):
            sizes, strays = np.array(seen.packets), out_of_turn(seen.order)
            colours = [BOTTOM_HALF if at in strays else TOP_HALF for at in range(len(sizes))]
            axes.barh(
                row, sizes, 0.75, sizes.cumsum() - sizes, color=colours, edgecolor=COLOURS["paper"]
            )
        axes.set(
            xlim=(0, fit.findings.cards),
            xlabel="cards from the top, before the shuffle",
            ylabel="shuffle",
        )
        axes.set_ylim(len(fit.seen) + 0.6, skipped + 0.4)
        axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.grid(False)

    which = f"the latest {_MOST_ROWS}" if skipped else "each"
    return Chart(
        "Where the deck broke",
        f"{'Simulated' if fit.simulated else 'Measured'}: the packets of {which} of "
        f"{shuffles_counted(len(fit.seen), fit.shuffle)}. A yellow one landed out of turn.",
        draw,
        min(1.4 + 0.16 * len(latest), 3.8),
    )


def audit_chart(audit: Audit) -> Chart:
    def draw(axes: Axes) -> None:
        image = axes.imshow(
            audit.went, cmap=NONE_IS_CLEAR, vmin=0, interpolation="none", aspect="auto"
        )
        landing_axes(axes, audit.cards)
        axes.figure.colorbar(
            image, ax=axes, aspect=28, pad=0.03, ticks=MaxNLocator(integer=True), label="times"
        )

    return Chart(
        "Where the cards went",
        f"Counted in {counted(audit.trials, 'shuffle')}. Chance scatters them evenly. Streaks, "
        "bands or a strong corner are what is left of the old order. Not every flaw shows here.",
        draw,
        3.6,
    )
