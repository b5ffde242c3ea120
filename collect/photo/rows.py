"""Named cards into rows or fans, each with its most covered card first.

A card that shows its left corner lies under the one to its right. Lengths are in index heights.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import mean, median

import numpy as np
from scipy.optimize import linear_sum_assignment

from rifflelab.collect.photo.corners import NamedCard, diagonal_of
from rifflelab.collect.photo.indices import Index

_USUAL_DIAGONAL = 3 + 4j
_MOST_RISE, _MOST_TURN = 2.7, 1.0
_COST_OF_A_BREAK = 7
_STRAYS = 3


@dataclass(frozen=True)
class Placed:
    named: NamedCard
    index: Index
    """The corner that gives it its place."""
    seen_at: complex
    sure: bool


Row = list[Placed]


def rows_of(cards: Sequence[NamedCard]) -> list[Row]:
    """In the order of a page's lines, with the cards' own up as the top of the page."""
    if not _lie_in_columns(cards):
        return _rows_of(cards, diagonal_of(cards))
    return [
        [replace(each, index=replace(each.index, up=each.index.up / 1j)) for each in column]
        for column in reversed(_rows_of(list(map(_turned, cards)), None))
    ]


def _rows_of(cards: Sequence[NamedCard], diagonal: complex | None) -> list[Row]:
    width = (diagonal or _USUAL_DIAGONAL).real + 0.7
    corners = [Placed(c, index, index.centre, c.sure) for c in cards for index in c.corners]
    chosen: dict[NamedCard, Placed] = {}
    rows = []
    # The far corners of a row's cards may make a row too, but a shorter one.
    for row in sorted(_linked(corners, width), key=_merit, reverse=True):
        middle = np.mean([each.index.centre for each in row])
        # The uncovered card may have two corners in the row, and the inner one is beside the rest.
        inward = sorted(row, key=lambda each: -abs(each.index.centre - middle))
        own = {each.named: each for each in inward if each.named not in chosen}
        rows.append(list(own.values()))
        chosen |= own
    main = [each for row in rows if len(row) > _STRAYS for each in row]
    strays = [each for row in rows if len(row) <= _STRAYS for each in row]
    if diagonal:
        strays = [_by_its_hidden_corner(each, main, diagonal, width) for each in strays]
    linked = _linked([*main, *strays], width)
    if main:  # a card by itself has slipped out of some row, and its place is not known
        linked = [row if len(row) > 1 else [replace(row[0], sure=False)] for row in linked]
    return _as_lines([_covered_first(_doubting(row)) for row in linked])


def _merit(row: Row) -> float:
    """Cards that do not overlap make a row either way up, and then the picture's top decides."""
    uprightness = mean((each.index.up / each.index.height * (0.3 + 1j)).real for each in row)
    return len(row) * (1 + 0.6 * mean(each.index.on_left for each in row) + 0.1 * uprightness)


def _lie_in_columns(cards: Sequence[NamedCard]) -> bool:
    """As in patience: an index's nearest neighbour is below or above it, and not beside it."""
    indices = [card.corners[0] for card in cards]
    nearest = [
        min(
            (one.offset_of(other.centre) for other in indices if other is not one),
            key=abs,
            default=1,
        )
        for one in indices
    ]
    in_column = sum(abs(away.real) < 0.4 and 0.9 < abs(away.imag) < 3 for away in nearest)
    return in_column > 0.7 * len(cards)


def _turned(card: NamedCard) -> NamedCard:
    """So that down its column is to its right."""
    return replace(card, corners=[Index(index.centre, index.up * 1j) for index in card.corners])


def _link_cost(left: Index, right: Index, reach: float) -> float:
    away, turn = -right.offset_of(left.centre), abs(np.angle(right.up / left.up))
    rise = min(abs(away.imag), abs(left.offset_of(right.centre).imag))
    if not 0 < away.real < reach or rise > _MOST_RISE or turn > _MOST_TURN:
        return np.inf
    return float(away.real * (1 + 0.05 * away.real) + rise + turn)


def _linked(corners: Sequence[Placed], width: float) -> list[Row]:
    """The cheapest way to give each corner one neighbour on its right, or none."""
    costs = np.array(
        [
            [
                np.inf
                if one.named is other.named
                else _link_cost(one.index, other.index, 2 * width)
                for other in corners
            ]
            for one in corners
        ]
    )
    # Cards that are laid side by side, and not overlapped, are further apart than a card is wide.
    steps = [step for step in costs.min(axis=1) if step < np.inf]
    most = max(_COST_OF_A_BREAK, 1.6 * median(steps or [0]))
    pairs = np.transpose(linear_sum_assignment(np.minimum(costs, most))).tolist()
    follower = {left: right for left, right in pairs if costs[left, right] < most}
    # A fan that is a whole circle has no first card, so it opens at its widest gap.
    gap_before = {right: costs[left, right] for left, right in follower.items()}
    rows, left_over = [], set(range(len(corners)))
    for at in sorted(left_over, key=lambda at: -gap_before.get(at, np.inf)):
        row = []
        while at in left_over:
            left_over.remove(at)
            row.append(corners[at])
            at = follower.get(at, at)
        rows += [row] * bool(row)
    return rows


def _by_its_hidden_corner(stray: Placed, main: Row, diagonal: complex, width: float) -> Placed:
    """A card whose foot alone sticks out of a row belongs where its head must be."""
    foot = stray.index
    across = diagonal.real if foot.on_left > 0.5 else -diagonal.real
    head = Index(
        foot.centre + foot.up * 1j * complex(across, diagonal.imag), -foot.up, foot.on_left
    )

    def nearness(index: Index) -> float:
        pairs = [pair for each in main for pair in ((index, each.index), (each.index, index))]
        return min((_link_cost(*pair, width) for pair in pairs), default=np.inf)

    if nearness(head) < min(nearness(foot), 2):
        return replace(stray, index=head, sure=False)
    return stray


def _doubting(row: Row) -> Row:
    """Of two cards that lie one above the other, either may be the first."""
    doubted = set()
    for left, right in pairwise(row):
        away = -right.index.offset_of(left.index.centre)
        if away.real < 0.1 + 0.1 * abs(away.imag):
            doubted |= {left.named, right.named}
    return [replace(each, sure=False) if each.named in doubted else each for each in row]


def _covered_first(row: Row) -> Row:
    """Cards with four indices may be spread either way. The uncovered one shows three or four."""
    first, last = (max(len(end.named.corners), 2) for end in (row[0], row[-1]))
    shows_right_corners = mean(each.index.on_left for each in row) < 0.5
    return row[::-1] if first > last or (first == last and shows_right_corners) else row


def _up_of(row: Row) -> complex:
    """Square to the line between its ends, since a fan's cards may all lean one way."""
    cards_up = sum(each.index.up for each in row) / len(row)
    square = 1j * (row[-1].index.centre - row[0].index.centre) or cards_up
    return square if (square / cards_up).real > 0 else -square


def _as_lines(rows: list[Row]) -> list[Row]:
    """Rows that are level with each other go from left to right."""
    ups = [_up_of(row) for row in rows]
    up = sum(ups) if abs(sum(ups)) > 0.3 * sum(map(abs, ups)) else -1j
    page = Index(0, up / abs(up) * median(each.index.height for row in rows for each in row))

    def places(row: Row) -> list[complex]:
        return [page.offset_of(each.index.centre) for each in row]

    def depth(row: Row) -> float:
        return mean(place.imag for place in places(row))

    def is_beside(row: Row, other: Row) -> bool:
        left, right = sorted([place.real for place in places(each)] for each in (row, other))
        tolerance = 3 + 0.2 * (min(right) - max(left))
        return max(left) < min(right) and abs(depth(row) - depth(other)) < tolerance

    lines: list[list[Row]] = []
    for row in sorted(rows, key=depth):
        if lines and all(is_beside(row, other) for other in lines[-1]):
            lines[-1].append(row)
        else:
            lines.append([row])
    return [row for line in lines for row in sorted(line, key=lambda row: places(row)[0].real)]
