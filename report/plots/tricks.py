"""The chart of a trick's success as the shuffles mount."""

from matplotlib.axes import Axes

from rifflelab.report.plots import chart
from rifflelab.report.plots.chart import COLOURS, Chart, label, looks_for
from rifflelab.workflows.analysis.tricks.trick import TrickAnswer


def trick_chart(answer: TrickAnswer) -> Chart:
    trick, rates = answer.trick, answer.rates
    counts, names = answer.series.counts, [estimate.name for estimate in answer.estimates]

    def draw(axes: Axes) -> None:
        entries = []
        for which, (name, look) in enumerate(zip(names, looks_for(names), strict=True)):
            places = chart.dodged(len(counts), which, len(names), 0.08)
            values = [rates[which][count] for count in counts]
            entries.append((chart.points(axes, places, values, look, joined=True), label(name)))
        luck = axes.axhline(trick.pure_chance(answer.cards), color=COLOURS["ink"], linewidth=0.7)
        chart.counts_along_the_bottom(axes, answer.series)
        if answer.statistics[0].counts_cards:
            axes.set(ylim=(0, None), ylabel="cards right, on average")
        else:
            chart.shares_up_the_side(axes, "how often it works", 1)
        chart.legend(axes, [*entries, (luck, "pure chance")])

    return Chart(
        f"How well {trick.full_title} does with {answer.cards} cards",
        "Simulated. Upright lines are 95% intervals; for recorded hands they also allow for how "
        "little was recorded. Pure chance is exact.",
        draw,
        3.0 + 0.1 * len(names),
    )
