"""`deal` in words, tables and JSON."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from math import ceil, floor, inf, log10

from rifflelab.comparison.deals.deal import Deal
from rifflelab.comparison.deals.near_random import STAYS_FOR, USUAL_TOLERANCE, NearRandom
from rifflelab.comparison.deals.study import BATCHES, BOUND, EXACT, Chance
from rifflelab.comparison.tricks.success import TRIALS_RANGE
from rifflelab.models.refusal import Either, Give, Message
from rifflelab.report.analysis.phrases import (
    ALLOWS_FOR_THE_FIT,
    capitalized,
    count_heading,
    in_hands,
    notes,
    repeats,
    shuffles,
)
from rifflelab.report.blocks.numbers import percent, range_of
from rifflelab.report.blocks.page import (
    Note,
    Page,
    Table,
    caution_page,
    counted,
    listed,
    side_by_side,
)
from rifflelab.workflows.analysis.deal import DealAnswer, Skew, skew_of

EXACT_DIGITS = 5
WORTH_ODDS = 0.01
"""A chance below this is easier to picture as one in so many."""
MOST_PLACES = 12
_SKEWS = {Skew.RARER: "rarer", Skew.COMMONER: "more common"}


def deal_page(answer: DealAnswer) -> Page:
    by_event = [list(seats) for _, seats in groupby(answer.deals, key=lambda deal: id(deal.event))]
    # More riffles are advised only where the fit shows in an interval: they cannot lessen noise.
    fit_matters = any(tally.fit_floor for tally in answer.tallies)
    ways = {deal.name: way for deal in answer.deals if (way := _how_dealt(deal))}
    dealt = {*ways.values()} if len({*ways.values()}) < 2 else map(": ".join, ways.items())
    first = answer.decklist_cautions  # they may change every figure
    return [
        *caution_page(first),
        *(part for seats in by_event for part in _opening(answer, seats)),
        *_list_as_read(answer),
        *(part for seats in by_event for part in side_by_side(_table(answer, seats))),
        *caution_page(each for each in answer.cautions if each not in first),
        *(Note(text) for text in (*dealt, _how_simulated(answer)) if text),
        *(notes(answer) if fit_matters else map(Note, answer.notes)),
    ]


def deal_document(answer: DealAnswer) -> dict[str, object]:
    return {
        "cards": answer.cards,
        "start": answer.deck.cards,
        "wild": sorted(answer.deck.wild_cards),
        "events": [
            {
                "event": deal.name,
                "meaning": str(deal),
                "seat": deal.seat if deal.looks_at_hands else None,
                "hand": deal.dealing.hand if deal.looks_at_hands else None,
                "players": deal.dealing.players,
                "rounds": deal.rounds,
            }
            for deal in answer.deals
        ],
        "groups": {name: sorted(cards) for name, cards in answer.deck.groups},
        "near_random": [
            {"event": deal.name, "seat": deal.seat if deal.looks_at_hands else None}
            | {"model": estimate.name, **found[deal].record()}
            for deal in answer.deals
            for estimate, found in zip(answer.estimates, answer.near_random, strict=True)
        ],
        "precision": answer.precision,
        "batches_agree": answer.batches_agree,
        "results": answer.records(),
        "steps": answer.step_records(),
        "notes": answer.notes,
        "cautions": answer.cautions,
    }


def _list_as_read(answer: DealAnswer) -> list[str]:
    if not (listed := answer.decklist):
        return []
    how = ", going by an empty line" * listed.by_a_blank_line
    aside = f" A sideboard or commander of {listed.left_out} is set aside{how}." * bool(
        listed.left_out
    )
    return [f"The list has {answer.cards} cards to shuffle, {answer.lands} of them lands.{aside}"]


def _opening(answer: DealAnswer, seats: Sequence[Deal]) -> list[str]:
    """Whoever names no number of shuffles is asking how many."""
    uniform, lead = answer.uniform[seats[0]], _lead(answer, seats)
    is_settled = uniform.kind == EXACT and uniform.interval.value in (0, 1)
    if is_settled or answer.series.unit.is_fixed(answer.cards):
        return [lead]
    found = _latest(answer, seats)
    enough = _enough(answer, seats[0], found)
    return [enough, lead] if found[0].count and not answer.counts_were_asked else [lead, enough]


def _latest(answer: DealAnswer, seats: Sequence[Deal]) -> list[NearRandom]:
    """For each pair of hands that matters, the seat that takes longest."""
    return [
        max((found[deal] for deal in seats), key=lambda each: each.count or inf)
        for found in answer.near_random[: max(len(answer.hands), 1)]
    ]


def _enough(answer: DealAnswer, deal: Deal, found: Sequence[NearRandom]) -> str:
    first, series = found[0], answer.series
    points = f"{100 * first.tolerance:.7f}".rstrip("0").removesuffix(".")
    near = f"within {points} point{'s' * (points != '1')} of a random deck's"
    if (random := answer.uniform[deal].interval.value) >= WORTH_ODDS:
        near += f" {percent(random, int(first.tolerance < USUAL_TOLERANCE))}"
    if needed := first.trials_needed:
        more = [Give("trials", needed)] * (needed <= TRIALS_RANGE[1] and not answer.precision)
        return Message(
            f"It would take about {needed:,} trials to say from how many shuffles on the chance is "
            f"{near}.",
            Either((*more, Give("tolerance", how="a wider")), when="To find out"),
        )

    def after(count: int) -> str:
        is_one_step = count > 1 and len(series.unit.steps) == 1 and not series.unit.works_by_grabs
        return (shuffles if is_one_step else repeats)(series, count, answer.riffle)

    hands = [f" {in_hands(each, series.unit)}" for each in answer.hands] or [""]
    if first.count:
        about = "about " * (first.low != first.high)
        said = [
            f"From {about}{after(first.count)} on{hands[0]}, the chance of {deal.what} is as near "
            f"random as makes no difference: {near} ({_doubt(first)})."
        ]
    else:
        said = [
            f"Even by {after(first.searched)}{hands[0]}, the chance has not settled {near} "
            "(simulated)."
        ]
    for who, other in zip(hands[1:], found[1:], strict=True):
        takes = (
            f"{other.count} ({_doubt(other)})"
            if other.count
            else f"over {other.searched - STAYS_FOR + 1}"
        )
        said.append(f"{capitalized(who.strip())} it takes {takes}.")
    return " ".join(said)


def _doubt(found: NearRandom) -> str:
    if found.low == found.high:
        return "simulated"
    return (
        f"simulated; it could be {found.low} {f'to {found.high}' if found.high else 'or many more'}"
    )


def _lead(answer: DealAnswer, seats: Sequence[Deal]) -> str:
    """For the first seat and the fewest shuffles; the table has the rest."""
    deal, count = seats[0], answer.series.counts[0]
    uniform, chances = answer.uniform[deal], [found[deal, count] for found in answer.chances]
    if uniform.kind == EXACT and uniform.interval.value in (0, 1):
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


def _table(answer: DealAnswer, seats: Sequence[Deal]) -> Table:
    by_seat = len(seats) > 1
    rows = [
        [
            f"{count}, seat {deal.seat}" if by_seat else str(count),
            *(_in_a_cell(found[deal, count]) for found in answer.chances),
        ]
        for count in answer.series.counts
        for deal in seats
    ]
    # Seats differ in a random deck only if the event also looks at a place in the deck.
    uniform = {_in_a_cell(answer.uniform[deal]): deal for deal in seats}
    for deal in seats if len(uniform) > 1 else seats[:1]:
        label = f"random, seat {deal.seat}" if len(uniform) > 1 else "random"
        rows.append([label, *[_in_a_cell(answer.uniform[deal])] * len(answer.estimates)])
    subject = f"{seats[0].what}, seat by seat" if by_seat else str(seats[0])
    return Table(
        [
            count_heading(answer.series, answer.riffle),
            *(estimate.name for estimate in answer.estimates),
        ],
        rows,
        title=f"The chance of {subject}",
    )


def _in_words(chance: Chance) -> str:
    value, figure = chance.interval.value, _figure(chance, "simulated; ")
    if chance.tally:
        seen = "it came up every time" if value else "it never came up"
        limit = f" ({seen} in {counted(chance.tally.trials, 'shuffle')})"
        return figure + limit * (chance.kind == BOUND)
    odds = f"1 in {1 / value:,.0f}" if 1e-15 < value < WORTH_ODDS else ""
    return f"{figure} (exact{f'; about {odds}' * bool(odds)})"


def _in_a_cell(chance: Chance) -> str:
    return f"{_figure(chance)} (exact)" if chance.kind == EXACT else _figure(chance)


def _figure(chance: Chance, standing: str = "") -> str:
    """With as many places as the interval earns. A limit is rounded the way that keeps it true."""
    interval = chance.interval
    if chance.kind == EXACT:
        return _exactly(interval.value)
    places = _places(interval.reach, 1)
    if chance.kind != BOUND:
        # Enough places that a chance which came up at all does not pass for 0% or 100%.
        places = max(places, _places(min(interval.value, 1 - interval.value), 1))
        return f"{percent(interval.value, places)} ({standing}{range_of(interval, 100, places)})"
    places = _places(interval.reach, 2)
    scale = 10**places
    if interval.value:
        return f"above {floor(100 * interval.low * scale) / scale:.{places}f}%"
    return f"below {ceil(100 * interval.high * scale) / scale:.{places}f}%"


def _exactly(share: float) -> str:
    if share in (0, 1):
        return f"{share:.0%}"
    if share < 0.5:
        places = _places(share, EXACT_DIGITS)
        if places > MOST_PLACES + EXACT_DIGITS:
            return f"{100 * share:.{EXACT_DIGITS}g}%"
        return f"{100 * share:.{places}f}".rstrip("0").removesuffix(".") + "%"
    places = max(_places(1 - share, 2), EXACT_DIGITS - 2)
    return f"{100 * share:.{places}f}%" if places <= MOST_PLACES else "all but 100%"


def _places(share: float, digits: int) -> int:
    """The decimal places that show this many digits of a share, as a percentage."""
    return max(digits - 1 - floor(log10(100 * share)), 0)


def _how_dealt(deal: Deal) -> str:
    dealing = deal.dealing
    if not deal.looks_at_hands:
        is_cut_short = dealing.depth < dealing.cards
        return f"Anywhere in the deck means the {dealing.depth} cards dealt." * is_cut_short
    steps = [f"{counted(dealing.burn, 'card')} burnt"] * bool(dealing.burn)
    if dealing.players == 1:
        steps.append(f"{counted(dealing.hand, 'card')} to one player")
    else:
        at_a_time = min(dealing.packet, dealing.hand)
        steps.append(
            f"{counted(dealing.hand, 'card')} to each of {dealing.players} players, "
            f"{at_a_time} at a time from seat 1"
        )
    steps += [f"a board of {dealing.board}"] * bool(dealing.board)
    said = f"Dealt from the top: {', then '.join(steps)}."
    if dealing.board:
        said += f" The board counts in every hand; `in {dealing.hand} cards` leaves it out."
    if dealing.penetration is not None:
        said += (
            f" The top {dealing.depth} cards give {counted(dealing.rounds, 'round')}, and the "
            "chance is their average. Nobody draws further cards."
        )
    return said


def _how_simulated(answer: DealAnswer) -> str:
    tallies = answer.tallies
    if not tallies:
        return ""
    fewest, most = min(each.trials for each in tallies), max(each.trials for each in tallies)
    shuffled = f"{fewest:,} to " * (fewest < most) + f"{most:,}"
    said = f"Figures not marked exact are simulated on {shuffled} shuffles, with 95% intervals."
    if any(len(tally.under_draws) for tally in tallies):
        said += f" {ALLOWS_FOR_THE_FIT}"
    if answer.batches_agree:
        gap = max(tally.batch_shares.max() - tally.batch_shares.min() for tally in tallies)
        points = f"{100 * gap:.{_places(gap or 1, 2)}f} points"
        said += f" The {BATCHES} batches of a run differ by up to {points}, which chance explains."
    return said
