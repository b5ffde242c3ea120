"""Exports that were pasted into one file repeat their older recordings."""

from dataclasses import replace

from rifflelab.collect.rows import Row

_WHAT_WAS_SEEN = ("cut", "start", "riffles", "separated")


def latest_versions(rows: list[Row]) -> list[Row]:
    """One row for each exported recording, in the place of its first, as last edited."""
    kept: list[Row] = []
    index_of: dict[str, int] = {}
    for row in rows:
        key = row.cells.get("key")
        if key is None or row.fault or index_of.setdefault(key, len(kept)) == len(kept):
            kept.append(row)
            continue
        other = kept[index_of[key]]
        if _edits(row) == _edits(other) and _seen(row) != _seen(other):
            fault = (
                f"It has the rifflelab_key of {other.place}, but another riffle. If it is a new "
                "riffle, empty that cell. Otherwise delete the wrong row."
            )
            kept.append(replace(row, fault=fault))
        elif _edits(row) >= _edits(other):
            kept[index_of[key]] = row
    return kept


def _edits(row: Row) -> int:
    count = row.cells.get("edits", "").removesuffix(".0")
    return int(count[:10]) if count.isdecimal() else 0


def _seen(row: Row) -> list[str]:
    return [row.text, *(row.cells.get(field, "").casefold() for field in _WHAT_WAS_SEEN)]
