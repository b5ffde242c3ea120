"""From a file's bytes to its rows. The format is told from the content, not from the name."""

import json
import logging
import re
from dataclasses import replace
from pathlib import Path

from bs4 import UnicodeDammit

from rifflelab.collect.choices import Labels
from rifflelab.collect.notation.detect import is_order
from rifflelab.collect.notation.side_by_side import holds_a_pattern
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.readers.columns import (
    HEADER_SEARCH_ROWS,
    header_score,
    no_such_column,
    numbered_columns,
)
from rifflelab.collect.readers.delimited import DELIMITERS, delimited_table
from rifflelab.collect.readers.json_lines import has_content, json_table
from rifflelab.collect.readers.labels import person_in, settle_labels
from rifflelab.collect.readers.layout import MOST_ROWS, check_runs_across
from rifflelab.collect.readers.plain import read_plain
from rifflelab.collect.readers.rows import (
    MAX_COLUMNS,
    MAX_FILE_BYTES,
    MAX_LINE_LENGTH,
    Contents,
    InFile,
    Line,
    check_row_count,
)
from rifflelab.collect.readers.table import read_sheet, read_table
from rifflelab.models.refusal import Message, Refusal, RunCommand

_ANY_CELL = re.compile(r'[^\s;,|"]+')
_CARDS_IN_A_ROW = 13
_SAVE_AS = "Save it as plain text, CSV or xlsx."
_EXPORT = RunCommand("export", options={"database": "FILE", "output": "NEW.csv"})
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": Message("It is an old or password-protected Office file.", _SAVE_AS),
    b"SQLite format 3": Message("It is a database.", _EXPORT),
    b"{\\rtf": Message("It is rich text.", _SAVE_AS),
    b"%PDF": Message("It is a PDF.", _SAVE_AS),
}
# It warns of replaced characters whenever a text is empty, and `decoded` never lets it replace.
logging.getLogger("bs4.dammit").disabled = True


def file_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe has no size to ask for, so the read is bounded as well.
            if path.stat().st_size <= MAX_FILE_BYTES:
                data = file.read(MAX_FILE_BYTES + 1)
                if len(data) <= MAX_FILE_BYTES:
                    return data
    except OSError as error:
        raise Refusal(f"It cannot be read: {error.strerror}.", "Check the name.") from None
    raise Refusal(f"It is larger than {MAX_FILE_BYTES // 10**6} MB, the limit.", "Split it.")


def decoded(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    # Latin-1 reads any bytes, so it ends the search before the library guesses or replaces.
    found = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", "latin-1"])
    if found.original_encoding == "latin-1":
        raise Refusal("It is not text in UTF-8, UTF-16 or Windows-1252.", "Save it as UTF-8.")
    return found.unicode_markup or ""


def read_contents(
    data: bytes, options: EntryOptions, column: str | None = None, labels: Labels | None = None
) -> Contents:
    contents = Contents()
    read = _read_workbook if data.startswith(b"PK\x03\x04") else _read_text
    read(data, options, column, contents)
    settle_labels(contents, labels)
    return contents


def _read_text(data: bytes, options: EntryOptions, column: str | None, contents: Contents) -> None:
    lines = _lines_of(data)
    first = next((line.lstrip() for line in lines if has_content(line)), "")
    if re.match(r'\[?\s*\{\s*(?:["\']|$)|\[\s*$', first):
        read_table(*json_table(lines), column, contents)
        return
    if long := next((n for n, line in enumerate(lines, 1) if len(line) > MAX_LINE_LENGTH), None):
        raise Refusal(f"Line {long} has over {MAX_LINE_LENGTH:,} characters.", "Split it.")
    if len(lines) <= MOST_ROWS:
        _check_layout([_ANY_CELL.findall(line)[:MAX_COLUMNS] for line in lines], options)
    if table := delimited_table(lines, column):
        read_sheet(table, options, column, contents)
    elif column:
        raise no_such_column(column, re.split(f"[{DELIMITERS}]", first))
    else:
        numbered = ((InFile("line", n), line) for n, line in enumerate(lines, 1))
        read_plain(numbered, options, contents)


def _check_layout(table: list[list[str]], options: EntryOptions) -> None:
    """Headings such as `card 1` settle that a riffle runs across."""
    headings = (
        re.findall(r"[^\W\d]+ ?[0-9]+", " ".join(row)) for row in table[:HEADER_SEARCH_ROWS]
    )
    if not any(numbered_columns(row)[0] in ("card", "position", "pos") for row in headings):
        check_runs_across(table, options.cards)


def _read_workbook(
    data: bytes, options: EntryOptions, column: str | None, contents: Contents
) -> None:
    """Every sheet that has a header or a riffle is read. Without any, the first sheet is."""
    from rifflelab.collect.readers.workbook import sheets_of  # openpyxl imports numpy

    def is_wanted(line: Line) -> bool:
        if header_score(line.cells, column):
            return True
        if column and not column.isdecimal():
            return False
        texts = [*line.cells, " ".join(line.cells)]
        return any(map(holds_a_pattern, texts)) or _is_long_order(texts[-1])

    sheets = sheets_of(data)
    wanted = [name for name in sheets if any(map(is_wanted, sheets[name][:HEADER_SEARCH_ROWS]))]
    wanted = wanted or list(sheets)[:1]
    for name in wanted:
        if len(sheets[name]) <= MOST_ROWS:
            _check_layout([line.cells for line in sheets[name]], options)
        before = len(contents.rows)
        read_sheet(sheets[name], options, column, contents)
        if len(wanted) > 1 and (person := person_in(name)):
            theirs = contents.rows[before:]
            contents.rows[before:] = [replace(row, label=row.label or person) for row in theirs]
    contents.unused_sheets += [name for name in sheets if name not in wanted]


def _is_long_order(text: str) -> bool:
    """Not a row of figures in a summary."""
    return len(text.split()) >= _CARDS_IN_A_ROW and is_order(text[:MAX_LINE_LENGTH], EntryOptions())


def _lines_of(data: bytes) -> list[str]:
    for signature, advice in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise Refusal(advice)
    text = decoded(data).replace("\ufeff", "").rstrip("\x1a\x00")
    if "\x00" in text:
        raise Refusal("It is not text.", _SAVE_AS)
    check_row_count(max(text.count("\n"), text.count("\r")) - 1)
    return re.findall(".*\n|.+", text.replace("\r\n", "\n").replace("\r", "\n"))
