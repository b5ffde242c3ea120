"""The answers with their pictures. A portrait has the verdict, then each finding."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from rifflelab.models.person import does, whose
from rifflelab.models.recording import riffle_noun
from rifflelab.models.shuffles import shuffles_counted
from rifflelab.report.analysis.audit import audit_lines, audit_page, audit_point
from rifflelab.report.analysis.deal import deal_page
from rifflelab.report.analysis.fit import fit_page, neatness_sentence
from rifflelab.report.analysis.history import history_page, shift_in_words
from rifflelab.report.analysis.mixing.leaks import headline_sentences, proof_paragraph
from rifflelab.report.analysis.mixing.mix import mix_page
from rifflelab.report.analysis.mixing.shoe_words import (
    judgements,
    other_hands,
    subject_of,
    tracking_points,
)
from rifflelab.report.analysis.packets.fit import packet_fit_page
from rifflelab.report.analysis.packets.table import packet_table_page
from rifflelab.report.analysis.packets.verdict import packet_verdict_page, packet_verdict_points
from rifflelab.report.analysis.phrases import technique_clause
from rifflelab.report.analysis.tricks.trick import trick_page
from rifflelab.report.analysis.verdict import first_guess_point, verdict_points
from rifflelab.report.blocks.page import (
    Caution,
    Choice,
    Drawing,
    Note,
    Page,
    Picture,
    Point,
    Section,
    Sheet,
    caution_page,
    counted,
)
from rifflelab.report.plots.chart import Chart
from rifflelab.report.plots.habits import fit_charts, sittings_chart
from rifflelab.report.plots.mixing import landings_chart, mix_charts
from rifflelab.report.plots.render import drawing
from rifflelab.report.plots.shuffles import audit_chart, breaks_chart
from rifflelab.report.plots.tricks import trick_chart
from rifflelab.workflows.analysis.audit import AuditAnswer
from rifflelab.workflows.analysis.deal import DealAnswer
from rifflelab.workflows.analysis.fit import PersonFit
from rifflelab.workflows.analysis.mixing.mix import MixAnswer
from rifflelab.workflows.analysis.packets.table import PacketFits
from rifflelab.workflows.analysis.portrait import Opening, PacketPortrait, Portrait
from rifflelab.workflows.analysis.tricks.trick import TrickAnswer

_PREMO = "In the trick called Premo, a card is moved in a shuffled deck and the performer names it."
_NAMES = (
    "gsr is the textbook riffle. A name alone is the model that fits those hands best; with "
    ":replay, the recorded riffles themselves are reused."
)
_BY_FIT = "Models that fit worse than the best have intervals that do not allow for that."


def drawn(*charts: Chart | None) -> list[Drawing]:
    return [drawing(chart) for chart in charts if chart]


def mix_sheet(answer: MixAnswer) -> Sheet:
    page: Page = [block for block in mix_page(answer) if not isinstance(block, Picture)]
    if not (answer.shoe and answer.leads_with_tracking) or answer.routine_cautions:
        return _sheet(page, *mix_charts(answer))
    page[:1] = other_hands(answer.shoe)
    basis = "" if judgements(answer.shoe) else f"For {subject_of(answer.shoe)}.".replace("`", "")
    sheet = _sheet(page, *mix_charts(answer))
    return replace(sheet, basis=basis, verdict=tracking_points(answer.shoe))


def trick_sheet(answer: TrickAnswer) -> Sheet:
    return _sheet(trick_page(answer), trick_chart(answer))


def deal_sheet(answer: DealAnswer) -> Sheet:
    return _sheet(deal_page(answer))


def audit_sheet(answer: AuditAnswer) -> Sheet:
    page: Page = [block for block in audit_page(answer) if not isinstance(block, Picture)]
    page[:1] = audit_lines(answer)[1:]
    title = f"An audit of {whose(answer.name)} {answer.noun(2)}"
    return replace(
        _sheet(page, audit_chart(answer.audit)), title=title, verdict=[audit_point(answer)]
    )


def packet_table_sheet(answer: PacketFits) -> Sheet:
    return _sheet(packet_table_page(answer))


def _packet_sheet(portrait: PacketPortrait) -> Sheet:
    fit, verdict = portrait.fit, portrait.verdict
    lead, *details = (
        each
        for each in packet_fit_page(fit, with_checks=True)
        if not isinstance(each, Caution | Note)
    )
    small_print: Page = [each for each in packet_verdict_page(verdict) if isinstance(each, Note)]
    held = shuffles_counted(fit.findings.shuffles, fit.shuffle)
    return Sheet(
        f"How {does(fit.name, 'shuffle')}",
        [Section("The packets", [lead], drawn(breaks_chart(fit)), [*details, *small_print])],
        f"From {held} of {fit.findings.cards} cards.",
        packet_verdict_points(verdict),
        verdict.cautions,
    )


def _sheet(page: Page, *charts: Chart | None) -> Sheet:
    """The pictures go between the opening sentences and the first table."""
    lead: Page = list(takewhile(lambda block: isinstance(block, str | Caution), page))
    return Sheet("", [Section("", lead, drawn(*charts)), Section("", page[len(lead) :])])


def opening_sheet(opening: Opening) -> Sheet:
    """The top of the whole sheet."""
    fit, verdict, points = opening.fit, opening.verdict, []
    title = f"How {does(fit.name, 'shuffle')}"
    if verdict is None:  # with no pictures, which would keep the verdict waiting
        points = [first_guess_point(opening.guess, riffle_noun(fit.technique))]
        return Sheet(title, [], _basis(opening), points)
    if opening.change:
        points.append(Point("What changed", "", shift_in_words(opening.change, other_habits=0), ""))
    details = _details(fit_page(fit, with_checks=True, with_neatness=False), fit)
    habits = Section("Packets and cut", [neatness_sentence(fit)], drawn(*fit_charts(fit)), details)
    points += verdict_points(verdict)
    return Sheet(title, [habits], _basis(opening), points, verdict.cautions)


def portrait_sheet(portrait: Portrait | PacketPortrait | AuditAnswer) -> Sheet:
    if isinstance(portrait, AuditAnswer):
        return audit_sheet(portrait)
    if isinstance(portrait, PacketPortrait):
        return _packet_sheet(portrait)
    top = opening_sheet(Opening(portrait.fit, None, portrait.verdict, portrait.history.change))
    rest = [_mixing(portrait), _tricks(portrait), _progress(portrait)]
    return replace(top, sections=_with_each_caution_once([*top.sections, *rest], top.cautions))


def _with_each_caution_once(sections: list[Section], at_the_top: Sequence[str]) -> list[Section]:
    said, kept = caution_page(at_the_top), []
    for section in sections:
        details = [block for block in section.details or () if block not in said]
        said += (block for block in details if isinstance(block, Caution))
        kept.append(replace(section, details=details))
    return kept


def _basis(opening: Opening) -> str:
    fit = opening.fit
    kind = "simulated" if fit.simulated else "recorded"
    riffles = counted(fit.riffles, f"{kind} {riffle_noun(fit.technique)}")
    technique = technique_clause(fit.technique)
    since = f", since {opening.change.shift.when}" if opening.change else ""
    return f"From {riffles} of {fit.cards} cards{technique}{since}."


def _details(page: Page, fit: PersonFit) -> Page:
    """Without what the top of the sheet has said, or what a chart shows better."""
    said = caution_page(fit.cautions)
    return [block for block in page if block not in said and not isinstance(block, Picture)]


def _mixing(portrait: Portrait) -> Section:
    fit, mix, own = portrait.fit, portrait.mix, portrait.own
    landings = Choice(
        "Riffles",
        {
            str(riffles): drawing(landings_chart(fit.name, riffles, each))
            for riffles, each in portrait.landings.items()
        },
        str(own.headline.mixing.count),
    )
    lead: Page = [headline_sentences(own.estimate, own.headline, mix.series)]
    lead += filter(None, [proof_paragraph(own.headline, mix.series)])
    details = [block for block in _details(mix_page(mix), fit) if block not in lead]
    return Section(
        "Mixing, and the worst leak", lead, [*drawn(*mix_charts(mix)), landings], details
    )


def _tricks(portrait: Portrait) -> Section:
    lead, *details = _details(trick_page(portrait.premo), portrait.fit)
    beside, by_fit = trick_chart(portrait.premo), trick_chart(portrait.premo_by_fit)
    title = "The same under each fitted model"
    return Section(
        "Can a magician find a card?",
        [_PREMO, lead, Note(_NAMES)],
        drawn(beside, replace(by_fit, title=title, caption=f"{_BY_FIT} {by_fit.caption}")),
        details,
    )


def _progress(portrait: Portrait) -> Section:
    lead, *details = _details(history_page(portrait.history), portrait.fit)
    return Section("Progress", [lead], drawn(sittings_chart(portrait.history)), details)
