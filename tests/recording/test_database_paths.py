"""SQLite itself is the oracle for what a URI means."""

import os
import sqlite3
from pathlib import PureWindowsPath

import pytest
from riffle_samples import P

from rifflelab.collect.store.database import sqlite_uri


@pytest.mark.skipif(os.name == "nt", reason="these would be real drives and servers")
@pytest.mark.parametrize(
    "name",
    [
        r"\\server\share\riffles.db",
        "//server/share/class 7b/riffles.db",
        r"\\localhost\c$\riffles.db",
        r"\\server@SSL\DavWWWRoot\#1 at 100%.db",
        r"\\?\UNC\server\share\riffles.db",
        r"\\?\C:\Users\Zoë\riffles.db",
        r"C:\My Decks\a%20b&mode=ro.db",
        r"Z:\riffles.db",
    ],
)
def test_sqlite_is_given_a_windows_path_letter_for_letter(name, tmp_path, monkeypatch):
    """Here a backslash is one more letter, so the file that SQLite makes shows what it read."""
    monkeypatch.chdir(tmp_path)
    path = PureWindowsPath(name)
    sqlite3.connect(sqlite_uri(path, "rwc"), uri=True).close()
    assert [made.name for made in tmp_path.iterdir()] == [str(path)]


@pytest.mark.parametrize("name", ["a b", "why?mode=ro", "#1", "100%", "a%2Fb", "Zoë"])
def test_a_database_and_its_backup_may_have_any_name(run, tmp_path, name):
    database, copy = (tmp_path / name / f"{name}{end}.db" for end in ("", " copy"))
    assert run("--db", database, "add", "me", P).code == 0
    assert run("--db", database, "backup", copy).code == 0
    assert set(database.parent.iterdir()) == {database, copy}
    assert P in run("--db", copy, "export").out
