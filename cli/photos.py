"""Pictures in place of a typed order, and the dialogue in which their reading is confirmed."""

import re
import shlex
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path

from rifflelab.cli.output import show, warn
from rifflelab.collect.notation.changes import Changes, Verb, changes_in_words
from rifflelab.collect.notation.orders import order_as_typed
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.photo.checking import Arrangement, Expected, Photographed
from rifflelab.collect.photo.limits import is_picture
from rifflelab.models.card import Deck
from rifflelab.models.refusal import Either, Give, LeaveOut, Refusal
from rifflelab.models.user_files import checked_target, user_path, write
from rifflelab.report.blocks.page import Note, Page, Picture, Spread, some
from rifflelab.report.recording.scanned import HOW_TO_MEND, doubts_in, scanned_page

_QUESTION = "Does that match the cards? (y, n, or ? for how to draw or mend it) "
_QUESTION_IN_A_CHAIN = "Does that match the cards? (y, n to leave it out, or ? to draw or mend it) "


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


def without_orders(page: Page) -> Page:
    """An order that has just been checked against the cards is not read back again."""
    return [block for block in page if not isinstance(block, Spread)]


def check_drawing(target: Path, paths: Sequence[Path]) -> None:
    if checked_target(target, ".jpg", ".jpeg", ".png").resolve() in map(Path.resolve, paths):
        raise Refusal(f"{target} is one of the pictures to read.", "Choose another name.")


def draw_reading(read: Photographed, paths: Sequence[Path], target: Path) -> Note:
    from rifflelab.report.recording.marked_pictures import marked, saved_as
    from rifflelab.workflows.recording.photographing import pictures_to_show

    check_drawing(target, paths)
    write(user_path(target), saved_as(marked(pictures_to_show(paths), read.rows), target.suffix))
    return Note(f"The reading is drawn in {target}.")


@dataclass(frozen=True)
class Checker:
    """With `yes` nothing is asked. `flags` are those of `yes` and `cards` that the command has."""

    yes: bool = False
    on_stderr: bool = False
    flags: tuple[str, ...] = ("yes", "cards")
    ask: Callable[[str], str] = input

    def order_in(self, paths: Sequence[Path], expected: Expected, changes: Changes = ()) -> Deck:
        from rifflelab.workflows.recording.photographing import scan

        read = scan(paths, expected)
        if not (done := self._confirmed(read.changed(changes) if changes else read, paths)):
            raise Refusal("That reading was not used.", "Take the picture again.")
        # An order after riffles is checked as it is stored, where repairs are offered too.
        if not expected.riffles and (lack := self._lack_in(done)):
            raise lack.at(paths[0])
        return done.order

    def with_start_read(self, options: EntryOptions) -> EntryOptions:
        """A start may be given as pictures too."""
        if not (paths := pictures_in_line(options.start or "")):
            return options
        start = self.order_in(paths, Expected.of_size(options.cards))
        return options.but(start=order_as_typed(start, options.read))

    def step_of_a_chain(
        self, read: Photographed, paths: Sequence[Path], *, skip_bad: bool
    ) -> Deck | None:
        """It is asked about only if something in it needs a look."""
        needs_a_look = read.doubtful or read.missing or read.strangers or read.fault
        if not (self.yes or needs_a_look):
            self._show(read, paths)
            return read.order
        if not (done := self._confirmed(read, paths, _QUESTION_IN_A_CHAIN)):
            return None
        lack = self._lack_in(done)
        # Going on from an order that was only laid out wrongly would misread the later ones too.
        may_skip = not done.better_arrangement
        if self.yes and (lack or done.fault) and not (skip_bad and may_skip):
            skip = Give("skip_bad", True, then="to store the other steps") if may_skip else ""
            mend = Either((LeaveOut("yes", then="to mend it when asked"), skip))
            cause = lack.message.cause if lack else "It does not follow from the order before."
            raise Refusal(cause, mend, "Nothing was stored.", place=paths[0])
        return None if lack else done.order

    def agrees_to(self, page: Page, question: str) -> bool:
        with self._beside_json(), suppress(EOFError):
            show(page)
            return self.ask(f"\n{question} (y/n) ").strip().casefold() in ("y", "yes")
        return False

    def _beside_json(self) -> AbstractContextManager[object]:
        return redirect_stdout(sys.stderr if self.on_stderr else sys.stdout)

    def _show(self, read: Photographed, paths: Sequence[Path]) -> None:
        with self._beside_json():
            show([f"{', '.join(map(str, paths))}:", *scanned_page(read)])
            print()

    def _confirmed(
        self, read: Photographed, paths: Sequence[Path], question: str = _QUESTION
    ) -> Photographed | None:
        """Unasked, it comes before the answer only if it explains a refusal."""
        if not self.yes or self.on_stderr or self._lack_in(read) or read.better_arrangement:
            self._show(read, paths)
        elif read.doubtful:
            names = ", ".join(map(str, paths))
            warn(f"Caution: In {names}, taken as read though in doubt: {doubts_in(read)}.")
        with self._beside_json():
            while not self.yes:
                line = self._answer_to(question)
                if line.casefold() in ("n", "no", "q"):
                    return None
                try:
                    if line.casefold() not in ("y", "yes"):
                        read, paths = _mended(read, paths, line)
                    elif lack := self._lack_in(read):
                        raise lack
                    else:
                        break
                except Refusal as refusal:
                    show([refusal.message])
                print()
        return read

    def _answer_to(self, question: str) -> str:
        try:
            return self.ask(question).strip()
        except EOFError:
            yes = Give("yes", True, then="once you have checked it") if "yes" in self.flags else ""
            cause = "The reading was not confirmed, so it was not used."
            raise Refusal(cause, Either(("answer y", yes))) from None

    def _lack_in(self, read: Photographed) -> Refusal | None:
        order = read.order
        if spare := [*read.strangers, *sorted({card for card in order if order.count(card) > 1})]:
            return Refusal(f"It has {some(spare)} too many.", "Change or delete what is wrong.")
        if not read.missing:
            return None
        may_be_short = "cards" in self.flags and not read.expected.riffles
        return Refusal(
            f"It lacks {some(read.missing)}.",
            "Take the picture again." if self.yes else "Insert what is missing, or add a picture.",
            Give("cards", len(order), when="If the deck has no more") if may_be_short else "",
        )


def _mended(
    read: Photographed, paths: Sequence[Path], line: str
) -> tuple[Photographed, Sequence[Path]]:
    from rifflelab.workflows.recording.photographing import with_files

    if line.casefold().startswith("draw "):
        show([draw_reading(read, paths, Path(line[5:].strip("'\" ")))])
        return read, paths
    if more := pictures_in_line(line):
        read = with_files(read, more, len(paths))
    elif line.casefold().startswith(tuple(Verb)):
        read = read.changed(changes_in_words(line))
    elif said := re.fullmatch(r"reverse +([0-9]{1,2})", line.casefold()):
        read = read.with_row_reversed(int(said[1]) - 1)
    elif said := re.fullmatch(r"rows((?:[ ,]+[0-9]{1,2})*)( +backwards)?", line.casefold()):
        numbers = [int(number) - 1 for number in re.findall("[0-9]+", said[1])]
        read = read.arranged(Arrangement(tuple(numbers or range(len(read.rows))), bool(said[2])))
    else:
        show([Picture(HOW_TO_MEND)])
        return read, paths
    show(scanned_page(read))
    return read, [*paths, *more]
