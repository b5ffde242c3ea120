"""The answers of `mix`, `trick`, `deal` and `compare`, with their pictures."""

from collections.abc import Sequence
from itertools import takewhile

from rifflelab.report.analysis.compare import compare_page
from rifflelab.report.analysis.deal import deal_page
from rifflelab.report.analysis.mixing.mix import mix_page
from rifflelab.report.analysis.trick import trick_page
from rifflelab.report.blocks.page import Caution, Page
from rifflelab.report.blocks.sheet import Drawing, Section, Sheet
from rifflelab.report.plots.chart import Chart
from rifflelab.report.plots.habits import packets_chart
from rifflelab.report.plots.mixing import mix_charts
from rifflelab.report.plots.render import drawing
from rifflelab.report.plots.tricks import premo_chart, trick_chart
from rifflelab.workflows.analysis.compare import Comparison
from rifflelab.workflows.analysis.deal import DealAnswer
from rifflelab.workflows.analysis.fit import Fit
from rifflelab.workflows.analysis.mix import MixAnswer
from rifflelab.workflows.analysis.trick import TrickAnswer


def drawn(*charts: Chart | None) -> list[Drawing]:
    return [drawing(chart) for chart in charts if chart]


def mix_sheet(answer: MixAnswer) -> Sheet:
    return _sheet(mix_page(answer), *mix_charts(answer))


def trick_sheet(answer: TrickAnswer) -> Sheet:
    return _sheet(trick_page(answer), trick_chart(answer))


def deal_sheet(answer: DealAnswer) -> Sheet:
    return _sheet(deal_page(answer))


def compare_sheet(comparison: Comparison, people: Sequence[Fit]) -> Sheet:
    return _sheet(compare_page(comparison), packets_chart(people), premo_chart(comparison))


def _sheet(page: Page, *charts: Chart | None) -> Sheet:
    """The pictures go between the opening sentences and the first table."""
    lead: Page = list(takewhile(lambda block: isinstance(block, str | Caution), page))
    return Sheet("", [Section("", lead, drawn(*charts)), Section("", page[len(lead) :])])
