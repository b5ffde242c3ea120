"""JSON Lines, or one JSON array, as a table."""

import json
import sys
from collections.abc import Iterator

from rifflelab.collect.readers.rows import InFile, Line, check_column_count, check_row_count
from rifflelab.models.refusal import Message

_NOT_AN_OBJECT = Message(
    'It is not one JSON object, such as {"pattern": "TBBT"}.', "Check quotes and commas."
)


def has_content(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(("#", "//", "```"))


def json_table(lines: list[str]) -> tuple[list[str], list[Line]]:
    column_of: dict[str, int] = {}
    table = []
    for place, item in _json_items(lines):
        if not isinstance(item, dict):
            table.append(Line(place, [], _NOT_AN_OBJECT))
            continue
        # Keys that differ only in letter case are one column.
        cells = {
            column_of.setdefault(key.casefold(), len(column_of)): _json_text(value)
            for key, value in item.items()
        }
        check_column_count(len(column_of))
        table.append(Line(place, [cells.get(index, "") for index in range(len(column_of))]))
    return list(column_of), table


def _json_items(lines: list[str]) -> Iterator[tuple[InFile, object]]:
    """One object a line, or else one array or one object laid out over many lines."""
    filled = [(n, line) for n, line in enumerate(lines, 1) if has_content(line)]
    one_a_line = isinstance(_json_value(filled[0][1]), dict)
    if not one_a_line and (whole := _json_value("".join(line for _, line in filled))):
        items = whole if isinstance(whole, list) else [whole]
        check_row_count(len(items))
        yield from ((InFile("item", number), item) for number, item in enumerate(items, 1))
    else:
        for number, line in filled:
            yield InFile("line", number), _json_value(line.rstrip().rstrip(","))


def _json_value(text: str) -> object:
    """Numbers stay as written, since a pattern of digits is no number. None if it is not JSON."""
    try:
        return json.loads(text, parse_int=str, parse_float=str, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return None


def _json_text(value: object) -> str:
    if isinstance(value, list):
        return " ".join(item if isinstance(item, str) else "?" for item in value)
    if isinstance(value, dict):
        return "{...}"
    return "" if value is None else sys.intern(str(value).strip())
