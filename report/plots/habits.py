"""Charts of what was recorded: packets, cuts, each riffle, the fit, and sitting after sitting."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from rifflelab.fitting.counted.first_look import Sample
from rifflelab.fitting.results import FittedModel
from rifflelab.models.arrays import as_array
from rifflelab.report.blocks.page import counted
from rifflelab.report.plots import chart
from rifflelab.report.plots.chart import DEALER, GSR, OWN, Chart, Look, label, looks_for
from rifflelab.workflows.analysis.fit import PersonFit
from rifflelab.workflows.analysis.history import History

_SIZES = ("1", "2", "3", "4", "5 or more")
_VEGAS = Look(chart.COLOURS["ink"], "x", ":")
_RARE_CUT = 0.002


def fit_charts(fit: PersonFit) -> list[Chart]:
    charts = (packets_chart([fit]), cut_chart(fit, fit.sample), stripes_chart(fit, fit.sample))
    return [each for each in charts if each]


def packets_chart(fits: Sequence[PersonFit]) -> Chart | None:
    people = [(fit, fit.drops.packet_shares) for fit in fits if fit.drops]
    if not people:
        return None
    shares_of = fits[0].references.shares
    references = [
        ("textbook (GSR), exact", GSR, shares_of["gsr"]),
        ("Las Vegas dealer", _VEGAS, shares_of["vegas"]),
        ("80/18 dealer", DEALER, shares_of["dealer"]),
    ]

    def draw(axes: Axes) -> None:
        entries: list[tuple[object, str]] = []
        width = 0.5 / len(people)
        for which, ((fit, shares), look) in enumerate(
            zip(people, looks_for(["someone"] * len(people)), strict=True)
        ):
            places = [place - 0.17 for place in chart.dodged(len(_SIZES), which, len(people))]
            axes.bar(places, [s.value for s in shares], width, color=look.colour, alpha=0.3)
            mark = chart.points(axes, places, shares, look, joined=False)
            entries.append((mark, label(fit.name, _standing(fit))))
        for which, (name, look, known) in enumerate(references):
            places = [place + 0.17 + 0.11 * which for place in range(len(known))]
            [marks] = axes.plot(places, known, look.marker, color=look.colour, markersize=4.5)
            entries.append((marks, name))
        chart.categories(axes, _SIZES, "cards that fall together from one half")
        chart.shares_up_the_side(axes, "share of packets", 1)
        chart.legend(axes, entries)

    return Chart(
        "How many cards fall together",
        "Bars are counted from the recordings, and the line through each is its 95% interval. The "
        "dealers' shares are published figures; for the 80/18 dealer, only singles and pairs are.",
        draw,
        3.2 + 0.1 * len(people),
    )


def cut_chart(fit: PersonFit, sample: Sample) -> Chart | None:
    if not sample.cuts:
        return None
    tally = Counter(sample.cuts)
    gsr, dealer = (fit.references.cut_chances[name] for name in ("gsr", "dealer"))
    shown = [*np.flatnonzero(gsr > _RARE_CUT).tolist(), *tally]

    def draw(axes: Axes) -> None:
        shares = [count / len(sample.cuts) for count in tally.values()]
        bars = axes.bar(list(tally), shares, 0.85, color=OWN.colour)
        entries: list[tuple[object, str]] = [(bars, label(fit.name, _standing(fit)))]
        for name, look, chances in (
            ("textbook (GSR), exact", GSR, gsr),
            ("dealer, assumed", DEALER, dealer),
        ):
            [line] = axes.plot(chances, color=look.colour, linestyle=look.dash)
            entries.append((line, name))
        axes.set_xlim(min(shown) - 1, max(shown) + 1)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_xlabel(f"cards in the top half, of {fit.cards}")
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        chart.shares_up_the_side(axes, "share of cuts", min(axes.get_ylim()[1], 1))
        chart.legend(axes, entries)

    return Chart(
        "Where the deck is cut",
        f"Bars are plain counts of {counted(len(sample.cuts), 'cut')}. No source gives a dealer's "
        "cut, so that curve is an assumption.",
        draw,
        3.3,
    )


def stripes_chart(fit: PersonFit, sample: Sample) -> Chart | None:
    riffles = len(sample.patterns)
    if not riffles:
        return None

    def draw(axes: Axes) -> None:
        halves = {"from the top half": chart.TOP_HALF, "from the bottom half": chart.BOTTOM_HALF}
        axes.imshow(
            as_array(sample.patterns, fit.cards),
            cmap=ListedColormap(list(halves.values())),
            vmin=0,
            vmax=1,
            aspect="auto",
            interpolation="none",
            extent=(0.5, fit.cards + 0.5, riffles + 0.5, 0.5),
        )
        axes.grid(False)
        axes.set_xticks([1, fit.cards // 2, fit.cards], ["top", str(fit.cards // 2), "bottom"])
        axes.set_xlabel("place in the deck after the riffle")
        axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.set_ylabel("riffle")
        chart.legend(axes, [(Patch(color=colour), half) for half, colour in halves.items()])

    unknown = fit.riffles - riffles
    left_out = f" {unknown:,} in ambiguous orders cannot be drawn." if fit.ambiguous_orders else ""
    return Chart(
        "Every riffle as a stripe",
        f"{counted(riffles, f'{_standing(fit)} riffle')}, one a row, first at the top. Wide blocks "
        f"are clumps. An edge of one colour means that the same half always ends there.{left_out}",
        draw,
        min(1.7 + 0.06 * riffles, 4.2),
    )


def coefficients_chart(fitted: FittedModel) -> Chart | None:
    if not (coefficients := fitted.coefficients):
        return None

    def draw(axes: Axes) -> None:
        rows, intervals = range(len(coefficients)), [each.interval for each in coefficients]
        axes.axvline(0, color=GSR.colour, linewidth=1)
        axes.hlines(rows, [i.low for i in intervals], [i.high for i in intervals], OWN.colour)
        axes.plot([each.value for each in intervals], rows, OWN.marker, color=OWN.colour)
        axes.set_yticks(rows, [each.name for each in coefficients], size=8.5)
        axes.set_ylim(len(rows) - 0.5, -0.5)
        axes.set_xlabel("value")

    return Chart(
        f"The coefficients of the {fitted.name} model",
        "Estimated under the model's priors, with 95% intervals.",
        draw,
        max(0.8 + 0.17 * len(coefficients), 2.0),
    )


def sittings_chart(history: History) -> Chart | None:
    sittings = [(each.sitting, each.drops) for each in history.sittings if each.drops]
    if len(sittings) < 2:
        return None
    series = {
        "single cards": [drops.packet_shares[0] for _, drops in sittings],
        "bottom card stays": [drops.bottom_stays for _, drops in sittings],
        "top card stays": [drops.top_stays for _, drops in sittings],
    }

    def draw(axes: Axes) -> None:
        entries = []
        for which, (name, look) in enumerate(zip(series, looks_for(list(series)), strict=True)):
            places = chart.dodged(len(sittings), which, len(series), 0.3)
            entries.append((chart.points(axes, places, series[name], look, joined=True), name))
        chart.categories(axes, [str(sitting.id) for sitting, _ in sittings], "sitting, by date")
        chart.shares_up_the_side(axes, "share of packets, or of riffles", 1)
        chart.legend(axes, entries)

    return Chart(
        "Sitting by sitting",
        "Counted from the recordings, with 95% intervals. In the textbook riffle all three are "
        "near one half.",
        draw,
    )


def _standing(fit: PersonFit) -> str:
    return "simulated" if fit.simulated else "measured"
