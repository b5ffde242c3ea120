"""From a file's bytes to its sheets. The format is told from the content, not from the name."""

import json
import logging
import re
from pathlib import Path

from bs4 import UnicodeDammit

from rifflelab.collect.readers.delimited import text_sheet
from rifflelab.collect.readers.json_lines import json_sheet
from rifflelab.collect.readers.rows import (
    MAX_FILE_BYTES,
    MAX_LINE_LENGTH,
    FileSheet,
    check_row_count,
)
from rifflelab.models.refusal import Message, Refusal, RunCommand

_SAVE_AS = "Save it as plain text, CSV or xlsx."
_TOO_LARGE = Message(f"It is larger than {MAX_FILE_BYTES // 10**6} MB, the limit.", "Split it.")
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
# It warns of replaced characters whenever a text is empty, and `decoded` never lets it replace.
logging.getLogger("bs4.dammit").disabled = True


def file_bytes(path: Path, if_too_large: Message = _TOO_LARGE) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe has no size to ask for, so the read is bounded as well.
            if path.stat().st_size <= MAX_FILE_BYTES:
                data = file.read(MAX_FILE_BYTES + 1)
                if len(data) <= MAX_FILE_BYTES:
                    return data
    except OSError as error:
        raise Refusal(f"It cannot be read: {error.strerror}.", "Check the name.") from None
    raise Refusal(if_too_large)


def decoded(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    # Latin-1 reads any bytes, so it ends the search before the library guesses or replaces.
    found = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", "latin-1"])
    if found.original_encoding == "latin-1":
        raise Refusal("It is not text in UTF-8, UTF-16 or Windows-1252.", "Save it as UTF-8.")
    return found.unicode_markup or ""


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


def text_of(data: bytes, save_as: str) -> str:
    """`save_as` is the mend for a file that holds something else."""
    text = decoded(data).replace("\ufeff", "").rstrip("\x1a\x00")
    if "\x00" in text:
        raise Refusal("It is not text.", save_as)
    return text


def _lines_of(data: bytes) -> list[str]:
    for signature, advice in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise Refusal(advice)
    text = text_of(data, _SAVE_AS)
    check_row_count(max(text.count("\n"), text.count("\r")) - 1)
    return re.findall(".*\n|.+", text.replace("\r\n", "\n").replace("\r", "\n"))
