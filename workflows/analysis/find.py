"""`find`: the cards of a real spread, ranked as Premo's performer ranks them."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from rifflelab.collect.choices import Direction
from rifflelab.collect.notation.orders import check_cards, read_deck, start_before
from rifflelab.collect.options import EntryOptions
from rifflelab.comparison.tricks import moved_card
from rifflelab.models.arrays import positions_of
from rifflelab.models.card import Card, Deck, starting_positions
from rifflelab.models.refusal import Change, Either, Give, Message
from rifflelab.models.threads import count_threads, thread_numbers
from rifflelab.workflows.context.lab import Lab


@dataclass(frozen=True)
class Suspect:
    card: Card
    place: int
    """Counted from the top card, which is place 1."""
    score: int
    alone: bool
    """Whether it is on a thread by itself."""


@dataclass(frozen=True)
class RankedSpread:
    start: Deck
    spread: Deck
    threads: list[Deck]
    ranking: list[Suspect]
    """Every card, the likeliest first. Equal scores are in an order drawn by lot."""
    reversed_threads: int
    """How many threads there would be, had the spread been typed from its other end."""

    @property
    def leaders(self) -> list[Suspect]:
        return [each for each in self.ranking if each.score == self.ranking[0].score]

    @property
    def stands_out(self) -> bool:
        return moved_card.stands_out(self.ranking[0].score, len(self.spread))

    @property
    def cautions(self) -> list[Message]:
        threads = len(self.threads)
        if moved_card.can_be_ranked(threads, len(self.spread)):
            return []
        if moved_card.can_be_ranked(self.reversed_threads, len(self.spread)):
            counts = f"{threads} threads as typed and only {self.reversed_threads} in reverse"
            mend = Change("read", when="If it was typed from the other end")
            return [Message(f"The spread has {counts}.", mend)]
        return [
            Message(
                f"{threads} threads among {len(self.spread)} cards are too many to trust this "
                "ranking. The deck was riffled too often, or was shuffled another way.",
                Change("start", when="If it began in another order"),
            )
        ]


def find_moved_card(text: str, start: str | None, read: Direction | None, lab: Lab) -> RankedSpread:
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
    ranking = [
        Suspect(
            before[card],
            int(positions[0, card]) + 1,
            int(scores[card]),
            len(threads[numbers[card]]) == 1,
        )
        for card in np.lexsort((lots, -scores))
    ]
    return RankedSpread(before, spread, threads, ranking, count_threads(order[::-1]))
