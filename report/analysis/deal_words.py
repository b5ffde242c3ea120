"""A deal's chances in words: how many shuffles are enough, and whether the deal is skewed."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil, floor, inf, log10

from rifflelab.comparison.deals.deal import Deal
from rifflelab.comparison.deals.near_random import STAYS_FOR, USUAL_TOLERANCE, NearRandom
from rifflelab.comparison.deals.study import BOUND, EXACT, Chance
from rifflelab.comparison.engine.simulation import TRIALS_RANGE
from rifflelab.models.refusal import Either, Give, Message
from rifflelab.report.analysis.phrases import capitalized, in_hands, repeats, shuffles
from rifflelab.report.blocks.numbers import percent, range_of
from rifflelab.report.blocks.page import counted, listed
from rifflelab.workflows.analysis.deal import QUICKER, DealAnswer, Skew, skew_of

EXACT_DIGITS = 5
WORTH_ODDS = 0.01
"""A chance below this is easier to picture as one in so many."""
MOST_PLACES = 12
_SKEWS = {Skew.RARER: "rarer", Skew.COMMONER: "more common"}


def opening(answer: DealAnswer, by_event: Sequence[Sequence[Deal]]) -> tuple[list[str], list[str]]:
    """The first paragraphs, and those that can wait. Each event is given as its seats.

    Whoever names no number of shuffles is asking how many, so the counts then come first.
    """
    chances = [_chance_and_skew(answer, seats) for seats in by_event]
    counts, not_searched = list[str](), list[str]()
    for seats in by_event:
        if answer.uniform[seats[0]].is_settled or answer.series.unit.is_fixed(answer.cards):
            continue
        found = _slowest_seats(answer, seats)
        if found[0].searched:
            counts.append(_how_many(answer, seats[0], found))
        else:
            not_searched.append(_why_no_count(answer, seats[0], found[0]))
    if any(each.count for each in answer.near_random[0].values()) and counts:
        counts[-1] += " Mixing the whole deck may take more."
    if answer.counts_were_asked:
        return [*chances, *counts], not_searched
    return [*counts, *chances, *not_searched], []


def _slowest_seats(answer: DealAnswer, seats: Sequence[Deal]) -> list[NearRandom]:
    """For each pair of hands that matters, the seat that takes longest."""
    return [
        max((found[deal] for deal in seats), key=lambda each: each.count or inf)
        for found in answer.near_random[: max(len(answer.hands), 1)]
    ]


def _within(answer: DealAnswer, deal: Deal, tolerance: float) -> str:
    points = f"{100 * tolerance:.7f}".rstrip("0").removesuffix(".")
    near = f"within {points} point{'s' * (points != '1')} of a random deck's"
    if (random := answer.uniform[deal].interval.value) >= WORTH_ODDS:
        near += f" {percent(random, int(tolerance < USUAL_TOLERANCE))}"
    return near


def _why_no_count(answer: DealAnswer, deal: Deal, found: NearRandom) -> Message:
    question = (
        f"how many shuffles bring the chance of {deal.what} "
        f"{_within(answer, deal, found.tolerance)}"
    )
    if not (needed := found.trials_needed):
        return Message(f"It would take too long to say {question}.", QUICKER)
    more = [Give("trials", needed)] * (needed <= TRIALS_RANGE[1] and not answer.precision)
    return Message(
        f"It would take about {needed:,} trials to say {question}.",
        Either((*more, Give("tolerance", how="a wider")), when="To find out"),
    )


def _how_many(answer: DealAnswer, deal: Deal, found: Sequence[NearRandom]) -> str:
    first, series = found[0], answer.series
    hands = [f" {in_hands(each, series.unit)}" for each in answer.hands] or [""]
    near = _within(answer, deal, first.tolerance)

    def so_many(count: int) -> str:
        is_one_step = count > 1 and len(series.unit.steps) == 1 and not series.unit.works_by_grabs
        return (shuffles if is_one_step else repeats)(series, count, answer.riffle)

    others = [
        f"{capitalized(who.strip())} it takes {_takes(other)}."
        for who, other in zip(hands[1:], found[1:], strict=True)
    ]
    if not first.count:
        unsettled = f"the chance of {deal.what} has not settled {near} (simulated)."
        return " ".join([f"Even by {so_many(first.searched)}{hands[0]}, {unsettled}", *others])
    enough = capitalized("about " * (first.low != first.high) + so_many(first.count))
    return " ".join(
        [
            f"{enough} {'will' if first.high else 'may'} do for this deal{hands[0]} "
            f"({_doubt(first)}).",
            *others,
            f"From then on, the chance of {deal.what} is as near random as makes no difference: "
            f"{near}.",
        ]
    )


def _takes(found: NearRandom) -> str:
    if found.count:
        return f"{found.count} ({_doubt(found)})"
    return f"over {found.searched - STAYS_FOR + 1}" if found.searched else "too long to find out"


def _doubt(found: NearRandom) -> str:
    if found.low == found.high:
        return "simulated"
    if not found.high:
        return f"simulated; it could be as few as {found.low}, or far more"
    return f"simulated; it could be {found.low} to {found.high}"


def _chance_and_skew(answer: DealAnswer, seats: Sequence[Deal]) -> str:
    """For the fewest shuffles, and the seat whose gap lasts longest. The table has the rest."""
    deal, count = max(seats, key=lambda seat: _gap_of(answer, seat)), answer.series.counts[0]
    uniform, chances = answer.uniform[deal], [found[deal, count] for found in answer.chances]
    if uniform.is_settled:
        verdict = "certain" if uniform.interval.value else "impossible"
        return f"Getting {deal} is {verdict} with these cards, however they are shuffled."
    hands = [in_hands(each, answer.series.unit) for each in answer.hands]
    after = ", ".join([*hands[:1], f"after {shuffles(answer.series, count, answer.riffle)}"])
    others = zip(hands[1:], chances[1:], strict=False)
    return " ".join(
        [
            f"{capitalized(after)}, the chance of {deal} is {_in_words(chances[0])}.",
            *(f"{capitalized(who)} it is {_in_words(chance)}." for who, chance in others),
            f"From a fully random deck it is {_in_words(uniform)}.",
            *_what_it_shows(answer, deal),
        ]
    )


def _gap_of(answer: DealAnswer, deal: Deal) -> tuple[int, float]:
    """The last count with a clear gap, and the size of the gap there."""
    random = answer.uniform[deal]
    clear = (
        (count, abs(found[deal, count].interval.value - random.interval.value))
        for count in answer.series.counts
        for found in answer.chances
        if skew_of(found[deal, count], random)
    )
    return max(clear, default=(0, 0.0))


def _what_it_shows(answer: DealAnswer, deal: Deal) -> list[str]:
    """A deal that is too rare gives the deck away as surely as one that is too common."""
    skews = {count: _hands_by_skew(answer, deal, count) for count in answer.series.counts}
    skewed = [count for count, found in skews.items() if found]
    if not skewed:
        return ["No clear gap shows, which alone does not prove the deck mixed."]

    def after(count: int) -> str:
        return f"after {shuffles(answer.series, count, answer.riffle)}"

    def whose(hands: list[str]) -> str:
        return f" {listed(hands)}" * (len(answer.hands) > 1)

    first, last = skewed[0], skewed[-1]
    ways = (f"{_SKEWS[skew]} than random{whose(hands)}" for skew, hands in skews[first].items())
    unmixed = "So the deck is not fully mixed"
    if first != answer.series.counts[0]:
        unmixed = f"That is no clear gap, but {after(first)} the deck is still not fully mixed"
    sentences = [f"{unmixed}: this deal is {', and '.join(ways)}."]
    if Skew.RARER in skews[first]:
        sentences.append("Too rare is as much a fault as too common.")
    if last != first:
        still = [each for hands in skews[last].values() for each in hands]
        is_small = all((found[deal].count or inf) <= last for found in answer.near_random)
        gap = "A small gap" if is_small else "A gap"
        sentences.append(f"{gap} still shows {after(last)}{whose(still)}.")
    return sentences


def _hands_by_skew(answer: DealAnswer, deal: Deal, count: int) -> dict[Skew, list[str]]:
    hands_by_skew = defaultdict(list)
    for estimate, found in zip(answer.hands or answer.estimates[:1], answer.chances, strict=False):
        if skew := skew_of(found[deal, count], answer.uniform[deal]):
            hands_by_skew[skew].append(in_hands(estimate, answer.series.unit))
    return hands_by_skew


def _in_words(chance: Chance) -> str:
    value, figure = chance.interval.value, _figure(chance, "simulated; ")
    if chance.tally:
        seen = "it came up every time" if value else "it never came up"
        limit = f" ({seen} in {counted(chance.tally.trials, 'shuffle')})"
        return figure + limit * (chance.kind == BOUND)
    odds = f"1 in {1 / value:,.0f}" if 1e-15 < value < WORTH_ODDS else ""
    return f"{figure} (exact{f'; about {odds}' * bool(odds)})"


def chance_in_a_cell(chance: Chance) -> str:
    return f"{_figure(chance)} (exact)" if chance.kind == EXACT else _figure(chance)


def _figure(chance: Chance, standing: str = "") -> str:
    """With as many places as the interval earns. A limit is rounded the way that keeps it true."""
    interval = chance.interval
    if chance.kind == EXACT:
        return _exactly(interval.value)
    places = places_for(interval.reach, 1)
    if chance.kind != BOUND:
        # Enough places that a chance which came up at all does not pass for 0% or 100%.
        places = max(places, places_for(min(interval.value, 1 - interval.value), 1))
        return f"{percent(interval.value, places)} ({standing}{range_of(interval, 100, places)})"
    places = places_for(interval.reach, 2)
    scale = 10**places
    if interval.value:
        return f"above {floor(100 * interval.low * scale) / scale:.{places}f}%"
    return f"below {ceil(100 * interval.high * scale) / scale:.{places}f}%"


def _exactly(share: float) -> str:
    if share in (0, 1):
        return f"{share:.0%}"
    if share < 0.5:
        places = places_for(share, EXACT_DIGITS)
        if places > MOST_PLACES + EXACT_DIGITS:
            return f"{100 * share:.{EXACT_DIGITS}g}%"
        return f"{100 * share:.{places}f}".rstrip("0").removesuffix(".") + "%"
    places = max(places_for(1 - share, 2), EXACT_DIGITS - 2)
    return f"{100 * share:.{places}f}%" if places <= MOST_PLACES else "all but 100%"


def places_for(share: float, digits: int) -> int:
    """The decimal places that show this many digits of a share, as a percentage."""
    return max(digits - 1 - floor(log10(100 * share)), 0)
