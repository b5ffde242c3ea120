"""The verdict in words and JSON: the count, the fault and the change, then what they rest on."""

from rifflelab.comparison.verdict.diagnosis import BetterWay, Fault
from rifflelab.comparison.verdict.needed import LimitedBy, RifflesNeeded
from rifflelab.comparison.verdict.remedies import FREES, MANAGED, Remedy
from rifflelab.fitting.results import ENOUGH_RIFFLES, riffles_to_halve
from rifflelab.models.estimate import is_built_in
from rifflelab.models.person import does, opening, whose
from rifflelab.models.recording import FEWEST_RIFFLES, as_model, riffles_counted, shuffler_of
from rifflelab.models.refusal import Message, RunCommand
from rifflelab.report.analysis.mixing.leaks import leak_meaning
from rifflelab.report.analysis.needed import (
    MIXED_NOTE,
    count_in_words,
    count_sentence,
    too_few_in_words,
)
from rifflelab.report.analysis.phrases import capitalized, in_hands
from rifflelab.report.blocks.numbers import cards_with_range, percent, percent_with_range
from rifflelab.report.blocks.page import Note, Page, Point, caution_page, counted, plural
from rifflelab.workflows.analysis.verdict import VerdictAnswer

WRONG, CHANGE = "What is wrong", "What to change"
_FAULTS = {
    Remedy.TOP_FIRST: ("The bottom card", "The bottom card stays on the bottom."),
    Remedy.BOTTOM_LAST: ("The top card", "The top card stays on the top."),
    Remedy.EVEN_CUT: ("An uneven cut", "The cut is uneven."),
    Remedy.NEATER: ("Clumping", "The cards fall in clumps."),
    Remedy.LOOSER: ("Too neat a weave", "The weave is too neat."),
}
"""As what gives the deck away, and as a heading."""
_REMEDIES = {
    Remedy.TOP_FIRST: (
        "let the top half fall first",
        "Start with cards from the half that was on top, so that they land under the bottom card.",
    ),
    Remedy.BOTTOM_LAST: (
        "let the bottom half fall last",
        "Hold back a card of the half that was underneath, so that it lands over the top card.",
    ),
    Remedy.EVEN_CUT: (
        "cut nearer the middle",
        "Make the two halves as near equal as you can.",
    ),
    Remedy.NEATER: ("let fewer cards fall at a time", "Aim for one or two cards from each half."),
    Remedy.LOOSER: (
        "weave less neatly",
        "Let the cards fall in ones, twos and threes, and not strictly in turn.",
    ),
}


def verdict_page(answer: VerdictAnswer, filters: str = "") -> Page:
    """`filters` says which recordings were asked for."""
    if not answer.needed:
        return [verdict_lines(answer), *filter(None, [filters]), *caution_page(answer.cautions)]
    better_way = answer.diagnosis.better_way if answer.diagnosis else None
    return [
        verdict_lines(answer),
        *filter(None, [_how_to(better_way) if better_way else "", _basis(answer), filters]),
        *caution_page(answer.cautions),
        Note(f"{MIXED_NOTE} {_limit_sentence(answer.needed, answer.riffle)}"),
        *([Note(_change_note(better_way))] if better_way else []),
        *map(Note, answer.notes),
    ]


def verdict_lines(answer: VerdictAnswer, beside: str = "") -> str:
    """The three that a card player acts on. `beside` follows the count."""
    if not (answer.needed and answer.diagnosis):
        return f"No count yet. {_too_few_sentences(answer)} {beside}".rstrip()
    hands = in_hands(answer.estimate)
    if answer.shift:
        hands = f"as {does(answer.shift.since.shuffler, 'shuffle')} now, since {answer.shift.when}"
    count = count_sentence(answer.needed, answer.cards, hands, answer.riffle)
    if not is_built_in(answer.estimate, "gsr"):
        count += f" The textbook needs {answer.diagnosis.textbook}."
    fault, better_way = answer.diagnosis.fault, answer.diagnosis.better_way
    return "\n".join(
        [
            f"{count} {beside}".rstrip(),
            _fault_sentence(fault, answer) if fault else f"No habit stands out. {_leak(answer)}",
            _change_sentence(better_way) if better_way else " ".join(_no_change(answer)),
        ]
    )


def verdict_document(answer: VerdictAnswer) -> dict[str, object]:
    diagnosis, needed = answer.diagnosis, answer.needed
    fault, better_way = (diagnosis.fault, diagnosis.better_way) if diagnosis else (None, None)
    return answer.records()[0] | {
        "textbook": diagnosis and diagnosis.textbook,
        "fault": fault and _fault_sentence(fault, answer),
        "change": better_way and {"text": change_text(better_way), "riffles": better_way.riffles},
        "distances": [
            {"riffles": count, "estimate": distance}
            for count, distance in sorted(needed.distances.items() if needed else ())
        ],
        "recorded": answer.estimate.riffles,
        "more_to_record": more_to_record(answer),
        "sittings": answer.shift and [sitting.id for sitting in answer.shift.since.sittings],
        "notes": answer.notes,
        "cautions": answer.cautions,
    }


def verdict_points(answer: VerdictAnswer) -> list[Point]:
    """For the top of a sheet."""
    if not (answer.needed and answer.diagnosis):
        return [Point(_how_many(answer.riffle), "No count yet.", _too_few_sentences(answer), "")]
    fault, better_way = answer.diagnosis.fault, answer.diagnosis.better_way
    wrong = Point(WRONG, "No habit stands out.", _leak(answer), "")
    if fault:
        unsure = f" So few {plural(answer.riffle)} leave that unsure." * (not fault.is_clear)
        figure = capitalized(_fault_figure(fault, answer, with_range=True))
        wrong = Point(WRONG, _FAULTS[fault.remedy][1], f"{figure}.{unsure}", "")
    change = Point(CHANGE, *_no_change(answer), "")
    if better_way:
        reason = f"Then {_then(better_way)}. {_how_to(better_way)}"
        change = Point(CHANGE, f"{capitalized(change_text(better_way))}.", reason, "")
    return [_count_point(answer, answer.needed, answer.diagnosis.textbook), wrong, change]


def first_guess_point(guess: int | None, riffle: str) -> Point:
    if guess is None:
        return Point(_how_many(riffle), "Perhaps very many.", "That is being checked now.", "")
    reason = "That is a first guess, which is being checked now."
    return Point(_how_many(riffle), f"Roughly {counted(guess, riffle)}, or a few more.", reason, "")


def _how_many(riffle: str) -> str:
    return f"How many {plural(riffle)}"


def change_text(better_way: BetterWay) -> str:
    return " and ".join(_REMEDIES[remedy][0] for remedy in better_way.remedies)


def more_to_record(answer: VerdictAnswer) -> int | None:
    """None where more would change nothing."""
    estimate, needed = answer.estimate, answer.needed
    if needed is None:
        return ENOUGH_RIFFLES - estimate.riffles
    is_firm = needed.enough and not needed.has_wider_range
    return riffles_to_halve(estimate.riffles) if estimate.uncertainty and not is_firm else None


def _count_point(answer: VerdictAnswer, needed: RifflesNeeded, textbook: int) -> Point:
    reason = f"The textbook needs {textbook}. {_range_sentences(answer, needed)}".rstrip()
    if needed.enough is None:
        reason = f"{capitalized(too_few_in_words(needed.too_few))} (a bound). {reason}"
        if needed.guess is None:
            return Point(_how_many(answer.riffle), "No count is known to be enough.", reason, "")
    count = capitalized(count_in_words(needed, answer.riffle))
    return Point(_how_many(answer.riffle), f"{count}.", reason, "")


def _too_few_sentences(answer: VerdictAnswer) -> str:
    own = answer.estimate
    held = riffles_counted(own.riffles, own.technique) if own.riffles else "cuts"
    return (
        f"{opening(does(shuffler_of(own.name), 'have'))} only {held}, and a count takes "
        f"{counted(FEWEST_RIFFLES, answer.riffle)}. Record about {more_to_record(answer)} more "
        "for a useful one."
    )


def _fault_sentence(fault: Fault, answer: VerdictAnswer) -> str:
    gives = "gives" if fault.is_clear else "may give"
    return f"{_FAULTS[fault.remedy][0]} {gives} the deck away: {_fault_figure(fault, answer)}."


def _fault_figure(fault: Fault, answer: VerdictAnswer, with_range: bool = False) -> str:
    figure = fault.figure
    share = percent_with_range(figure) if with_range else percent(figure.value)
    match fault.remedy:
        case Remedy.TOP_FIRST | Remedy.BOTTOM_LAST:
            words = f"it stays put in {share} of {plural(answer.riffle)}"
        case Remedy.EVEN_CUT:
            cards = cards_with_range(figure, 1) if with_range else f"{figure.value:.1f}"
            words = f"on average it misses the middle by {cards} cards"
        case _:
            only = "only " * (fault.remedy is Remedy.NEATER)
            words = f"{only}{share} of the cards land on one from the other half"
    return f"{words} ({'estimated' if answer.estimate.uncertainty else 'exact for the model'})"


def _leak(answer: VerdictAnswer) -> str:
    needed = answer.needed
    if not (needed and needed.leak):
        return "The tests find no one thing that gives the deck away."
    return f"After only {counted(needed.at_least - 1, answer.riffle)}, {leak_meaning(needed.leak)}."


def _change_sentence(better_way: BetterWay) -> str:
    return f"{capitalized(change_text(better_way))}: then {_then(better_way)}."


def _then(better_way: BetterWay) -> str:
    if better_way.riffles is None:
        return "fewer should do, though how many is not known"
    return f"about {better_way.riffles} will do (estimated)"


def _no_change(answer: VerdictAnswer) -> tuple[str, str]:
    assert answer.needed
    assert answer.diagnosis
    if answer.needed.at_least > answer.diagnosis.textbook:
        advice = "Keep to that count." if answer.needed.enough else "Shuffle well past that."
        return "No small change would save much.", advice
    if is_built_in(answer.estimate, "gsr"):
        return "There is nothing to change.", "Real hands are measured against these."
    return "Change nothing.", "These hands are not shown to be slower than the textbook's."


def _how_to(better_way: BetterWay) -> str:
    return " ".join(_REMEDIES[remedy][1] for remedy in better_way.remedies)


def _change_note(better_way: BetterWay) -> str:
    is_of_an_end = any(remedy in FREES.values() for remedy in better_way.remedies)
    kept = f", and takes the habit to be kept {percent(MANAGED)} of the time" * is_of_an_end
    return f"The change is predicted, not recorded{kept}. Record a new sitting to check it."


def _basis(answer: VerdictAnswer) -> str:
    own, more = answer.estimate, more_to_record(answer)
    if not own.uncertainty:
        return ""
    basis = f"That is from {counted(own.riffles, answer.riffle)}."
    basis += f" Record about {more:,} more to halve the doubt." if more else " No more are needed."
    if not (shift := answer.shift):
        return basis
    who = shift.since.shuffler
    return Message(
        f"{opening(whose(who))} shuffling clearly changed at {shift.when}, so only the sittings "
        f"from then on are used. {basis}",
        RunCommand("history", (as_model(who),), then="to see what changed"),
    )


def _range_sentences(answer: VerdictAnswer, needed: RifflesNeeded) -> str:
    own = answer.estimate
    if not own.uncertainty:
        return ""
    basis = f"With {counted(own.riffles, answer.riffle)} to go on"
    if not (more := more_to_record(answer)):
        return f"{basis}, more would not change that."
    if needed.high:
        allowed = f"the true count could be anything from {needed.low} to {needed.high}"
    elif needed.low < needed.at_least:
        allowed = f"the true count could be as low as {needed.low}, or far higher"
    else:
        allowed = "the true count could be far higher"
    return f"{basis}, {allowed}. Record about {more:,} more to halve that doubt."


def _limit_sentence(needed: RifflesNeeded, riffle: str) -> str:
    if needed.limited_by is LimitedBy.CARD:
        return "Here it is one card that sets the count."
    distances = [
        f" After {counted(count, riffle)} it is about {distance:.2f} (estimated)."
        for count, distance in sorted(needed.distances.items())
    ]
    return f"Here it is the whole deck's distance that sets the count.{''.join(distances)}"
