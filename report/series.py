"""Riffles and routines in words."""

from rifflelab.report.page import counted
from rifflelab.workflows.series import Series


def shuffles(series: Series, count: int) -> str:
    """`7 riffles`, or the routine, to follow "after"."""
    return counted(count, "riffle") if series.is_plain else f"`{series.unit.repeated(count)}`"


def repeats(series: Series, count: int) -> str:
    """`7 riffles`, or `2 rounds of` the routine."""
    if series.is_plain:
        return counted(count, "riffle")
    return f"{counted(count, 'round')} of `{series.unit}`"


def count_heading(series: Series) -> str:
    return "riffles" if series.is_plain else "rounds"
