"""Tracking through a shoe, in a floor manager's words, and in tables and JSON."""

from collections.abc import Sequence

from rifflelab.comparison.mixing.exact.formulas import random_gaps
from rifflelab.comparison.shoes.additions import WORTH_HAVING, Addition
from rifflelab.comparison.shoes.tracking import (
    FOLLOWING,
    SEQUENCED,
    SLUG,
    SLUG_FOLLOWED,
    SLUG_WINDOW,
    Ease,
    GapSpread,
    Tracking,
    Trail,
)
from rifflelab.models.interval import Interval
from rifflelab.models.pattern import MOST_IN_THE_HANDS, STANDARD_DECK
from rifflelab.models.person import called
from rifflelab.models.recording import riffle_noun
from rifflelab.models.standard import Grade
from rifflelab.report.analysis.phrases import (
    ALLOWS_FOR_THE_FIT,
    capitalized,
    in_hands,
    quoted,
    routine_in_words,
    shuffles,
)
from rifflelab.report.analysis.standard import MOST_NAMED, assessment_document, limit_in_words
from rifflelab.report.blocks.numbers import UNKNOWN, percent, percent_with_range, range_of
from rifflelab.report.blocks.page import Note, Page, Picture, Point, Table, counted, listed, some
from rifflelab.workflows.analysis.shoe import ShoeAnswer, TrackedCase

WORTH_A_RANGE = 0.005
"""A shorter arm is lost in the rounding."""
_ACES = {
    Ease.USABLE: ("Yes", "Aces can be sequenced"),
    Ease.UNSURE: ("Perhaps", "Aces can perhaps be sequenced"),
    Ease.TRACE: ("Barely", "Aces can barely be sequenced"),
    Ease.NONE: ("No sign of it", "There is no sign that aces can be sequenced"),
}
_SLUGS = {
    Ease.USABLE: ("Yes", "A slug can be followed"),
    Ease.UNSURE: ("Perhaps", "A slug can perhaps be followed"),
    Ease.TRACE: ("Barely", "A slug can barely be followed"),
    Ease.NONE: ("No sign of it", "There is no sign that a slug can be followed"),
}
_FIGURES = ("follower", "slug", "best gaps")


def tracking_lines(answer: ShoeAnswer) -> list[str]:
    """Aces, slugs and the step to add. Whoever asks for a winner or a grade gets that first."""
    tracking = answer.lead.tracking
    lines = [f"{_ACES[tracking.sequencing][1]}: {_follower(tracking)}."]
    lines += [f"{_SLUGS[tracking.slug.ease][1]}: {_slug(tracking)}."] * tracking.has_slugs
    if answer.additions:
        lines.append(" ".join(_best_addition(answer)))
    if judged := judgements(answer):
        return [" ".join([*judged, f"For {subject_of(answer)}:"]), *lines, *other_hands(answer)]
    return [*lines, " ".join([f"That is for {subject_of(answer)}.", *other_hands(answer)])]


def tracking_points(answer: ShoeAnswer) -> list[Point]:
    tracking = answer.lead.tracking
    asked = [("Can aces be sequenced?", _ACES[tracking.sequencing][0], _follower(tracking))]
    if tracking.has_slugs:
        asked.append(("Can a slug be followed?", _SLUGS[tracking.slug.ease][0], _slug(tracking)))
    points = [Point(question, brief, f"{capitalized(why)}.", "") for question, brief, why in asked]
    if answer.additions:
        advice, effect = _best_addition(answer)
        points.append(Point("What helps most?", advice.removesuffix("."), effect, ""))
    if judged := judgements(answer):
        rest = f"What follows is for {subject_of(answer)}.".replace("`", "")
        points.insert(0, Point("How do they stand?", "", " ".join(judged), rest))
    return points


def subject_of(answer: ShoeAnswer) -> str:
    lead = answer.lead
    decks, spare = divmod(answer.cards, STANDARD_DECK)
    size = f"{answer.cards} cards" if spare else counted(decks, "deck")
    hands = f", {in_hands(lead.estimate, lead.series.unit)}" * bool(answer.procedures[0].hands)
    done = shuffles(lead.series, lead.count, riffle_noun(lead.estimate.technique))
    return f"{size}{hands}, after {done}"


def other_hands(answer: ShoeAnswer) -> list[str]:
    """On the lead's procedure."""
    lead = answer.lead
    return [
        f"{capitalized(in_hands(case.estimate, case.series.unit))}, {_both(case.tracking)} "
        "(simulated)."
        for case in answer.cases
        if case.series is lead.series and case.count == lead.count
        if case is not lead and answer.procedures[0].hands
    ]


def judgements(answer: ShoeAnswer) -> list[str]:
    """Against the standard, and among the procedures that hands can do."""
    sizes = ((case, case.series.unit.riffles_by_size(answer.cards)) for case in answer.cases)
    rivals = [
        case
        for case, riffled in sizes
        if case.estimate is answer.lead.estimate and max(riffled, default=0) <= MOST_IN_THE_HANDS
    ]
    is_a_contest = len(answer.procedures) > 1 and len(rivals) > 1
    return _grades(answer) + ([_hardest(rivals)] if is_a_contest else [])


def easiest_to_track(answer: ShoeAnswer) -> str:
    """For a class, which is set beside the dealer."""
    dealer = next(case for case in reversed(answer.cases) if case.estimate.name == "dealer")
    people = [case for case in answer.cases if case.estimate.uncertainty and case.figures]
    after = f"After {shuffles(dealer.series, dealer.count)} on {answer.cards} cards"
    said = f"{after}, {_both(dealer.tracking)} in a dealer's hands (simulated)."
    if not people:
        return said
    worst = max(people, key=lambda case: case.tracking.aces.excess)
    highest = ", where aces look easiest to sequence" * (len(people) > 1)
    return f"{said} {capitalized(in_hands(worst.estimate))}{highest}, {_both(worst.tracking)}."


def _follower(tracking: Tracking) -> str:
    def said(trail: Trail) -> str:
        return f"{_percent(trail.chance.value)} of the time {_standing(trail)}"

    usual = f"within {len(FOLLOWING)} cards after"
    if tracking.aces is tracking.follower:
        return f"an ace comes {usual} the card that it followed {said(tracking.follower)}"
    return (
        f"an ace comes {_apart(tracking.aces.where)} the card that it followed "
        f"{said(tracking.aces)}. It comes {usual} it {_in_brief(tracking.follower)} of "
        "the time"
    )


def _apart(gaps: range) -> str:
    near, far = sorted((abs(gaps[0]), abs(gaps[-1])))
    return f"{near} to {far} cards {'after' if gaps[0] > 0 else 'before'}"


def _slug(tracking: Tracking) -> str:
    stretch = f"{_places(tracking.worst_slug)} ends among cards {_places(tracking.slug.where)}"
    share = percent(tracking.slug.chance.value)
    return f"{share} of the old cards {stretch} {_standing(tracking.slug)}"


def _standing(trail: Trail) -> str:
    reach = f", {range_of(trail.chance, 100, 0)}" * (trail.chance.reach >= WORTH_A_RANGE)
    return f"(simulated{reach}; by chance {_percent(trail.random)})"


def _percent(share: float) -> str:
    return percent(share, int(share < 0.0995))


def _places(places: range) -> str:
    return f"{places.start + 1} to {places.stop}"


def _both(tracking: Tracking) -> str:
    aces = f"{_in_brief(tracking.aces)} of aces come {_apart(tracking.aces.where)} their key card"
    return aces + f", and {_in_brief(tracking.slug)} of a slug stays together" * tracking.has_slugs


def _in_brief(trail: Trail) -> str:
    chance = trail.chance
    return percent_with_range(chance) if chance.reach >= WORTH_A_RANGE else _percent(chance.value)


def _best_addition(answer: ShoeAnswer) -> tuple[str, str]:
    """What to do, and what comes of it."""
    best = answer.additions[0]
    if best.gain < WORTH_HAVING:
        return "No one added step helps much.", "None that was tried gains a point (simulated)."
    cost = f"{counted(best.riffles, 'riffle')} on top of {answer.lead.riffles:,}"
    return (
        f"Add {routine_in_words(best.steps)}.",
        f"That helps most for its cost, {cost}: then {_both(best.tracking)} (simulated).",
    )


def _hardest(cases: Sequence[TrackedCase]) -> str:
    def least(trails: dict[str, Trail]) -> str:
        """Two are told apart only if their intervals do not meet."""
        lowest = min(trail.chance.high for trail in trails.values())
        names = [quoted(name) for name, trail in trails.items() if trail.chance.low <= lowest]
        return listed(names) + " alike" * (len(names) > 1)

    aces = least({_routine(case): case.tracking.aces for case in cases})
    slugs = least({_routine(case): case.tracking.slug for case in cases})
    if aces == slugs or not cases[0].tracking.has_slugs:
        return f"Hardest to track: {aces}."
    return f"Hardest for aces: {aces}. Hardest for slugs: {slugs}."


def _grades(answer: ShoeAnswer) -> list[str]:
    parts = []
    for grade in (Grade.PASS, Grade.FAIL, Grade.UNKNOWN):
        graded = [
            _name(answer, case) + f" on the {found.deciding.limit.gauge}" * (grade is Grade.FAIL)
            for case in answer.cases
            if (found := answer.assessment(case)) and found.grade is grade
        ]
        parts += [f"{grade} for {some(graded, MOST_NAMED)}"] * bool(graded)
    is_part = answer.standard and answer.standard.on_tracking != answer.standard
    title = "House standard, on tracking alone" if is_part else "House standard"
    return [f"{title}: {'; '.join(parts)}."] if parts else []


def _name(answer: ShoeAnswer, case: TrackedCase) -> str:
    who, procedure = called(case.estimate.name), answer.procedures[0]
    if len(answer.cases) == len(procedure.estimates):
        return who
    return quoted(_routine(case)) + f" ({who})" * (len(procedure.estimates) > 1)


def _routine(case: TrackedCase) -> str:
    return str(case.series.unit.repeated(case.count))


def tracking_tables(answer: ShoeAnswer) -> Page:
    """One for each routine, with a row for each pair of hands; or one, for one pair of hands."""
    is_by_routine = len(answer.procedures[0].estimates) == 1
    groups: dict[str, list[TrackedCase]] = {}
    for case in answer.cases:
        title = f"{_routine(case)}, {counted(case.riffles, 'riffle')}"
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
            [_routine(case), f"{case.riffles:,}"] if is_by_routine else [case.estimate.name]
            for case in cases
        ]
        for row, case in zip(rows, cases, strict=True):
            row += [*_cells(case.tracking), _gaps(GapSpread.of(case.tracking.gaps))]
            row += [str(found.grade)] if (found := answer.assessment(case)) else []
        graded = ["standard"] * bool(answer.standard)
        rows.append(["random", *[""] * is_by_routine, *by_chance, "", random, *[""] * len(graded)])
        headings += [*_FIGURES, "half the gaps", *graded]
        tables.append(Table(headings, rows, f"{title}: tracking (simulated; random is exact)"))
    return tables


def _cells(tracking: Tracking) -> list[str]:
    gaps, share = tracking.aces.where, _in_brief(tracking.aces)
    best = "same" if tracking.aces is tracking.follower else f"{share} at {gaps[0]} to {gaps[-1]}"
    return [_cell(tracking.follower.chance), _slug_cell(tracking, tracking.slug.chance), best]


def _slug_cell(tracking: Tracking, share: Interval) -> str:
    return _cell(share) if tracking.cards > SLUG_WINDOW else UNKNOWN


def _cell(share: Interval) -> str:
    return percent_with_range(share) if share.reach >= WORTH_A_RANGE else percent(share.value, 1)


def _gaps(spread: GapSpread) -> str:
    return f"{spread.quartiles[0]} to {spread.quartiles[-1]}"


def additions_table(answer: ShoeAnswer) -> Page:
    def row(each: Addition) -> list[str]:
        gain = f"{max(100 * each.gain_per_riffle, 0):.1f}"
        return [str(each.steps), f"+{each.riffles}", *_cells(each.tracking), gain]

    headings = ["added step", "riffles", *_FIGURES, "gain"]
    title = f"Added to {_routine(answer.lead)} before any cut, best first (simulated)"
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
        notes.append(
            "Gain: the points that a step takes off the best gaps and the slug, for each riffle. "
            "Only the first step's figures allow for a fit."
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
        return {"model": case.estimate.name, "routine": _routine(case)}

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
