"""`trick` in words, tables and JSON."""

from collections import defaultdict
from itertools import product, starmap

from rifflelab.comparison.mixing.deck_verdict import MAX_RIFFLES
from rifflelab.comparison.tricks.half_in_the_bag import WOVEN
from rifflelab.comparison.tricks.success import Limit
from rifflelab.comparison.tricks.trick import WORKS, Statistic, Trick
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
from rifflelab.workflows.analysis.tricks.trick import TrickAnswer

RARE = 0.005
"""A chance under this is given more decimal places."""
_WOVEN_SET_UP = "a set-up made by riffling the two classes together"


def trick_page(answer: TrickAnswer) -> Page:
    (value, *details), first = answer.statistics, answer.series.counts[0]
    # More recordings cannot narrow the interval of a trick that never failed.
    is_certain = all(starmap(answer.never_failed, product(answer.series.counts, answer.statistics)))
    alone = f"With {plural(answer.riffle)} alone in place of the routine, it"
    return [
        _lead(answer),
        *([_result(answer, "After", first, WOVEN)] if WOVEN in answer.statistics else []),
        *_tables(answer, value, f"{value.heading} with {answer.cards} cards"),
        _pure_chance(answer),
        *([] if answer.series.is_plain else [_limits(answer, alone)]),
        *(one for each in details for one in _tables(answer, each, _title_of(each, answer.trick))),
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


def _lead(answer: TrickAnswer) -> str:
    """The first count, if the trick never failed there; then the count half-way down its fall.

    Whoever names no count is asking how many riffles the trick survives, so that may come first.
    """
    value, counts, shown = answer.statistics[0], list(answer.series.counts), []
    deck, title = f"With {answer.cards} cards,", answer.trick.full_title
    if is_sure := answer.never_failed(counts[0], value):
        shown.append(counts.pop(0))
    if counts:
        values = {count: answer.rates[0][count].value for count in counts}
        middle = (max(values.values()) + min(values.values())) / 2
        shown.append(min(counts, key=lambda count: abs(values[count] - middle)))
    if not (answer.counts_were_asked or is_sure):
        sentences = [_limits(answer, f"{deck} {title}"), _result(answer, "After", shown[0], value)]
        return " ".join(sentences)
    sentences = [
        _result(answer, after, count, value)
        for after, count in zip((f"{deck} after", "After"), shown, strict=False)
    ]
    if answer.series.is_plain:
        sentences.append(_limits(answer, "The trick", were_named=bool(answer.hands)))
    return " ".join(sentences)


def _result(answer: TrickAnswer, after: str, count: int, statistic: Statistic) -> str:
    """A sentence for each pair of hands that matters."""
    when = f"{after} {shuffles(answer.series, count, answer.riffle) if count else 'cuts only'}"
    subject = _WOVEN_SET_UP if statistic == WOVEN else answer.trick.full_title
    matter = answer.hands if count or statistic == WOVEN else []
    hands = [f" {in_hands(each, answer.series.unit)}" for each in matter] or [""]
    values = [by_count[count][statistic] for by_count in answer.successes[: len(hands)]]
    if not statistic.counts_cards and {each.value for each in values} in ({0}, {1}):
        never = "never failed" if values[0].value else "never worked"
        whose = f" {listed([who.strip() for who in hands], 'or')}".rstrip()
        return f"{when}, {subject} {never} in {answer.trials:,} simulated performances{whose}."
    if statistic.counts_cards:
        verb, unit, figures = "gets", "cards right on average", list(map(_about_cards, values))
    else:
        verb, unit, figures = "works", "of the time", list(map(_about, values))
    lead = f"{when}, {subject} {verb} {figures[0]} {unit}{hands[0]} (simulated)."
    others = zip(hands[1:], figures[1:], strict=True)
    return " ".join([lead, *(f"{capitalized(who.strip())} it is {one}." for who, one in others)])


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


def _title_of(detail: Statistic, trick: Trick) -> str:
    return f"How often {f'it {trick.works}' if detail == WORKS else detail.heading}"


def _tables(answer: TrickAnswer, statistic: Statistic, title: str) -> list[Table]:
    """Where no step is anyone's own, every column would be alike, so there is one."""
    names = [each.name for each in answer.hands] or [
        "cards" if statistic.counts_cards else "chance"
    ]
    columns = answer.successes[: len(names)]
    rows = [
        [str(count), *(_figure(by_count[count][statistic], statistic) for by_count in columns)]
        for count in answer.series.counts
    ]
    headings = [count_heading(answer.series, answer.riffle), *names]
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


def _limits(answer: TrickAnswer, subject: str, *, were_named: bool = False) -> str:
    """How far the trick can be trusted. Hands that agree share a sentence."""
    hands_by_reach = defaultdict(list)
    for estimate, limit in zip(answer.estimates, answer.limits, strict=True):
        reach = _reach(limit, answer.trick, riffle_noun(estimate.technique))
        hands_by_reach[reach].append(in_hands(estimate))

    def whose(hands: list[str]) -> str:
        are_all = were_named and len(hands) == len(answer.estimates) > 1
        return "in each of those hands" if are_all else listed(hands)

    return " ".join(
        f"{'It' if at else subject} {reach} {whose(hands)} ({standing})."
        for at, ((reach, standing), hands) in enumerate(hands_by_reach.items())
    )


def _reach(limit: Limit, trick: Trick, riffle: str) -> tuple[str, str]:
    """What the trick does, and how sure that is."""

    def count(riffles: int | None) -> str:
        if riffles is None:
            return "none"
        return counted(riffles, riffle) + " or more" * (riffles == MAX_RIFFLES)

    others = [count(each) for each in (limit.low, limit.high) if each != limit.riffles]
    standing = f"simulated; it may be {listed(others, 'or')}" if others else "simulated"
    if limit.riffles is None:
        least = count(trick.fewest_riffles) if trick.fewest_riffles else "cuts only"
        return f"{trick.works} less than nine times in ten even after {least}", standing
    most = {0: "with cuts only", 1: f"for one {riffle} only"}.get(limit.riffles)
    return (
        f"{trick.works} nine times in ten {most or f'for up to {count(limit.riffles)}'}",
        standing,
    )
