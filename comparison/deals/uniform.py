"""The exact chance of a deal from a uniform deck, where it can be had.

A lone run, poker hand or pair of neighbours has a formula. Otherwise cards that the event cannot
tell apart form a group, and positions that it cannot tell apart form a cell. Each way to fill the
cells from the groups has a multivariate hypergeometric chance, and the event is judged on each.
"""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache

import numpy as np

from rifflelab.comparison.deals.deal import Deal
from rifflelab.comparison.deals.dealing import Part
from rifflelab.comparison.deals.events.event import Condition, Event, Not
from rifflelab.models.arrays import Decks, Floats

MAX_MOVES = 75_000_000
"""Enough for every five-card poker hand from a shoe with wild cards, which takes a few seconds."""
MAX_CARDS_LISTED = 25_000_000
"""It keeps the listing within a few hundred megabytes."""


def uniform_chance(deal: Deal) -> float | None:
    """None if there are too many cases to list. It is 0 or 1 only if no order can change that."""
    in_hand = [place.part is Part.HAND for place in deal.positions]
    if deal.rounds > 1 and not all(in_hand):
        return None  # rounds differ in how they overlap the place in the deck
    chance = _by_formula(deal, deal.event)
    return _by_listing(deal) if chance is None else _as_float(float(chance), 0 < chance < 1)


def _by_formula(deal: Deal, event: Event) -> Fraction | None:
    if isinstance(event, Not):
        chance = _by_formula(deal, event.event)
        return None if chance is None else 1 - chance
    if not isinstance(event, Condition):
        return None
    _, seats, seen = deal.positions[event.place].shape
    return event.uniform_chance(seen) if seats == 1 else None


def _by_listing(deal: Deal) -> float | None:
    conditions, cells = deal.event.conditions, _cells(deal)
    labels = np.stack([condition.labels for condition in conditions], axis=1)
    _, examples, sizes = np.unique(labels, axis=0, return_index=True, return_counts=True)
    affordable = MAX_MOVES // max(condition.moves_per_card for condition in conditions)
    fillings = _fillings(
        tuple(sizes.tolist()), tuple(map(len, cells)), min(affordable, MAX_CARDS_LISTED)
    )
    if fillings is None:
        return None
    groups, chances = fillings
    cards = examples.astype(np.int16)[groups]
    columns = np.zeros(deal.dealing.cards, dtype=np.int64)
    columns[np.concatenate(cells)] = np.arange(cards.shape[1])
    held = deal.holds(lambda place: cards.take(columns[deal.positions[place][:1]], axis=1))[:, 0]
    return _as_float(float(chances[held].sum() / chances.sum()), bool(held.any() != held.all()))


def _as_float(chance: float, is_in_doubt: bool) -> float:
    """Rounding must not pass a near certainty off as a certainty."""
    return min(chance, float(np.nextafter(1, 0))) if is_in_doubt else float(round(chance))


def _cells(deal: Deal) -> list[list[int]]:
    """The positions that the first round looks at, sorted by who looks at them."""
    roles = defaultdict(list)
    for index, condition in enumerate(deal.event.conditions):
        for seat, positions in enumerate(deal.positions[condition.place][0].tolist()):
            for order, position in enumerate(positions):
                roles[position].append((index, seat, order * condition.order_matters))
    cells = defaultdict(list)
    for position, role in roles.items():
        cells[tuple(role)].append(position)
    return list(cells.values())


@lru_cache(maxsize=1)  # poker hands that are asked for together share one long list
def _fillings(
    group_sizes: tuple[int, ...], cell_sizes: tuple[int, ...], most_cards: int
) -> tuple[Decks, Floats] | None:
    """Each way as a row of groups, never falling within a cell, and its chance."""
    sizes = np.array(group_sizes, dtype=np.int16)
    rows, chances, listed = np.zeros((1, 0), dtype=np.int16), np.ones(1), 0
    for column, before in enumerate(before for size in cell_sizes for before in range(size)):
        choices = len(sizes) - rows[:, -1] if before else np.full(len(rows), len(sizes))
        listed += int(choices.sum()) * (column + 1)
        if listed > most_cards:
            return None
        ends = np.cumsum(choices)
        groups = (len(sizes) + np.arange(ends[-1]) - np.repeat(ends, choices)).astype(np.int16)
        rows = np.repeat(rows, choices, axis=0)
        alike = rows == groups[:, None]
        left = sizes[groups] - alike.sum(axis=1, dtype=np.int16)
        # A row stands for all the orders of its cell, which this card multiplies.
        orders = (before + 1) / (alike[:, column - before :].sum(axis=1, dtype=np.int16) + 1)
        chances = np.repeat(chances, choices) * orders * left / (sum(group_sizes) - column)
        rows, chances = np.column_stack([rows, groups])[left > 0], chances[left > 0]
    return rows, chances
