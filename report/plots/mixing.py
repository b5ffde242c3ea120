"""Charts of mixing: the bracket round the distance, where cards land, and the changes tried."""

from collections.abc import Sequence
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba

from rifflelab.comparison.mixing.advice import Advice, Outcome
from rifflelab.comparison.mixing.exact.formulas import THRESHOLD
from rifflelab.comparison.mixing.leak import End
from rifflelab.comparison.mixing.one_card import Landings
from rifflelab.comparison.mixing.study import Mixing
from rifflelab.models.routines.steps.step import Riffle
from rifflelab.report.analysis.mixing.advice import OUTCOMES
from rifflelab.report.blocks.numbers import at_least, percent
from rifflelab.report.blocks.page import counted
from rifflelab.report.plots import chart
from rifflelab.report.plots.chart import COLOURS, Chart, Look, label, looks_for
from rifflelab.report.plots.shoes import tracking_charts
from rifflelab.workflows.analysis.mixing.mix import MixAnswer

_DOUBLINGS = 2
"""The colours of the landing chart run from a quarter of the fair chance to four times it."""
_RARER, _LIKELIER = "#2f8fd0", "#e8710a"
_FAIR_IS_CLEAR = LinearSegmentedColormap.from_list(
    "fair is clear",
    [
        (0, to_rgba(_RARER, 0.55)),
        (0.5, to_rgba(_RARER, 0)),
        (0.5, to_rgba(_LIKELIER, 0)),
        (1, to_rgba(_LIKELIER)),
    ],
)


def mix_charts(answer: MixAnswer) -> list[Chart]:
    charts = [bracket_chart(answer)] if answer.results else []
    if answer.shoe:
        tracked = tracking_charts(answer.shoe)
        charts = tracked + charts if answer.leads_with_tracking else charts + tracked
    for result in answer.results:
        if result.advice and result.advice.attempts:
            charts.append(advice_chart(result.estimate.name, result.advice))
    return charts


def bracket_chart(answer: MixAnswer) -> Chart:
    results = answer.results if answer.hands else answer.results[:1]
    names = [each.estimate.name if answer.hands else "any hands" for each in results]

    standard = "the usual standard" if answer.threshold == THRESHOLD else "your standard"

    def draw(axes: Axes) -> None:
        entries = []
        for which, (result, look) in enumerate(zip(results, looks_for(names), strict=True)):
            places = chart.dodged(len(result.mixings), which, len(results), 0.66)
            mark = _bracket(axes, places, result.mixings, look)
            entries.append((mark, label(names[which], _standing(result.mixings))))
        rule = axes.axhline(answer.threshold, color=COLOURS["ink"], linewidth=0.7)
        chart.counts_along_the_bottom(axes, answer.series)
        axes.set(ylim=(0, 1), ylabel="edge of the best bet")
        axes.set_yticks([0, 0.25, 0.5, 0.75, 1], ["none: 0", "0.25", "0.5", "0.75", "sure: 1"])
        chart.legend(axes, [*entries, (rule, standard)])

    return Chart(
        f"How far {answer.cards} cards are from random",
        "Exact."
        if all(mixing.is_exact for result in results for mixing in result.mixings)
        else "A mark is exact only if the legend says so. Otherwise the truth lies in the band "
        "above it, and a cap is an upper bound. A deck is shown to be "
        "mixed only where the whole band is under the line.",
        draw,
        3.1 + 0.1 * len(results),
    )


def _bracket(axes: Axes, places: Sequence[float], mixings: Sequence[Mixing], look: Look) -> object:
    for place, mixing in zip(places, mixings, strict=True):
        if mixing.is_exact:
            continue
        ceiling = _ceiling(mixing)
        axes.vlines(place, mixing.lower, ceiling, look.colour, linewidth=6, alpha=0.3, gid="band")
        if ceiling < 1:
            axes.plot(place, ceiling, "_", color=look.colour, mew=2, ms=8, clip_on=False, gid="cap")
    # Joining lower bounds would draw a curve that looks like the distance itself.
    [marks] = axes.plot(
        places,
        [mixing.lower for mixing in mixings],
        color=look.colour,
        marker=look.marker,
        markersize=4.5,
        linestyle=look.dash if all(mixing.is_exact for mixing in mixings) else "none",
        clip_on=False,
    )
    return marks


def _ceiling(mixing: Mixing) -> float:
    """An upper bound of nearly 1 says no more than an unknown one."""
    return 1 if mixing.upper is None or mixing.upper > 0.999 else mixing.upper


def _standing(mixings: Sequence[Mixing]) -> str:
    if all(mixing.is_exact for mixing in mixings):
        return "exact"
    return "at least" if all(_ceiling(mixing) == 1 for mixing in mixings) else "bounds"


def landings_chart(name: str, riffles: int, landings: Landings) -> Chart:
    chances, cards = landings.chances[0], landings.cards

    def draw(axes: Axes) -> None:
        image = axes.imshow(
            np.log2(np.maximum(chances * cards, 2.0**-_DOUBLINGS)),
            cmap=_FAIR_IS_CLEAR,
            vmin=-_DOUBLINGS,
            vmax=_DOUBLINGS,
            interpolation="none",
            aspect="auto",
        )
        chart.landing_axes(axes, cards)
        scale = axes.figure.colorbar(image, ax=axes, aspect=28, pad=0.03)
        scale.set_ticks(
            [-2, -1, 0, 1, 2], labels=["¼ or less", "half", "fair", "twice", "4 times+"]
        )
        for end, place in landings.sticky_ends.items():
            axes.annotate(
                f"{end} card stays {percent(chances[place, place])}",
                (place, place),
                (0.6, 0.88) if end is End.TOP else (0.4, 0.12),
                textcoords="axes fraction",
                ha="center",
                size=9.5,
                bbox={"boxstyle": "round", "fc": COLOURS["paper"], "ec": COLOURS["rule"]},
                arrowprops={"arrowstyle": "->", "color": COLOURS["ink"], "shrinkB": 4},
            )

    return Chart(
        f"Where each card lands after {counted(riffles, 'riffle')}",
        f"Exact for the model fitted to {name}, without the fit's uncertainty. In a random deck "
        f"every square would be blank: a fair chance of 1 in {cards}.",
        draw,
        3.6,
    )


def advice_chart(name: str, advice: Advice) -> Chart:
    rows: list[tuple[str, Mixing, Outcome | None]] = [("no change", advice.before, None)]
    rows += [(each.change.words, each.mixing, each.outcome) for each in advice.attempts]
    follows_a_card = advice.before.leaks_a_card

    def draw(axes: Axes) -> None:
        for row, (_, mixing, outcome) in enumerate(rows):
            card = mixing.worst_card_distance
            length, reach = (card.value, card.high) if follows_a_card else (mixing.lower,) * 2
            mends = outcome is Outcome.MENDS
            axes.barh(row, length, 0.6, color=COLOURS["blue" if mends else "grey"], alpha=0.75)
            words = [OUTCOMES[outcome]] if outcome else []
            if follows_a_card:
                axes.hlines(row, card.low, card.high, COLOURS["ink"], linewidth=1.2)
            else:
                words.insert(0, f"{length:.2f}" if mixing.is_exact else at_least(length))
            axes.annotate(
                " ".join(words),
                (reach, row),
                (4, 0),
                textcoords="offset points",
                va="center",
                size=9.5,
                weight="bold" if mends else "normal",
            )
        axes.set_yticks(range(len(rows)), [fill(words, 18) for words, _, _ in rows], size=9.5)
        axes.tick_params(axis="y", length=0, labelcolor=COLOURS["ink"])
        axes.set(xlim=(0, min(1.7 * axes.get_xlim()[1], 1)), ylim=(len(rows) - 0.4, -0.6))
        axes.set_xlabel(f"edge in betting on {'one card' if follows_a_card else 'the order'}")
        axes.grid(False)

    standing = (
        "For the card that is easiest to follow: exact for the model, with any fit's 95% interval."
        if follows_a_card
        else "≥ marks a lower bound: a shorter bar means only that the tests find less."
    )
    steps = advice.routine.steps
    routine = counted(len(steps), "riffle") if set(steps) == {Riffle()} else advice.routine
    return Chart(
        f"Changes to {routine} for {name}",
        f"Cheapest first. {standing} The changes are assumed, not recorded.",
        draw,
        0.8 + 0.44 * len(rows),
    )
