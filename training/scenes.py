"""Cards laid on a table in rows and fans, with the truth about each index."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from camera import Size, photographed, slant, table_top
from faces import Design, face_of, random_design
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter
from stock import Stock

from rifflelab.collect.photo.indices import Index
from rifflelab.models.card import PACK, Card

Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class Laid:
    card: Card
    design: Design
    corner: complex
    """Its top left one, in pixels."""
    top_edge: complex


@dataclass(frozen=True)
class DrawnIndex:
    card: Card
    index: Index
    showing: float
    """The share of it that is neither covered nor out of the picture."""


@dataclass(frozen=True)
class Scene:
    picture: Image.Image
    indices: list[DrawnIndex]


def spread(
    cards: Sequence[Card],
    design: Design,
    start: complex,
    top_edge: complex,
    rng: Generator,
    *,
    steps: tuple[float, float],
    bend: float = 0.0,
    wobble: float = 0.02,
) -> list[Laid]:
    """A row, or with `bend` a fan. Each card lies a step further on, in card widths."""
    laid = []
    for card in cards:
        askew = top_edge * np.exp(1j * rng.normal(0, wobble))
        laid.append(Laid(card, design, start + top_edge * 1j * rng.normal(0, wobble), askew))
        step = rng.uniform(*steps)
        start += top_edge * step
        top_edge *= np.exp(1j * bend * step)
    return laid


def training_scene(stock: Stock, index_height: float, rng: Generator) -> Scene:
    """A patch of table, crowded with spreads of several designs at any angle."""
    side = round(13 * index_height)
    laid = []
    for _ in range(rng.integers(2, 5)):
        design = random_design(stock, rng, printed_share=0.15)
        width = index_height / design.index_height * rng.uniform(0.9, 1.1)
        top_edge = width * np.exp(2j * np.pi * rng.random())
        cards = list(rng.choice([*PACK, "JK", "JK"], rng.integers(5, 15)))
        least = design.index_box[2] * rng.uniform(0.7, 1.25)
        way = -1 if design.four_corners and rng.random() < 0.4 else 1
        steps = tuple(sorted((way * least, way * least * rng.uniform(1.3, 3.6))))
        middle = complex(*rng.uniform(0.2 * side, 0.8 * side, 2))
        start = middle - top_edge * (len(cards) * sum(steps) / 4 + (way < 0) + 0.3j)
        bend, wobble = rng.uniform(0, 0.9) * rng.integers(2), rng.choice((0.01, 0.025, 0.07))
        laid += spread(cards, design, start, top_edge, rng, steps=steps, bend=bend, wobble=wobble)
    return scene_of(laid, (side, side), stock, rng, tip=42, softness=index_height / 26)


def table_of_rows(
    rows: Sequence[Sequence[Card]], design: Design, stock: Stock, size: Size, rng: Generator
) -> Scene:
    """A deck laid out as the manual asks: tidy rows, one below another, each index showing."""
    least = design.index_box[2] + 0.05
    steps, pitch = (least, least + 0.12), design.length + rng.uniform(0.1, 0.3)
    extent = complex(max(map(len, rows)) * (least + 0.08) + 1, len(rows) * pitch)
    width = rng.uniform(0.7, 0.82) * min(size[0] / extent.real, size[1] / extent.imag)
    top_edge = width * np.exp(1j * rng.normal(0, 0.04))
    laid = []
    for number, cards in enumerate(rows):
        indent = complex(rng.normal(0, 0.1), number * pitch)
        start = complex(*size) / 2 + top_edge * (indent - extent / 2)
        laid += spread(cards, design, start, top_edge, rng, steps=steps, bend=rng.normal(0, 0.015))
    return scene_of(laid, size, stock, rng, tip=25, softness=width * design.index_height / 45)


def scene_of(
    laid: Sequence[Laid], size: Size, stock: Stock, rng: Generator, *, tip: float, softness: float
) -> Scene:
    picture, camera = table_top(size, stock.courts, rng), slant(size, tip, rng)
    poses = [camera @ _pose(each) for each in laid]
    shade, blanks = rng.uniform(0.03, 0.75), {}
    # A card's edge may catch the light, or be printed.
    rim = rng.choice(["none", "white", "grey", "black"], p=(0.55, 0.3, 0.08, 0.07))
    for each, pose in zip(laid, poses, strict=True):
        # Drawn larger when small, so that turning it does not blur it.
        width = round(abs(each.top_edge) * (1.5 if abs(each.top_edge) < 130 else 1))
        key = (width, each.design.length)
        if key not in blanks:
            blanks[key] = _blank(width, each.design.length, shade, rng)
        face = face_of(each.card, each.design, width, rng)
        if rim == "white":
            face = face.point(lambda level: 0.86 * level)
        if rim != "none":
            edge = (0, 0, face.width - 1, face.height - 1)
            ImageDraw.Draw(face).rounded_rectangle(edge, width / 18, None, rim, 1 + width // 200)
        _lay(picture, face, blanks[key], pose)
    return Scene(photographed(picture, softness, rng), _indices(laid, poses, size))


def _pose(laid: Laid) -> Matrix:
    edge, corner = laid.top_edge, laid.corner
    return np.array(
        [[edge.real, -edge.imag, corner.real], [edge.imag, edge.real, corner.imag], [0, 0, 1]]
    )


def _projected(matrix: Matrix, places: NDArray[np.complex128]) -> NDArray[np.complex128]:
    x, y, depth = matrix @ np.stack([places.real, places.imag, np.ones(len(places))])
    return (x + 1j * y) / depth


def _blank(width: int, length: float, shade: float, rng: Generator) -> tuple[Image.Image, ...]:
    """A card's thin shadow, and the rounded shape of the card that lies on it."""
    size, margin = (width, round(width * length)), 3 + width // 40
    shape = Image.new("L", (2 * size[0], 2 * size[1]))
    ImageDraw.Draw(shape).rounded_rectangle((0, 0, *shape.size), width / 9, 255)
    shape = shape.reduce(2)
    dark = Image.new("L", (size[0] + 2 * margin, size[1] + 2 * margin))
    dark.paste(round(255 * shade), tuple(margin + rng.integers(-1, 2, 2) * (margin // 5)), shape)
    shadow = Image.new("RGBA", dark.size)
    shadow.putalpha(dark.filter(ImageFilter.GaussianBlur(margin * rng.uniform(0.15, 0.4))))
    return shadow, shape


def _lay(
    picture: Image.Image, face: Image.Image, blank: tuple[Image.Image, ...], pose: Matrix
) -> None:
    card, shape = blank[0].copy(), blank[1]
    margin = (card.width - face.width) // 2
    card.paste(face, (margin, margin), shape)
    pose = pose @ np.array([[1, 0, -margin], [0, 1, -margin], [0, 0, face.width]])
    corners = _projected(pose, np.array([0, card.width, 1j * card.height, complex(*card.size)]))
    left, right = np.clip((corners.real.min(), corners.real.max()), 0, picture.width).astype(int)
    top, bottom = np.clip((corners.imag.min(), corners.imag.max()), 0, picture.height).astype(int)
    if left < right and top < bottom:
        back = np.linalg.inv(pose) @ np.array([[1, 0, left], [0, 1, top], [0, 0, 1]])
        # Premultiplied as it stands, since the shadow is black.
        turned = Image.frombytes("RGBa", card.size, card.tobytes()).transform(
            (right - left, bottom - top),
            Image.Transform.PERSPECTIVE,
            (back / back[2, 2]).ravel()[:8].tolist(),
            Image.Resampling.BILINEAR,
        )
        picture.paste(turned, (left, top), turned)


def _indices(laid: Sequence[Laid], poses: Sequence[Matrix], size: Size) -> list[DrawnIndex]:
    """Each index is judged by a grid of points, which later cards cover."""
    marks, grids = [], []
    for number, (each, pose) in enumerate(zip(laid, poses, strict=True)):
        left, top, right, bottom = each.design.index_box
        grid = (np.linspace(left, right, 7)[:, None] + 1j * np.linspace(top, bottom, 5)).ravel()
        for on_left in (1, 0)[: 1 + each.design.four_corners]:
            upper = grid if on_left else 1 - grid.conjugate()
            for corner in (upper, complex(1, each.design.length) - upper):
                points = _projected(pose, corner)
                head, foot = points[15], points[19]
                marks.append((number, Index((head + foot) / 2, head - foot, on_left)))
                grids.append(points)
    points, owners = np.array(grids), np.array([number for number, _ in marks])
    showing = _within(points, complex(*size))
    for number, (each, pose) in enumerate(zip(laid, poses, strict=True)):
        on_card = _projected(np.linalg.inv(pose), points.ravel()).reshape(points.shape)
        showing &= ~(_within(on_card, complex(1, each.design.length)) & (owners < number)[:, None])
    return [
        DrawnIndex(str(laid[number].card), index, share)
        for (number, index), share in zip(marks, showing.mean(axis=1), strict=True)
        if share
    ]


def _within(places: NDArray[np.complex128], far: complex) -> NDArray[np.bool_]:
    return (
        (places.real > 0) & (places.imag > 0) & (places.real < far.real) & (places.imag < far.imag)
    )
