"""`history` in words, a table and JSON."""

from dataclasses import asdict
from itertools import accumulate
from math import inf

from rifflelab.fitting import features
from rifflelab.fitting.results import ENOUGH_RIFFLES, STICKY, HabitChange
from rifflelab.models.interval import Interval, flattened
from rifflelab.models.person import called, does, opening, whose
from rifflelab.models.recording import FEWEST_RIFFLES, riffle_noun, shuffler_of
from rifflelab.report.analysis.needed import NEEDED_NOTE, count_cell, count_in_words
from rifflelab.report.analysis.phrases import direction, measured, neater_or_clumpier
from rifflelab.report.blocks.numbers import (
    UNKNOWN,
    cards_with_range,
    percent,
    percent_with_range,
    plus_or_minus,
    points_with_range,
)
from rifflelab.report.blocks.page import Note, Page, Table, caution_page, counted, plural, some
from rifflelab.workflows.analysis.history import BeforeAndAfter, History, SittingSummary
from rifflelab.workflows.context.selection import Selection

_MOST_OTHER_HABITS = 2
_ENDS = {features.BOTTOM_STAYS: "bottom", features.TOP_STAYS: "top"}
_HABITS = {
    features.SINGLES: "single cards went from {} of packets to {}",
    features.LONGER: "clumps of three or more cards went from {} of packets to {}",
    features.CUT_MEAN: "average cut went from {} cards to {}",
    features.CUT_SD: "cut's scatter went from {} cards to {}",
}
_KEYS = {
    features.BOTTOM_STAYS: "bottom_stays",
    features.TOP_STAYS: "top_stays",
    features.SINGLES: "singles",
    features.LONGER: "longer",
    features.CUT_MEAN: "cut_mean",
    features.CUT_SD: "cut_sd",
}


def shift_in_words(change: BeforeAndAfter, other_habits: int = _MOST_OTHER_HABITS) -> str:
    """The named fault, or else the first habit; the count before and after; then other habits."""
    shift, who = change.shift, change.shift.since.shuffler
    first, *others = shift.changes
    kind = measured(shift.before.simulated or shift.since.simulated)
    lead = f"Since {shift.when}, {_habit_clause(first, who)} ({kind})."
    also = [f"Also, {_habit_clause(each, who)}." for each in others[:other_habits]]
    return " ".join(filter(None, [lead, _counts_sentence(change), *also]))


def _habit_clause(change: HabitChange, who: str) -> str:
    before, since = (
        f"{side.value:.1f}" if change.habit in features.IN_CARDS else percent(side.value)
        for side in (change.before, change.since)
    )
    if (end := _ENDS.get(change.habit)) is None:
        return f"{whose(who)} {_HABITS[change.habit].format(before, since)}"
    card, has_fallen = f"{whose(who)} {end} card", change.since.value < change.before.value
    figures = f"stays put {since} of the time, {'down' if has_fallen else 'up'} from {before}"
    if not change.is_of_a_sticky_card or min(change.before.value, change.since.value) >= STICKY:
        return f"{card} {figures}"
    return f"{card} {'no longer sticks' if has_fallen else 'sticks'}: it {figures}"


def _counts_sentence(change: BeforeAndAfter) -> str:
    if change.needed_before is None or change.needed_since is None:
        return ""
    who, riffle = change.shift.since.shuffler, riffle_noun(change.shift.since.technique)
    both = (change.needed_before, change.needed_since)
    before, since = (count_in_words(needed, riffle) for needed in both)
    deck = f"To mix {change.cards} cards"
    if before == since:
        return f"{deck}, {does(who, 'need')} {since}, as before."
    overlap = max(each.low for each in both) <= min(each.high or inf for each in both)
    doubt = " It takes more recordings to be sure of that difference." * overlap
    return f"{deck}, {called(who)} used to need {before}. Now it takes {since}.{doubt}"


def history_page(history: History) -> Page:
    riffles = riffle_noun(history.technique, 2)
    return [
        shift_in_words(history.change) if history.change else _no_shift(history),
        *_shift_details(history.change),
        f"{_progress_sentence(history)} {_tiring_sentence(history.per_ten_riffles)}".lstrip(),
        Table(
            ["id", "date", riffles, "singles %", "pairs %", "bottom %", "cut", "sd"],
            [_row(summary) for summary in history.sittings],
            title="Sitting by sitting",
            text_columns=2,
        ),
        *caution_page(history.cautions),
        Note(
            "Bottom % is how often the bottom card stays put, and sd is the cut's scatter. All "
            "are counted from the recordings; only an ambiguous order needs a model, to weigh the "
            "ways to it. Ranges and ± are 95% intervals."
        ),
    ]


def history_document(history: History) -> dict[str, object]:
    changes = {
        "first_to_last": history.first_to_last,
        "per_sitting": history.per_sitting,
        "per_ten_riffles": history.per_ten_riffles,
    }
    return {
        "shuffler": history.who,
        "sittings": [
            {
                "sitting": summary.sitting.id,
                "date": summary.sitting.date and summary.sitting.date.isoformat(),
                "simulated": summary.sitting.simulated,
                "riffles": summary.riffles,
            }
            | flattened(_measures(summary))
            for summary in history.sittings
        ],
        "change_in_singles": {name: change and asdict(change) for name, change in changes.items()},
        "shift": history.change and shift_document(history.change),
        "cautions": history.cautions,
    }


def shift_document(change: BeforeAndAfter) -> dict[str, object]:
    shift = change.shift
    sides = {
        "before": (shift.before, change.needed_before),
        "since": (shift.since, change.needed_since),
    }
    return {
        "text": shift_in_words(change),
        "cards": change.cards,
        "habits": [
            {"habit": _KEYS[each.habit]} | flattened({"before": each.before, "since": each.since})
            for each in shift.changes
        ],
    } | {
        name: {
            "sittings": [sitting.id for sitting in side.sittings],
            "riffles": side.riffles,
            "needed": needed and needed.record(),
        }
        for name, (side, needed) in sides.items()
    }


def _no_shift(history: History) -> str:
    who, riffle = shuffler_of(history.who), riffle_noun(history.technique)
    known = [each.known for each in history.sittings if each.riffles]
    if len(known) < 2:
        second = f"a second sitting of {plural(riffle)}"
        return f"{opening(does(who, 'need'))} {second} before progress can show."
    fewest = max(min(before, sum(known) - before) for before in accumulate(known))
    if fewest < FEWEST_RIFFLES:
        is_hidden = sum(known) < sum(each.riffles for each in history.sittings)
        return (
            f"It is too soon to say whether {whose(who)} shuffling has changed. That takes "
            f"{counted(FEWEST_RIFFLES, riffle)} before a change and as many after it"
            f"{', apart from those in ambiguous orders' * is_hidden}."
        )
    sentences = [f"{opening(whose(who))} end cards, cut and neatness show no clear change."]
    trends = (trend for trend in (history.first_to_last, history.per_sitting) if trend)
    if hint := next((trend for trend in trends if 0 not in trend), None):
        way = "neater" if hint.value > 0 else "clumpier"
        sentences = [
            f"{opening(whose(who))} {plural(riffle)} may be growing {way}.",
            "The end cards and the cut show no clear change.",
        ]
    if known[-1] < FEWEST_RIFFLES:
        sentences.append("The last sitting is too short to be judged by itself.")
    elif fewest < ENOUGH_RIFFLES:
        sentences.append("With so few recordings, only a large one would show.")
    return " ".join(sentences)


def _shift_details(change: BeforeAndAfter | None) -> Page:
    if change is None:
        return []
    shift, earlier = change.shift, []
    who, riffles = shift.since.shuffler, riffle_noun(shift.since.technique, 2)
    rows = [
        ["sittings", _ids(shift.before), _ids(shift.since)],
        [f"{riffles} recorded", f"{shift.before.riffles:,}", f"{shift.since.riffles:,}"],
        *([each.habit, *_cells(each)] for each in shift.changes),
        [f"{riffles} needed", count_cell(change.needed_before), count_cell(change.needed_since)],
    ]
    while shift.earlier:
        shift = shift.earlier
        earlier.append(f"At {shift.when}, {_habit_clause(shift.changes[0], who)}.")
    return [Table(["", "before", "since"], rows), Note(NEEDED_NOTE), *earlier]


def _ids(side: Selection) -> str:
    return some([sitting.id for sitting in side.sittings], most=4)


def _cells(change: HabitChange) -> list[str]:
    sides = (change.before, change.since)
    if change.habit in features.IN_CARDS:
        return [cards_with_range(side, 1) for side in sides]
    return [percent_with_range(side) for side in sides]


def _progress_sentence(history: History) -> str:
    if history.first_to_last is None:
        return ""
    change, who = history.first_to_last, shuffler_of(history.who)
    sentence = (
        f"In neatness, {whose(who)} last sitting was {neater_or_clumpier(change)} the first: "
        f"single cards {points_with_range(change)}."
    )
    if trend := history.per_sitting:
        way = direction(trend, "a trend to neater", "a trend to clumpier", "no clear trend")
        sentence += f" Over all sittings there is {way}: {points_with_range(trend)} each."
    return sentence


def _tiring_sentence(change: Interval | None) -> str:
    if change is None:
        return "Tiring takes a longer sitting to show: record about ten riffles in one."
    way = direction(
        change, "warm up and grow neater", "tire and grow clumpier", "show no clear tiring"
    )
    return (
        f"Within a sitting these hands {way}: single cards {points_with_range(change)} "
        "every ten riffles."
    )


def _measures(summary: SittingSummary) -> dict[str, Interval | None]:
    drops, cuts = summary.drops, summary.cuts
    return {
        "singles": drops.packet_shares[0] if drops else None,
        "pairs": drops.packet_shares[1] if drops else None,
        "bottom_stays": drops.bottom_stays if drops else None,
        "cut_mean": cuts.mean if cuts else None,
        "cut_sd": cuts.sd if cuts else None,
    }


def _row(summary: SittingSummary) -> list[str]:
    """There is no room for the intervals of the pairs and the scatter."""
    singles, pairs, bottom_stays, cut_mean, cut_sd = _measures(summary).values()
    return [
        str(summary.sitting.id),
        str(summary.sitting.date or UNKNOWN),
        f"{summary.riffles:,}",
        plus_or_minus(singles),
        f"{100 * pairs.value:.0f}" if pairs else UNKNOWN,
        plus_or_minus(bottom_stays),
        plus_or_minus(cut_mean, 1, 1),
        f"{cut_sd.value:.1f}" if cut_sd else UNKNOWN,
    ]
