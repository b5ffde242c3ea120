"""CSV, TSV and their kin, split into cells, and plain text left whole."""

import csv
import re
import sys
from collections.abc import Iterator

from rifflelab.collect.notation.detect import R_INDEX
from rifflelab.collect.readers.cells import holds_a_riffle, item_in
from rifflelab.collect.readers.columns import HEADER_SEARCH_ROWS, header_score
from rifflelab.collect.readers.rows import FileSheet, InFile, Line, check_column_count
from rifflelab.models.refusal import Refusal

DELIMITERS = "\t;,|"
_R_FIRST_LINE = re.compile(r"(## +|#> +)?\[1,?\] ")
_R_MARGIN = re.compile(r"^(## +|#> +)?(\[[0-9]+,\] +)?")
_R_PROMPT_OR_HEADING = re.compile(r"[>+] .*|\[\[[0-9]+\]\]|\$\w+|(\[,[0-9]+\]\s*)+")


def text_sheet(lines: list[str], column: str | None) -> FileSheet:
    """Split by the delimiter that gives the best header. Without one, a line is one cell."""
    filled = [line for line in lines[: 4 * HEADER_SEARCH_ROWS] if line.strip()]

    def score(delimiter: str) -> int:
        heads = (line for line in filled[:HEADER_SEARCH_ROWS] if delimiter in line or column)
        return max((header_score(line.split(delimiter), column) for line in heads), default=0)

    delimiter = max(DELIMITERS, key=score)
    if not score(delimiter):
        if not (column and column.isdecimal()):
            whole = ((number, line.strip(" \n")) for number, line in enumerate(lines, 1))
            plain = [Line(InFile("line", n), [text]) for n, text in whole if text.strip()]
            return FileSheet(_lists_printed_by_r(plain) or plain)
        delimiter = next((mark for mark in DELIMITERS if filled and mark in filled[-1]), " ")
        if delimiter == " " and int(column[:5]) == 1:  # the one column may have spaces in it
            delimiter = ","
    return FileSheet([line for line in _split(lines, delimiter) if not _is_empty(line)])


def _is_empty(line: Line) -> bool:
    """Or the rule under a Markdown table's header."""
    return not any(cell.strip(":-") for cell in line.cells)


def _lists_printed_by_r(lines: list[Line]) -> list[Line]:
    """R's console wraps a list, and begins each line with its place in it: `[1]`, `[13]` ..."""
    if not any(_R_FIRST_LINE.match(line.cells[0]) for line in lines[:HEADER_SEARCH_ROWS]):
        return []
    lists: list[list[Line]] = []
    for line in (Line(one.place, [_R_MARGIN.sub("", one.cells[0])]) for one in lines):
        index = R_INDEX.match(line.cells[0])
        if riffles := [one for one in re.findall('"(.*?)"', line.cells[0]) if holds_a_riffle(one)]:
            lists += ([Line(line.place, [riffle])] for riffle in riffles)
        elif index and index[1] != "1" and lists:
            lists[-1].append(line)
        elif not _R_PROMPT_OR_HEADING.fullmatch(line.cells[0]):
            lists.append([line])
    return [
        Line(
            parts[0].place.through(parts[-1].place),
            [" ".join(R_INDEX.sub("", part.cells[0]) for part in parts)],
        )
        for parts in lists
    ]


def _split(lines: list[str], delimiter: str) -> Iterator[Line]:
    if not (lines and "rifflelab_key" in lines[0]):  # an export quotes every quote
        lines = _with_ditto_marks_quoted(lines, delimiter)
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


def _with_ditto_marks_quoted(lines: list[str], delimiter: str) -> list[str]:
    """Typed by hand, two lone quotes would pair up and swallow the riffle between them."""
    if not any('"' in line for line in lines):
        return lines
    ends = re.escape(delimiter) + r"\n"
    closed_in_its_line = rf'"[^"\n]*[^"{ends} ]"(?![^{ends}])'
    cell = rf'(?<![^{ends}]) *(?:{closed_in_its_line}|(") *(?![^{ends}])|"[^"]*(?:""[^"]*)*")'
    text = re.sub(cell, lambda found: '""""' if found[1] else found[0], "".join(lines))
    return re.findall(".*\n|.+", text)


def cells_in(line: Line) -> list[str]:
    """Also of a line that was left whole. Between spaces, `riffle 1` is one cell."""
    if len(line.cells) > 1:
        return line.cells
    [text] = line.cells
    if delimiter := next((mark for mark in DELIMITERS if mark in text), None):
        return [cell.strip(' "') for cell in text.split(delimiter)]
    return [text] if item_in(text) else re.findall(r"[^\W\d]{3,} [0-9]+\b|\S+", text) or [text]
