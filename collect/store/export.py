"""Recordings as CSV or JSON Lines, under headings that `import` reads back whole."""

import csv
import json
from collections.abc import Sequence
from typing import TextIO

from rifflelab.collect.choices import Direction, ExportFormat
from rifflelab.collect.entry import patterns_and_cuts
from rifflelab.collect.readers.columns import guarded
from rifflelab.collect.store.recordings import StoredRecording
from rifflelab.models.recording import SeenPattern


def write_export(recordings: Sequence[StoredRecording], out: TextIO, form: ExportFormat) -> None:
    rows = map(_row, recordings)
    if form is ExportFormat.JSONL:
        out.writelines(json.dumps(row) + "\n" for row in rows)
        return
    table = csv.writer(out)
    table.writerow(_row(recordings[0]))
    for row in rows:
        table.writerow(guarded(cell) if isinstance(cell, str) else cell for cell in row.values())


def _row(stored: StoredRecording) -> dict[str, object]:
    sitting, entry, seen = stored.sitting, stored.entry, stored.entry.observation
    [(pattern, cut)] = [(None, None)] if entry.end or entry.sizes else patterns_and_cuts(seen)
    return {
        "shuffler": sitting.shuffler,
        "recording": stored.id,
        "pattern": pattern,
        "cut": cut,
        "start": " ".join(entry.start) or None,
        "order": " ".join(entry.end) or None,
        "riffles": seen.riffles,
        "separated": isinstance(seen, SeenPattern) and seen.separated,
        "note": entry.note,
        "sitting": sitting.id,
        "date": sitting.date and sitting.date.isoformat(),
        "cards": sitting.cards,
        "deck": sitting.deck,
        "technique": sitting.technique,
        "top_hand": sitting.top_hand,
        "sitting_note": sitting.notes,
        "simulated": sitting.simulated,
        "read": Direction.TOP_FIRST,
        "typed_as": entry.typed,
        "read_as": entry.reading.model_dump_json(exclude_none=True),
        "rifflelab_key": entry.key,
        "rifflelab_edits": stored.provenance.edits,
        "shuffle_kind": seen.shuffle,
        "packets": entry.sizes or None,
    }
