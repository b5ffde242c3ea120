"""`find`: the cards of a real spread, ranked by the chance that each is the one that was moved."""

from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from rifflelab.collect.choices import Direction
from rifflelab.collect.notation.orders import check_cards, read_deck, start_before
from rifflelab.collect.options import EntryOptions
from rifflelab.comparison.tricks import moved_card
from rifflelab.comparison.tricks.suspects import suspicion_of, to_compare
from rifflelab.models.arrays import positions_of
from rifflelab.models.card import Card, Deck, starting_positions
from rifflelab.models.options import SpreadOptions
from rifflelab.models.refusal import Change, Either, Give, Message
from rifflelab.models.stacks import named_stacks
from rifflelab.models.threads import Order, count_threads, thread_numbers
from rifflelab.workflows.context.lab import Lab

NOTHING_TOLD = SpreadOptions()
_SURE_OF_A_CUT = 0.999


@dataclass(frozen=True)
class Suspect:
    card: Card
    place: int
    """Counted from the top card, which is place 1."""
    score: int
    """Premo's, which parts equal chances."""
    alone: bool
    """Whether it is on a thread by itself."""


@dataclass(frozen=True)
class RankedSpread:
    start: Deck
    spread: Deck
    told: SpreadOptions
    threads: list[Deck]
    ranking: list[Suspect]
    """Every card, the likeliest first. Ties are in an order drawn by lot."""
    chances: dict[Card, float]
    """Of each card that can have been moved, the likeliest first."""
    chance_of_a_cut: float
    """By the spread alone, from even odds, whatever was told of a cut."""
    doubted: tuple[str, ...]
    """If no card fits: each option without which one would."""

    @property
    def card(self) -> Card | None:
        """The likeliest, or None if no card fits what was told."""
        return next(iter(self.chances), None)

    @property
    def suspects(self) -> list[Suspect]:
        """The cards that can have been moved."""
        return self.ranking[: len(self.chances)]

    @property
    def leaders(self) -> list[Suspect]:
        first, best = self.ranking[0], to_compare(max(self.chances.values(), default=0))
        return [
            each
            for each in self.suspects
            if each.score == first.score and to_compare(self.chances[each.card]) == best
        ]

    @property
    def seems_cut(self) -> bool:
        return self.chance_of_a_cut > 0.5 if self.told.was_cut is None else self.told.was_cut

    @property
    def stands_out(self) -> bool:
        """Whether the likeliest card breaks a thread, which in a cut deck runs round it."""
        if self.card is None:
            return False
        if self.seems_cut:
            return moved_card.stands_out(self.ranking[0].score, len(self.spread))
        start, spread = (
            tuple(card for card in deck if card != self.card) for deck in (self.start, self.spread)
        )
        return _threads_of(spread, start) < len(self.threads)

    @property
    def cautions(self) -> list[Message]:
        if self.told.was_cut is False and self.card and self.chance_of_a_cut > _SURE_OF_A_CUT:
            mend = Change("was_cut", when="If it may have been")
            return [Message("The spread looks far more like that of a deck that was cut.", mend)]
        threads, cards = len(self.threads), len(self.spread)
        if moved_card.can_be_ranked(threads, cards):
            return []
        if moved_card.can_be_ranked(fewer := _threads_of(self.spread[::-1], self.start), cards):
            counts = f"{threads} threads as typed and only {fewer} in reverse"
            mend = Change("read", when="If it was typed from the other end")
            return [Message(f"The spread has {counts}.", mend)]
        from_stacks = (
            (_threads_of(self.spread, stack), name)
            for name, stack in named_stacks().items()
            if sorted(stack) == sorted(self.spread)
        )
        fewer, name = min(from_stacks, default=(threads, ""))
        if moved_card.can_be_ranked(fewer, cards):
            counts = f"{threads} threads from this starting order and only {fewer} from {name}"
            return [
                Message(f"The spread has {counts}.", Give("start", name, when="If it began so"))
            ]
        return [
            Message(
                f"{threads} threads among {cards} cards are too many to trust this "
                "ranking. The deck was riffled too often, or was shuffled another way.",
                Change("start", when="If it began in another order"),
            )
        ]


def find_moved_card(
    text: str,
    start: str | None,
    read: Direction | None,
    lab: Lab,
    told: SpreadOptions = NOTHING_TOLD,
) -> RankedSpread:
    spread = read_deck(text, read, "the spread")
    before = start_before(spread, start, EntryOptions(read=read), None)
    mend = Either(("correct it", Give("start", then="with this deck's order")))
    check_cards(spread, before, "the spread", mend)
    order = starting_positions(before, spread)
    positions = positions_of(np.array([order], dtype=np.int16))
    scores, numbers = moved_card.sequence_scores(positions)[0], thread_numbers(order)
    threads = [
        tuple(before[card] for card in cards)
        for _, cards in groupby(range(len(before)), numbers.__getitem__)
    ]
    # Any fixed way of parting a tie would favour or shun the moved card; `trick` draws lots too.
    lots = lab.stream.at("find", " ".join(spread)).rng().permutation(len(before))
    suspicion = suspicion_of(order, told)
    chances = suspicion.chances(told.was_cut).tolist()
    likeliest = suspicion.likeliest_first(told.was_cut, scores, lots).tolist()
    ranking = [
        Suspect(
            before[card],
            int(positions[0, card]) + 1,
            int(scores[card]),
            len(threads[numbers[card]]) == 1,
        )
        for card in likeliest
    ]
    return RankedSpread(
        before,
        spread,
        told,
        threads,
        ranking,
        {before[card]: chances[card] for card in likeliest if chances[card]},
        suspicion.chance_of_a_cut,
        () if any(chances) else _doubted(order, told),
    )


def _threads_of(spread: Deck, start: Deck) -> int:
    return count_threads(starting_positions(start, spread))


def _doubted(order: Order, told: SpreadOptions) -> tuple[str, ...]:
    without = {
        "was_cut": replace(told, was_cut=None),
        "riffles": replace(told, riffles=None),
        "moved": replace(told, moved=None),
    }
    return tuple(
        option
        for option, rest in without.items()
        if suspicion_of(order, rest).chances(rest.was_cut).any()
    )
