"""The cells of an xlsx workbook, as text."""

import datetime
import io
import re
import warnings
import zipfile

import openpyxl
from openpyxl.utils import range_boundaries

from rifflelab.collect.notation.side_by_side import holds_a_pattern
from rifflelab.collect.readers.rows import (
    MAX_FILE_BYTES,
    InFile,
    Line,
    check_column_count,
    check_row_count,
)
from rifflelab.models.refusal import Refusal

MAX_UNPACKED_BYTES = 2 * MAX_FILE_BYTES
_LARGEST_EXACT_NUMBER = 10**15
_WORDS_IN_A_NAME = 6
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+[0-9]+:[A-Z]+[0-9]+)""")


def sheets_of(data: bytes) -> dict[str, list[Line]]:
    """The filled rows of each sheet that has any."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            return _sheets(data)
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        cause = "It is not an xlsx workbook, or it is damaged."
        raise Refusal(cause, "Save it again as xlsx or CSV.") from error


def _sheets(data: bytes) -> dict[str, list[Line]]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        cause = f"It unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB, which is the limit."
        raise Refusal(cause, "Split it, or save it as CSV.")
    workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    sheets: dict[str, list[Line]] = {}
    rows = 0
    for sheet in workbook.worksheets:
        # The size that a sheet claims is often wrong, and rows past it would be dropped.
        sheet.reset_dimensions()
        name = sheet.title if len(workbook.worksheets) > 1 else None
        merged = _merged_downward(archive.read(sheet._worksheet_path))  # type: ignore[attr-defined]
        shared: dict[int, tuple[str, int]] = {}
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = [_text(value) for value in values]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows += 1
                check_row_count(rows)
                check_column_count(len(cells))
                _fill_down(cells, number, merged, shared)
                sheets.setdefault(sheet.title, []).append(Line(InFile("row", number, name), cells))
    return sheets


def _merged_downward(sheet_xml: bytes) -> dict[tuple[int, int], int]:
    """The last row of each merged range, by its first row and column index.

    openpyxl reports merged cells only when it holds the whole workbook in memory.
    """
    ranges = _MERGED.findall(sheet_xml)
    bounds = (map(int, filter(None, range_boundaries(cells.decode()))) for cells in ranges)
    return {(top, left - 1): bottom for left, top, _, bottom in bounds if bottom > top}


def _fill_down(
    cells: list[str],
    row: int,
    merged: dict[tuple[int, int], int],
    shared: dict[int, tuple[str, int]],
) -> None:
    """A merged cell holds for each of its rows. A riffle does not, or it would count twice.

    `shared` keeps the text and the last row of the merged cell that is open in each column.
    """
    for at, cell in enumerate(cells if merged else ()):
        if (
            (row, at) in merged
            and not holds_a_pattern(cell)
            and len(cell.split()) <= _WORDS_IN_A_NAME
        ):
            shared[at] = cell, merged[row, at]
    for at, (text, last_row) in shared.items():
        if row <= last_row:
            cells += [""] * (at + 1 - len(cells))
            cells[at] = cells[at] or text


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        if abs(value) >= _LARGEST_EXACT_NUMBER:
            return f"{value:.2E}"
        return str(int(value) if value == int(value) else value)
    return "" if value is None else str(value).strip()
