"""`scan`: what a picture of a deck says."""

from pathlib import Path

from rifflelab.cli.options import AsJson, argument, flag
from rifflelab.cli.output import answer
from rifflelab.models.refusal import Give, Message, Refusal, RunCommand
from rifflelab.models.user_files import checked_target, user_path, write


def scan(
    images: list[Path] = argument(
        "IMAGE", "JPEG, PNG or HEIC pictures of one deck, spread face up.", required=True
    ),
    cards: int | None = flag("N", "The deck's size, if it is short or has jokers."),
    start: str | None = flag("ORDER", "The order before, which says what cards the deck has."),
    riffles: int | None = flag("N", "Riffles since that order, to say where a hidden card may be."),
    draw: Path | None = flag("FILE", "Draw the reading on the picture, in this .jpg or .png."),
    as_json: AsJson = False,
) -> None:
    """Read the order of a deck from pictures of it, and store nothing.

    Spread the deck face up from left to right, in a few rows, with each card's corner showing.
    """
    from rifflelab.collect.options import EntryOptions
    from rifflelab.collect.photo.checking import Photographed
    from rifflelab.report.blocks.page import Note
    from rifflelab.report.recording.marked_pictures import marked, saved_as
    from rifflelab.report.recording.scanned import scanned_document, scanned_page
    from rifflelab.workflows.recording.expecting import expected_of
    from rifflelab.workflows.recording.photographing import with_files

    paths = list(map(user_path, images))
    target = draw and checked_target(draw, ".jpg", ".jpeg", ".png")
    if target and target.resolve() in (path.resolve() for path in paths):
        raise Refusal(f"{draw} is one of the pictures to read.", Give("draw", how="another"))
    if riffles is not None and not start:
        raise Refusal("What order was the deck in before those riffles?", Give("start"))
    expected = expected_of(EntryOptions().but(cards=cards, start=start, riffles=riffles))
    read, pictures = with_files(Photographed([], expected), paths)
    page = scanned_page(read)
    if target:
        write(target, saved_as(marked(pictures, read.rows), target.suffix))
        page.append(Note(f"The reading is drawn in {draw}."))
    to_store = RunCommand("add", ("WHO", *images), when="To store it")
    page.append(Note(Message("Nothing was stored.", to_store)))
    answer(as_json, page, scanned_document(read))
