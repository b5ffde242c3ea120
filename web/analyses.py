"""From a filled-in form to its answer. These run in a worker, never in the server."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from rifflelab.collect.questions.decklist import read_decklist
from rifflelab.collect.questions.routine_file import read_routines
from rifflelab.collect.questions.standard_file import read_standard
from rifflelab.comparison.engine.simulation import TRIALS_RANGE
from rifflelab.comparison.mixing.measures.catalogue import TRACKING
from rifflelab.comparison.tricks.catalogue import trick_named
from rifflelab.comparison.tricks.premo import Premo
from rifflelab.models import options
from rifflelab.models.estimate import Estimate
from rifflelab.models.refusal import InOption, Refusal, check_range
from rifflelab.models.shuffles import RIFFLE
from rifflelab.models.standard import HouseStandard
from rifflelab.report.analysis import sheets
from rifflelab.report.analysis.classes.rank_sheet import (
    closeness_sheet,
    compare_sheet,
    ranking_sheet,
)
from rifflelab.report.analysis.scope import with_size
from rifflelab.report.blocks.page import Sheet
from rifflelab.web.fields import Said, group_from, number, one_of
from rifflelab.web.relay import AnalysisRequest, Relay
from rifflelab.web.scope import filters_from
from rifflelab.workflows.analysis.audit import ask_audit
from rifflelab.workflows.analysis.classes.rank import DEALER, rank
from rifflelab.workflows.analysis.deal import ask_deal
from rifflelab.workflows.analysis.mixing.mix import ask_mix
from rifflelab.workflows.analysis.mixing.shoe import ProcedureQuestion
from rifflelab.workflows.analysis.packets.table import by_person
from rifflelab.workflows.analysis.portrait import portrait_of
from rifflelab.workflows.analysis.tricks.card_table import CardTable, lay_table
from rifflelab.workflows.analysis.tricks.trick import ask_trick
from rifflelab.workflows.context.budget import Budget, budget_of
from rifflelab.workflows.context.deck import deck_asked, sized_for
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.progress import Progress
from rifflelab.workflows.context.resolve import is_own_hands, resolve_all
from rifflelab.workflows.context.series import house_routines, series_asked

MOST_MODELS = 6
MOST_IN_A_CLASS = 40
MOST_TRIALS = 2_000_000
MOST_MINUTES = 10
USUAL_SHOE = 6

Read = TypeVar("Read")


def _hands(request: AnalysisRequest, progress: Relay) -> Sheet:
    """It has no size to choose, so only a proof has a limit of its own."""
    found = portrait_of(
        request.fields["who"],
        request.fields.get("shuffle"),
        _lab_for_one(request, progress),
        lambda opening: progress.so_far(sheets.opening_sheet(opening)),
        _budget(request),
    )
    progress.expect(1)
    progress.begin("Drawing the pictures")
    return sheets.portrait_sheet(found)


def _audit(request: AnalysisRequest, progress: Progress) -> Sheet:
    who, shuffle = request.fields["who"], request.fields.get("shuffle")
    return sheets.audit_sheet(ask_audit(who, shuffle, _lab_for_one(request, progress)))


def _lab_for_one(request: AnalysisRequest, progress: Progress) -> Lab:
    return Lab(request.database, filters_from(request.fields), progress=progress, reads_files=False)


def _compare(request: AnalysisRequest, progress: Relay) -> Sheet:
    lab, said = _lab(request, progress, MOST_IN_A_CLASS), request.fields
    people = [model for model in request.models if is_own_hands(model)]
    if not people:
        mend = "Tick at least one shuffler who has recordings."
        raise Refusal("There are no recorded hands to compare.", mend)
    if (shuffle := said.get("shuffle", RIFFLE)) != RIFFLE:
        return sheets.packet_table_sheet(by_person(people, shuffle, lab))
    others = [*(model for model in request.models if model not in people), "gsr"]
    asked = _shuffles(said)
    shuffles = options.ShuffleOptions(
        routine=asked.routine, grab_sd=asked.grab_sd, routines=asked.routines
    )
    standings = rank(
        people,
        lab,
        routine=shuffles.routine,
        shuffles=shuffles,
        decks=number(said, "decks"),
        standard=_standard(said, shuffles),
        by=one_of(options.RankBy, said, "by"),
        weekly="weekly" in said,
        beside=others,
        so_far=lambda roll: progress.so_far(closeness_sheet(roll)),
    )
    if standings.shoe and not standings.routine:
        return ranking_sheet(standings)
    if len(request.models) > MOST_MODELS:
        return compare_sheet(standings, None)
    progress.so_far(ranking_sheet(standings))
    lab = replace(lab, cards=standings.roll.cards)
    hands = [row.fit.estimate() for row in standings.rows if row.mixed and row.mixed.needed]
    hands += resolve_all([*others, DEALER], lab)
    series = series_asked(shuffles if shuffles.routine else options.ShuffleOptions())
    return compare_sheet(standings, ask_trick(Premo(), hands, series, lab))


def _pasted(said: Said, name: str, read: Callable[[str], Read]) -> Read | None:
    """A form holds a file's text, and never its name."""
    try:
        return read(said[name]) if name in said else None
    except Refusal as refusal:
        raise refusal.at(InOption(name)) from None


def _shuffles(said: Said) -> options.ShuffleOptions:
    house = _pasted(said, "routines", read_routines)
    return replace(group_from(options.ShuffleOptions, said), routines=house)


def _standard(said: Said, shuffles: options.ShuffleOptions) -> HouseStandard | None:
    return _pasted(said, "standard", partial(read_standard, house=house_routines(shuffles)))


def _mix(request: AnalysisRequest, progress: Progress) -> Sheet:
    lab, said = _lab(request, progress), request.fields
    text = said.get("routine", "")
    own = text.splitlines() if request.kind == "shoe" else [text]  # only its form has one a line
    shuffles, routines = _shuffles(said), [*request.procedures, *filter(None, map(str.strip, own))]
    shoe = ProcedureQuestion.asked(
        shuffles, routines, number(said, "decks"), _standard(said, shuffles)
    )
    if request.kind == "shoe" and not shoe.procedures[0].counts:
        raise Refusal("There is no procedure to try.", "Tick one, or write your own.")
    if request.kind == "shoe" and not (shoe.decks or shoe.usual_decks or lab.cards):
        shoe = replace(shoe, decks=USUAL_SHOE)
    series, (estimates, lab) = shoe.procedures[0], _of_one_size(request, shoe.sized(lab))
    measures, budget = [said["measure"]] if "measure" in said else [], _budget(request)
    measures += [TRACKING] * (request.kind == "shoe")
    found = ask_mix(
        estimates, series, lab, measures, None, "advise" in said, budget=budget, shoe=shoe
    )
    sheet = sheets.mix_sheet(found)
    return sheet if sheet.verdict else with_size(sheet, found.cards)


def _trick(request: AnalysisRequest, progress: Progress) -> Sheet:
    lab, said = _lab(request, progress), request.fields
    # The form has the options of every trick, and keeps those of the last one that was tried.
    name = said.get("trick", "")
    taken = vars(trick_named(name, options.TrickOptions()))
    given = {option: text for option, text in said.items() if option in taken}
    trick = trick_named(name, group_from(options.TrickOptions, given))
    series = series_asked(_shuffles(said), trick.fewest_riffles)
    trials, (estimates, lab) = _trials(request), _of_one_size(request, lab, trick.deck_size)
    found = ask_trick(trick, estimates, series, lab, trials)
    return with_size(sheets.trick_sheet(found), found.cards)


def _deal(request: AnalysisRequest, progress: Progress) -> Sheet:
    lab, said = _lab(request, progress), request.fields
    deck, table = group_from(options.DeckOptions, said), group_from(options.TableOptions, said)
    if said.get("deck-kind") == "list" and "decklist" not in said:
        raise Refusal(
            "it is empty.", "Paste the list, or open its file.", place=InOption("decklist")
        )
    events = [said["event"]] if "event" in said else []
    series, trials = series_asked(_shuffles(said)), _trials(request)
    deck = deck_asked(replace(deck, decklist=_pasted(said, "decklist", read_decklist)), series, lab)
    estimates, lab = _of_one_size(request, sized_for(deck, lab))
    found = ask_deal(
        events, deck, table, estimates, series, lab, trials, None, said.get("tolerance")
    )
    return with_size(sheets.deal_sheet(found), found.cards)


def _table(request: AnalysisRequest, progress: Progress) -> CardTable:
    return lay_table(request.models[0], _lab(request, progress))


def _lab(request: AnalysisRequest, progress: Progress, most: int = MOST_MODELS) -> Lab:
    if (pairs := len(request.models)) > most:
        raise Refusal(f"That is {pairs} pairs of hands.", f"Choose up to {most}.")
    progress.most_minutes = MOST_MINUTES
    cards, seed = number(request.fields, "cards"), number(request.fields, "seed") or 0
    filters = filters_from({name: text for name, text in request.fields.items() if name != "cards"})
    return Lab(request.database, filters, cards, seed, progress, reads_files=False)


def _of_one_size(
    request: AnalysisRequest, lab: Lab, suited: Callable[[int], int] = int
) -> tuple[list[Estimate], Lab]:
    """A command takes the size of the first hands named, but ticks have no order of the user's.

    So where they differ, it is the size that most of them recorded; then the one with most riffles.
    """
    estimates = resolve_all(request.models, lab)
    riffles_by_size = defaultdict(list)
    for each in estimates:
        if each.cards and each.uncertainty:
            riffles_by_size[each.cards].append(each.riffles)
    if lab.cards is not None or len(riffles_by_size) < 2:
        return estimates, lab
    *_, cards = max((len(each), sum(each), size) for size, each in riffles_by_size.items())
    lab = replace(lab, cards=suited(cards))
    return resolve_all(request.models, lab), lab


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
    "audit": _audit,
    "compare": _compare,
    "mix": _mix,
    "shoe": _mix,
    "trick": _trick,
    "deal": _deal,
    "table": _table,
}
