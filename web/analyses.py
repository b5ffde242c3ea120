"""From a filled-in form to its answer. These run in a worker, never in the server."""

from collections.abc import Callable
from dataclasses import replace

from rifflelab.comparison.tricks.catalogue import trick_named
from rifflelab.comparison.tricks.success import TRIALS_RANGE
from rifflelab.models import options
from rifflelab.models.refusal import InOption, Refusal, check_range
from rifflelab.report.analysis import sheets
from rifflelab.report.analysis.compare_sheet import compare_sheet
from rifflelab.report.analysis.rank import standings_page
from rifflelab.report.blocks.page import Section, Sheet
from rifflelab.web.fields import group_from, number
from rifflelab.web.relay import AnalysisRequest, Relay
from rifflelab.workflows.analysis.card_table import CardTable, lay_table
from rifflelab.workflows.analysis.compare import compare
from rifflelab.workflows.analysis.deal import ask_deal, sized_for
from rifflelab.workflows.analysis.mix import ask_mix
from rifflelab.workflows.analysis.portrait import portrait
from rifflelab.workflows.analysis.rank import rank
from rifflelab.workflows.analysis.trick import ask_trick
from rifflelab.workflows.context.budget import Budget, budget_of
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.progress import Progress
from rifflelab.workflows.context.resolve import is_own_hands, resolve_all
from rifflelab.workflows.context.selection import Filters
from rifflelab.workflows.context.series import series_asked

MOST_MODELS = 6
MOST_TRIALS = 2_000_000
MOST_MINUTES = 10


def _hands(request: AnalysisRequest, progress: Relay) -> Sheet:
    """It has no size to choose, so only a proof has a limit of its own."""
    filters = Filters().narrowed(**vars(group_from(options.FilterOptions, request.fields)))
    lab = Lab(request.database, filters, progress=progress, reads_files=False)
    found = portrait(
        request.fields["who"],
        lab,
        lambda *known: progress.so_far(sheets.opening_sheet(*known)),
        _budget(request),
    )
    progress.expect(1)
    progress.begin("Drawing the pictures")
    return sheets.portrait_sheet(found)


def _compare(request: AnalysisRequest, progress: Progress) -> Sheet:
    lab = _lab(request, progress)
    people = [model for model in request.models if is_own_hands(model)]
    if not people:
        mend = "Tick at least one shuffler who has recordings."
        raise Refusal("There are no recorded hands to compare.", mend)
    others = [model for model in request.models if model != people[0]] or ["gsr"]
    comparison = compare(people[0], others, lab, request.fields.get("routine"))
    fits = [lab.fit(who) for who in people]
    sheet = compare_sheet(comparison, fits)
    with_drops = [who for who, fit in zip(people, fits, strict=True) if fit.drops]
    if len(with_drops) < 2:
        return sheet
    ranked = Section("Who is closest to a dealer", standings_page(rank(with_drops, lab)))
    return replace(sheet, sections=[*sheet.sections, ranked])


def _mix(request: AnalysisRequest, progress: Progress) -> Sheet:
    lab, said = _lab(request, progress), request.fields
    series = series_asked(group_from(options.ShuffleOptions, said))
    estimates = resolve_all(request.models, lab)
    measures, budget = [said["measure"]] if "measure" in said else [], _budget(request)
    found = ask_mix(estimates, series, lab, measures, None, "advise" in said, budget=budget)
    return sheets.mix_sheet(found)


def _trick(request: AnalysisRequest, progress: Progress) -> Sheet:
    lab, said = _lab(request, progress), request.fields
    trick = trick_named(said.get("trick", ""), group_from(options.TrickOptions, said))
    series = series_asked(group_from(options.ShuffleOptions, said), trick.fewest_riffles)
    trials, estimates = _trials(request), resolve_all(request.models, lab)
    return sheets.trick_sheet(ask_trick(trick, estimates, series, lab, trials))


def _deal(request: AnalysisRequest, progress: Progress) -> Sheet:
    lab, said = _lab(request, progress), request.fields
    deck, table = group_from(options.DeckOptions, said), group_from(options.TableOptions, said)
    events = [said["event"]] if "event" in said else []
    series, trials = series_asked(group_from(options.ShuffleOptions, said)), _trials(request)
    estimates = resolve_all(request.models, sized_for(deck, lab))
    return sheets.deal_sheet(ask_deal(events, deck, table, estimates, series, lab, trials))


def _table(request: AnalysisRequest, progress: Progress) -> CardTable:
    return lay_table(request.models[0], _lab(request, progress))


def _lab(request: AnalysisRequest, progress: Progress) -> Lab:
    if (pairs := len(request.models)) > MOST_MODELS:
        raise Refusal(f"That is {pairs} pairs of hands.", f"Choose up to {MOST_MODELS}.")
    progress.most_minutes = MOST_MINUTES
    cards, seed = number(request.fields, "cards"), number(request.fields, "seed") or 0
    return Lab(request.database, cards=cards, seed=seed, progress=progress, reads_files=False)


def _budget(request: AnalysisRequest) -> Budget | None:
    proof = group_from(options.ProofOptions, request.fields)
    check_range(proof.budget, 0, 60 * MOST_MINUTES, InOption("budget"))
    return budget_of(proof)


def _trials(request: AnalysisRequest) -> int | None:
    trials = number(request.fields, "trials")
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
