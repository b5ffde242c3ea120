"""One pair of hands on one sheet: the verdict, then each finding with its picture."""

from dataclasses import replace

from rifflelab.fitting.first_look import Sample
from rifflelab.report.analysis.fit import fit_page
from rifflelab.report.analysis.history import history_page
from rifflelab.report.analysis.illustrated import drawn
from rifflelab.report.analysis.mixing.leaks import headline_sentences
from rifflelab.report.analysis.mixing.mix import mix_page
from rifflelab.report.analysis.neatness import neatness_sentence
from rifflelab.report.analysis.trick import trick_page
from rifflelab.report.analysis.verdict import verdict_points
from rifflelab.report.blocks.page import Note, Page, Picture, caution_page, counted
from rifflelab.report.blocks.sheet import Choice, Section, Sheet
from rifflelab.report.plots.habits import fit_charts, sittings_chart
from rifflelab.report.plots.mixing import landings_chart, mix_charts
from rifflelab.report.plots.render import drawing
from rifflelab.report.plots.tricks import trick_chart
from rifflelab.workflows.analysis.fit import Fit
from rifflelab.workflows.analysis.mix import MixResult
from rifflelab.workflows.analysis.portrait import Portrait
from rifflelab.workflows.context.selection import UNSTATED

_PREMO = "In the trick called Premo, a card is moved in a shuffled deck and the performer names it."
_NAMES = (
    "gsr is the textbook riffle. A name alone is the model that fits those hands best; with "
    ":replay, the recorded riffles themselves are reused."
)
_BY_FIT = "Models that fit worse than the best have intervals that do not allow for that."


def opening_sheet(fit: Fit, sample: Sample, own: MixResult) -> Sheet:
    """The top of the whole sheet."""
    lead = neatness_sentence(fit)
    details = _details(fit_page(fit, with_checks=True, with_neatness=False), fit)
    habits = Section("Packets and cut", [lead], drawn(*fit_charts(fit, sample)), details)
    verdict = verdict_points(fit, own)
    return Sheet(f"How {fit.name} shuffles", [habits], _basis(fit), verdict, fit.cautions)


def portrait_sheet(portrait: Portrait) -> Sheet:
    opening = opening_sheet(portrait.fit, portrait.sample, portrait.own)
    rest = [_mixing(portrait), _tricks(portrait), _progress(portrait)]
    return replace(opening, sections=[*opening.sections, *rest])


def _basis(fit: Fit) -> str:
    riffles = counted(fit.riffles, f"{'simulated' if fit.simulated else 'recorded'} riffle")
    technique = f", technique {fit.technique}" * (fit.technique not in (None, UNSTATED))
    return f"From {riffles} of {fit.cards} cards{technique}."


def _details(page: Page, fit: Fit) -> Page:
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
    lead = headline_sentences(fit.name, own.headline, mix.series, mix.cards)
    details = [block for block in _details(mix_page(mix), fit) if block != lead]
    return Section(
        "Mixing, and the worst leak", [lead], [*drawn(*mix_charts(mix)), landings], details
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
