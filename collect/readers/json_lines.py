"""JSON Lines, or one JSON value, as a table with a line for each recording in it."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping

from rifflelab.collect.readers.cells import counts_up, item_in
from rifflelab.collect.readers.columns import TEXT_FIELDS, field_of
from rifflelab.collect.readers.labels import person_in
from rifflelab.collect.readers.rows import (
    FileSheet,
    InFile,
    Line,
    check_column_count,
    check_row_count,
)
from rifflelab.models.refusal import Message

_OPENS_AS_JSON = re.compile(r"""\[?\s*\{\s*(?:["']|$)|\[\s*$""")
_NOT_AN_OBJECT = Message(
    'It is not one JSON object, such as {"pattern": "TBBT"}.', "Check quotes and commas."
)
_DEEPEST = 8

Record = tuple[Mapping[str, object], str | None]
"""A recording's keys and values, and the person that a key above it may name."""


def json_sheet(lines: list[str]) -> FileSheet | None:
    """None for other text. One array a line is read as plain text too."""
    filled = [(n, line) for n, line in enumerate(lines, 1) if _has_content(line)]
    first = filled[0][1].lstrip() if filled else ""
    is_one_value = first[:1] in ("[", "{") and (len(filled) == 1 or _json_value(first) is None)
    whole = _json_value("".join(line for _, line in filled)) if is_one_value else None
    if isinstance(whole, dict | list):
        records = list(_records(whole, {}, None))
        is_one_line = len(filled) == len(records) == 1
        unit, start = ("line", filled[0][0]) if is_one_line else ("item", 1)
        return _table((InFile(unit, number), each) for number, each in enumerate(records, start))
    return _table(_line_by_line(filled)) if _OPENS_AS_JSON.match(first) else None


def _line_by_line(filled: list[tuple[int, str]]) -> Iterator[tuple[InFile, Record | None]]:
    """Lazily, since a long export's objects would take more memory than all its rows."""
    for number, line in filled:
        value = _json_value(line.rstrip().rstrip(","))
        for record in _records(value, {}, None) if isinstance(value, dict) else [None]:
            yield InFile("line", number), record


def _table(found: Iterable[tuple[InFile, Record | None]]) -> FileSheet | None:
    column_of: dict[str, int] = {}
    lines = []
    for place, record in found:
        values, label = record or ({}, None)
        # Keys that differ only in letter case are one column.
        cells = {
            column_of.setdefault(key.casefold(), len(column_of)): _json_text(value)
            for key, value in values.items()
        }
        check_column_count(len(column_of))
        in_order = [cells.get(index, "") for index in range(len(column_of))]
        lines.append(Line(place, in_order, None if record else _NOT_AN_OBJECT, label))
        check_row_count(len(lines))
    return FileSheet(lines, headings=list(column_of)) if lines else None


def _records(
    value: object, facts: Mapping[str, object], label: str | None, key: str = "", depth: int = 0
) -> Iterator[Record]:
    """A list of recordings may stand under a key, and shares the facts that stand beside it."""
    if _is_many(value) and isinstance(value, list) and depth < _DEEPEST:
        for each in value:
            yield from _records(each, facts, label, key, depth + 1)
    elif not isinstance(value, dict):
        yield {**facts, key if field_of(key) in TEXT_FIELDS else "pattern": value}, label
    elif depth >= _DEEPEST:
        yield {**facts, **value}, label
    elif lists := _lists_of_recordings(value):
        beside = {name: each for name, each in value.items() if name not in lists}
        for name, many in lists.items():
            for at, one in enumerate(many):
                own = {**facts, **_facts_of(at, len(many), beside)}
                yield from _records(one, own, person_in(name) or label, name, depth + 1)
    elif value and all(isinstance(each, dict) for each in value.values()):
        for name, each in value.items():
            yield from _records(each, facts, person_in(name) or label, name, depth + 1)
    else:
        yield {**facts, **value}, label


def _facts_of(at: int, recordings: int, beside: Mapping[str, object]) -> dict[str, object]:
    """A data frame saved by columns has a list for each fact. One start begins a whole chain."""
    facts = {}
    for name, fact in beside.items():
        is_start = field_of(name) == "start"
        if isinstance(fact, list) and len(fact) == recordings and (_is_many(fact) or not is_start):
            facts[name] = fact[at]
        elif at == 0 or not is_start:
            facts[name] = fact
    return facts


def _lists_of_recordings(record: Mapping[str, object]) -> dict[str, list[object]]:
    holders = [name for name in record if field_of(name) in (*TEXT_FIELDS, "cut")]
    others = (name for name in record if field_of(name) in (None, "riffle", "riffles"))
    values = {name: record[name] for name in holders or others}
    return {
        name: each for name, each in values.items() if _is_many(each) and isinstance(each, list)
    }


def _is_many(value: object) -> bool:
    """Not a list of cards or packets, which is one recording."""
    if not isinstance(value, list):
        return False
    items = sum(isinstance(each, str) and bool(item_in(each)) for each in value)
    return 2 * items < len(value)


def _has_content(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(("#", "//", "```"))


def _json_value(text: str) -> object:
    """Numbers stay as written, since a pattern of digits is no number. None if it is not JSON."""
    try:
        return json.loads(
            text,
            parse_int=str,
            parse_float=str,
            parse_constant=lambda _: None,
            object_hook=_list_if_numbered,
        )
    except (ValueError, RecursionError):
        return None


def _list_if_numbered(found: dict[str, object]) -> object:
    """A data frame saves each column as {"0": ..., "1": ...}."""
    return list(found.values()) if counts_up(list(found), least=1) else found


def _json_text(value: object) -> str:
    if isinstance(value, list):
        return " ".join(item if isinstance(item, str) else "?" for item in value)
    if isinstance(value, dict):
        return "{...}"
    return "" if value is None else sys.intern(str(value).strip())
