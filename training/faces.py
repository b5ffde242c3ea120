"""A deck's design, and the face of each card in it. Lengths are in card widths."""

from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw
from stock import Masks, PrintedDeck, Stock

from rifflelab.models.card import Card, is_joker

T = TypeVar("T")
Colour = tuple[int, ...]
Box = tuple[float, float, float, float]

# Each pip's column (-1, 0 or 1) and its share of the way down.
_CORNERS = [(side, down) for side in (-1, 1) for down in (0, 1)]
_SIX = [*_CORNERS, (-1, 0.5), (1, 0.5)]
_EIGHT = [*_CORNERS, *((side, down) for side in (-1, 1) for down in (1 / 3, 2 / 3))]
_PIPS = {
    "A": [(0, 0.5)],
    "2": [(0, 0), (0, 1)],
    "3": [(0, 0), (0, 0.5), (0, 1)],
    "4": _CORNERS,
    "5": [*_CORNERS, (0, 0.5)],
    "6": _SIX,
    "7": [*_SIX, (0, 0.25)],
    "8": [*_SIX, (0, 0.25), (0, 0.75)],
    "9": [*_EIGHT, (0, 0.5)],
    "10": [*_EIGHT, (0, 1 / 6), (0, 5 / 6)],
}


@dataclass(frozen=True)
class Design:
    length: float
    index_box: Box
    four_corners: bool
    rank_share: float
    """Of the index's height."""
    suit_share: float
    ten_width: float
    pip_size: float
    pip_gap: float
    framed: bool
    paper: Colour
    inks: dict[str, Colour]
    ranks: Masks
    suits: Masks
    letters: Masks
    courts: list[Image.Image]
    printed: PrintedDeck | None = None

    @property
    def index_height(self) -> float:
        return self.index_box[3] - self.index_box[1]


def any_of(choices: list[T], rng: Generator) -> T:
    return choices[rng.integers(len(choices))]


def random_design(stock: Stock, rng: Generator, printed_share: float) -> Design:
    jumbo = rng.random() < 0.2
    height = rng.uniform(0.36, 0.52) if jumbo else rng.uniform(0.21, 0.33)
    left, top = rng.uniform(0.02, 0.06), rng.uniform(0.035, 0.085)
    rank_share = rng.uniform(0.44, 0.6)
    red = tuple(rng.integers((140, 0, 0), (245, 55, 65)))
    black = tuple(rng.integers(0, 40) + rng.integers(0, 14, 3))
    inks = {"S": black, "H": red, "D": red, "C": black}
    if rng.random() < 0.08:
        inks["C"] = tuple(rng.integers((0, 100, 20), (60, 160, 100)))
        inks["D"] = tuple(rng.integers((0, 40, 150), (50, 120, 230)))
    design = Design(
        length=rng.uniform(1.38, 1.56),
        index_box=(left, top, left + height * rng.triangular(0.26, 0.36, 0.56), top + height),
        four_corners=rng.random() < 0.25,
        rank_share=rank_share,
        suit_share=1 - rank_share - rng.triangular(0.02, 0.07, 0.2),
        ten_width=rng.triangular(1, 1.1, 1.9),
        pip_size=rng.uniform(0.11, 0.17) if jumbo else rng.uniform(0.16, 0.25),
        pip_gap=rng.uniform(0.01, 0.07),
        framed=jumbo and rng.random() < 0.6,
        paper=tuple(rng.integers((240, 238, 226), 256)),
        inks=inks,
        ranks=any_of(stock.ranks, rng),
        suits=any_of(stock.suits, rng),
        letters=any_of(stock.letters, rng),
        courts=stock.courts,
    )
    if rng.random() >= printed_share:
        return design
    deck = any_of(stock.decks, rng)
    box = np.multiply(deck.index_box, (1, design.length) * 2)
    return replace(design, printed=deck, index_box=tuple(box), four_corners=deck.four_corners)


def face_of(card: Card, design: Design, width: int, rng: Generator) -> Image.Image:
    size = (width, round(width * design.length))
    if design.printed and not is_joker(card):
        return design.printed.faces[card].resize(size, Image.Resampling.BILINEAR)
    face = Image.new("RGB", size, design.paper)
    _draw_middle(face, card, design, rng)
    left, top, right, bottom = design.index_box
    corner = Image.new("L", size)
    ink = design.inks[any_of(["S", "H"], rng) if is_joker(card) else card[-1]]
    if is_joker(card):
        marks = _joker_marks(design, rng)
    else:
        rank, suit = design.ranks[card[:-1]], design.suits[card[-1]]
        usual = design.ranks["8"]
        stretch = (rank.width / usual.width) ** 0.5
        across = (right - left) * (design.ten_width if card[0] == "1" else min(stretch, 1.2))
        deep = design.rank_share * design.index_height * min(rank.height / usual.height, 1.12)
        tall = design.suit_share * design.index_height
        wide = min(tall * suit.width / suit.height, 1.1 * (right - left))
        marks = [(rank, top, across, deep), (suit, bottom - tall, wide, tall)]
    middle = (left + right) / 2
    for x in (middle, 1 - middle)[: 1 + design.four_corners]:
        for mask, y, across, down in marks:
            inside = np.clip(x, across / 2 + 0.015, 0.985 - across / 2)
            _stamp(corner, mask, 255, complex(inside, y + down / 2), complex(across, down))
    face.paste(ink, mask=corner)
    face.paste(ink, mask=corner.transpose(Image.Transpose.ROTATE_180))
    return face


def _joker_marks(design: Design, rng: Generator) -> list[tuple[Image.Image, float, float, float]]:
    """JOKER down the edge, a star, or a J above a star: each mark, its top and its size."""
    left, top, right, _ = design.index_box
    across, kind = right - left, rng.random()
    if kind < 0.65:
        step = design.index_height * rng.uniform(0.26, 0.45)
        wide = min(across, step * rng.uniform(0.7, 1.1))
        return [
            (design.letters[c], top + n * step, wide, 0.82 * step) for n, c in enumerate("JOKER")
        ]
    star, ringed = Image.new("L", (96, 96)), rng.random() < 0.5
    points = [48 + 48j + (44, 18)[n % 2] * np.exp(np.pi * 1j * (n / 5 - 0.5)) for n in range(10)]
    pen, solid = ImageDraw.Draw(star), ringed and rng.random() < 0.5
    if ringed:
        pen.ellipse((0, 0, 95, 95), 255 * solid, 255, 7)
    pen.polygon([(point.real, point.imag) for point in points], 255 * (not solid))
    if kind < 0.88:
        return [(star, top, 1.15 * across, 1.15 * across)]
    deep = design.rank_share * design.index_height
    return [(design.ranks["J"], top, across, deep), (star, top + 1.1 * deep, across, across)]


def _draw_middle(face: Image.Image, card: Card, design: Design, rng: Generator) -> None:
    inset = min(design.index_box[2] + design.pip_gap, 0.34)
    margin = design.index_box[1] + 0.04 + design.pip_gap
    frame = [round(face.width * v) for v in (inset, margin, 1 - inset, design.length - margin)]
    pen, pips = ImageDraw.Draw(face), _PIPS.get(card[:-1])
    if pips is None:
        court = any_of(design.courts, rng)
        face.paste(court.resize((frame[2] - frame[0], frame[3] - frame[1])), frame[:2])
        pips = [] if is_joker(card) else [(-1, 0), (1, 1)]
    if design.framed or (card[0] in "JQK" and design.pip_gap < 0.055):
        pen.rectangle(frame, None, design.inks["S"], max(1, face.width // 170))
    size = design.pip_size
    for side, down in pips:
        x = 0.5 + side * max(0.5 - inset - 0.45 * size, 0.5 * size)
        y = margin + 0.6 * size + down * (design.length - 2 * margin - 1.2 * size)
        pip = design.suits[card[-1]]
        pip = pip.transpose(Image.Transpose.ROTATE_180) if down > 0.5 else pip
        _stamp(face, pip, design.inks[card[-1]], complex(x, y), complex(0.87 * size, size))


def _stamp(
    face: Image.Image, mask: Image.Image, ink: Colour | int, centre: complex, size: complex
) -> None:
    size, corner = size * face.width, (centre - size / 2) * face.width
    pixels = (max(1, round(size.real)), max(1, round(size.imag)))
    sized = mask.resize(pixels, Image.Resampling.BILINEAR)
    face.paste(ink, (round(corner.real), round(corner.imag)), sized)
