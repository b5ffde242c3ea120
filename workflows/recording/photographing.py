"""Pictures of a deck, read against what is expected of it. Nothing here stores or keeps one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image

from rifflelab.collect.photo.checking import Expected, Photographed
from rifflelab.collect.photo.picture import no_larger_than, picture_at, upright_picture
from rifflelab.collect.photo.scan import rows_in
from rifflelab.collect.photo.sightings import joined
from rifflelab.models.refusal import Refusal

_SIDE_TO_SHOW = 1800


def scan(paths: Sequence[Path], expected: Expected) -> Photographed:
    return with_files(Photographed([], expected), paths)


def with_files(so_far: Photographed, paths: Sequence[Path], first: int = 0) -> Photographed:
    """`first` is the number of pictures that are in the reading already."""
    for number, path in enumerate(paths, first):
        try:
            so_far = _with_picture(so_far, picture_at(path), number)
        except Refusal as refusal:
            raise refusal.at(path) from None
    return so_far


def with_upload(so_far: Photographed, data: bytes, number: int) -> tuple[Photographed, Image.Image]:
    """The reading with one more picture in it, and that picture at a size to show."""
    picture = upright_picture(data)
    return _with_picture(so_far, picture, number), no_larger_than(picture, _SIDE_TO_SHOW)


def pictures_to_show(paths: Sequence[Path]) -> list[Image.Image]:
    return [no_larger_than(picture_at(path), _SIDE_TO_SHOW) for path in paths]


def _with_picture(so_far: Photographed, picture: Image.Image, number: int) -> Photographed:
    deck = so_far.expected.deck
    rows = joined(so_far.rows, rows_in(picture, deck, number), deck)
    return replace(so_far, rows=rows).with_jokers_fitted()
