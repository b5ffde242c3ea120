"""Pictures in place of a typed order, and the dialogue in which their reading is confirmed."""

import re
import shlex
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path

from rifflelab.cli.output import show
from rifflelab.collect.notation.changes import Changes, Verb, changes_in_words
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.photo.checking import Arrangement, Expected, Photographed
from rifflelab.collect.photo.limits import is_picture
from rifflelab.collect.photo.sightings import typed
from rifflelab.models.card import Deck
from rifflelab.models.refusal import Either, Give, Refusal
from rifflelab.models.user_files import user_path
from rifflelab.report.blocks.page import Picture, some
from rifflelab.report.recording.scanned import HOW_TO_MEND, scanned_page

_QUESTION = "Does that match the cards? (y, n, or ? for how to mend it) "


def pictures_in(words: Sequence[str]) -> list[Path]:
    """None unless every word names one."""
    are_pictures = all(is_picture(Path(word)) for word in words)
    return [user_path(word) for word in words] if are_pictures else []


def pictures_in_line(line: str) -> list[Path]:
    """A file that is dragged into a terminal comes quoted, or with its spaces escaped."""
    whole = line.strip().strip("'\"")
    with suppress(ValueError, OSError):
        return pictures_in([whole] if user_path(whole).is_file() else shlex.split(line))
    return []


@dataclass(frozen=True)
class Checker:
    """With `yes` nothing is asked. Beside JSON, the dialogue is on standard error."""

    yes: bool = False
    as_json: bool = False
    ask: Callable[[str], str] = input

    def order_in(self, paths: Sequence[Path], expected: Expected, changes: Changes = ()) -> Deck:
        from rifflelab.workflows.recording.photographing import scan

        read = scan(paths, expected)
        return self.confirmed(read.changed(changes) if changes else read, paths)

    def with_start_read(self, options: EntryOptions) -> EntryOptions:
        """A start may be given as pictures too."""
        if not (paths := pictures_in_line(options.start or "")):
            return options
        start = self.order_in(paths, Expected.of_size(options.cards))
        return options.but(start=typed(start, options.read))

    def confirmed(self, read: Photographed, paths: Sequence[Path]) -> Deck:
        with redirect_stdout(sys.stderr if self.as_json else sys.stdout):
            show([f"{', '.join(map(str, paths))}:", *scanned_page(read)])
            while not self.yes:
                print()
                try:
                    line = self.ask(_QUESTION).strip()
                except EOFError:
                    yes = Give("yes", True, then="once you have checked it")
                    raise Refusal(
                        "The reading was not confirmed, so it was not stored.",
                        Either(("answer y", yes)),
                    ) from None
                if line.casefold() in ("n", "no", "q"):
                    raise Refusal("That reading was not used.", "Take the picture again.")
                try:
                    if line.casefold() in ("y", "yes"):
                        return _whole(read)
                    read = _mended(read, line)
                except Refusal as refusal:
                    show([refusal.message])
            print()
        # An order after riffles is checked as it is stored, where repairs are offered too.
        return read.order if read.expected.riffles else _whole(read, paths)

    def glanced_at(self, read: Photographed, paths: Sequence[Path]) -> Deck:
        """For one of many pictures: it is asked about only if something in it needs a look."""
        needs_a_look = read.doubtful or read.missing or read.strangers or read.fault
        return Checker(self.yes or not needs_a_look, self.as_json, self.ask).confirmed(read, paths)

    def agrees_to(self, question: str) -> bool:
        with redirect_stdout(sys.stderr if self.as_json else sys.stdout), suppress(EOFError):
            return self.yes or self.ask(f"{question} (y/n) ").strip().casefold() in ("y", "yes")
        return False


def _whole(read: Photographed, paths: Sequence[Path] = ()) -> Deck:
    order = read.order
    if twice := [card for card in dict.fromkeys(order) if order.count(card) > 1]:
        raise Refusal(f"It has {some(twice)} twice.", "Change or delete one.", place=tuple(paths))
    if read.missing:
        mend = "Take the picture again" if paths else "Insert what is missing, or add a picture"
        short = Give("cards", len(order), when="If the deck has no more")
        raise Refusal(
            f"It lacks {some(read.missing)}.",
            f"{mend}.",
            "" if read.expected.riffles else short,
            place=tuple(paths),
        )
    return order


def _mended(read: Photographed, line: str) -> Photographed:
    from rifflelab.workflows.recording.photographing import with_files

    if paths := pictures_in_line(line):
        read = with_files(read, paths)[0]
    elif line.casefold().startswith(tuple(Verb)):
        read = read.changed(changes_in_words(line))
    elif said := re.fullmatch(r"rows((?:[ ,]+[0-9]{1,2})*)( +backwards)?", line.casefold()):
        numbers = [int(number) - 1 for number in re.findall("[0-9]+", said[1])]
        read = read.arranged(Arrangement(tuple(numbers or range(len(read.rows))), bool(said[2])))
    else:
        show([Picture(HOW_TO_MEND)])
        return read
    show(scanned_page(read))
    return read
