"""The Compare page."""

from collections.abc import Sequence

from rifflelab.report.analysis.compare import compare_page
from rifflelab.report.analysis.sheets import drawn
from rifflelab.report.blocks.page import Section, Sheet
from rifflelab.report.plots.habits import packets_chart
from rifflelab.report.plots.tricks import premo_chart
from rifflelab.workflows.analysis.compare import Comparison
from rifflelab.workflows.analysis.fit import PersonFit


def compare_sheet(comparison: Comparison, people: Sequence[PersonFit]) -> Sheet:
    charts = drawn(packets_chart(people), premo_chart(comparison))
    return Sheet("", [Section("", compare_page(comparison), charts)])
