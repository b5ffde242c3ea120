"""Ranks and suits drawn by formula, never twice alike.

Card makers draw their own ranks, in even strokes with square bowls and slab feet, and few fonts
look like them. Points are complex numbers in the unit square, with y downwards.
"""

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

Stroke = list[complex]


def stroked_ranks(rng: Generator) -> dict[str, Image.Image]:
    """One deck's thirteen ranks, as masks."""
    weight, width = int(rng.integers(7, 19)), rng.uniform(42, 66)
    masks = {}
    for rank, strokes in _skeletons(rng).items():
        mask = Image.new("L", (130, 140))
        pen = ImageDraw.Draw(mask)
        for stroke in strokes:
            points = [(25 + width * point.real, 18 + 96 * point.imag) for point in stroke]
            pen.line(points, 255, weight, joint="curve")
        masks[rank] = mask.crop(mask.getbbox())
    return masks


def _skeletons(rng: Generator) -> dict[str, list[Stroke]]:
    roundness, bowl, waist = rng.uniform(0.55, 1), rng.uniform(0.2, 0.32), rng.uniform(0.42, 0.5)
    slab = rng.uniform(0.13, 0.24) * (rng.random() < 0.7)

    def arc(x: float, y: float, across: float, down: float, start: float, end: float) -> Stroke:
        angles = np.radians(np.linspace(start, end, 28))
        cos, sin = (np.sign(v) * abs(v) ** roundness for v in (np.cos(angles), np.sin(angles)))
        return list(x + across * cos + 1j * (y + down * sin))

    def feet(*places: complex) -> list[Stroke]:
        return [[place - slab, place + slab] for place in places if slab]

    def either(*forms: list[Stroke]) -> list[Stroke]:
        return forms[rng.integers(len(forms))]

    belly, curl = (1 + waist) / 2, rng.uniform(-25, 20)
    loop = arc(0.5, 0.69, 0.45, 0.31, 0, 360)
    six = either(
        [loop, [0.05 + 0.69j, *arc(0.5, bowl, 0.45, bowl, 180, 335 + curl)]],
        [loop, [0.05 + 0.69j, *arc(0.75, 0.55, 0.7, 0.55, 180, 272)]],
    )
    ring = arc(0.5, 0.48, 0.45, 0.48, 0, 360)
    ticks = 0.8j * slab
    return {
        "A": [[1j, 0.5, 1 + 1j], [0.17 + 0.68j, 0.83 + 0.68j], *feet(1j, 1 + 1j)],
        "2": [
            [
                *arc(0.5, bowl, 0.43, bowl, 175 + curl, 395),
                *either([[0.25 + 0.64j, 0.07 + 0.8j]], [[]])[0],
                *(0.05 + 1j, 0.95 + 1j, 0.95 + 1j - ticks),
            ]
        ],
        "3": either(
            [
                arc(0.48, waist / 2, 0.42, waist / 2, 195 + curl, 455),
                arc(0.5, belly, 0.45, 1 - belly, 265, 525 - curl),
            ],
            [[0.08 + ticks, 0.08, 0.9, *arc(0.5, 0.7, 0.45, 0.3, 255, 525 - curl)]],
        ),
        "4": [[0.75 + 1j, 0.75, -0.03 + 0.7j, 1.05 + 0.7j], *feet(0.75 + 1j)],
        "5": [[0.9, 0.13, *arc(0.5, 0.68, 0.45, 0.32, 210, 520 - curl)]],
        "6": six,
        "7": [
            [0.05 + ticks, 0.05, 0.95, rng.uniform(0.5, 0.66) + 0.5j, 0.38 + 1j],
            *either([], [], feet(0.38 + 1j)),
        ],
        "8": [
            arc(0.5, waist / 2, 0.39, waist / 2, 0, 360),
            arc(0.5, belly, 0.46, 1 - belly, 0, 360),
        ],
        "9": [[1 + 1j - point for point in stroke] for stroke in six],
        "10": [
            *either([[-0.1, -0.1 + 1j]], [[-0.1, -0.1 + 1j]], [[-0.3 + 0.15j, -0.1, -0.1 + 1j]]),
            arc(0.72, 0.5, rng.uniform(0.3, 0.42), 0.5, 0, 360),
        ],
        "J": [[0.78, *arc(0.42, 0.76, 0.36, 0.24, 0, 185 + curl)], *feet(0.78)],
        "Q": either(
            [ring, [0.5 + 0.68j, 1.05 + 1.05j]],
            [ring, [-0.1 + 0.72j, 0.3 + 0.66j, 0.6 + 0.76j, 0.85 + 1.02j, 1.1 + 1j]],
            [ring, [0.45 + 0.8j, 0.62 + 1.08j, 1 + 1.1j]],
        ),
        "K": [
            [0.12, 0.12 + 1j],
            [0.88, 0.12 + 0.62j],
            [0.4 + 0.4j, 0.9 + 1j],
            *feet(0.12, 0.12 + 1j, 0.88, 0.9 + 1j),
        ],
    }


def drawn_suits(rng: Generator) -> dict[str, Image.Image]:
    """One deck's four suits, as masks."""
    turn = np.linspace(0, 2 * np.pi, 80)
    heart = 0.5 + 0.5 * np.sign(np.sin(turn)) * abs(np.sin(turn)) ** rng.uniform(1.7, 3)
    depth = -(13 * np.cos(turn) - 5 * np.cos(2 * turn) - 2 * np.cos(3 * turn) - np.cos(4 * turn))
    heart = heart + 1j * (depth + 12) / 29
    pinch = rng.uniform(2, 2.7)
    cos, sin = (np.sign(v) * abs(v) ** pinch for v in (np.cos(turn), np.sin(turn)))
    foot, leaf = rng.uniform(0.09, 0.24), rng.uniform(0.21, 0.26)
    stem = np.array([0.4j, -0.04 + 0.82j, -foot + 1j, foot + 1j, 0.04 + 0.82j]) + 0.5
    leaves = [0.5 + leaf * 1j, leaf + 0.58j, 1 - leaf + 0.58j]
    outlines = {
        "H": [heart],
        "D": [0.5 + 0.5j + (cos + 1j * sin) / 2],
        "S": [heart.real + 1j * (1 - heart.imag) * rng.uniform(0.76, 0.88), stem],
        "C": [
            *(centre + leaf * np.exp(1j * turn) for centre in leaves),
            0.5 + 0.5j + rng.uniform(0.07, 0.14) * np.exp(1j * turn),
            stem,
        ],
    }
    masks = {suit: Image.new("L", (96, 96)) for suit in outlines}
    for suit, mask in masks.items():
        for outline in outlines[suit]:
            ImageDraw.Draw(mask).polygon([(95 * p.real, 95 * p.imag) for p in outline], 255)
    return masks
