"""Fits of one packet shuffle side by side, for `compare`, `rank` and `history`."""

from rifflelab.fitting.packets.figures import PacketFigure
from rifflelab.models.person import whose
from rifflelab.models.shuffles import CUT, shuffle_noun
from rifflelab.report.analysis.packets.fit import figure_names
from rifflelab.report.analysis.phrases import direction, measured
from rifflelab.report.blocks.numbers import UNKNOWN, plus_or_minus
from rifflelab.report.blocks.page import Note, Page, Table, caution_page
from rifflelab.workflows.analysis.packets.table import PacketFits

_HEADINGS = {
    PacketFigure.PACKETS: "packets",
    PacketFigure.FIRST: "first",
    PacketFigure.LAST: "last",
}


def packet_table_page(answer: PacketFits) -> Page:
    fits, first = answer.fits, answer.fits[0]
    headings = figure_names(CUT) if first.shuffle == CUT else _HEADINGS
    labels = [f"{each.id} ({each.date or 'no date'})" for each in answer.sittings]
    rows = [
        [
            label,
            f"{fit.findings.shuffles:,}",
            *(plus_or_minus(fit.findings.figures[name], 1, 1) for name in headings),
        ]
        for label, fit in zip(labels or (fit.name for fit in fits), fits, strict=True)
    ]
    rows.append(["assumed", UNKNOWN, *(f"{first.assumed[name]:.1f}" for name in headings)])
    sizes = sorted({fit.findings.cards for fit in fits})
    mixed = [f"The decks differ in size: {', '.join(map(str, sizes))} cards."] * (len(sizes) > 1)
    return [
        _lead(answer),
        *caution_page([*answer.cautions, *mixed]),
        Table(["sitting" if labels else "shuffler", "shuffles", *headings.values()], rows),
        Note(
            "Means, with 95% intervals; the assumed law's are simulated. First and last "
            "count the cards in those packets. Each packet parts one more pair of neighbours."
        ),
    ]


def packet_table_document(answer: PacketFits) -> dict[str, object]:
    rows = [fit.records()[0] for fit in answer.fits]
    for row, sitting in zip(rows, answer.sittings, strict=False):
        row |= {"sitting": sitting.id, "date": sitting.date}
    first = answer.fits[0]
    return {
        "shuffle": first.shuffle,
        "sittings" if answer.sittings else "shufflers": rows,
        "assumed": first.assumed,
        "cautions": answer.cautions,
    }


def _lead(answer: PacketFits) -> str:
    """The last sitting beside the first, or the first person beside the last."""
    one, other = answer.fits[0], answer.fits[-1]
    if answer.sittings:
        one, other = other, one
    name, unit = (
        (PacketFigure.FIRST, "cards cut off")
        if one.shuffle == CUT
        else (PacketFigure.PACKETS, "packets")
    )
    own, theirs = one.findings.figures[name], other.findings.figures[name]
    when = " in the last sitting" * (len(answer.sittings) > 1)
    said = (
        f"In {whose(one.name)} {shuffle_noun(one.shuffle, 2)}{when} there are {own.value:.1f} "
        f"{unit} on average ({measured(one.simulated)})."
    )
    if one is other:
        return f"{said} The assumed law has {one.assumed[name]:.1f}."
    how = direction(
        own.minus(theirs), "clearly more than", "clearly fewer than", "not clearly different from"
    )
    beside = "the first sitting's" if answer.sittings else whose(other.name)
    return f"{said} That is {how} {beside} {theirs.value:.1f}."
