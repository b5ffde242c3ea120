"""Nothing is lost or half-stored. Each test works on a real file, most with real processes."""

import json
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from riffle_samples import P, Q, accepted, command, patterns, refused, run_apart, stored
from sqlalchemy import CheckConstraint, inspect

from rifflelab.collect.options import EntryOptions
from rifflelab.collect.store.database import VERSION_FOLDERS, known_revisions, writing
from rifflelab.collect.store.schema import metadata
from rifflelab.models.refusal import Refusal
from rifflelab.workflows.recording.recorder import Recorder

RELEASED = Path(__file__).parent / "released"

# Rebuilds a table that others refer to, and writes enough to spill into the file itself.
LATER_REVISION = """
import os, signal
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{latest}"

def upgrade():
    op.execute("PRAGMA cache_size = 1")
    for table in ("sittings", "recordings"):
        with op.batch_alter_table(table, recreate="always") as batch:
            batch.add_column(sa.Column("later", sa.Text))
    op.execute("UPDATE recordings SET later = hex(randomblob(50000))")
    {last_step}
"""
KILL = "os.kill(os.getpid(), signal.SIGKILL)"


def ask(database, question):
    with closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(question).fetchall()


def journal_of(database):
    return database.with_name(f"{database.name}-journal")


@pytest.fixture
def revisions_replayed():
    """Not here: these tests run the revisions themselves."""


@pytest.fixture
def big_file(tmp_path):
    """Too large for SQLite's page cache, so that an unfinished import reaches the disk."""
    (tmp_path / "big.txt").write_text("\n".join(patterns(12_000, seed=7)))
    return tmp_path / "big.txt"


@pytest.fixture
def later_revision(tmp_path):
    def folder_with(last_step="pass"):
        folder = tmp_path / "later 100%"
        folder.mkdir(exist_ok=True)
        latest = known_revisions()[-1]
        script = LATER_REVISION.format(latest=latest, last_step=last_step)
        (folder / "r9999_later.py").write_text(script)
        return folder

    return folder_with


def using(folder):
    return (
        "import pathlib, rifflelab.collect.store.database as database\n"
        f"database.VERSION_FOLDERS.append(pathlib.Path({str(folder)!r}))"
    )


def test_the_revisions_make_the_schema_that_queries_expect(database):
    with writing(database) as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        for table in metadata.tables.values():
            made = inspect(connection).get_check_constraints(table.name)
            checks = [one for one in table.constraints if isinstance(one, CheckConstraint)]
            assert {(one["name"], one["sqltext"]) for one in made} == {
                (one.name, str(one.sqltext)) for one in checks
            }


@pytest.mark.parametrize("revision", known_revisions())
def test_a_database_of_each_released_revision_opens_whole(run, database, revision):
    shutil.copy(RELEASED / f"{revision}.db", database)
    held = json.loads((RELEASED / f"{revision}.json").read_text(encoding="utf-8"))
    assert ask(database, "SELECT count(*) FROM recordings") == [(len(held),)]
    for recording in held:
        assert run("show", recording["recording"], "--json").json.items() >= recording.items()
    assert "Nothing new" in accepted(run("import", RELEASED / "imported.csv"))
    accepted(run("add", "me", "LRRLRL", "--cards", 6))
    assert stored(run)[-1] == "TBTBBT"


def test_kill_9_during_an_import_stores_none_of_it(run, database, big_file):
    accepted(run("add", "me", P))
    size = database.stat().st_size
    kill_before_commit = (
        "import os, signal, rifflelab.collect.store.recordings as recordings\n"
        "add = recordings.add_entries\n"
        f"recordings.add_entries = lambda *given: (add(*given), {KILL})"
    )
    killed = run_apart("import", big_file, "--shuffler", "me", before=kill_before_commit)
    assert killed.returncode == -signal.SIGKILL
    assert database.stat().st_size > size
    assert journal_of(database).exists()
    assert stored(run) == [P]
    assert run("import", big_file, "--shuffler", "me", "--json").json["added"] == 12_000


def test_kill_9_while_the_database_is_first_made_leaves_it_usable(run, later_revision):
    killed = run_apart("add", "me", P, before=using(later_revision(KILL)))
    assert killed.returncode == -signal.SIGKILL
    accepted(run("add", "me", Q))
    assert stored(run) == [Q]


def test_kill_9_during_a_migration_leaves_the_old_database(run, database, later_revision):
    accepted(run("add", "me", P))
    before = database.read_bytes()
    killed = run_apart("list", before=using(later_revision(KILL)))
    assert killed.returncode == -signal.SIGKILL
    assert database.read_bytes() != before
    assert stored(run) == [P]
    assert database.read_bytes() == before


def test_a_migration_backs_up_first_and_keeps_every_row(run, database, later_revision, monkeypatch):
    shutil.copy(RELEASED / f"{known_revisions()[-1]}.db", database)
    exported = accepted(run("export"))
    old = ask(database, "SELECT version_num FROM alembic_version")
    folders = [*VERSION_FOLDERS, later_revision()]
    monkeypatch.setattr("rifflelab.collect.store.database.VERSION_FOLDERS", folders)
    assert accepted(run("export")) == exported
    assert ask(database, "SELECT version_num FROM alembic_version") == [("9999",)]
    assert ask(database, "SELECT count(*) > 0 FROM corrections") == [(1,)]
    monkeypatch.setattr("rifflelab.collect.store.database.VERSION_FOLDERS", folders[:1])
    backup = database.with_name("riffles.before-9999.db")
    assert ask(backup, "SELECT version_num FROM alembic_version") == old
    assert accepted(run("--db", backup, "export")) == exported


def rows_of(database, like):
    """Every table, in the columns that it has in the database `like`."""
    rows = {}
    for (table,) in ask(like, "SELECT name FROM sqlite_master WHERE type = 'table'"):
        columns = ", ".join(f'"{each[1]}"' for each in ask(like, f"PRAGMA table_info({table})"))
        rows[table] = sorted(ask(database, f"SELECT {columns} FROM {table}"), key=repr)
    return rows


def test_the_first_revision_is_backed_up_and_upgraded_row_for_row(run, database):
    first = Path(shutil.copy(RELEASED / "0001.db", database.with_name("first.db")))
    shutil.copy(first, database)
    accepted(run("list"))
    latest = known_revisions()[-1]
    assert rows_of(database.with_name(f"riffles.before-{latest}.db"), first) == rows_of(
        first, first
    )
    assert rows_of(database, first) == rows_of(first, first) | {"alembic_version": [(latest,)]}
    assert ask(database, "SELECT DISTINCT shuffle, packets FROM recordings") == [("riffle", None)]


@pytest.mark.parametrize("statement", ["DROP TABLE recordings", "UPDATE alembic_version"])
def test_kill_9_while_the_first_revision_is_upgraded_loses_nothing(run, database, statement):
    first = Path(shutil.copy(RELEASED / "0001.db", database.with_name("first.db")))
    shutil.copy(first, database)
    kill_after_it = (
        "import os, signal, sqlalchemy as sa\n"
        "@sa.event.listens_for(sa.Engine, 'after_cursor_execute')\n"
        "def kill(connection, cursor, statement, *_):\n"
        "    cursor.connection.execute('PRAGMA cache_size = 1')\n"
        f"    if {statement!r} in statement: {KILL}"
    )
    assert run_apart("list", before=kill_after_it).returncode == -signal.SIGKILL
    assert journal_of(database).exists()
    assert rows_of(database, first) == rows_of(first, first)
    accepted(run("list"))
    assert rows_of(database, first)["recordings"] == rows_of(first, first)["recordings"]


def test_an_old_read_only_database_is_read_and_left_as_it_is(run, database):
    shutil.copy(RELEASED / "0001.db", database)
    database.chmod(0o444)
    first = json.loads((RELEASED / "0001.json").read_text(encoding="utf-8"))[0]
    assert run("show", 1, "--json").json.items() >= first.items()
    assert "read-only" in refused(run("remove", 1))
    assert database.read_bytes() == (RELEASED / "0001.db").read_bytes()


def test_a_migration_that_would_orphan_recordings_is_undone(run, later_revision):
    accepted(run("add", "me", P))
    done = run_apart("list", before=using(later_revision('op.execute("DELETE FROM sittings")')))
    assert "cannot be upgraded" in done.stderr
    assert stored(run) == [P]


def no_file_larger_than(size):
    """The operating system then fails each further write, as it does on a full disk."""
    return f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"


def test_a_full_disk_stores_nothing_and_says_so(run, database, big_file, tmp_path):
    accepted(run("add", "me", P))
    before = database.read_bytes()
    done = run_apart("import", big_file, "--shuffler", "me", before=no_file_larger_than(200_000))
    assert done.returncode == 1
    assert "disk" in done.stderr
    assert "Traceback" not in done.stderr
    assert stored(run) == [P]
    assert database.read_bytes() == before

    files = set(tmp_path.iterdir())
    for arguments in (["backup"], ["export", "-o", tmp_path / "out.csv"]):
        done = run_apart(*arguments, before=no_file_larger_than(100))
        assert done.stderr.startswith("Error: Cannot write")
    assert set(tmp_path.iterdir()) == files


def test_a_guided_sitting_outlasts_a_full_disk(run, database, monkeypatch):
    accepted(run("add", "me", P))
    recorder = Recorder(database, "me", EntryOptions(), None)
    connect = sqlite3.connect

    def with_no_room(*arguments, **settings):
        connection = connect(*arguments, **settings)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", with_no_room)
        with pytest.raises(Refusal, match="The disk is full"):
            list(map(recorder.take, [Q] * 100))
    saved = len(recorder.saved)
    recorder.take(recorder.unsaved)
    assert stored(run) == [P] + [Q] * (saved + 1)


def test_eight_writers_at_once_on_a_new_file_all_succeed(run, tmp_path):
    riffles = patterns(50, seed=3)
    (tmp_path / "same.txt").write_text("\n".join(riffles[30:]))
    # Each waits, loaded, for its line, so that they all start together.
    loaded = "os, rifflelab.report.recording.guide, alembic.command"
    ready = f"import {loaded}; print(flush=True); os.read(0, 3)"
    jobs = [("record", "me")] * 6 + [("import", tmp_path / "same.txt", "--shuffler", "ME")] * 2
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    writers = [subprocess.Popen(command(*job, before=ready), text=True, **pipes) for job in jobs]
    for writer in writers:
        writer.stdout.readline()
    for number, writer in enumerate(writers):
        writer.stdin.write("\n".join(["go", *riffles[:30][5 * number : 5 * number + 5], "q\n"]))
        writer.stdin.flush()
    assert [writer.communicate(timeout=120)[1] for writer in writers] == [""] * 8
    assert sorted(stored(run)) == sorted(riffles)


def make_newer(database):
    ask(database, "UPDATE alembic_version SET version_num = '0999'")


def make_foreign(database):
    database.unlink()
    ask(database, "CREATE TABLE recordings (song)")


def make_corrupt(database):
    [(page,)] = ask(database, "SELECT rootpage FROM sqlite_master WHERE name = 'recordings'")
    with database.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (make_newer, "newer rifflelab"),
        (make_foreign, "not a rifflelab database"),
        (lambda database: database.write_text("notes\n" * 500), "not a rifflelab database"),
        (lambda database: database.write_text("x"), "not a rifflelab database"),
        (make_corrupt, "damaged"),
        (lambda database: database.write_bytes(database.read_bytes()[:9000]), "damaged"),
    ],
)
def test_an_unfit_database_is_named_and_left_untouched(run, database, spoil, message):
    accepted(run("add", "me", P))
    spoil(database)
    before = database.read_bytes()
    for arguments in (
        ["add", "new", Q],
        ["record", "me"],
        ["list", "me"],
        ["remove", 1],
        ["backup"],
    ):
        assert message in refused(run(*arguments))
    assert database.read_bytes() == before
    assert list(database.parent.iterdir()) == [database]


def test_a_read_only_database_can_be_read_but_is_not_written(run, database):
    accepted(run("add", "me", P))
    database.chmod(0o444)
    before = database.read_bytes()
    for arguments in (["add", "me", Q], ["record", "me"], ["remove", 1]):
        assert "read-only" in refused(run(*arguments))
    assert stored(run) == [P]
    assert database.read_bytes() == before


def test_awkward_paths(run, tmp_path):
    accepted(run("--db", tmp_path / "new folder" / "100% ?é#.db", "add", "me", P))
    assert (tmp_path / "new folder" / "100% ?é#.db").exists()
    assert "not a rifflelab database" in refused(run("--db", tmp_path, "add", "me", P))
    below_a_file = tmp_path / "new folder" / "100% ?é#.db" / "x.db"
    assert "cannot be used" in refused(run("--db", below_a_file, "add", "me", P))
