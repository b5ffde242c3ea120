"""Which indices are corners of one card, and which card that is. No card is named twice."""

from cmath import phase
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from rifflelab.collect.photo.indices import Index
from rifflelab.collect.photo.naming import FACES, ReadIndex
from rifflelab.models.card import Card, is_joker

_SURE, _CREDIBLE = 0.9, 0.7
_LEAST_CHANCE = 0.02
_ODDS_OF_A_STRANGER = 0.05
_ALTERNATIVES = 3
# In index heights, between a card's indices: from jumbo ones to the smallest.
_ACROSS, _DOWN = (0.9, 5.0), (1.3, 7.0)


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
    cards = _by_card(read)
    faces = [*range(len(FACES)), len(FACES) - 1]  # two jokers
    held = {"JK" if is_joker(card) else card for card in deck}
    expected = np.array([1 if face in held else _ODDS_OF_A_STRANGER for face in FACES])
    chances = np.array([_pooled(corners) for corners in cards]).reshape(-1, len(FACES))
    credence = np.array([max(one.credence for one in corners) for corners in cards])
    weights = chances * expected * credence[:, None] ** 2
    gains = np.log(np.maximum(weights[:, faces] / _LEAST_CHANCE**2, 1))
    named = []
    for number, column in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
        face = faces[column]
        if weights[number, face] < _LEAST_CHANCE:
            continue
        claims = np.count_nonzero(chances[:, face] * credence > 0.5)
        is_clear = chances[number, face] > _SURE and credence[number] > _CREDIBLE
        sure = is_clear and claims <= faces.count(face) and FACES[face] in held | {"JK"}
        others = [FACES[n] for n in np.argsort(-weights[number]) if n != face][:_ALTERNATIVES]
        clearest, *rest = cards[number]
        plain = [one.index for one in rest if one.chances[face] * one.credence > 0.5]
        corners = _handed([clearest.index, *plain])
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
    if not (diagonals := [offset for offset in offsets if abs(offset.real) > _ACROSS[0]]):
        return None
    return complex(np.median(np.abs(np.real(diagonals))), np.median(np.imag(diagonals)))


def _by_card(read: Sequence[ReadIndex]) -> list[list[ReadIndex]]:
    """A clear index takes in those that lie as its other corners would, and could say the same."""
    cards: list[list[ReadIndex]] = []
    for each in sorted(read, key=lambda each: -each.credence * each.chances.max()):
        agreement = [
            corners[0].chances @ each.chances * all(_fit(one.index, each.index) for one in corners)
            for corners in cards
        ]
        if max(agreement, default=0) > 0.1:
            cards[int(np.argmax(agreement))].append(each)
        else:
            cards.append([each])
    return cards


def _fit(one: Index, other: Index) -> bool:
    """Whether they could be two corners of one card."""
    away = one.offset_of(other.centre)
    is_across = _ACROSS[0] < abs(away.real) < _ACROSS[1]
    if _is_parallel(one, other):
        return (
            is_across
            and abs(away.imag) < 0.3 * abs(away.real)
            and one.on_left + other.on_left < 1.8
        )
    is_opposite = abs(phase(-one.up / other.up)) < 0.6
    return is_opposite and _DOWN[0] < away.imag < _DOWN[1] and abs(away.real) < away.imag


def _is_parallel(one: Index, other: Index) -> bool:
    return abs(phase(one.up / other.up)) < 0.6


def _pooled(corners: Sequence[ReadIndex]) -> NDArray[np.float64]:
    """Corners are printed alike and so are misread alike: two are not twice the evidence."""
    weights = [(one.credence * one.chances.max()) ** 4 for one in corners]
    return np.average([one.chances for one in corners], axis=0, weights=weights)


def _handed(corners: list[Index]) -> list[Index]:
    """Another corner across the card settles which side an index is on."""
    handed = []
    for index in corners:
        across = max((index.offset_of(other.centre).real for other in corners), key=abs)
        is_settled = abs(across) > _ACROSS[0]
        handed.append(replace(index, on_left=float(across > 0)) if is_settled else index)
    return handed
