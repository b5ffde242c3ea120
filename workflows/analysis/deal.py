"""`deal`: the chance of some events after a shuffle, under several estimates and when uniform."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, partial
from math import isclose

from rifflelab.comparison.deals.card_text import MARK_LANDS
from rifflelab.comparison.deals.deal import Deal, deals_of
from rifflelab.comparison.deals.deck_building import LAND, build_deck
from rifflelab.comparison.deals.events.event import HandFunction
from rifflelab.comparison.deals.events.parse import read_event
from rifflelab.comparison.deals.near_random import (
    NearRandom,
    NearRandomSearch,
    checked_tolerance,
    searches,
)
from rifflelab.comparison.deals.starting_deck import StartingDeck
from rifflelab.comparison.deals.study import EXACT, Chance, DealCase, DealStudy
from rifflelab.comparison.deals.tally import Tally, batches_agree, first_trials
from rifflelab.comparison.deals.uniform import uniform_chance
from rifflelab.models.card import is_joker
from rifflelab.models.decklist import BASIC_LANDS, LANDS, USUAL_SIZES, Decklist
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import flattened
from rifflelab.models.options import DeckOptions, TableOptions
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.person import called
from rifflelab.models.refusal import Change, Either, Give, InOption, Message, Refusal, RunCommand
from rifflelab.workflows.analysis.answer import Answer
from rifflelab.workflows.context.deck import sized_for
from rifflelab.workflows.context.duration import announce, check_length, is_affordable
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.series import Series

DEAL_RIFFLES = range(3, 9)
FEW_LANDS = 0.38
"""Few decks have a smaller share, so some of the lands are probably not basic."""
CLEAR_GAP = 1.5
"""In arms of its 95% interval: about three standard errors, since a table has many rows."""

_QUOTE = "For one event of several words, put quotes round it, as in 'straight flush'."
QUICKER = Either(
    (Give("trials", how="fewer"), Give("precision", how="a wider"), "shorten the routine"),
    when="To be quicker",
)
_BATCHES_DIFFER = Message(
    "The batches differ by more than chance allows, so the intervals may be too narrow.",
    Give("seed", how="another"),
    "An event from Python must depend on its hand alone.",
)


class Skew(StrEnum):
    """How a chance differs from a random deck's. Either way, the deck is not mixed."""

    RARER = "rarer"
    COMMONER = "commoner"


def skew_of(chance: Chance, uniform: Chance) -> Skew | None:
    """None if the two are not clearly apart."""
    gap = chance.interval.minus(uniform.interval)
    arm = gap.value - gap.low if gap.value > 0 else gap.high - gap.value
    if abs(gap.value) <= CLEAR_GAP * arm or isclose(chance.interval.value, uniform.interval.value):
        return None
    return Skew.COMMONER if gap.value > 0 else Skew.RARER


@dataclass(frozen=True)
class DealAnswer(Answer):
    deck: StartingDeck
    deals: Sequence[Deal]
    uniform: dict[Deal, Chance]
    chances: Sequence[dict[DealCase, Chance]]
    """For each estimate, by deal and count."""
    precision: float | None
    lab: Lab
    search: NearRandomSearch
    study_of: Callable[[Estimate, Sequence[int]], DealStudy]
    """Of these deals, after some counts."""
    decklist: Decklist | None
    counts_were_asked: bool

    @cached_property
    def near_random(self) -> list[dict[Deal, NearRandom]]:
        """For each estimate. Simulated on first use: on the same shuffles, if they are as many."""
        self.lab.progress.expect(len(self.estimates))
        return [self._near_random(*each) for each in zip(self.estimates, self.chances, strict=True)]

    def _near_random(
        self, estimate: Estimate, table: dict[DealCase, Chance]
    ) -> dict[Deal, NearRandom]:
        self.lab.progress.begin(f"Finding how many are enough for {called(estimate.name)}")
        trials = self.search.trials
        known = dict(table) if self.precision is None else {}  # a precision deals other decks

        def chances_after(counts: Sequence[int]) -> dict[DealCase, Chance] | None:
            done = {case for case, one in known.items() if one.tally and one.tally.trials == trials}
            study = self.study_of(estimate, counts).without(done)
            if not is_affordable(moves := study.sampler.moves(trials), self.lab.progress):
                return None  # the table was asked for, and stands without this
            if self.precision or counts != self.search.tries[0]:  # else it was announced already
                announce(moves, self.lab.progress, QUICKER)
            known.update(study.chances(trials, None, lambda _: None))
            return known

        return self.search.run(chances_after)

    @property
    def tallies(self) -> list[Tally]:
        return [each.tally for found in self.chances for each in found.values() if each.tally]

    @property
    def batches_agree(self) -> bool | None:
        return batches_agree(self.tallies)

    @property
    def notes(self) -> list[str]:
        own = [f"The {self.cards} cards start {self.deck.description}."]
        for name, cards in self.deck.groups:
            held = Counter(card for card in self.deck.cards if card in cards)
            named = "; ".join(f"{count} {card}" for card, count in held.items())
            own += [f"The group {name} has {held.total()} cards: {named}."] * bool(held)
        if wild := " ".join(sorted(self.deck.wild_cards, key=self.deck.cards.index)):
            own.append(
                f"Wild: {wild}. They stand for any card in a poker hand or a natural. Elsewhere "
                "they are themselves, and can be counted as `wild`."
            )
        return [*own, *super().notes]

    @property
    def cautions(self) -> list[str]:
        found = [*self.decklist_cautions, *self._precision_cautions(), *super().cautions]
        has_blanks = any(is_joker(card) for card in set(self.deck.cards) - self.deck.wild_cards)
        conditions = (each for deal in self.deals for each in deal.event.conditions)
        if has_blanks and any(each.heeds_wild_cards for each in conditions):
            mend = Give("wild", "jokers", when="To make them wild")
            found.append(Message("The jokers count for nothing here.", mend))
        is_mashed = self.lab.filters.technique == "mash" or self.decklist or LAND in self.deck.cards
        if is_mashed and self.rifflers and not any(each.uncertainty for each in self.rifflers):
            own = RunCommand("record", ("me",), {"method": "sleeves"}, when="For your own")
            found.append(
                Message("No recorded mashes are used, so a mash is taken for a riffle.", own)
            )
        if slips := self.deck.slips:
            correct = Change("start", when="If that is a slip")
            found.append(Message(f"The deck holds {', '.join(slips)}.", correct))
        if _reads_as_one(list(dict.fromkeys(deal.name for deal in self.deals)), self.deck):
            found.append(Message("These are taken as separate events.", _QUOTE))
        if self.batches_agree is False:
            found.append(_BATCHES_DIFFER)
        return found

    @property
    def decklist_cautions(self) -> list[str]:
        """Signs that the deck is not the one that was meant."""
        if not self.decklist:
            return []
        found = [
            f"The list has {self.cards} cards to shuffle, which is no usual size. Any sideboard "
            "needs `Sideboard` above it."
        ] * (self.cards not in USUAL_SIZES)
        is_about_lands = any(re.search("land|mana|keep", each.name.lower()) for each in self.deals)
        are_all_basic = self.deck.names[LANDS] <= BASIC_LANDS
        if is_about_lands and are_all_basic and self.lands < FEW_LANDS * self.cards:
            cause = f"Only the {self.lands} basic lands are counted as lands."
            found.append(Message(cause, MARK_LANDS))
        return found

    @property
    def lands(self) -> int:
        return int(self.deck.among(self.deck.names.get(LANDS, frozenset())).sum())

    def records(self) -> list[dict[str, object]]:
        return [
            {
                **deal.record(),
                "model": estimate.name,
                **self.series.record(count, self.cards),
                **chances[deal, count].record(),
                **flattened({"uniform": self.uniform[deal].interval}),
                "uniform_exact": self.uniform[deal].kind == EXACT,
                "skew": skew_of(chances[deal, count], self.uniform[deal]) or "unclear",
                "precision_met": chances[deal, count].meets(self.precision),
            }
            for deal in self.deals
            for estimate, chances in zip(self.estimates, self.chances, strict=True)
            for count in self.series.counts
        ]

    def _precision_cautions(self) -> Iterator[str]:
        for estimate, chances in zip(self.estimates, self.chances, strict=True):
            missed = [each for each in chances.values() if each.meets(self.precision) is False]
            if floors := [each.tally.fit_floor for each in missed if each.tally]:
                rows = f" in {len(missed)} of {len(chances)} results" * (len(chances) > 1)
                yield Message(
                    f"A precision of {self.precision:g} was not reached for {called(estimate.name)}"
                    f"{rows}. The fit's own uncertainty, ±{min(floors):.2g} or more, leaves no "
                    "room for it, and more trials cannot narrow that.",
                    Either(("record more riffles", Give("precision", how="a wider"))),
                )


def ask_deal(
    events: Sequence[str | HandFunction],
    deck_options: DeckOptions,
    table: TableOptions,
    estimates: Sequence[Estimate],
    series: Series,
    lab: Lab,
    trials: int | None = None,
    precision: float | None = None,
    tolerance: float | str | None = None,
) -> DealAnswer:
    """`deck_options` are as `deck_asked` gives them."""
    asked, trials, tolerance = trials, first_trials(trials, precision), checked_tolerance(tolerance)
    counts_were_asked = bool(series.counts)
    if not events:
        raise Refusal("No event was given.", "Name one, such as flush or 'at least 1 ace'.")
    lab, series = sized_for(deck_options, lab), series.or_counts(DEAL_RIFFLES)
    cards = lab.deck_size(estimates)
    if lab.cards is None and cards == STANDARD_DECK:
        size = Give("cards", 60, when="If it has 60 cards")
        raise Refusal("the size of the deck is needed too.", size, place=InOption("lands"))
    deck = build_deck(deck_options, cards)
    try:
        deals = [deal for event in events for deal in deals_of(event, deck, table)]
    except Refusal as refusal:
        if _reads_as_one(events, deck):
            raise Refusal("Each word was taken as an event.", _QUOTE) from refusal
        raise
    series.unit.repeated(max(series.counts)).check_size(cards)

    lab.progress.expect(len(estimates) + 1)
    lab.progress.begin("Dealing from a uniform deck")
    exact = {deal: uniform_chance(deal) for deal in deals}
    baseline = DealStudy.of_a_uniform_deck(exact, cards, lab.stream)
    study_of = partial(DealStudy.under, series.unit, exact, cards, lab.stream)
    studies = [study_of(estimate, series.counts) for estimate in estimates]

    def foretell(moves: float) -> None:
        announce(moves, lab.progress, QUICKER)

    in_the_table = sum(study.sampler.moves(trials) for study in studies)
    check_length(baseline.sampler.moves(trials) + in_the_table, lab.progress, [QUICKER])
    by_case = baseline.chances(trials, precision, foretell)
    uniform = {deal: chance for (deal, _), chance in by_case.items()}
    tries = searches(series.unit, cards, max(series.counts))
    search = NearRandomSearch(tries, uniform, tolerance, asked)

    def first_search(estimate: Estimate, table: DealStudy) -> float:
        if precision or not search.deals:
            return 0
        done = table.sampler.cases if search.trials == trials else ()
        moves = study_of(estimate, tries[0]).without(done).sampler.moves(search.trials)
        return moves if is_affordable(moves, lab.progress) else 0

    announce(in_the_table, lab.progress, QUICKER, extra=sum(map(first_search, estimates, studies)))
    chances = []
    for estimate, study in zip(estimates, studies, strict=True):
        lab.progress.begin(f"Dealing for {called(estimate.name)}")
        chances.append(study.chances(trials, precision, foretell))
    return DealAnswer(
        estimates,
        cards,
        series,
        deck,
        deals,
        uniform,
        chances,
        precision,
        lab,
        search,
        study_of,
        deck_options.decklist if isinstance(deck_options.decklist, Decklist) else None,
        counts_were_asked,
    )


def _reads_as_one(events: Sequence[str | HandFunction], deck: StartingDeck) -> bool:
    """As `straight flush` does, typed with no quotes."""
    with suppress(Refusal):
        return len(events) > 1 and bool(read_event(" ".join(map(str, events)), deck))
    return False
