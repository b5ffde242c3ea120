"""A class week by week, in words, tables and JSON."""

from collections import defaultdict
from statistics import fmean

from rifflelab.models.interval import flattened
from rifflelab.models.person import called
from rifflelab.models.standard import Gauge
from rifflelab.report.analysis.classes.standard import GAUGE_NAMES, MOST_NAMED
from rifflelab.report.blocks.numbers import percent, plus_or_minus
from rifflelab.report.blocks.page import Caution, Note, Page, Table, side_by_side, some
from rifflelab.workflows.analysis.classes.weeks import FOLLOWED, ClassWeeks

_CHANGES = {
    Gauge.SINGLES: ("fewer cards fall singly", "more cards fall singly"),
    Gauge.BOTTOM_STAYS: ("the bottom card stays less", "the bottom card stays more"),
    Gauge.TOP_STAYS: ("the top card stays less", "the top card stays more"),
}
_NOTE = (
    "Each week goes by its Monday, and has every sitting in it, ± a 95% interval. The mean is of "
    "those who recorded that week. A dealer drops 80% single cards, and the textbook riffle "
    "leaves each end card in place half the time."
)


def weeks_sentence(weeks: ClassWeeks) -> str:
    if not weeks.mondays:
        return "No riffles have a date, so there are no weeks to show."
    if all(len(own) < 2 for own in weeks.people.values()):
        return "Nobody has riffles from two different weeks yet."
    people = defaultdict(list)
    for change in weeks.clear_changes:
        moved = f"{percent(change.first.value)} to {percent(change.last.value)}"
        people[_CHANGES[change.gauge][change.rose]].append(f"{called(change.who)} ({moved})")
    if not people:
        return "From their first week to their last, nobody has clearly changed."
    clauses = (f"{what} for {some(who, MOST_NAMED)}" for what, who in people.items())
    return f"From first week to last, {'; '.join(clauses)}."


def weeks_page(weeks: ClassWeeks, across: int) -> Page:
    """With up to `across` weeks side by side."""
    undated = f"Riffles with no date are in no week: {', '.join(weeks.undated)}."
    cautions: Page = [Caution(undated)] if weeks.undated else []
    if not weeks.mondays:
        return cautions
    # The top card is seldom the trouble, so its table is shown only when it has something to say.
    top_matters = any(change.gauge is Gauge.TOP_STAYS for change in weeks.clear_changes) or any(
        own[max(own)].shares[Gauge.TOP_STAYS].low > 0.5 for own in weeks.people.values() if own
    )
    shown = [gauge for gauge in FOLLOWED if gauge is not Gauge.TOP_STAYS or top_matters]
    tables = (piece for gauge in shown for piece in side_by_side(_table(weeks, gauge), across))
    return [*tables, *cautions, Note(_NOTE)]


def weeks_document(weeks: ClassWeeks) -> dict[str, object]:
    return {
        "weeks": [
            {"week": monday, "shuffler": who, "riffles": own[monday].riffles}
            | flattened({str(gauge): share for gauge, share in own[monday].shares.items()})
            for monday in weeks.mondays
            for who, own in weeks.people.items()
            if monday in own
        ],
        "weekly_changes": [
            {"shuffler": change.who, "measure": change.gauge}
            | flattened({"first": change.first, "last": change.last})
            for change in weeks.clear_changes
        ],
    }


def _table(weeks: ClassWeeks, gauge: Gauge) -> Table:
    mondays = weeks.mondays
    shares = {
        who: [own[monday].shares[gauge] if monday in own else None for monday in mondays]
        for who, own in weeks.people.items()
        if own
    }
    rows = [[who, *map(plus_or_minus, own)] for who, own in shares.items()]
    if len(rows) > 1:
        by_week = zip(*shares.values(), strict=True)
        means = (fmean(share.value for share in week if share) for week in by_week)
        rows.append(["class mean", *(f"{100 * mean:.0f}" for mean in means)])
    title = f"{GAUGE_NAMES[gauge].capitalize()}, %, by week"
    is_one_year = mondays[0].year == mondays[-1].year
    headings = (f"{day.day} {day:%b}" if is_one_year else str(day) for day in mondays)
    return Table(["who", *headings], rows, title + f" of {mondays[0].year}" * is_one_year)
