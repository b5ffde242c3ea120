"""What a table and a phone do to a picture of cards: cloth, slant, light, blur and JPEG."""

import io

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

Size = tuple[int, int]


def table_top(size: Size, clutter: list[Image.Image], rng: Generator) -> Image.Image:
    """Cloth, wood, cork or a white desk, at times with other things on it."""
    colour = rng.uniform(10, 250) * rng.uniform(rng.choice((0.2, 0.6, 0.9)), 1, 3)
    grain = (max(2, int(side / rng.choice((1.5, 3, 8, 60)))) for side in size)
    texture = 1 + rng.uniform(0, 0.35) * (_mottle(size, tuple(grain), rng) - 0.5) * 2
    table = Image.fromarray((colour * texture).clip(0, 255).astype(np.uint8))
    pen = ImageDraw.Draw(table)
    for _ in range(rng.integers(14) * (rng.random() < 0.4)):
        corners = rng.uniform(0, size) + rng.normal(0, max(size) / 9, (4, 2))
        shade = tuple(rng.integers(0, 256, 3))
        if rng.random() < 0.5:
            pen.polygon(corners.ravel().tolist(), shade)
        elif rng.random() < 0.6:
            pen.line(corners.ravel().tolist(), shade, int(rng.integers(1, 6)))
        else:
            table.paste(clutter[rng.integers(len(clutter))], tuple(corners[0].astype(int)))
    return table


def slant(size: Size, most: float, rng: Generator) -> NDArray[np.float64]:
    """The projection of a camera tipped by up to `most` degrees, about the picture's centre."""
    tip, bearing = np.radians(most * rng.random()), rng.uniform(0, 2 * np.pi)
    cos, sin = np.cos(bearing), np.sin(bearing)
    turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    centre = np.array([[1, 0, size[0] / 2], [0, 1, size[1] / 2], [0, 0, 1]])
    tipped = np.array([[1, 0, 0], [0, np.cos(tip), 0], [0, np.sin(tip) / (1.2 * max(size)), 1]])
    return centre @ turn @ tipped @ turn.T @ np.linalg.inv(centre)


def photographed(scene: Image.Image, softness: float, rng: Generator) -> Image.Image:
    """`softness` is the largest radius of blur, in pixels."""
    size = scene.size
    light = rng.uniform(0.5, 1.1) * (1 - rng.uniform(0, 0.45) * _mottle(size, (3, 3), rng))
    if rng.random() < 0.5:
        light *= 1 - rng.uniform(0.15, 0.6) * _shadow(size, rng)
    pixels = np.asarray(scene, np.float32)
    if rng.random() < 0.4:
        glare = rng.uniform(0.1, 0.7) * _mottle(size, (5, 5), rng) ** 2
        glare *= 1 + rng.uniform(0, 0.8) * (_mottle(size, size, rng) - 0.5)  # a linen finish
        pixels = pixels + glare * (255 - pixels)
    grey = pixels[..., 1:2]
    pixels = grey + np.float32(rng.uniform(0.65, 1.1)) * (pixels - grey)
    warmth = rng.normal(0, 0.08)
    tint = np.array([1 + warmth, rng.normal(1, 0.02), 1 - warmth], np.float32)
    picture = _picture_of(pixels * (light * tint))
    picture = picture.filter(ImageFilter.GaussianBlur(float(softness) * rng.random() ** 2))
    if rng.random() < 0.4:
        picture = picture.filter(ImageFilter.UnsharpMask(2, int(rng.integers(40, 160)), 0))
    noise = rng.standard_normal((size[1], size[0], 1), np.float32) * rng.uniform(0, 6)
    saved = io.BytesIO()
    _picture_of(np.asarray(picture) + noise).save(saved, "JPEG", quality=int(rng.integers(45, 96)))
    return Image.open(saved).convert("RGB")


def _picture_of(pixels: NDArray[np.float32]) -> Image.Image:
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def _mottle(size: Size, patches: tuple[int, ...], rng: Generator) -> NDArray[np.float32]:
    coarse = Image.fromarray(rng.integers(0, 256, patches[::-1], np.uint8))
    return np.asarray(coarse.resize(size, Image.Resampling.BILINEAR), np.float32)[..., None] / 255


def _shadow(size: Size, rng: Generator) -> NDArray[np.float32]:
    """Of a hand, or of the phone."""
    shape = Image.new("L", (96, 96))
    ImageDraw.Draw(shape).polygon(rng.uniform(-30, 126, 10).tolist(), 255)
    shape = shape.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 4)))
    return np.asarray(shape.resize(size, Image.Resampling.BILINEAR), np.float32)[..., None] / 255
