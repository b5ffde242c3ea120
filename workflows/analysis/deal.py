"""`deal`: the chance of some events after a shuffle, under several estimates and when uniform."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from numbers import Real

from rifflelab.comparison.deals.deal import Deal, TableOptions
from rifflelab.comparison.deals.deck_options import DeckOptions
from rifflelab.comparison.deals.events.function import HandFunction
from rifflelab.comparison.deals.events.parse import read_event
from rifflelab.comparison.deals.starting_deck import StartingDeck
from rifflelab.comparison.deals.study import EXACT, Chance, DealCase, DealStudy
from rifflelab.comparison.deals.tally import PILOT_TRIALS, Tally, to_precision
from rifflelab.comparison.deals.uniform import uniform_chance
from rifflelab.comparison.tricks.success import TRIALS
from rifflelab.models.card import is_joker
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import flattened
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.refusal import InOption, Refusal, check_range
from rifflelab.workflows.analysis.answer import Answer, deck_size
from rifflelab.workflows.analysis.trick import TRIALS_RANGE
from rifflelab.workflows.context.duration import announce
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.series import Series

DEAL_RIFFLES = range(3, 9)
PRECISION_RANGE = (1e-7, 0.1)
BATCHES_DISAGREE = 0.001
"""The chance that an answer is cautioned about its batches for no reason."""

_QUOTE = "For one event of several words, put quotes round it, as in 'straight flush'."
_QUICKER = "Fewer --trials, a wider --precision or a shorter routine would be quicker."


@dataclass(frozen=True)
class DealAnswer(Answer):
    deck: StartingDeck
    deals: Sequence[Deal]
    uniform: dict[Deal, Chance]
    chances: Sequence[dict[DealCase, Chance]]
    """For each estimate, by deal and count."""
    precision: float | None

    @property
    def tallies(self) -> list[Tally]:
        return [each.tally for found in self.chances for each in found.values() if each.tally]

    @property
    def batches_agree(self) -> bool | None:
        """None if nothing came up often enough to tell."""
        p_values = [p for tally in self.tallies if (p := tally.batch_p_value) is not None]
        return min(p_values) * len(p_values) >= BATCHES_DISAGREE if p_values else None

    @property
    def notes(self) -> list[str]:
        own = [f"The {self.cards} cards start {self.deck.description}."]
        if wild := " ".join(sorted(self.deck.wild_cards, key=self.deck.cards.index)):
            own.append(
                f"Wild: {wild}. They stand for any card in a poker hand or a natural. Elsewhere "
                "they are themselves, and can be counted as `wild`."
            )
        return [*own, *super().notes]

    @property
    def cautions(self) -> list[str]:
        found = [*self._precision_cautions(), *super().cautions]
        has_blanks = any(is_joker(card) for card in set(self.deck.cards) - self.deck.wild_cards)
        conditions = (each for deal in self.deals for each in deal.event.conditions)
        if has_blanks and any(each.heeds_wild_cards for each in conditions):
            found.append("The jokers count for nothing here. To make them wild, add --wild jokers.")
        if slips := self.deck.slips:
            found.append(f"The deck holds {', '.join(slips)}. If that is a slip, correct --start.")
        if _reads_as_one(list(dict.fromkeys(deal.name for deal in self.deals)), self.deck):
            found.append(f"These are taken as separate events. {_QUOTE}")
        if self.batches_agree is False:
            found.append(
                "The batches differ by more than chance allows, so the intervals may be too "
                "narrow. Try another --seed. An event from Python must depend on its hand alone."
            )
        return found

    def records(self) -> list[dict[str, object]]:
        return [
            {
                "event": deal.name,
                "seat": deal.seat if deal.looks_at_hands else None,
                "model": estimate.name,
                **self.series.record(count),
                **chances[deal, count].record(),
                **flattened("uniform", self.uniform[deal].interval),
                "uniform_exact": self.uniform[deal].kind == EXACT,
                "precision_met": self._meets_precision(chances[deal, count]),
            }
            for deal in self.deals
            for estimate, chances in zip(self.estimates, self.chances, strict=True)
            for count in self.series.counts
        ]

    def _meets_precision(self, chance: Chance) -> bool | None:
        return None if self.precision is None else chance.interval.reach <= self.precision

    def _precision_cautions(self) -> list[str]:
        found = []
        for estimate, chances in zip(self.estimates, self.chances, strict=True):
            missed = [each for each in chances.values() if self._meets_precision(each) is False]
            if floors := [each.tally.fit_floor for each in missed if each.tally]:
                rows = f" in {len(missed)} of {len(chances)} results" * (len(chances) > 1)
                found.append(
                    f"--precision {self.precision:g} was not reached under {estimate.name}{rows}. "
                    f"The fit's own uncertainty, ±{min(floors):.2g} or more, leaves no room for "
                    "it, and more trials cannot narrow that. Record more riffles, or ask for a "
                    "wider interval."
                )
        return found


def sized_for(deck: DeckOptions, lab: Lab) -> Lab:
    """With the size that the deck implies, so that recordings of that size are preferred."""
    if deck.lands is not None and lab.cards is None:
        return lab
    return replace(lab, cards=len(deck.build(lab.cards)))


def ask_deal(
    events: Sequence[str | HandFunction],
    deck_options: DeckOptions,
    table: TableOptions,
    estimates: Sequence[Estimate],
    series: Series,
    lab: Lab,
    trials: int | None = None,
    precision: float | None = None,
) -> DealAnswer:
    _check_effort(trials, precision)
    if not events:
        raise Refusal("No event was given. Name one, such as flush or 'at least 1 ace'.")
    lab, series = sized_for(deck_options, lab), series.or_counts(DEAL_RIFFLES)
    cards = deck_size(estimates, lab)
    if lab.cards is None and cards == STANDARD_DECK:
        raise Refusal("--lands needs the size of the deck. Give it, as in --cards 60 --lands 24.")
    deck = deck_options.build(cards)
    try:
        deals = [deal for event in events for deal in table.deals(event, deck)]
    except Refusal as refusal:
        if _reads_as_one(events, deck):
            raise Refusal(f"Each word was taken as an event. {_QUOTE}") from refusal
        raise
    series.unit.repeated(max(series.counts)).check_size(cards)

    lab.progress.expect(len(estimates) + 1)
    lab.progress.begin("Dealing from a uniform deck")
    exact = {deal: uniform_chance(deal) for deal in deals}
    baseline = DealStudy.of_a_uniform_deck(exact, cards, lab.stream)
    studies = [
        DealStudy.under(estimate, series.unit, series.counts, exact, cards, lab.stream)
        for estimate in estimates
    ]
    trials = trials or (TRIALS if precision is None else PILOT_TRIALS)
    moves = sum(study.sampler.moves(trials) for study in (baseline, *studies))
    announce(moves, lab.progress, _QUICKER)

    uniform = {deal: each for (deal, _), each in _run(baseline, trials, precision, lab).items()}
    chances = []
    for estimate, study in zip(estimates, studies, strict=True):
        lab.progress.begin(f"Dealing under {estimate.name}")
        chances.append(_run(study, trials, precision, lab))
    return DealAnswer(estimates, cards, series, deck, deals, uniform, chances, precision)


def _reads_as_one(events: Sequence[str | HandFunction], deck: StartingDeck) -> bool:
    """As `straight flush` does, typed with no quotes."""
    with suppress(Refusal):
        return len(events) > 1 and bool(read_event(" ".join(map(str, events)), deck))
    return False


def _run(
    study: DealStudy, trials: int, precision: float | None, lab: Lab
) -> dict[DealCase, Chance]:
    def stage(trials: int, number: int) -> list[Tally]:
        if number:  # the pilot was announced with the rest
            announce(study.sampler.moves(trials), lab.progress, _QUICKER)
        return study.sampler.tallies(trials, study.stream.at("stage", number))

    if not study.sampler.cases:
        return study.chances([])
    if precision is None:
        return study.chances(study.sampler.tallies(trials, study.stream))
    return study.chances(to_precision(stage, precision, TRIALS_RANGE[1]))


def _check_effort(trials: int | None, precision: object) -> None:
    check_range(trials, *TRIALS_RANGE, place=InOption("trials"))
    if precision is None:
        return
    if trials is not None:
        raise Refusal("Give --trials or --precision, not both: each sets how long the run is.")
    finest, widest = PRECISION_RANGE
    if not (isinstance(precision, Real) and finest <= float(precision) <= widest):
        raise Refusal(
            f"--precision cannot be {precision}. Give how far an interval may reach either way, "
            f"from {finest:.7f} to {widest}: 0.005 is half a percentage point."
        )
