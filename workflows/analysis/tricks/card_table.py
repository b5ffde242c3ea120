"""Find the card: a deck on the table, riffled one riffle at a time by chosen hands."""

from dataclasses import dataclass

import numpy as np

from rifflelab.collect.notation.orders import check_cards
from rifflelab.comparison.engine.uncertainty import riffle_model_of
from rifflelab.comparison.tricks.lone_card import LoneCard
from rifflelab.models.arrays import as_text, new_decks
from rifflelab.models.card import Card, Deck
from rifflelab.models.pattern import Pattern, riffled
from rifflelab.models.person import opening, whose
from rifflelab.models.refusal import check_range
from rifflelab.models.riffles.table import RiffleTable
from rifflelab.models.stacks import named_stacks
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.resolve import resolve

START = "sorted"


@dataclass(frozen=True)
class CardTable:
    """It keeps no game: the deck is passed in and handed back."""

    hands: str
    table: RiffleTable
    start: Deck
    cautions: tuple[str, ...]

    def riffle(self, deck: Deck, cut: int | None, rng: np.random.Generator) -> tuple[Pattern, Deck]:
        """With no `cut`, the hands choose their own."""
        self._check(deck)
        check_range(cut, 1, len(deck) - 1, "the cut")
        table = self.table if cut is None else self.table.cut_at(cut)
        [pattern] = as_text(table.sample(1, rng))
        return pattern, tuple(riffled(deck, pattern))

    def move_top_card(self, deck: Deck, rng: np.random.Generator) -> tuple[Card, Deck]:
        """As in the lone-card trick, so that its success rates are this game's."""
        self._check(deck)
        [places], _ = LoneCard().push_in(new_decks(1, len(deck)), rng)
        return deck[0], tuple(deck[place] for place in places)

    def _check(self, deck: Deck) -> None:
        check_cards(deck, self.start, "the deck on the table", "Start again.")


def lay_table(model: str, lab: Lab) -> CardTable:
    estimate, start = resolve(model, lab), named_stacks()[START]
    cautions = estimate.cautions
    if estimate.cards not in (None, len(start)):
        size = f"{opening(whose(estimate.name))} riffles are of {estimate.cards} cards"
        cautions += (f"{size}, so riffles of {len(start)} are an extrapolation.",)
    return CardTable(estimate.name, riffle_model_of(estimate).table(len(start)), start, cautions)
