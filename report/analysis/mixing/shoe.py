"""Tracking through a shoe, in tables, notes and JSON."""

from rifflelab.comparison.mixing.exact.formulas import random_gaps
from rifflelab.comparison.shoes.additions import Addition
from rifflelab.comparison.shoes.tracking import (
    FOLLOWING,
    SEQUENCED,
    SLUG,
    SLUG_FOLLOWED,
    SLUG_WINDOW,
    GapSpread,
    Tracking,
)
from rifflelab.models.interval import Interval
from rifflelab.report.analysis.classes.standard import assessment_document, limit_in_words
from rifflelab.report.analysis.mixing.shoe_words import WORTH_A_RANGE
from rifflelab.report.analysis.phrases import (
    ALLOWS_FOR_THE_FIT,
)
from rifflelab.report.blocks.numbers import UNKNOWN, percent, range_of
from rifflelab.report.blocks.page import Note, Page, Picture, Table, counted, listed
from rifflelab.workflows.analysis.mixing.shoe import ShoeAnswer, TrackedCase

_FIGURES = ("follower", "slug", "best gaps")


def tracking_tables(answer: ShoeAnswer) -> Page:
    """One for each routine, with a row for each pair of hands; or one, for one pair of hands."""
    is_by_routine = len(answer.procedures[0].estimates) == 1
    groups: dict[str, list[TrackedCase]] = {}
    for case in answer.cases:
        title = f"{case.routine}, {counted(case.riffles, 'riffle')}"
        groups.setdefault(case.estimate.name if is_by_routine else title, []).append(case)
    lead, random = answer.lead.tracking, _gaps(GapSpread.of(random_gaps(answer.cards)))
    by_chance = [
        percent(lead.follower.random, 1),
        _slug_cell(lead, Interval.exact(lead.slug.random)),
    ]
    tables: Page = []
    for title, cases in groups.items():
        headings = ["routine", "riffles"] if is_by_routine else ["hands"]
        rows = [
            [str(case.routine), f"{case.riffles:,}"] if is_by_routine else [case.estimate.name]
            for case in cases
        ]
        for row, case in zip(rows, cases, strict=True):
            row += [*_cells(case.tracking), _gaps(GapSpread.of(case.tracking.gaps))]
            row += [str(found.grade)] if (found := answer.assessment(case)) else []
        graded = ["result"] * bool(answer.standard)
        rows.append(["random", *[""] * is_by_routine, *by_chance, "", random, *[""] * len(graded)])
        headings += [*_FIGURES, "half the gaps", *graded]
        tables.append(Table(headings, rows, f"{title}: tracking (simulated; random is exact)"))
    return tables


def _cells(tracking: Tracking) -> list[str]:
    """There is no room for the interval of the best gaps."""
    gaps, share = tracking.aces.where, percent(tracking.aces.chance.value)
    best = "same" if tracking.aces is tracking.follower else f"{share} at {gaps[0]} to {gaps[-1]}"
    return [_cell(tracking.follower.chance), _slug_cell(tracking, tracking.slug.chance), best]


def _slug_cell(tracking: Tracking, share: Interval) -> str:
    return _cell(share) if tracking.cards > SLUG_WINDOW else UNKNOWN


def _cell(share: Interval) -> str:
    if share.reach < WORTH_A_RANGE:
        return percent(share.value, 1)
    return f"{percent(share.value)} ({range_of(share, 100, 0, '-')})"


def _gaps(spread: GapSpread) -> str:
    return f"{spread.quartiles[0]} to {spread.quartiles[-1]}"


def additions_table(answer: ShoeAnswer) -> Page:
    def row(each: Addition) -> list[str]:
        gain = f"{max(100 * each.gain_per_riffle, 0):.1f}"
        return [str(each.steps), f"+{each.riffles}", *_cells(each.tracking), gain]

    headings = ["added step", "riffles", *_FIGURES, "gain"]
    title = f"Added to {answer.lead.routine} before any cut, best first (simulated)"
    return [Table(headings, list(map(row, answer.additions)), title)] if answer.additions else []


def map_picture(tracking: Tracking) -> Picture:
    starts = range(0, tracking.cards, tracking.part)
    lines = [
        f"Where each part goes: percent of it in each {tracking.part} cards of the new order",
        "old cards  " + "top".ljust(3 * len(starts) - 6) + "bottom",
    ]
    for start, shares in zip(starts, tracking.map, strict=True):
        cells = "".join(f"{min(round(100 * share), 99) or '.':>3}" for share in shares)
        lines.append(f"{start + 1:>4}-{min(start + tracking.part, tracking.cards):<5} {cells}")
    return Picture("\n".join(lines))


def tracking_notes(answer: ShoeAnswer) -> Page:
    slug = (
        f"Slug: of the easiest {SLUG} cards in a row to follow, the share that ends in the best "
        f"{SLUG_WINDOW} places to watch."
        if answer.cards > SLUG_WINDOW
        else f"A slug is watched for in {SLUG_WINDOW} places, so it takes a larger deck."
    )
    notes = [
        f"Follower: how often a card, such as an ace, is within the {len(FOLLOWING)} after its key "
        "card, which is the one that it followed. A gap of 1 is the very next card, and a minus is "
        f"before it. The best gaps are the {len(FOLLOWING)} that a sequencer would bet on. {slug} "
        "All are taken before the player's cut.",
        f"Tracking is called possible from {100 * SEQUENCED:g} points over chance for the "
        f"follower, and {100 * SLUG_FOLLOWED:g} for a slug: those are rules of thumb. Figures near "
        "chance do not show that the whole order is random."
        + f" {ALLOWS_FOR_THE_FIT}"
        * any(each.is_fitted for each in answer.procedures),
    ]
    if answer.additions:
        is_fitted = any(each.is_fitted_for(answer.lead.estimate) for each in answer.procedures)
        notes.append(
            "Gain: the points that a step takes off the best gaps and the slug, for each riffle."
            + " Only the first step's figures allow for the fit." * is_fitted
        )
    if answer.standard:
        limits = answer.standard.on_tracking.limits
        notes.append(
            f"The standard: {listed([f'{one.gauge} {limit_in_words(one)}' for one in limits])}. "
            "Only a whole 95% interval passes or fails."
        )
    return list(map(Note, notes))


def tracking_document(answer: ShoeAnswer) -> dict[str, object]:
    def named(case: TrackedCase) -> dict[str, object]:
        return {"model": case.estimate.name, "routine": str(case.routine)}

    return {
        "maps": [
            named(case)
            | {"part": case.tracking.part, "shares": case.tracking.map.round(4).tolist()}
            for case in answer.cases
        ],
        "additions": [
            named(answer.lead)
            | {"added": str(each.steps), "riffles": each.riffles}
            | {"gain_per_riffle": each.gain_per_riffle, **each.tracking.record()}
            for each in answer.additions
        ],
        "standard": [
            named(case) | assessment_document(found)
            for case in answer.cases
            if (found := answer.assessment(case))
        ],
    }
