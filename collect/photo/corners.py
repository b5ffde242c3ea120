"""Which indices are corners of one card, and which card that is. No card is named twice."""

from cmath import phase
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from rifflelab.collect.photo.indices import Index
from rifflelab.collect.photo.naming import FACES, PLAIN, ReadIndex
from rifflelab.models.card import Card, is_joker

_SURE, _CREDIBLE = 0.9, 0.7
_LEAST_CHANCE, _LEAST_AMONG_MANY, _FEW_LEFT = 0.02, 0.15, 6
_ODDS_OF_A_STRANGER = 0.05
_PLAIN_STRANGER = 0.8 * _ODDS_OF_A_STRANGER
_ALTERNATIVES = 3
# In index heights, between a card's indices: from jumbo ones to the smallest.
_ACROSS, _DOWN = (0.6, 5.0), (0.6, 7.0)


@dataclass(frozen=True, eq=False)
class NamedCard:
    card: Card
    """Any joker is JK."""
    corners: list[Index]
    """The clearest first."""
    is_clear: bool
    sure: bool
    """It is clear, belongs in the deck, and is not there twice."""
    alternatives: tuple[Card, ...]


def named_cards(read: Sequence[ReadIndex], deck: Collection[Card]) -> list[NamedCard]:
    """A card that is plainly there is named though `deck` lacks it, but not as sure."""
    read = _without_ghosts(read)
    four_corners = _has_four_corners(read)
    cards = _by_card(read, four_corners)
    faces = [*range(len(FACES)), len(FACES) - 1]  # two jokers
    held = {"JK" if is_joker(card) else card for card in deck}
    expected = np.array([1 if face in held else _ODDS_OF_A_STRANGER for face in FACES])
    chances = np.array([_pooled(corners) for corners in cards]).reshape(-1, len(FACES))
    credence = np.array([max(one.credence for one in corners) for corners in cards])
    weights = chances * expected * credence[:, None] ** 2
    gains = np.log(np.maximum(weights[:, faces] / _LEAST_CHANCE**2, 1))
    # A glimpse is worth naming only when few cards are left for it to be.
    left_over = len(deck) - sum(corners[0].clarity > PLAIN for corners in cards)
    least = _LEAST_CHANCE if left_over <= _FEW_LEFT else _LEAST_AMONG_MANY
    named = []
    for number, column in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
        face = faces[column]
        if weights[number, face] < (least if FACES[face] in held else _PLAIN_STRANGER):
            continue
        claims = np.count_nonzero(chances[:, face] * credence > 0.5)
        is_clear = chances[number, face] > _SURE and credence[number] > _CREDIBLE
        sure = is_clear and claims <= faces.count(face) and FACES[face] in held
        others = [FACES[n] for n in np.argsort(-weights[number]) if n != face][:_ALTERNATIVES]
        clearest, *rest = cards[number]
        plain = [one.index for one in rest if one.chances[face] * one.credence > 0.5]
        corners = [clearest.index, *plain]
        if not four_corners:
            corners = [replace(index, on_left=1) for index in corners]
        named.append(NamedCard(FACES[face], corners, bool(is_clear), bool(sure), tuple(others)))
    return named


def diagonal_of(cards: Sequence[NamedCard]) -> complex | None:
    """From a left index to the opposite one, in index heights, if any card shows both."""
    offsets = [
        one.offset_of(other.centre)
        for card in cards
        for one, other in combinations(card.corners, 2)
        if card.sure and not _is_parallel(one, other)
    ]
    if not (diagonals := [offset for offset in offsets if not _is_below(offset)]):
        return None
    return complex(np.median(np.abs(np.real(diagonals))), np.median(np.imag(diagonals)))


def _without_ghosts(read: Sequence[ReadIndex]) -> list[ReadIndex]:
    """Part of a court's picture can look like an index, but is seldom in line with real ones."""
    plain = [one.index for one in read if one.clarity > PLAIN]

    def is_in_line(index: Index) -> bool:
        aways = (
            other.offset_of(index.centre)
            for other in plain
            if _is_parallel(index, other) and 0.7 < index.height / other.height < 1.4
        )
        return any(0.15 < abs(away.real) < 2.5 and abs(away.imag) < 0.7 for away in aways)

    return [one for one in read if one.clarity > PLAIN or is_in_line(one.index)]


def _has_four_corners(read: Sequence[ReadIndex]) -> bool:
    """Only then does a card have one index straight below another."""
    stacked = sum(
        one.chances @ other.chances > PLAIN and _fit(one.index, other.index, four_corners=True)
        for one, other in combinations(read, 2)
        if _is_below(one.index.offset_of(other.index.centre))
    )
    return bool(stacked >= 2)


def _by_card(read: Sequence[ReadIndex], four_corners: bool) -> list[list[ReadIndex]]:
    """A clear index takes in those that lie as its other corners would, and could say the same."""
    cards: list[list[ReadIndex]] = []
    for each in sorted(read, key=lambda each: -each.clarity):
        agreement = [
            first.chances @ each.chances * _fit(first.index, each.index, four_corners)
            for first, *_ in cards
        ]
        if max(agreement, default=0) > 0.1:
            cards[int(np.argmax(agreement))].append(each)
        else:
            cards.append([each])
    return cards


def _fit(one: Index, other: Index, four_corners: bool) -> bool:
    """Whether they could be two corners of one card."""
    away = one.offset_of(other.centre)
    if _is_parallel(one, other):
        is_across = _ACROSS[0] < abs(away.real) < _ACROSS[1]
        return four_corners and is_across and abs(away.imag) < 0.4 * abs(away.real)
    is_opposite = _is_parallel(one, replace(other, up=-other.up))
    return is_opposite and _DOWN[0] < away.imag < _DOWN[1] and abs(away.real) < 1.5 * away.imag


def _is_below(offset: complex) -> bool:
    return abs(offset.real) < 0.25 * offset.imag


def _is_parallel(one: Index, other: Index) -> bool:
    return abs(phase(one.up / other.up)) < 0.6


def _pooled(corners: Sequence[ReadIndex]) -> NDArray[np.float64]:
    """Corners are printed alike and so are misread alike: two are not twice the evidence."""
    weights = [one.clarity**4 for one in corners]
    return np.average([one.chances for one in corners], axis=0, weights=weights)
