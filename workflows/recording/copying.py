"""Copies of what is stored: a backup of the whole database, or an export to share."""

import datetime
from pathlib import Path
from typing import TextIO

from rifflelab.collect.choices import ExportFormat
from rifflelab.collect.store.database import (
    back_up,
    check_intact,
    has_database,
    reading,
    unused_name,
)
from rifflelab.collect.store.export import write_export
from rifflelab.collect.store.recordings import recordings_by
from rifflelab.collect.store.shufflers import known_shuffler
from rifflelab.models.refusal import Give, Refusal, RunCommand
from rifflelab.models.user_files import written_whole

_FORMAT_BY_SUFFIX = {
    ".csv": ExportFormat.CSV,
    ".jsonl": ExportFormat.JSONL,
    ".ndjson": ExportFormat.JSONL,
}


def backup(database: Path, target: Path | None = None) -> Path:
    """Without a target, or given a folder, the copy is named after the database and the day."""
    if not has_database(database):
        raise Refusal(f"Nothing is recorded in {database} yet, so there is nothing to back up.")
    with reading(database) as connection:
        check_intact(connection, database)
    if target is None or target.is_dir():
        beside = (target or database.parent) / database.name
        target = unused_name(beside, f"backup-{datetime.date.today()}")
    back_up(database, target)
    return target


def export(database: Path, who: str | None, out: TextIO, form: ExportFormat) -> int:
    """Returns how many recordings were written. Removed ones are left out."""
    with reading(database) as connection:
        shuffler = None if who is None else known_shuffler(connection, who)
        # Fetched first, so that a slow reader of `out` does not keep writers waiting.
        recordings = list(recordings_by(connection, shuffler))
    if not recordings:
        who_has = RunCommand("list", then="to see who has some")
        raise Refusal("There are no recordings to export.", who_has)
    write_export(recordings, out, form)
    return len(recordings)


def export_file(database: Path, who: str | None, target: Path, form: ExportFormat | None) -> int:
    form = form or _FORMAT_BY_SUFFIX.get(target.suffix.lower())
    if form is None:
        mend = "End it with .csv, which a spreadsheet opens, or with .jsonl."
        other_name = Give("format", when="To keep the name")
        raise Refusal(f"{target} is not a name for CSV or JSON Lines.", mend, other_name)
    # Without the byte-order mark, a spreadsheet garbles names that have accents.
    encoding = "utf-8-sig" if form is ExportFormat.CSV else "utf-8"
    with written_whole(target) as draft, draft.open("w", encoding=encoding, newline="") as out:
        return export(database, who, out, form)
