"""The verdict on a packet shuffle: that it mixes slowly, what it leaves, and what would serve."""

from rifflelab.models.interval import flattened
from rifflelab.models.recording import FEWEST_RIFFLES, as_model, shuffler_of
from rifflelab.models.refusal import Message, RunCommand
from rifflelab.models.shuffles import CUT, shuffle_noun, shuffles_counted
from rifflelab.report.analysis.needed import too_few_in_words
from rifflelab.report.analysis.phrases import capitalized, in_hands
from rifflelab.report.analysis.verdict import CHANGE, WRONG
from rifflelab.report.blocks.numbers import range_of
from rifflelab.report.blocks.page import Note, Page, Point, caution_page, counted
from rifflelab.workflows.analysis.packets.verdict import PacketVerdict
from rifflelab.workflows.context.resolve import is_own_hands

RIFFLE_INSTEAD = "riffle instead"


def packet_verdict_points(answer: PacketVerdict) -> list[Point]:
    several, pairs = shuffle_noun(answer.shuffle, 2), answer.neighbours
    left = (
        f"After {shuffles_counted(answer.series.counts[0], answer.shuffle)}, "
        f"{pairs.value:.0f} of the "
        f"{answer.cards - 1} pairs are still together and in order (simulated; "
        f"{range_of(pairs, 1, 0)}). A "
        "random deck keeps one."
    )
    better = f"{counted(answer.textbook, 'textbook riffle')} will mix {answer.cards} cards (exact)."
    wrong = "Neighbours stay together." if pairs.low > 1 else "Neighbours are slow to part."
    return [
        Point(f"How many {several}", *_count(answer), ""),
        Point(WRONG, wrong, left, ""),
        Point(CHANGE, f"{capitalized(RIFFLE_INSTEAD)}, or mash sleeved cards.", better, ""),
    ]


def packet_verdict_lines(answer: PacketVerdict) -> str:
    return "\n".join(f"{point.answer} {point.reason}" for point in packet_verdict_points(answer))


def packet_verdict_page(answer: PacketVerdict, filters: str = "") -> Page:
    return [
        packet_verdict_lines(answer),
        *filter(None, [_next_step(answer), filters]),
        *caution_page(answer.cautions),
        Note(
            "Too few means that a test tells the deck from a random one with an edge of over one "
            "half. That can rule a count out, but never show one to be enough."
        ),
        *map(Note, answer.notes),
    ]


def packet_verdict_document(answer: PacketVerdict) -> dict[str, object]:
    _, wrong, _ = packet_verdict_points(answer)
    learnt = answer.estimate.laws.get(answer.shuffle)
    return answer.records()[0] | {
        "textbook": answer.textbook,
        "fault": f"{wrong.answer} {wrong.reason}",
        "change": {"text": RIFFLE_INSTEAD, "riffles": answer.textbook},
        **flattened({"neighbours": answer.neighbours}),
        "distances": [],
        "recorded": learnt.shuffles if learnt else 0,
        "more_to_record": None,
        "sittings": None,
        "notes": answer.notes,
        "cautions": answer.cautions,
    }


def _count(answer: PacketVerdict) -> tuple[str, str]:
    verdict, several = answer.verdict, shuffle_noun(answer.shuffle, 2)
    hands = (
        in_hands(answer.estimate, answer.series.unit)
        if answer.hands
        else "as they are assumed to go"
    )
    deck = f"{answer.cards} cards"
    if answer.shuffle == CUT:
        return f"No number of cuts will mix {deck}.", "Any number of them comes to one cut (exact)."
    too_few = f"{too_few_in_words(verdict.at_least - 1)} (a bound)"
    if verdict.enough:
        enough = shuffles_counted(verdict.enough, answer.shuffle)
        return (
            f"It takes up to {enough} (a bound) to mix {deck} {hands}.",
            "That is for the whole deck's distance.",
        )
    if verdict.at_least == 1:
        return (
            f"No number of {several} is known to mix {deck} {hands}.",
            "Nor is any shown to be too few.",
        )
    return (
        f"Do not count on {several} to mix {deck} {hands}.",
        f"No number is known to be enough: {too_few}, and it may take far more.",
    )


def _next_step(answer: PacketVerdict) -> str:
    own = answer.estimate
    who = shuffler_of(own.name)
    if own.riffle_is_assumed:
        return Message(
            f"No riffles are recorded. Record {FEWEST_RIFFLES} for a "
            "count in these hands, which may need more than the textbook's. If riffling is not "
            "possible, spread the cards on the table and wash them, and record that to audit it."
        )
    count = RunCommand("verdict", (as_model(who),), then="for the count of riffles in these hands")
    return Message("", count) if own.laws and is_own_hands(own.name) else ""
