"""Which files are pictures, and how large one may be. Light enough for any command to import."""

from pathlib import PurePath

MOST_PICTURE_BYTES = 80_000_000
# What phones call 50 megapixels is a little more.
MOST_MEGAPIXELS = 52
TOO_MANY_BYTES = f"The picture is over {MOST_PICTURE_BYTES // 10**6} MB, which is the limit."
SAVE_IT_SMALLER = "Save it as a JPEG of about 12 megapixels, which is plenty."
_SUFFIXES = {".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp"}


def is_picture(path: PurePath) -> bool:
    return path.suffix.lower() in _SUFFIXES
