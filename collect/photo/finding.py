"""Where a picture's indices may be."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image
from scipy.ndimage import maximum_filter
from scipy.special import expit

from rifflelab.collect.photo.indices import FINDER_STRIDE, Index
from rifflelab.collect.photo.inference import answer_of
from rifflelab.collect.photo.picture import resized

_MOST_ENLARGED = 2.5
_MOST_PIXELS = 55_000_000
_BEST_HEIGHTS = (25, 33)
_FAINT = 0.1
_MOST_FOUND = 400
# The picture goes through in bands, which bounds the memory. They overlap by what the finder sees.
_BAND_PIXELS, _OVERLAP = 1_500_000, 48


@dataclass(frozen=True)
class Found:
    index: Index
    heat: float
    """How like an index it is, from 0 to 1."""


def indices_in(picture: Image.Image, height: float) -> list[Found]:
    """The likeliest first. Two sizes are tried, as a slant makes some nearer than others."""
    factors = {min(best / height, largest_factor(picture)) for best in _BEST_HEIGHTS}
    found = [
        Found(each.index.scaled(picture.width / sized.width), each.heat)
        for sized in (resized(picture, factor) for factor in sorted(factors))
        for each in found_in(sized)
    ]
    kept: list[Found] = []
    for each in sorted(found, key=lambda each: -each.heat)[: 2 * _MOST_FOUND]:
        if not any(_coincide(other.index, each.index) for other in kept):
            kept.append(each)
    return kept[:_MOST_FOUND]


def largest_factor(picture: Image.Image) -> float:
    return float(min(_MOST_ENLARGED, (_MOST_PIXELS / picture.width / picture.height) ** 0.5))


def _coincide(one: Index, other: Index) -> bool:
    away = one.offset_of(other.centre)
    return abs(away.real) < 0.2 and abs(away.imag) < 0.45


def found_in(sized: Image.Image) -> Iterator[Found]:
    """Those that are about 17 to 44 pixels tall, as in training."""
    width, step = _rounded_up(sized.width), _rounded_up(_BAND_PIXELS // sized.width)
    for top in range(0, sized.height, step):
        first, last = top - _OVERLAP * (top > 0), min(top + step + _OVERLAP, sized.height)
        for each in _peaks(sized.crop((0, first, width, _rounded_up(last)))):
            index = replace(each.index, centre=each.index.centre + 1j * first)
            if top <= index.centre.imag < min(top + step, sized.height):
                yield Found(index, each.heat)


def _rounded_up(pixels: int) -> int:
    """The finder halves its picture three times."""
    return pixels + -pixels % 8


def _peaks(band: Image.Image) -> Iterator[Found]:
    [maps] = answer_of("finder", np.asarray(band).transpose(2, 0, 1)[None].astype(np.float32))
    heat = expit(maps[0])
    for row, column in np.argwhere((heat > _FAINT) & (heat == maximum_filter(heat, 3))):
        x, y, up_x, up_y, log_height, on_left = maps[1:, row, column].tolist()
        up = np.exp(complex(log_height, np.arctan2(up_y, up_x)))
        centre = FINDER_STRIDE * complex(column + x, row + y)
        yield Found(Index(centre, complex(up), float(expit(on_left))), float(heat[row, column]))
