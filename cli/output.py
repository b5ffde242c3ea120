"""Writing to the terminal: results to standard output, everything else to standard error."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import cast

from rich import box
from rich.console import Console
from rich.table import Table as RichTable

from rifflelab.report.blocks.page import Caution, Note, Page, Picture, Table
from rifflelab.report.voices import TERMINAL

MAX_PARAGRAPH_WIDTH = 100

# Control characters and direction overrides, with which users' text could redraw the screen.
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """In the terminal's voice, and safe to print."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], TERMINAL.words(text))


def console(*, stderr: bool = False) -> Console:
    """A console that reads no markup, so that users' text stays text."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def show(page: Page) -> None:
    out = console()
    width = min(out.width, MAX_PARAGRAPH_WIDTH)
    for index, block in enumerate(page):
        if index and not (isinstance(block, Note) and isinstance(page[index - 1], Note)):
            out.print()
        if isinstance(block, Table):
            _show_table(out, block)
        elif isinstance(block, Picture):
            out.print(printable(block.text), soft_wrap=True)
        else:
            text = printable(block if isinstance(block, str) else block.text)
            text = f"Caution: {text}" if isinstance(block, Caution) else text
            style = "dim" if isinstance(block, Note) else None
            # Through a pipe a sentence stays on one line, where it can be searched for.
            out.print(text, style=style, width=width, soft_wrap=not out.is_terminal)


def answer(as_json: bool, page: Page, document: Mapping[str, object]) -> None:
    """A page holds its own cautions. Beside JSON they go to standard error."""
    if not as_json:
        show(page)
        return
    for caution in cast(Sequence[str], document.get("cautions", ())):
        warn(f"Caution: {TERMINAL.words(caution)}")
    show_json(document)


def show_json(document: Mapping[str, object]) -> None:
    print(json.dumps(_worded(document), indent=2, allow_nan=False, default=date.isoformat))


def _worded(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _worded(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_worded, value))
    return TERMINAL.words(value) if isinstance(value, str) else value


def warn(message: str) -> None:
    console(stderr=True).print(printable(message), soft_wrap=True)


def _show_table(out: Console, table: Table) -> None:
    if table.title:
        out.print(printable(table.title), style="bold", soft_wrap=True)
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    for index, heading in enumerate(table.headings):
        is_text = index < table.text_columns
        drawn.add_column(
            printable(heading), justify="left" if is_text else "right", overflow="fold"
        )
    for row in table.rows:
        drawn.add_row(*map(printable, row))
    out.print(drawn)
