"""`trick` in words, tables and JSON."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product, starmap

from rifflelab.comparison.mixing.verdict import MAX_RIFFLES
from rifflelab.comparison.tricks.half_in_the_bag import WOVEN
from rifflelab.comparison.tricks.success import Limit
from rifflelab.comparison.tricks.trick import WORKS, Statistic
from rifflelab.models.interval import Interval
from rifflelab.models.recording import riffle_noun
from rifflelab.report.analysis.phrases import (
    ALLOWS_FOR_THE_FIT,
    capitalized,
    count_heading,
    in_hands,
    notes,
    shuffles,
)
from rifflelab.report.blocks.numbers import cards_with_range, percent, percent_with_range, range_of
from rifflelab.report.blocks.page import (
    Note,
    Page,
    Table,
    caution_page,
    counted,
    listed,
    plural,
    side_by_side,
)
from rifflelab.workflows.analysis.trick import TrickAnswer

RARE = 0.005
"""A chance under this is given more decimal places."""


def trick_page(answer: TrickAnswer) -> Page:
    (value, *details), first = answer.statistics, answer.series.counts[0]
    # More recordings cannot narrow the interval of a trick that never failed.
    is_certain = all(starmap(answer.never_failed, product(answer.series.counts, answer.statistics)))
    return [
        " ".join(_lead(answer)),
        *([_result(answer, "After", first, WOVEN)] if WOVEN in answer.statistics else []),
        *_tables(answer, value, f"{value.heading} with {answer.cards} cards"),
        " ".join([_pure_chance(answer), *_other_limits(answer)]),
        *(table for each in details for table in _tables(answer, each, _detail_title(each))),
        *caution_page(answer.cautions),
        Note(answer.trick.protocol(answer.cards)),
        Note(f"{answer.trials:,} performances each." + f" {ALLOWS_FOR_THE_FIT}" * answer.is_fitted),
        *(map(Note, answer.notes) if is_certain else notes(answer)),
    ]


def trick_document(answer: TrickAnswer) -> dict[str, object]:
    return {
        "trick": answer.trick.name,
        "protocol": answer.trick.protocol(answer.cards),
        "cards": answer.cards,
        "trials": answer.trials,
        "unit": "cards" if answer.statistics[0].counts_cards else "chance",
        "pure_chance": answer.pure_chance,
        "results": answer.records(),
        "nine_in_ten": [
            {"model": estimate.name, **vars(limit)}
            for estimate, limit in zip(answer.estimates, answer.limits, strict=True)
        ],
        "steps": answer.step_records(),
        "notes": answer.notes,
        "cautions": answer.cautions,
    }


def _lead(answer: TrickAnswer) -> list[str]:
    """The first count, if the trick never failed there; then the count half-way down its fall."""
    value, counts, cases = answer.statistics[0], list(answer.series.counts), []
    if answer.never_failed(counts[0], value):
        cases.append((counts.pop(0), value))
    if counts:
        values = {count: answer.rates[0][count].value for count in counts}
        middle = (max(values.values()) + min(values.values())) / 2
        halfway = min(counts, key=lambda count: abs(values[count] - middle))
        cases.append((halfway, value))
    decks = [f"With {answer.cards} cards, after", *["After"] * (len(cases) - 1)]
    sentences = [_result(answer, deck, *case) for deck, case in zip(decks, cases, strict=True)]
    return sentences + _limits(answer, [0] * answer.series.is_plain)


def _result(answer: TrickAnswer, after: str, count: int, statistic: Statistic) -> str:
    """A sentence for each pair of hands."""
    when = f"{after} {shuffles(answer.series, count, answer.riffle) if count else 'cuts only'}"
    subject = "a set-up woven by hand" if statistic == WOVEN else answer.trick.full_title
    hands = [in_hands(each, answer.series.unit) for each in answer.estimates]
    if answer.never_failed(count, statistic):
        whose = f" {listed(hands, 'or')}" * bool((count and answer.hands) or statistic == WOVEN)
        return f"{when}, {subject} never failed in {answer.trials:,} simulated performances{whose}."
    values = [by_count[count][statistic] for by_count in answer.successes]
    if statistic.counts_cards:
        verb, unit, figures = "gets", "cards right on average", list(map(_about_cards, values))
    else:
        verb, unit, figures = "works", "of the time", list(map(_about, values))
    lead = f"{when}, {subject} {verb} {figures[0]} {unit} {hands[0]} (simulated)."
    others = zip(hands[1:], figures[1:], strict=True)
    return " ".join([lead, *(f"{capitalized(who)} it is {figure}." for who, figure in others)])


def _about(rate: Interval) -> str:
    if rate.reach >= RARE:
        return percent_with_range(rate)
    if rate.value < RARE:
        return _figure(rate, WORKS)
    return _figure(rate, WORKS) if rate.value > 0.999 else f"about {percent(rate.value)}"


def _about_cards(mean: Interval) -> str:
    return cards_with_range(mean, 1) if mean.reach >= 0.05 else f"about {mean.value:.1f}"


def _figure(number: Interval, statistic: Statistic) -> str:
    """Only a trick that never failed shows as 100%, and only one that never worked as 0%."""
    if statistic.counts_cards:
        return cards_with_range(number)
    places = 2 if number.high < RARE else 1
    value = percent(number.value, places)
    shown = round(100 * number.value, places)
    if 0 < number.value < 1 and shown in (0, 100):
        value = ">99.9%" if shown else f"<{10**-places}%"
    return f"{value} ({range_of(number, 100, places)})"


def _detail_title(statistic: Statistic) -> str:
    return "How often it works" if statistic == WORKS else f"How often {statistic.heading}"


def _tables(answer: TrickAnswer, statistic: Statistic, title: str) -> list[Table]:
    rows = [
        [str(count), *(_figure(by[count][statistic], statistic) for by in answer.successes)]
        for count in answer.series.counts
    ]
    headings = [
        count_heading(answer.series, answer.riffle),
        *(estimate.name for estimate in answer.estimates),
    ]
    table = Table(headings, rows, f"{title} (simulated, with 95% intervals)")
    return side_by_side(table)


def _pure_chance(answer: TrickAnswer) -> str:
    chance = answer.pure_chance
    if answer.statistics[0].counts_cards:
        return f"Pure chance gets {chance:.2f} cards right on average (exact)."
    if chance >= RARE:
        return f"Pure chance wins {percent(chance, 1)} of the time (exact)."
    odds = f"{1 / chance:,.0f}" if chance > 1e-12 else f"{1 / chance:.1e}"
    return f"Pure chance wins once in {odds} (exact)."


def _other_limits(answer: TrickAnswer) -> list[str]:
    """Those that the lead leaves out."""
    everyone = range(len(answer.estimates))
    if answer.series.is_plain:
        return _limits(answer, everyone[1:])
    alone = f"Now take {plural(answer.riffle)} alone, in place of the routine."
    return [alone, *_limits(answer, everyone)]


def _limits(answer: TrickAnswer, whose: Sequence[int]) -> list[str]:
    """How far the trick can be trusted, for the estimates at these places."""
    hands_by_reach = defaultdict(list)
    for estimate, limit in ((answer.estimates[at], answer.limits[at]) for at in whose):
        reach = _limit(limit, answer.trick.fewest_riffles, riffle_noun(estimate.technique))
        hands_by_reach[reach].append(in_hands(estimate))
    return [
        f"{capitalized(listed(hands))}, the trick {reach}."
        for reach, hands in hands_by_reach.items()
    ]


def _limit(limit: Limit, fewest: int, riffle: str) -> str:
    def count(riffles: int | None) -> str:
        if riffles is None:
            return "none"
        return counted(riffles, riffle) + " or more" * (riffles == MAX_RIFFLES)

    others = [count(each) for each in (limit.low, limit.high) if each != limit.riffles]
    standing = f"simulated; it may be {listed(others, 'or')}" if others else "simulated"
    if limit.riffles is None:
        least = counted(fewest, riffle) if fewest else "cuts only"
        return f"does not work nine times in ten even after {least} ({standing})"
    most = f"for up to {count(limit.riffles)}" if limit.riffles else "with cuts only"
    return f"works nine times in ten {most} ({standing})"
