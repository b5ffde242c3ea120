"""A folder of pictures as a chain of deck orders, which is then imported as a typed one is."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from rifflelab.collect.importing.folders import File, with_numbers_in_order
from rifflelab.collect.notation.orders import order_as_typed
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.photo.checking import Expected, Photographed
from rifflelab.collect.photo.limits import is_picture
from rifflelab.collect.photo.sightings import Rows, joined, order_of
from rifflelab.models.card import Deck
from rifflelab.models.refusal import Give, Refusal
from rifflelab.models.shuffles import RIFFLE
from rifflelab.workflows.recording.expecting import expected_of

Check = Callable[[Photographed, Sequence[Path]], Deck | None]
"""Shows the reading of these pictures, and returns the whole order that it is, or none."""

# One riffle parts about half of all neighbours, and a clumpy one a third.
_NEIGHBOURS_KEPT = 0.85


def chains_among(files: Sequence[File]) -> dict[Path, list[Path]]:
    """The pictures in each folder. One that only lies beside files of riffles is passed over."""
    chains, are_alone = defaultdict(list), not _without_pictures(files)
    for file in files:
        if is_picture(file.path) and (are_alone or not file.folder):
            chains[file.path.absolute().parent].append(file.path)
    return {folder: sorted(paths, key=with_numbers_in_order) for folder, paths in chains.items()}


def with_chains_read(
    files: Sequence[File], options: EntryOptions, shuffler: str | None, check: Check
) -> list[File]:
    """Each folder's pictures give way to one file of orders, called after the folder."""
    chains = chains_among(files)
    if not shuffler and len(chains) == 1:
        raise Refusal("Whose riffles are in the pictures?", Give("shuffler", "WHO"))
    if not shuffler and len({folder.name.casefold() for folder in chains}) < len(chains):
        raise Refusal(
            "Folders of pictures have the same name, so it cannot be told whose they are.",
            Give("shuffler", "WHO", then="with one folder at a time"),
        )
    texts = {folder: "\n\n".join(_lines(paths, options, check)) for folder, paths in chains.items()}
    return _without_pictures(files) + [File(at, text.encode()) for at, text in texts.items()]


def _without_pictures(files: Sequence[File]) -> list[File]:
    return [one for one in files if not (is_picture(one.path) or one.is_of_another_kind)]


def _lines(paths: Sequence[Path], options: EntryOptions, check: Check) -> Iterator[str]:
    """An order that does not follow from the one before only starts the next."""
    riffles = options.riffles or 1
    expected, steps = expected_of(options.but(riffles=riffles)), 0
    expected = replace(expected, shuffle=options.shuffle or RIFFLE)
    for rows, pictures in _decks_in(paths, expected):
        if expected.riffles and order_of(rows) == expected.deck:
            continue  # a second picture of the same order
        read = Photographed(joined([], rows, expected.deck), expected).with_jokers_fitted()
        if (order := check(read, pictures)) is None:
            expected = replace(expected, riffles=None)
            continue
        follows = bool(expected.riffles) and not expected.fault_in(order)
        yield "start: " * (not follows) + order_as_typed(order, options.read)
        expected, steps = Expected.after(order, riffles, options.shuffle), steps + follows
    if not steps:
        raise Refusal(
            "No picture shows a deck that was shuffled from a known order.",
            Give("start", when="If the first was riffled from one"),
            Give("riffles", when="If there were more between pictures"),
            Give("shuffle", when="If it was another shuffle"),
            place=paths[0].parent,
        )


def _decks_in(paths: Sequence[Path], expected: Expected) -> list[tuple[Rows, list[Path]]]:
    """All are read before any is asked about, so that a bad picture wastes no answers."""
    from rifflelab.workflows.recording.photographing import scan

    decks: list[tuple[Rows, list[Path]]] = []
    for path in paths:
        rows, pictures = scan([path], expected).rows, [path]
        if decks and _is_more_of(decks[-1][0], rows, expected):
            earlier, before = decks.pop()
            later = [[replace(seen, picture=len(before)) for seen in row] for row in rows]
            rows, pictures = joined(earlier, later, expected.deck), [*before, path]
        decks.append((rows, pictures))
    return decks


def _is_more_of(deck: Rows, picture: Rows, expected: Expected) -> bool:
    """It has cards that the deck lacked, and any that they share have not been riffled.

    A packet shuffle parts few neighbours, so there a picture of nearly every card is a new deck.
    """
    is_nearly_whole = len(order_of(picture)) >= _NEIGHBOURS_KEPT * len(expected.deck)
    if is_nearly_whole and expected.shuffle != RIFFLE:
        return False
    known, neighbours = set(order_of(deck)), set(pairwise(order_of(deck)))
    shared = [pair for row in picture for pair in pairwise(order_of([row])) if known >= set(pair)]
    kept = sum(pair in neighbours for pair in shared)
    return not known.issuperset(order_of(picture)) and kept >= _NEIGHBOURS_KEPT * len(shared)
