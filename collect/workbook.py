"""The cells of an xlsx workbook, as text."""

import datetime
import io
import warnings
import zipfile

import openpyxl

from rifflelab.collect.rows import MAX_FILE_BYTES, Line, check_column_count, check_row_count
from rifflelab.models.refusal import Refusal

MAX_UNPACKED_BYTES = 2 * MAX_FILE_BYTES
_LARGEST_EXACT_NUMBER = 10**15


def sheets_of(data: bytes) -> dict[str, list[Line]]:
    """The filled rows of each sheet that has any."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            return _sheets(data)
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        raise Refusal(
            "It is not an xlsx workbook, or it is damaged. Save it again as xlsx or CSV."
        ) from error


def _sheets(data: bytes) -> dict[str, list[Line]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Refusal(
                f"It unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB, which is the limit. "
                "Split it, or save it as CSV."
            )
    workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    sheets: dict[str, list[Line]] = {}
    rows = 0
    for sheet in workbook.worksheets:
        # The size that a sheet claims is often wrong, and rows past it would be dropped.
        sheet.reset_dimensions()
        where = f"sheet {sheet.title}, " if len(workbook.worksheets) > 1 else ""
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = [_text(value) for value in values]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows += 1
                check_row_count(rows)
                check_column_count(len(cells))
                sheets.setdefault(sheet.title, []).append(Line(f"{where}row {number}", cells))
    return sheets


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        if abs(value) >= _LARGEST_EXACT_NUMBER:
            return f"{value:.2E}"
        return str(int(value) if value == int(value) else value)
    return "" if value is None else str(value).strip()
