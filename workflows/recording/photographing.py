"""Pictures of a deck, read against what is expected of it. Nothing here stores or keeps one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image

from rifflelab.collect.photo.checking import Expected, Photographed
from rifflelab.collect.photo.picture import no_larger_than, picture_bytes, upright_picture
from rifflelab.collect.photo.scan import rows_in
from rifflelab.collect.photo.sightings import joined
from rifflelab.models.refusal import Refusal

_SIDE_TO_SHOW = 1800


def with_picture(
    so_far: Photographed, data: bytes, number: int
) -> tuple[Photographed, Image.Image]:
    """The reading with one more picture in it, and that picture, upright and at a size to show."""
    picture, deck = upright_picture(data), so_far.expected.deck
    rows = joined(so_far.rows, rows_in(picture, deck, number), deck)
    return replace(so_far, rows=rows).with_jokers_fitted(), no_larger_than(picture, _SIDE_TO_SHOW)


def with_files(
    so_far: Photographed, paths: Sequence[Path]
) -> tuple[Photographed, list[Image.Image]]:
    pictures = []
    for number, path in enumerate(paths):
        try:
            so_far, picture = with_picture(so_far, picture_bytes(path), number)
        except Refusal as refusal:
            raise refusal.at(path) from None
        pictures.append(picture)
    return so_far, pictures


def scan(paths: Sequence[Path], expected: Expected) -> Photographed:
    return with_files(Photographed([], expected), paths)[0]
