"""CSV, TSV and their kin, split into cells."""

import csv
import sys
from collections.abc import Iterator

from rifflelab.collect.readers.columns import HEADER_SEARCH_ROWS, header_score
from rifflelab.collect.readers.rows import InFile, Line, check_column_count
from rifflelab.models.refusal import Refusal

DELIMITERS = "\t;,|"


def delimited_table(lines: list[str], column: str | None) -> list[Line]:
    """Split by the delimiter that gives the best header. Empty if the file is no table."""
    filled = [line for line in lines[: 4 * HEADER_SEARCH_ROWS] if line.strip()]

    def score(delimiter: str) -> int:
        heads = (line for line in filled[:HEADER_SEARCH_ROWS] if delimiter in line or column)
        return max((header_score(line.split(delimiter), column) for line in heads), default=0)

    delimiter = max(DELIMITERS, key=score)
    if not score(delimiter):
        if not (column and column.isdecimal()):
            return []
        delimiter = next((mark for mark in DELIMITERS if filled and mark in filled[-1]), " ")
        if delimiter == " " and int(column[:5]) == 1:  # the one column may have spaces in it
            delimiter = ","
    return list(_split(lines, delimiter))


def _split(lines: list[str], delimiter: str) -> Iterator[Line]:
    # Strict, because a quote that never closes would otherwise swallow the rows below it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            check_column_count(len(cells))
            yield Line(InFile("line", number), [sys.intern(cell.strip()) for cell in cells])
            number = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(f"Line {number} is not valid CSV ({error}).", "Check its quotes.") from None
