"""A folder of pictures as a chain of deck orders, which is then imported as a typed one is."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rifflelab.collect.importing.folders import File
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.photo.checking import Expected, Photographed
from rifflelab.collect.photo.limits import is_picture
from rifflelab.collect.photo.sightings import joined, typed
from rifflelab.models.card import Deck
from rifflelab.models.refusal import Give, Refusal
from rifflelab.workflows.recording.expecting import expected_of

Check = Callable[[Photographed, Sequence[Path]], Deck]
"""Shows the reading of these pictures, and returns the order that the user makes of it."""


def chains_among(files: Sequence[File]) -> dict[Path, list[Path]]:
    """The pictures in each folder. One that only lies beside files of riffles is passed over."""
    has_others = any(not (is_picture(one.path) or one.is_of_another_kind) for one in files)
    chains = defaultdict(list)
    for file in files:
        if is_picture(file.path) and not (has_others and file.folder):
            chains[file.path.absolute().parent].append(file.path)
    return chains


def with_chains_read(
    files: Sequence[File], options: EntryOptions, shuffler: str | None, check: Check
) -> list[File]:
    """Each folder's pictures give way to one file of orders, called after the folder."""
    chains = chains_among(files)
    if len(chains) == 1 and not shuffler:
        raise Refusal("Whose riffles are in the pictures?", Give("shuffler", "WHO"))
    others = [one for one in files if not (is_picture(one.path) or one.is_of_another_kind)]
    for folder, paths in chains.items():
        lines = (typed(order, options.read) for order in _orders_in(paths, options, check))
        others.append(File(folder, uploaded="\n\n".join(lines).encode()))
    return others


def _orders_in(paths: Sequence[Path], options: EntryOptions, check: Check) -> Iterator[Deck]:
    from rifflelab.workflows.recording.photographing import scan

    riffles = options.riffles or 1
    expected = expected_of(options.but(riffles=riffles))
    readings = [(path, scan([path], expected)) for path in paths]
    while readings:
        path, deck = readings.pop(0)
        pictures = [path]
        while readings and _goes_on_in(readings[0][1], deck):
            path, more = readings.pop(0)
            deck = replace(deck, rows=joined(deck.rows, more.rows, expected.deck))
            pictures.append(path)
        deck = Photographed(joined([], deck.rows, expected.deck), expected)
        order = check(deck.with_jokers_fitted(), pictures)
        expected = Expected(order, riffles)
        yield order


def _goes_on_in(picture: Photographed, deck: Photographed) -> bool:
    """Whether a picture shows the rest of this deck, and not the deck after its next riffles."""
    new = set(picture.order).intersection(deck.missing)
    return 3 * len(new) > len(picture.order)
