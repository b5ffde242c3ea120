"""A reading drawn on its pictures: a line along each row, and a name above each index."""

import io
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from rifflelab.collect.photo.sightings import Rows

_SURE, _DOUBTFUL = "#00653f", "#c43e00"


def marked(pictures: Sequence[Image.Image], rows: Rows) -> Image.Image:
    """One below another."""
    size = (max(each.width for each in pictures), sum(each.height for each in pictures))
    sheet, top = Image.new("RGB", size, "white"), 0
    for number, picture in enumerate(pictures):
        sheet.paste(_with_marks(picture, number, rows), (0, top))
        top += picture.height
    return sheet


def _with_marks(picture: Image.Image, number: int, rows: Rows) -> Image.Image:
    picture = picture.copy()
    pen = ImageDraw.Draw(picture)

    def in_pixels(x: float, y: float) -> complex:
        return complex(x * picture.width, y * picture.height)

    for row_number, row in enumerate(rows, 1):
        here = [seen for seen in row if seen.picture == number]
        labels = [in_pixels(seen.x, seen.y) + 0.85 * in_pixels(*seen.up) for seen in here]
        pen.line([(at.real, at.imag) for at in labels], _SURE, 2)
        for seen, at in zip(here, labels, strict=True):
            up = in_pixels(*seen.up)
            font = ImageFont.load_default(max(11, 0.3 * abs(up)))
            texts = {at: seen.card if seen.sure else f"{seen.card}?"}
            if seen is row[0]:
                texts[at + 0.5 * up] = f"row {row_number}"
            for place, text in texts.items():
                middle = (place.real, place.imag)
                box = pen.textbbox(middle, text, font, "mm", stroke_width=2)
                pen.rounded_rectangle(box, 3, _SURE if seen.sure else _DOUBTFUL)
                pen.text(middle, text, "white", font, "mm")
    return picture


def saved_as(picture: Image.Image, suffix: str) -> bytes:
    """Without the camera's tags, which say where it was taken."""
    saved = io.BytesIO()
    picture.save(
        saved, Image.registered_extensions()[suffix.lower()], quality=85, exif=b"", xmp=b""
    )
    return saved.getvalue()
