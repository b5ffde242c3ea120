"""A corner index: the rank above the suit that names a card in a spread."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from rifflelab.models.card import RANKS

# The namer's answers for a rank: these two follow the thirteen.
JOKER, NOTHING = len(RANKS), len(RANKS) + 1
# The finder answers once for each square of this many pixels a side.
FINDER_STRIDE = 4
CROP_SIZE = (40, 56)
_HEIGHT_IN_CROP = 40


@dataclass(frozen=True)
class Index:
    """A place in a picture is the complex number x + iy, in pixels, with y downwards."""

    centre: complex
    up: complex
    """From the foot of the suit to the top of the rank."""
    on_left: float = 1.0
    """The chance that it is in its card's left corner. Some decks print the right one too."""

    @property
    def height(self) -> float:
        return abs(self.up)

    def offset_of(self, place: complex) -> complex:
        """How far right of this index and how far below it, in its own heights."""
        return (place - self.centre) / (self.up * 1j)

    def scaled(self, factor: float) -> "Index":
        return Index(self.centre * factor, self.up * factor, self.on_left)


def upright_crops(picture: Image.Image, indices: Sequence[Index]) -> NDArray[np.float32]:
    """What the namer reads, in training and in use: each index upright, on paper made white."""
    width, height = CROP_SIZE
    crops = np.empty((len(indices), height, width, 3), np.float32)
    for crop, index in zip(crops, indices, strict=True):
        right = index.up * 1j / _HEIGHT_IN_CROP
        corner = index.centre - right * complex(width, height) / 2
        affine = (right.real, -right.imag, corner.real, right.imag, right.real, corner.imag)
        crop[:] = np.asarray(
            picture.transform(CROP_SIZE, Image.Transform.AFFINE, affine, Image.Resampling.BILINEAR)
        )
    around_index = crops[:, 8:-8:2, 10:-10:2]
    paper = np.quantile(around_index, 0.85, axis=(1, 2), keepdims=True).astype(np.float32)
    crops /= paper + 4
    return crops.clip(max=1.3).transpose(0, 3, 1, 2)
