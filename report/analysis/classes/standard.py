"""Grades against the house standard, in words, a table and JSON."""

from collections.abc import Sequence
from math import isinf

from rifflelab.models.interval import Interval
from rifflelab.models.standard import Assessment, Gauge, Grade, HouseLimit, LimitCheck
from rifflelab.report.analysis.needed import count_cell
from rifflelab.report.blocks.numbers import cards_with_range, percent_with_range
from rifflelab.report.blocks.page import Table, some
from rifflelab.workflows.analysis.classes.rank import Standing

MOST_NAMED = 4
STANDARD_NOTE = (
    "To pass, the whole 95% interval must be within every limit; to fail, wholly past one. More "
    "recordings settle the rest. The limit shown is the clearest failure, the likeliest doubt or "
    "the narrowest pass. End cards, cut and single cards are counted riffle by riffle."
)
GAUGE_NAMES = {
    Gauge.TOP_STAYS: "top card stays",
    Gauge.BOTTOM_STAYS: "bottom card stays",
    Gauge.CUT_OFF_CENTRE: "cut off centre",
    Gauge.CUT_SPREAD: "spread of the cut",
    Gauge.SINGLES: "single cards",
    Gauge.NEIGHBOURS: "neighbours kept",
    Gauge.RIFFLES: "riffles needed",
    Gauge.FOLLOWER: "follower",
    Gauge.SLUG: "slug",
}


def standard_sentence(grades: Sequence[tuple[str, Grade]], scope: str = "") -> str:
    """`House standard: pass for Ana; fail for Ben and Cy.`"""
    parts = [
        f"{grade} for {some(names, MOST_NAMED)}"
        for grade in (Grade.PASS, Grade.FAIL, Grade.UNKNOWN)
        if (names := [name for name, own in grades if own is grade])
    ]
    return f"House standard{scope}: {'; '.join(parts)}."


def standard_table(rows: Sequence[tuple[str, Standing]]) -> Table:
    """Each row comes with its name as shown."""
    lines = []
    for name, row in rows:
        if row.assessment:
            check = row.assessment.deciding
            why = f"{GAUGE_NAMES[check.limit.gauge]}: {_figure(check, row)}"
            lines.append([name, str(row.assessment.grade), why, limit_in_words(check.limit)])
    return Table(["who", "result", "decided by", "limit"], lines, "House standard", text_columns=4)


def limit_in_words(limit: HouseLimit) -> str:
    bound = f"{100 * limit.bound:g}%" if limit.gauge.is_share else f"{limit.bound:g}"
    return f"{'at most' if limit.is_most else 'at least'} {bound}"


def assessment_document(assessment: Assessment) -> dict[str, object]:
    return {
        "result": assessment.grade,
        "decided_by": assessment.deciding.limit.key,
        "limits": [
            {"key": check.limit.key, "limit": check.limit.bound, "result": check.grade}
            | figure_record(check.figure)
            for check in assessment.checks
        ],
    }


def figure_record(figure: Interval | None) -> dict[str, float | None]:
    """JSON has no infinity, so an open end is null."""
    if not figure:
        return dict.fromkeys(("value", "low", "high"))
    return vars(figure) | ({"high": None} if isinf(figure.high) else {})


def _figure(check: LimitCheck, row: Standing) -> str:
    gauge, figure = check.limit.gauge, check.figure
    if not figure:
        return "too few recordings"
    if gauge is Gauge.RIFFLES and row.mixed:
        return count_cell(row.mixed.needed)
    if isinf(figure.high):
        return f"{figure.value:.1f} or more"
    return percent_with_range(figure) if gauge.is_share else cards_with_range(figure, 1)
