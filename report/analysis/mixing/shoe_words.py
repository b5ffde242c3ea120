"""Tracking through a shoe, in a floor manager's words."""

from collections.abc import Sequence

from rifflelab.comparison.shoes.additions import WORTH_HAVING
from rifflelab.comparison.shoes.tracking import (
    FOLLOWING,
    Ease,
    Tracking,
    Trail,
)
from rifflelab.models.estimate import is_built_in
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.person import called
from rifflelab.models.recording import riffle_noun
from rifflelab.models.standard import Grade
from rifflelab.report.analysis.classes.standard import standard_sentence
from rifflelab.report.analysis.phrases import (
    capitalized,
    in_hands,
    quoted,
    routine_in_words,
    shuffles,
)
from rifflelab.report.blocks.numbers import percent, percent_with_range, range_of
from rifflelab.report.blocks.page import Point, counted, listed
from rifflelab.workflows.analysis.mixing.shoe import ShoeAnswer, TrackedCase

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
    return _grades(answer) + ([_hardest(answer.contenders)] if answer.contenders else [])


def easiest_to_track(answer: ShoeAnswer) -> str:
    """For a class, which is set beside the dealer."""
    dealer = next(case for case in answer.cases if is_built_in(case.estimate, "dealer"))
    people = [case for case in answer.cases if case.estimate.uncertainty and case.figures]
    after = f"After {shuffles(dealer.series, dealer.count)} on {answer.cards} cards"
    said = f"{after}, {_both(dealer.tracking)} in a dealer's hands (simulated)."
    if not people:
        return said
    worst = max(people, key=lambda case: case.tracking.aces.excess)
    highest = ", where aces look easiest to sequence" * (len(people) > 1)
    hands = capitalized(in_hands(worst.estimate))
    return f"{said} {hands}{highest}, {_both(worst.tracking)} (simulated)."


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
    stretch = f"{_places(tracking.worst_slug)} end among cards {_places(tracking.slug.where)}"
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

    aces = least({str(case.routine): case.tracking.aces for case in cases})
    slugs = least({str(case.routine): case.tracking.slug for case in cases})
    if aces == slugs or not cases[0].tracking.has_slugs:
        return f"Hardest to track: {aces}."
    return f"Hardest for aces: {aces}. Hardest for slugs: {slugs}."


def _grades(answer: ShoeAnswer) -> list[str]:
    grades = []
    for case in answer.cases:
        if found := answer.assessment(case):
            why = f" on the {found.deciding.limit.gauge}" * (found.grade is Grade.FAIL)
            grades.append((_name(answer, case) + why, found.grade))
    is_part = bool(answer.standard and answer.standard.on_tracking != answer.standard)
    return [standard_sentence(grades, ", on tracking alone" * is_part)] if grades else []


def _name(answer: ShoeAnswer, case: TrackedCase) -> str:
    who, procedure = called(case.estimate.name), answer.procedures[0]
    if len(answer.cases) == len(procedure.estimates):
        return who
    return quoted(str(case.routine)) + f" ({who})" * (len(procedure.estimates) > 1)
