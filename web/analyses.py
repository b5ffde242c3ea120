"""From a filled-in form to its answer. These run in a worker, never in the server."""

from collections.abc import Callable
from dataclasses import replace

from rifflelab.comparison.deals.deal import TableOptions
from rifflelab.comparison.deals.deck_options import DeckOptions
from rifflelab.comparison.tricks.catalogue import trick_named
from rifflelab.models.refusal import InOption, Refusal, check_range
from rifflelab.report.analysis import illustrated
from rifflelab.report.analysis.portrait import opening_sheet, portrait_sheet
from rifflelab.report.analysis.rank import standings_page
from rifflelab.report.blocks.sheet import Section, Sheet
from rifflelab.web.fields import number
from rifflelab.web.worker import AnalysisRequest, Relay
from rifflelab.workflows.analysis.card_table import CardTable, lay_table
from rifflelab.workflows.analysis.compare import compare
from rifflelab.workflows.analysis.deal import ask_deal, sized_for
from rifflelab.workflows.analysis.mix import ask_mix
from rifflelab.workflows.analysis.portrait import portrait
from rifflelab.workflows.analysis.rank import rank
from rifflelab.workflows.analysis.trick import TRIALS_RANGE, ask_trick
from rifflelab.workflows.context.budget import Budget, budget_of
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.progress import Progress
from rifflelab.workflows.context.resolve import is_own_hands, resolve_all
from rifflelab.workflows.context.selection import FILTER_NAMES, Filters
from rifflelab.workflows.context.series import Series, series_of

MOST_MODELS = 6
MOST_TRIALS = 2_000_000
MOST_MINUTES = 10


def _hands(question: AnalysisRequest, progress: Relay) -> Sheet:
    """It has no size to choose, so only a proof has a limit of its own."""
    filters = Filters().narrowed(**{name: question.fields.get(name) for name in FILTER_NAMES})
    lab = Lab(question.database, filters, progress=progress, reads_files=False)
    found = portrait(
        question.fields["who"],
        lab,
        lambda *known: progress.so_far(opening_sheet(*known)),
        _budget(question),
    )
    progress.expect(1)
    progress.begin("Drawing the pictures")
    return portrait_sheet(found)


def _compare(question: AnalysisRequest, progress: Progress) -> Sheet:
    lab = _lab(question, progress)
    people = [model for model in question.models if is_own_hands(model)]
    if not people:
        raise Refusal("Tick at least one shuffler who has recordings.")
    others = [model for model in question.models if model != people[0]] or ["gsr"]
    comparison = compare(people[0], others, lab, question.fields.get("routine"))
    fits = [lab.fit(who) for who in people]
    sheet = illustrated.compare_sheet(comparison, fits)
    with_drops = [who for who, fit in zip(people, fits, strict=True) if fit.drops]
    if len(with_drops) < 2:
        return sheet
    ranked = Section("Who is closest to a dealer", standings_page(rank(with_drops, lab)))
    return replace(sheet, sections=[*sheet.sections, ranked])


def _mix(question: AnalysisRequest, progress: Progress) -> Sheet:
    lab, said = _lab(question, progress), question.fields
    series, measures = _series(question), [said["measure"]] if "measure" in said else []
    estimates = resolve_all(question.models, lab)
    found = ask_mix(
        estimates, series, lab, measures, None, "advise" in said, budget=_budget(question)
    )
    return illustrated.mix_sheet(found)


def _trick(question: AnalysisRequest, progress: Progress) -> Sheet:
    lab, said = _lab(question, progress), question.fields
    trick = trick_named(
        said.get("trick", ""),
        guesses=number(said, "guesses"),
        depth=said.get("depth"),
        rule=said.get("rule"),
        classes=number(said, "classes"),
    )
    series, trials = _series(question, trick.fewest_riffles), _trials(question)
    estimates = resolve_all(question.models, lab)
    return illustrated.trick_sheet(ask_trick(trick, estimates, series, lab, trials))


def _deal(question: AnalysisRequest, progress: Progress) -> Sheet:
    lab, said = _lab(question, progress), question.fields
    deck = DeckOptions(
        start=said.get("start"),
        lands=number(said, "lands"),
        holding=said.get("holding"),
        decks=number(said, "decks"),
        jokers=number(said, "jokers"),
        without=said.get("without"),
        wild=said.get("wild"),
    )
    table = TableOptions(
        hand=number(said, "hand"),
        players=number(said, "players"),
        seat=said.get("seat"),
        packet=number(said, "packet"),
        board=number(said, "board"),
        burn=number(said, "burn"),
    )
    events = [said["event"]] if "event" in said else []
    series, trials = _series(question), _trials(question)
    estimates = resolve_all(question.models, sized_for(deck, lab))
    return illustrated.deal_sheet(ask_deal(events, deck, table, estimates, series, lab, trials))


def _table(question: AnalysisRequest, progress: Progress) -> CardTable:
    return lay_table(question.models[0], _lab(question, progress))


def _lab(question: AnalysisRequest, progress: Progress) -> Lab:
    if len(question.models) > MOST_MODELS:
        raise Refusal(f"That is {len(question.models)} pairs of hands. Choose up to {MOST_MODELS}.")
    progress.most_minutes = MOST_MINUTES
    cards, seed = number(question.fields, "cards"), number(question.fields, "seed") or 0
    return Lab(question.database, cards=cards, seed=seed, progress=progress, reads_files=False)


def _series(question: AnalysisRequest, fewest: int = 1) -> Series:
    said = question.fields
    return series_of(said.get("riffles"), said.get("routine"), said.get("repeats"), fewest)


def _budget(question: AnalysisRequest) -> Budget | None:
    seconds = number(question.fields, "budget")
    check_range(seconds, 0, 60 * MOST_MINUTES, InOption("budget"))
    return budget_of(False, seconds, None)


def _trials(question: AnalysisRequest) -> int | None:
    trials = number(question.fields, "trials")
    check_range(trials, TRIALS_RANGE[0], MOST_TRIALS, InOption("trials"))
    return trials


ANALYSES: dict[str, Callable[[AnalysisRequest, Relay], Sheet | CardTable]] = {
    "hands": _hands,
    "compare": _compare,
    "mix": _mix,
    "trick": _trick,
    "deal": _deal,
    "table": _table,
}
