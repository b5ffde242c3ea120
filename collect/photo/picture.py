"""A picture's bytes as upright pixels, and what is wrong with one that cannot be read."""

import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from rifflelab.collect.files import file_bytes
from rifflelab.collect.photo.limits import (
    MOST_MEGAPIXELS,
    MOST_PICTURE_BYTES,
    SAVE_IT_SMALLER,
    TOO_MANY_BYTES,
)
from rifflelab.models.refusal import Message, Refusal

_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP")
_SIDE_TO_JUDGE_AT = 1000
_WIDE_GAP = 12
_LEAST_CONTRAST = 25
_LEAST_SHARPNESS = 0.3

register_heif_opener()


def picture_at(path: Path) -> Image.Image:
    return upright_picture(file_bytes(path, Message(TOO_MANY_BYTES, SAVE_IT_SMALLER)))


def upright_picture(data: bytes) -> Image.Image:
    """Its size is checked from the header, before any pixel is decoded."""
    if len(data) > MOST_PICTURE_BYTES:
        raise Refusal(TOO_MANY_BYTES, SAVE_IT_SMALLER)
    try:
        # Pillow warns of sizes that are refused here, and of tags that do not matter.
        with warnings.catch_warnings(action="ignore"):
            picture: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if picture.width * picture.height > MOST_MEGAPIXELS * 10**6:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(picture, in_place=True)
            return picture if picture.mode == "RGB" else picture.convert("RGB")
    except Image.DecompressionBombError:
        cause = f"The picture has over {MOST_MEGAPIXELS} megapixels, which is the limit."
        raise Refusal(cause, SAVE_IT_SMALLER) from None
    except UnidentifiedImageError:
        cause = "It is not a JPEG, PNG, HEIC or WebP picture."
        raise Refusal(cause, "Save it as one of those.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        cause = "The picture is damaged or cut short."
        raise Refusal(cause, "Copy it from the camera again, or take another.") from None


def resized(picture: Image.Image, factor: float) -> Image.Image:
    size = (max(1, round(picture.width * factor)), max(1, round(picture.height * factor)))
    return picture.resize(size, Image.Resampling.BICUBIC, reducing_gap=1)


def no_larger_than(picture: Image.Image, side: int) -> Image.Image:
    return resized(picture, min(1, side / max(picture.size)))


def is_blurred(picture: Image.Image) -> bool:
    """A sharp edge makes most of its step within one pixel. A shaken one does not, in some way."""
    grey = np.asarray(no_larger_than(picture, _SIDE_TO_JUDGE_AT).convert("L"), np.int16)
    for lines in (each for each in (grey, grey.T) if len(each) > _WIDE_GAP):
        near, far = (np.quantile(abs(lines[gap:] - lines[:-gap]), 0.999) for gap in (1, _WIDE_GAP))
        if far > _LEAST_CONTRAST and near < _LEAST_SHARPNESS * far:
            return True
    return False
