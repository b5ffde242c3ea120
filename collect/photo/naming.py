"""What each index says, by its looks alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.special import softmax

from rifflelab.collect.photo.finding import Found
from rifflelab.collect.photo.indices import JOKER, NOTHING, Index, upright_crops
from rifflelab.collect.photo.inference import answer_of
from rifflelab.collect.photo.picture import resized
from rifflelab.models.card import PACK

FACES = (*PACK, "JK")
_HEIGHT_TO_READ_AT = 46
_LEAST_CREDENCE = 0.08
# Each index is also read shifted, turned and scaled, so that a lucky reading does not look sure.
_NUDGES = ((0, 1), (0.04, 1.08 + 0.06j), (-0.04, 1.08 - 0.06j), (0.03j, 0.93), (-0.03j, 0.93))


@dataclass(frozen=True, eq=False)
class ReadIndex:
    index: Index
    credence: float
    """That it is an index at all, from 0 to 1."""
    chances: NDArray[np.float64]
    """Of each of `FACES`, if it is one."""


def read_indices(picture: Image.Image, found: Sequence[Found], height: float) -> list[ReadIndex]:
    """Without those that turn out to be no index."""
    factor = min(1, _HEIGHT_TO_READ_AT / height)
    sized, indices = resized(picture, factor), [each.index.scaled(factor) for each in found]
    rank_chances, suit_chances = [], []
    for shift, turn in _NUDGES:
        nudged = [Index(one.centre + shift * one.up * 1j, one.up * turn) for one in indices]
        odds = answer_of("namer", upright_crops(sized, nudged)).astype(np.float64)
        rank_chances.append(softmax(odds[:, : NOTHING + 1], axis=1))
        suit_chances.append(softmax(odds[:, NOTHING + 1 :], axis=1))
    read = []
    ranks_and_suits = np.mean(rank_chances, axis=0), np.mean(suit_chances, axis=0)
    for each, ranks, suits in zip(found, *ranks_and_suits, strict=True):
        chances = np.append(np.outer(suits, ranks[:JOKER]), ranks[JOKER])
        credence = chances.sum() * min(1, 2 * each.heat)
        if credence > _LEAST_CREDENCE and 0.5 < each.index.height / height < 2:
            read.append(ReadIndex(each.index, credence, chances / chances.sum()))
    return read
