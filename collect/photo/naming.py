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
PLAIN = 0.7
"""The `clarity` above which an index is taken to be one."""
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

    @property
    def clarity(self) -> float:
        return float(self.credence * self.chances.max())


def read_indices(picture: Image.Image, found: Sequence[Found], height: float) -> list[ReadIndex]:
    """Without those that turn out to be no index, or are far from the usual `height`."""
    found = [each for each in found if 0.5 < each.index.height / height < 2]
    factor = min(1, _HEIGHT_TO_READ_AT / height)
    sized, indices = resized(picture, factor), [each.index.scaled(factor) for each in found]
    looks = [
        _chances(sized, [Index(one.centre + shift * one.up * 1j, one.up * turn) for one in indices])
        for shift, turn in _NUDGES
    ]
    return _credible(found, np.mean(looks, axis=0))


def read_at_a_glance(picture: Image.Image, found: Sequence[Found]) -> list[ReadIndex]:
    return _credible(found, _chances(picture, [each.index for each in found]))


def _chances(picture: Image.Image, indices: Sequence[Index]) -> NDArray[np.float64]:
    """Of each face for each index. What is left of 1 is the chance that it is none."""
    if not indices:
        return np.empty((0, len(FACES)))
    odds = answer_of("namer", upright_crops(picture, indices)).astype(np.float64)
    ranks, suits = (softmax(part, axis=1) for part in np.hsplit(odds, [NOTHING + 1]))
    suited = suits[:, :, None] * ranks[:, None, :JOKER]
    return np.column_stack([suited.reshape(len(indices), -1), ranks[:, JOKER]])


def _credible(found: Sequence[Found], chances: NDArray[np.float64]) -> list[ReadIndex]:
    read = (
        ReadIndex(each.index, own.sum() * min(1, 2 * each.heat), own / own.sum())
        for each, own in zip(found, chances, strict=True)
    )
    return [each for each in read if each.credence > _LEAST_CREDENCE]
