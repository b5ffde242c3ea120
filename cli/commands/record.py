"""`record`: the guided sitting, at a terminal or from a pipe."""

import io
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from rifflelab.cli.options import AsJson, Except, Who, database, flag
from rifflelab.cli.output import printable, show, show_json, warn
from rifflelab.collect.choices import Method, NotationOptions, SittingOptions
from rifflelab.models.refusal import Give, Refusal
from rifflelab.report.blocks.page import Note, Page

if TYPE_CHECKING:
    from rifflelab.workflows.recording.recorder import Recorder


def record(
    context: typer.Context,
    who: Who,
    method: Method | None = flag(
        "KIND", "spread (the default), sleeves, photo, or order to type the deck."
    ),
    *,
    written: Annotated[NotationOptions, Except("first", "cut", "notation", "repair")],
    sitting: SittingOptions,
    as_json: AsJson = False,
) -> None:
    """Record riffles, or other shuffles, one after another. Start here.

    It shows you how. Five give a first `rifflelab verdict`, and more make it surer.

    \b
    rifflelab record me
    rifflelab record me --method photo
    rifflelab record me --method sleeves --cards 99
    rifflelab record me --shuffle strip
    """
    from rifflelab.cli.photos import Checker
    from rifflelab.collect.options import entry_options
    from rifflelab.report.recording import guide
    from rifflelab.workflows.recording.recorder import Recorder

    options = entry_options(written, sitting).but(sitting_note=sitting.note)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    options = Checker(on_stderr=as_json, flags=("cards",)).with_start_read(options)
    recorder = Recorder(database(context), who, options, method)
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        show(guide.opening_page(recorder))
        at_a_terminal = sys.stdin.isatty() and sys.stdout.isatty()
        with suppress(EOFError, KeyboardInterrupt):
            if at_a_terminal:
                _at_a_terminal(recorder)
            else:
                _from_a_pipe(recorder)
        print()
        show(guide.closing_page(recorder))
    if as_json:
        show_json(guide.closing_document(recorder))
    if recorder.question and recorder.unsaved:
        raise Refusal(
            f"The question about {recorder.unsaved} was not answered, so it was not saved.",
            "" if at_a_terminal else "Answer on the line after it, or give --read and --top.",
        )
    if recorder.stopped_at_a_question and not at_a_terminal:
        raise Refusal(
            "The size of the deck was not given, so nothing was saved.", Give("cards", "N")
        )
    if recorder.refused and not at_a_terminal:
        raise Refusal(f"Refused {recorder.refused} of the lines, as shown above.")


def _reply_to(recorder: "Recorder", line: str, ask: Callable[[str], str]) -> Page:
    """A line that names pictures is taken as their order, once the user has confirmed it."""
    from rifflelab.cli.photos import Checker, pictures_in_line, without_orders
    from rifflelab.collect.notation.orders import order_as_typed
    from rifflelab.collect.photo.checking import Expected
    from rifflelab.report.recording.guide import reply_page

    names = line.strip().removeprefix("start ")
    if not (pictures := pictures_in_line(names)):
        return reply_page(recorder, recorder.take(line))
    is_a_start = names != line.strip() or recorder.start is None
    with recorder.counting_refusals():
        if recorder.method is not Method.ORDER:
            raise Refusal("That is a picture.", Give("method", Method.PHOTO, then="when you begin"))
        if recorder.start:
            expected = Expected.after(
                recorder.start, None if is_a_start else recorder.riffles_per_order, recorder.shuffle
            )
        else:
            expected = Expected.of_size(recorder.cards)
        order = Checker(flags=("cards",), ask=ask).order_in(pictures, expected)
    reply = recorder.take("start " * is_a_start + order_as_typed(order, recorder.read))
    return without_orders(reply_page(recorder, reply))


def _at_a_terminal(recorder: "Recorder") -> None:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.output import create_output

    from rifflelab.report.recording import guide

    def prompt() -> str:
        """The count and picture stand above the line, and go when it is entered."""
        live = "" if session.app.is_done else guide.progress(recorder, session.default_buffer.text)
        return printable(live + guide.prompt_for(recorder))

    session: PromptSession[str] = PromptSession(prompt, output=create_output(sys.stdout))
    while not recorder.finished:
        print()
        try:
            page = _reply_to(recorder, session.prompt(), input)
        except Refusal as refusal:
            show([refusal.message])
            if recorder.unsaved and not recorder.question:
                session.history.append_string(recorder.unsaved)
                show([Note("Not saved. The Up arrow brings the line back to correct it.")])
        else:
            show(page)


def _from_a_pipe(recorder: "Recorder") -> None:
    from rifflelab.report.recording import guide

    if recorder.question:
        print()
        show([guide.prompt_for(recorder)])
    lines = enumerate(sys.stdin, 1)

    def next_line(question: str) -> str:
        print(question)
        for _, line in lines:
            return line
        raise EOFError

    for number, line in lines:
        try:
            page = _reply_to(recorder, line, next_line)
        except Refusal as refusal:
            warn(f"Line {number}: {printable(refusal.message)}")
            if recorder.question:  # the lines below are riffles, and must not be taken for answers
                return
            continue
        if recorder.finished:
            return
        if page := [guide.prompt_for(recorder)] if recorder.question else page:
            print()
            show(page)
