"""`rank`: its page, tables, notes and JSON."""

from collections.abc import Sequence
from math import isinf

from rifflelab.comparison.mixing.exact.formulas import THRESHOLD
from rifflelab.comparison.mixing.one_card import USABLE_DISTANCE
from rifflelab.comparison.verdict.how_mixed import HowMixed
from rifflelab.models.interval import Interval, flattened
from rifflelab.models.options import RankBy
from rifflelab.models.recording import FEWEST_RIFFLES
from rifflelab.report.analysis.classes.rank_words import lead_sentences, routine_sentences
from rifflelab.report.analysis.classes.standard import (
    STANDARD_NOTE,
    assessment_document,
    figure_record,
    standard_table,
)
from rifflelab.report.analysis.classes.weeks import weeks_document, weeks_page, weeks_sentence
from rifflelab.report.analysis.mixing.leaks import distance, leak_cell, leak_legend
from rifflelab.report.analysis.mixing.shoe import tracking_notes, tracking_tables
from rifflelab.report.analysis.needed import NEEDED_NOTE, count_cell
from rifflelab.report.analysis.phrases import routine_in_words
from rifflelab.report.blocks.numbers import UNKNOWN, plus_or_minus
from rifflelab.report.blocks.page import Note, Page, Table, caution_page, listed
from rifflelab.workflows.analysis.answer import routine_notes
from rifflelab.workflows.analysis.classes.rank import Standing, Standings
from rifflelab.workflows.analysis.classes.roll import Roll, Trainee

WEEKS_ON_A_SCREEN = 6
_MIXED = {True: "yes", False: "no", None: "not shown"}
_ONE_CARD_NOTE = "'One card' means that a single card sets the count. The verdict names it."
_ROUTINE_NOTE = (
    "Worst card is how far from random the easiest card to follow lies, from 0 to 1: exact for "
    "each model, ± what the recordings allow. Neighbours are the pairs still together, simulated; "
    "a random deck keeps 1. Whole deck is the same distance for the entire order, where ≥ is only "
    "a lower bound: it can show that a deck is not mixed, but never that it is, nor who is better. "
    f"Mixed needs the worst card at {USABLE_DISTANCE} or less and the deck under {THRESHOLD}; "
    "a run of all the riffles needed also counts."
)


def standings_page(standings: Standings) -> Page:
    weeks = standings.weeks
    sentences = [*lead_sentences(standings), *routine_sentences(standings)]
    return [
        "\n".join([*sentences, weeks_sentence(weeks)] if weeks else sentences),
        ranking_table(standings),
        *shift_note(standings.roll),
        *standard_page(standings),
        *routine_page(standings),
        *(weeks_page(weeks, WEEKS_ON_A_SCREEN) if weeks else []),
        *caution_page(cautions_of(standings)),
        *ranking_notes(standings),
    ]


def shown_name(trainee: Trainee) -> str:
    return trainee.name + " *" * bool(trainee.shift)


def shift_note(roll: Roll) -> Page:
    since = [f"{each.name} since {each.shift.when}" for each in roll.trainees if each.shift]
    text = f"* Judged on their present way of shuffling, which clearly changed: {listed(since)}."
    return [Note(text)] if since else []


def place_cell(places: tuple[int, int] | None) -> str:
    return "-".join(map(str, dict.fromkeys(places))) if places else UNKNOWN


def packet_cells(trainee: Trainee, *, bare: bool = False) -> list[str]:
    """Single cards, pairs, and the gap to a dealer. There is no room for the pairs' interval."""
    if not (trainee.fit.drops and trainee.gap):
        return [UNKNOWN] * 3
    singles, pairs = trainee.fit.drops.packet_shares[:2]
    cell = _bare if bare else plus_or_minus
    return [cell(singles), _bare(pairs), cell(trainee.gap)]


def _bare(share: Interval) -> str:
    return f"{100 * share.value:.0f}"


def _leak(mixed: HowMixed | None) -> str:
    if not (mixed and mixed.needed):
        return UNKNOWN
    return "one card" if _is_slowed_by_one_card(mixed) else leak_cell(mixed.mixing)


def _is_slowed_by_one_card(mixed: HowMixed) -> bool:
    """Then that is what to coach, though another test may show more at the textbook's count."""
    return bool(mixed.needed and mixed.needed.is_slowed_by_one_card(mixed.routine.riffles))


def ranking_table(standings: Standings, *, bare: bool = False) -> Table:
    """If `bare`, the shares have no intervals."""

    def mixing_cells(mixed: HowMixed | None) -> list[str]:
        return [
            count_cell(mixed.needed if mixed else None),
            *[_leak(mixed)] * (not standings.routine),
        ]

    people = [
        [
            place_cell(standings.places(row)),
            shown_name(row.trainee),
            f"{row.fit.riffles:,}",
            *packet_cells(row.trainee, bare=bare),
            *mixing_cells(row.mixed),
        ]
        for row in standings.rows
    ]
    models = [
        [
            UNKNOWN,
            each.estimate.name,
            UNKNOWN,
            *map(plus_or_minus, (each.singles, each.pairs, each.gap)),
            *mixing_cells(each.mixed),
        ]
        for each in standings.yardsticks
    ]
    headings = ["place", "who", "recorded", "singles %", "pairs %", "off 80/18", "riffles needed"]
    order = "closest to a dealer"
    if standings.by is RankBy.MIXING:
        order = (
            "best-hidden card after the routine" if standings.routine else "fewest riffles needed"
        )
    return Table(
        [*headings, *["leak"] * (not standings.routine)],
        [*people, *models],
        f"With {standings.roll.cards} cards, {order} first",
        text_columns=2,
    )


def standard_page(standings: Standings) -> Page:
    rows = [(shown_name(row.trainee), row) for row in standings.rows]
    return [standard_table(rows)] if standings.standard else []


def routine_page(standings: Standings) -> Page:
    tracked = tracking_tables(standings.shoe) if standings.shoe else []
    if not standings.routine:
        return tracked
    hands = [(shown_name(row.trainee), row.mixed) for row in standings.rows]
    hands += [(each.estimate.name, each.mixed) for each in standings.yardsticks]
    headings = ["who", "mixed", "worst card", "neighbours", "whole deck"]
    rows = [[name, *_routine_cells(mixed)] for name, mixed in hands]
    title = f"After {routine_in_words(standings.routine)}"
    return [Table(headings, rows, title, text_columns=2), *tracked]


def _routine_cells(mixed: HowMixed | None) -> list[str]:
    def cell(figure: Interval | None, places: int) -> str:
        if figure and isinf(figure.high):
            return f"{figure.value:.{places}f} or more"
        return plus_or_minus(figure, 1, places)

    if not (mixed and mixed.needed):
        return [_MIXED[None], *[UNKNOWN] * 3]
    figures = [cell(mixed.worst_card, 2), cell(mixed.neighbours, 1), distance(mixed.mixing)]
    return [_MIXED[mixed.is_mixed], *figures]


def cautions_of(standings: Standings) -> list[str]:
    of_models = (each for model in standings.yardsticks for each in model.estimate.cautions)
    done = [row.mixed for row in standings.rows] + [each.mixed for each in standings.yardsticks]
    of_steps = (each for mixed in done if mixed for each in mixed.routine.cautions)
    shoe = standings.shoe
    of_shoe = (
        [*shoe.loopholes(standings.standard), *shoe.procedures[0].size_cautions] if shoe else []
    )
    return list(dict.fromkeys([*standings.roll.cautions, *of_models, *of_steps, *of_shoe]))


def ranking_notes(standings: Standings) -> Page:
    routine, standard, dealer = standings.routine, standings.standard, standings.dealer
    notes = [
        "A range of places is a tie. 'Off 80/18' is the percentage of packets that would have to "
        "change size to match a dealer's. Packets are counted from the recorded riffles, ± a 95% "
        "interval. The dealer's are published, and its cut and end cards are assumed.",
        f"{NEEDED_NOTE} With under {FEWEST_RIFFLES} recorded riffles there is no count.",
    ]
    if routine:
        done = {row.trainee.name: row.mixed.routine for row in standings.rows if row.mixed}
        done |= {each.estimate.name: each.mixed.routine for each in standings.yardsticks}
        notes += [_ROUTINE_NOTE, *routine_notes(done)]
    else:
        hands = [each.mixed for each in standings.rows] + [m.mixed for m in standings.yardsticks]
        counted = [each for each in hands if each and each.needed]
        leaks = [each.mixing for each in counted if not _is_slowed_by_one_card(each)]
        after = f"The leak is what gives the deck away after {dealer.routine.riffles} riffles."
        one_card = [_ONE_CARD_NOTE] * (len(leaks) < len(counted))
        notes.append(" ".join(filter(None, [after, leak_legend(leaks), *one_card])))
    if standard:
        after = f" Neighbours are counted after {routine_in_words(dealer.routine)}."
        notes.append(STANDARD_NOTE + after * bool(dealer.neighbours and not routine))
    if not (shoe := standings.shoe):
        return list(map(Note, notes))
    notes += [] if routine else shoe.procedures[0].step_notes
    return [*map(Note, notes), *tracking_notes(shoe)]


def standings_document(standings: Standings) -> dict[str, object]:
    standard, dealer = standings.standard, standings.dealer
    return {
        "cards": standings.roll.cards,
        "by": standings.by,
        "routine": str(standings.routine) if standings.routine else None,
        "closest": _names([row for row in standings.unordered if _may_lead(standings.roll, row)]),
        "worst_mixers": _names(standings.worst_mixers),
        "shufflers": [_record(standings, row) for row in standings.rows if row.mixed],
        "only_cuts": [
            {"shuffler": row.fit.name, "standard": _assessed(row)}
            for row in standings.rows
            if not row.mixed
        ],
        "dealer_mixing": _mixing_record(dealer),
        "dealer_needed": dealer.needed.record() if dealer.needed else None,
        "standard": {each.key: each.bound for each in standard.limits} if standard else None,
        **(weeks_document(standings.weeks) if standings.weeks else {}),
        "shoe": {"cards": shoe.cards, "results": shoe.records()}
        if (shoe := standings.shoe)
        else None,
        "cautions": cautions_of(standings),
    }


def _names(rows: Sequence[Standing]) -> list[str]:
    return [row.fit.name for row in rows]


def _may_lead(roll: Roll, row: Standing) -> bool:
    places = roll.places(row.trainee)
    return places is not None and places[0] == 1


def _record(standings: Standings, row: Standing) -> dict[str, object]:
    fit, mixed, shift = row.fit, row.mixed, row.trainee.shift
    assert fit.drops
    assert mixed
    return {
        "shuffler": fit.name,
        "simulated": fit.simulated,
        "places": standings.roll.places(row.trainee),
        "mixing_places": standings.mixing_places(row),
        "technique": fit.technique,
        "riffles": fit.riffles,
        "since_sitting": shift.since.sittings[0].id if shift else None,
        "packet_shares": [share.value for share in fit.drops.packet_shares],
        **flattened({"gap_to_dealer": row.trainee.gap}),
        "best": fit.best,
        "needed": mixed.needed.record() if mixed.needed else None,
        "mixing": _mixing_record(mixed),
        "standard": _assessed(row),
    }


def _assessed(row: Standing) -> dict[str, object] | None:
    return assessment_document(row.assessment) if row.assessment else None


def _mixing_record(mixed: HowMixed) -> dict[str, object]:
    pairs = figure_record(mixed.neighbours)
    return {
        "riffles": mixed.routine.riffles,
        **mixed.mixing.record(),
        "mixed": mixed.is_mixed,
        "neighbours": pairs["value"],
        "neighbours_low": pairs["low"],
        "neighbours_high": pairs["high"],
    }
