"""Endless batches for each network. Drawing is dear, so a scene is kept and used several times."""

from collections import deque
from collections.abc import Iterator

import numpy as np
from faces import any_of
from numpy.random import Generator
from numpy.typing import NDArray
from scenes import Scene, training_scene
from stock import Stock

from rifflelab.collect.photo.indices import FINDER_STRIDE, JOKER, NOTHING, Index, upright_crops
from rifflelab.models.card import RANKS, SUITS, is_joker

Batch = tuple[NDArray[np.generic], NDArray[np.generic]]

_READABLE, _GLIMPSED = 0.35, 0.1
_PATCH = 128


def finder_batches(stock: Stock, rng: Generator) -> Iterator[Batch]:
    kept = deque(maxlen=1500)
    while True:
        for _ in range(1 if kept else 100):
            scene = training_scene(stock, np.exp(rng.uniform(np.log(17), np.log(44))), rng)
            kept.append((scene, _true_maps(scene)))
        pictures, truths = zip(*(_patch(*any_of(kept, rng), rng) for _ in range(20)), strict=True)
        yield np.array(pictures, np.float32), np.array(truths)


def _true_maps(scene: Scene) -> NDArray[np.float32]:
    squares = np.arange(scene.picture.width // FINDER_STRIDE)
    places = squares + 1j * squares[:, None]
    maps = np.zeros((8, *places.shape), np.float32)
    maps[7] = 1
    for drawn in scene.indices:
        index, centre = drawn.index, drawn.index.centre / FINDER_STRIDE
        own = complex(np.floor(centre.real), np.floor(centre.imag))
        away = index.offset_of(index.centre + (places - own) * FINDER_STRIDE)
        if drawn.showing < _READABLE:
            maps[7, (abs(away) < 0.3) & (drawn.showing > _GLIMPSED)] = 0
            continue
        heat = np.exp(-((away.real / 0.11) ** 2 + (away.imag / 0.16) ** 2) / 2)
        nearest, offset, up = heat > maps[0], centre - places, index.up / index.height
        values = (heat, offset.real, offset.imag, up.real, up.imag, np.log(index.height))
        for layer, value in zip(maps, (*values, index.on_left), strict=False):
            np.copyto(layer, value, where=nearest)
    return maps


def _patch(scene: Scene, maps: NDArray[np.float32], rng: Generator) -> Batch:
    """A square of the scene, most often with an index in it, turned by some right angles."""
    squares, side = _PATCH // FINDER_STRIDE, len(maps[0])
    corner = rng.integers(0, side - squares + 1, 2)
    if scene.indices and rng.random() < 0.7:
        centre = any_of(scene.indices, rng).index.centre / FINDER_STRIDE
        corner = (np.array([centre.real, centre.imag]) - squares * rng.random(2)).astype(int)
    x, y = corner.clip(0, side - squares)
    picture = scene.picture.crop(tuple(FINDER_STRIDE * np.array([x, y, x + squares, y + squares])))
    pixels, truth = (
        np.asarray(picture).transpose(2, 0, 1),
        maps[:, y : y + squares, x : x + squares],
    )
    for _ in range(rng.integers(4)):
        pixels, truth = np.rot90(pixels, axes=(1, 2)), np.rot90(truth, axes=(1, 2)).copy()
        truth[1:5] = np.stack([truth[2], 1 - truth[1], truth[4], -truth[3]])
    return pixels * (rng.uniform(0.75, 1.1) * rng.uniform(0.93, 1.07, (3, 1, 1))), truth


def namer_batches(stock: Stock, rng: Generator) -> Iterator[Batch]:
    kept = deque(maxlen=1500)
    while True:
        for _ in range(1 if kept else 100):
            scene = training_scene(stock, np.exp(rng.uniform(np.log(20), np.log(52))), rng)
            if any(drawn.showing >= _READABLE for drawn in scene.indices):
                kept.append(scene)
        crops, truths = [], []
        for scene in (any_of(kept, rng) for _ in range(40)):
            indices, answers = zip(*(_example(scene, rng) for _ in range(4)), strict=True)
            crops.append(upright_crops(scene.picture, indices))
            truths += answers
        yield np.concatenate(crops), np.array(truths)


def _example(scene: Scene, rng: Generator) -> tuple[Index, tuple[int, int]]:
    """An index as the finder might place it, or something that it might take for one."""
    readable = [drawn for drawn in scene.indices if drawn.showing >= _READABLE]
    drawn = any_of(readable, rng)
    centre, up = drawn.index.centre, drawn.index.up
    if rng.random() < 0.22:
        return _decoy(scene, drawn.index, rng), (NOTHING, 0)
    place = centre + up * complex(rng.normal(0, 0.05), rng.normal(0, 0.035))
    index = Index(place, up * np.exp(complex(rng.normal(0, 0.1), rng.normal(0, 0.1))))
    if is_joker(drawn.card):
        return index, (JOKER, 0)
    return index, (RANKS.index(drawn.card[:-1]), SUITS.index(drawn.card[-1]))


def _decoy(scene: Scene, near: Index, rng: Generator) -> Index:
    """An index taken askew, or more often some other ink on a card: a pip, or part of a picture."""
    is_askew = rng.random() < 0.3
    while True:
        away = rng.normal(0, 0.3, 2) if is_askew else rng.uniform((-1.5, -1), (3.5, 4))
        place = near.centre + near.up * 1j * complex(*away)
        turn = np.pi / 2 * rng.choice((0, 0, 1, 2, 2, 3)) + rng.normal(0, 0.3)
        decoy = Index(place, near.up * np.exp(complex(rng.normal(0, 0.25), turn)))
        around = scene.picture.crop(
            (place.real - 4, place.imag - 4, place.real + 4, place.imag + 4)
        )
        darkest, lightest = around.getchannel("G").getextrema()
        has_ink = darkest < 0.6 * lightest
        is_an_index = any(_alike(decoy, one.index) for one in scene.indices if one.showing > 0.2)
        if not is_an_index and (has_ink or rng.random() < 0.04):
            return decoy


def _alike(one: Index, other: Index) -> bool:
    away, turn = other.offset_of(one.centre), abs(np.angle(one.up / other.up))
    return abs(away.real) < 0.22 and abs(away.imag) < 0.3 and turn < 0.9
