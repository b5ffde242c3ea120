"""The cells of an xlsx workbook, as text."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.worksheet._reader import WorkSheetParser

from rifflelab.collect.files import MAX_FILE_BYTES
from rifflelab.collect.readers.cells import holds_a_riffle
from rifflelab.collect.readers.rows import (
    FileSheet,
    InFile,
    Line,
    check_column_count,
    check_row_count,
)
from rifflelab.models.refusal import Refusal

MAX_UNPACKED_BYTES = 2 * MAX_FILE_BYTES
_LARGEST_EXACT_NUMBER = 10**15


def workbook_sheets(data: bytes) -> list[FileSheet]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            return list(_sheets(data))
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        cause = "It is not an xlsx workbook, or it is damaged."
        raise Refusal(cause, "Save it again as xlsx or CSV.") from error


def _sheets(data: bytes) -> Iterator[FileSheet]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        cause = f"It unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB, which is the limit."
        raise Refusal(cause, "Split it, or save it as CSV.")
    book: Any = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    rows = 0
    for sheet in book.worksheets:
        name = sheet.title if len(book.worksheets) > 1 else None
        # `iter_rows` pads a row out to its last styled cell, and does not tell of merged cells.
        parser = WorkSheetParser(
            sheet._get_source(),
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
        )
        filled: dict[int, dict[int, str]] = {}
        for number, cells in parser.parse():
            if texts := {cell["column"]: text for cell in cells if (text := _text(cell["value"]))}:
                filled[number], rows = texts, rows + 1
                check_row_count(rows)
                check_column_count(max(texts))
        for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
            _fill_down(filled, merged.min_col, range(merged.min_row, merged.max_row + 1))
        lines = [
            Line(InFile("row", number, name), [texts.get(at + 1, "") for at in range(max(texts))])
            for number, texts in filled.items()
        ]
        yield FileSheet(lines, name, is_hidden=sheet.sheet_state != "visible")


def _fill_down(filled: dict[int, dict[int, str]], column: int, rows: range) -> None:
    """A merged cell holds for each of its rows. A riffle does not, or it would count twice."""
    text = filled.get(rows[0], {}).get(column)
    if text and not holds_a_riffle(text):
        for number in filter(filled.__contains__, rows):
            filled[number].setdefault(column, text)


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        if abs(value) >= _LARGEST_EXACT_NUMBER:
            return f"{value:.2E}"
        return str(int(value) if value == int(value) else value)
    return "" if value is None else str(value).strip()
