"""From a file's bytes to its sheets. The format is told from the content, not from the name."""

import re

from rifflelab.collect.files import text_of
from rifflelab.collect.readers.delimited import text_sheet
from rifflelab.collect.readers.json_lines import json_sheet
from rifflelab.collect.readers.rows import (
    MAX_LINE_LENGTH,
    FileSheet,
    check_row_count,
)
from rifflelab.models.refusal import Message, Refusal, RunCommand

_SAVE_AS = "Save it as plain text, CSV or xlsx."
_EXPORT = RunCommand("export", options={"database": "FILE", "output": "NEW.csv"})
_A_PICTURE = Message("It is a picture.", RunCommand("record", ("WHO",), {"method": "photo"}))
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": Message("It is an old or password-protected Office file.", _SAVE_AS),
    b"SQLite format 3": Message("It is a database.", _EXPORT),
    b"{\\rtf": Message("It is rich text.", _SAVE_AS),
    b"%PDF": Message("It is a PDF.", _SAVE_AS),
    b"\xff\xd8\xff": _A_PICTURE,
    b"\x89PNG": _A_PICTURE,
}


def sheets_of(data: bytes, column: str | None = None) -> list[FileSheet]:
    """`column` is the heading or number of the riffles, which helps to tell the delimiter."""
    if data.startswith(b"PK\x03\x04"):
        from rifflelab.collect.readers.workbook import workbook_sheets  # openpyxl imports numpy

        return workbook_sheets(data)
    lines = _lines_of(data)
    if sheet := json_sheet(lines):
        return [sheet]
    if long := next((n for n, line in enumerate(lines, 1) if len(line) > MAX_LINE_LENGTH), None):
        raise Refusal(f"Line {long} has over {MAX_LINE_LENGTH:,} characters.", "Split it.")
    return [text_sheet(lines, column)]


def _lines_of(data: bytes) -> list[str]:
    for signature, advice in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise Refusal(advice)
    text = text_of(data, _SAVE_AS)
    check_row_count(max(text.count("\n"), text.count("\r")) - 1)
    return re.findall(".*\n|.+", text.replace("\r\n", "\n").replace("\r", "\n"))
