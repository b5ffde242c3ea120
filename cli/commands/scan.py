"""`scan`: what a picture of a deck says."""

from pathlib import Path

from rifflelab.cli.options import AsJson, argument, flag
from rifflelab.cli.output import answer
from rifflelab.models.refusal import Give, Message, Refusal, RunCommand
from rifflelab.models.user_files import user_path


def scan(
    images: list[Path] = argument(
        "IMAGE", "JPEG, PNG or HEIC pictures of one deck, spread face up.", required=True
    ),
    cards: int | None = flag("N", "The deck's size, if it is short or has jokers."),
    start: str | None = flag("ORDER", "The order before: a name, its cards or a picture."),
    riffles: int | None = flag("N", "Riffles since that order, to say where a hidden card may be."),
    draw: Path | None = flag("FILE", "Draw the reading on the picture, in this .jpg or .png."),
    as_json: AsJson = False,
) -> None:
    """Read the order of a deck from pictures of it, and store nothing.

    Spread the deck face up from left to right, in a few rows, with each card's corner showing.
    """
    from rifflelab.cli.photos import Checker, check_drawing, draw_reading
    from rifflelab.collect.options import EntryOptions
    from rifflelab.report.blocks.page import Note
    from rifflelab.report.recording.scanned import scanned_document, scanned_page
    from rifflelab.workflows.recording import photographing
    from rifflelab.workflows.recording.expecting import expected_of

    paths = list(map(user_path, images))
    if draw:
        check_drawing(draw, paths)
    if riffles is not None and not start:
        raise Refusal("What order was the deck in before those riffles?", Give("start"))
    options = EntryOptions().but(cards=cards, start=start, riffles=riffles)
    options = Checker(yes=True, on_stderr=as_json, flags=("cards",)).with_start_read(options)
    read = photographing.scan(paths, expected_of(options))
    page = scanned_page(read) + ([draw_reading(read, paths, draw)] if draw else [])
    since = {"start": start or "ORDER", "riffles": riffles or "N"}
    to_store = RunCommand("add", ("WHO", *images), since, when="To store it")
    if read.missing and read.is_a_short_deck and not start:
        page.append(Message("Those are a whole short deck.", Give("cards", len(read.order))))
    page.append(Note(Message("Nothing was stored.", "" if read.fault else to_store)))
    answer(as_json, page, scanned_document(read))
