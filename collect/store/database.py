"""Opening the database safely: one transaction a job, and a plain refusal when the file is unfit.

The rollback journal is kept, not WAL: the database stays one file that people can copy or sync.
"""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from urllib.parse import quote

from sqlalchemy import Connection, NullPool, create_engine, event
from sqlalchemy.exc import DBAPIError

from rifflelab import migrations
from rifflelab.collect.store.schema import metadata
from rifflelab.models.refusal import Either, Give, Mend, Message, Refusal
from rifflelab.models.user_files import written_whole

APPLICATION_ID = 0x52464C42  # "RFLB", set by the first revision
SECONDS_TO_WAIT_FOR_A_WRITER = 60
_SMALLEST_DATABASE_BYTES = 512
_SCRIPTS = Path(migrations.__file__).parent
VERSION_FOLDERS = [_SCRIPTS / "versions"]
_alembic_is_not_thread_safe = threading.Lock()

_ANOTHER = Give("database", how="another")
_FOREIGN = Message("It is not a rifflelab database.", _ANOTHER)
_DAMAGED = Message("It is damaged.", "Keep it.", Either(("put a backup in its place", _ANOTHER)))
_READ_ONLY = Message(
    "It or its folder is read-only.",
    Either(("allow writing", Give("database", then="to name a copy"))),
)
_TROUBLES = {
    sqlite3.SQLITE_NOTADB: _FOREIGN,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_ERROR: _DAMAGED,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: Message("It cannot be opened.", "Check it and its folder."),
    sqlite3.SQLITE_FULL: Message("The disk is full.", "Free some space and try again."),
    sqlite3.SQLITE_IOERR: Message("It cannot be read or written.", "The disk may be full."),
    sqlite3.SQLITE_BUSY: Message("It is locked by another program.", "Close that and try again."),
}


def has_database(path: Path) -> bool:
    """False if nothing was ever stored there. Refuses a file that is something else."""
    with _explained(path):
        return _exists(path) and _revision_on_disk(path) is not None


@contextmanager
def reading(path: Path) -> Iterator[Connection]:
    """A consistent view of the database. If there is none yet, of an empty one in memory."""
    if not has_database(path):
        with create_engine("sqlite://", poolclass=NullPool).begin() as empty:
            metadata.create_all(empty)
            yield empty
        return
    with _explained(path), _up_to_date(path) as source, _transaction(source, "BEGIN") as connection:
        yield connection


@contextmanager
def writing(path: Path) -> Iterator[Connection]:
    """One all-or-nothing change. Creates the database if there is none."""
    with _explained(path):
        if not _exists(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            _connect(path, mode="rwc").close()
        _bring_up_to_date(path)
        with _change(path) as connection:
            yield connection


def back_up(path: Path, target: Path) -> None:
    """Copy the database as it stands between two changes."""
    with _explained(path), written_whole(target) as draft, closing(_connect(path)) as source:
        try:
            with closing(_connect(draft)) as copy:
                source.backup(copy)
        except sqlite3.OperationalError as error:
            cause = f"Cannot write the backup {target}: {error}."
            raise Refusal(cause, "Check that the disk has room.") from None


def check_writable(path: Path) -> None:
    """Refuse now, before any typing, a file that a later change would be refused for."""
    if has_database(path):
        with _explained(path), _change(path):
            pass


def check_intact(connection: Connection, path: Path) -> None:
    if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
        raise _refusal(path, _DAMAGED)


def unused_name(path: Path, label: str) -> Path:
    """A free name beside the database, such as `rifflelab.LABEL.db`."""
    labels = (label if number == 1 else f"{label}-{number}" for number in count(1))
    names = (path.with_name(f"{path.stem}.{label}.db") for label in labels)
    return next(name for name in names if not name.exists())


def _exists(path: Path) -> bool:
    if not path.exists():
        return False
    # SQLite would take a file of one byte for an empty database, and write over it.
    if not path.is_file() or 0 < path.stat().st_size < _SMALLEST_DATABASE_BYTES:
        raise _refusal(path, _FOREIGN)
    return True


def _revision_on_disk(path: Path) -> str | None:
    with _transaction(path, "BEGIN") as connection:
        return _revision(connection, path)


def _revision(connection: Connection, path: Path) -> str | None:
    """None for an empty file. Refuses a file that this version must not touch."""
    ask = connection.exec_driver_sql
    application = ask("PRAGMA application_id").scalar()
    if not application and not ask("SELECT count(*) FROM sqlite_master").scalar():
        return None
    if application != APPLICATION_ID:
        raise _refusal(path, _FOREIGN)
    revision = ask("SELECT version_num FROM alembic_version").scalar()
    if revision is None:
        raise _refusal(path, _DAMAGED)
    if revision not in known_revisions():
        cause = f"It was written by a newer rifflelab (revision {revision})."
        raise _refusal(path, cause, "Upgrade rifflelab.")
    return str(revision)


def known_revisions() -> list[str]:
    """Oldest first. Revision 0001 is the file `r0001_*.py`."""
    scripts = (script for folder in VERSION_FOLDERS for script in folder.glob("r[0-9]*_*.py"))
    return sorted(script.name[1:].partition("_")[0] for script in scripts)


def _apply_revisions(connection: Connection) -> None:
    """Inside the caller's transaction. Alembic is slow to import, so it is loaded only here."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "metadata": metadata})
    for option, value in {
        "script_location": str(_SCRIPTS),
        "path_separator": "newline",
        "version_locations": "\n".join(map(str, VERSION_FOLDERS)),
    }.items():
        config.set_main_option(option, value.replace("%", "%%"))
    with _alembic_is_not_thread_safe:
        command.upgrade(config, "head")


@contextmanager
def _up_to_date(path: Path) -> Iterator[Path]:
    """The file itself or, if it is old and may not be changed, an upgraded copy to read."""
    is_writable = _is_marked_writable(path) and all(
        os.access(each, os.W_OK) for each in (path, path.resolve().parent)
    )
    if is_writable or _revision_on_disk(path) == known_revisions()[-1]:
        _bring_up_to_date(path)
        yield path
        return
    with TemporaryDirectory() as folder:
        back_up(path, copy := Path(folder, "copy.db"))
        _bring_up_to_date(copy)
        yield copy


def _is_marked_writable(path: Path) -> bool:
    """An administrator can write to any file, but one marked read-only should stay as it is."""
    return bool(path.stat().st_mode & 0o222)


def _bring_up_to_date(path: Path) -> None:
    latest = known_revisions()[-1]
    if _revision_on_disk(path) == latest:
        return
    # With foreign keys on, rebuilding a table can silently empty the tables that refer to it.
    with _change(path, foreign_keys=False) as connection:
        revision = _revision(connection, path)
        if revision == latest:  # another process got the lock first
            return
        if revision is not None:
            back_up(path, unused_name(path, f"before-{latest}"))
        _apply_revisions(connection)
        if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise _refusal(path, "It cannot be upgraded without losing recordings.")


@contextmanager
def _change(path: Path, *, foreign_keys: bool = True) -> Iterator[Connection]:
    if not _is_marked_writable(path):
        raise _refusal(path, _READ_ONLY)
    # The lock is taken at once, because SQLite does not wait for a reader that turns writer.
    with _transaction(path, "BEGIN IMMEDIATE", foreign_keys=foreign_keys) as connection:
        check_intact(connection, path)
        yield connection


@contextmanager
def _transaction(path: Path, begin: str, *, foreign_keys: bool = True) -> Iterator[Connection]:
    def connect() -> sqlite3.Connection:
        driver = _connect(path)
        driver.execute(f"PRAGMA foreign_keys = {int(foreign_keys)}")
        driver.execute("PRAGMA synchronous = FULL")
        return driver

    engine = create_engine("sqlite://", creator=connect, poolclass=NullPool)
    # Left to itself the driver begins no transaction before a change of schema.
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(begin))
    with engine.begin() as connection:
        yield connection


def sqlite_uri(path: PurePath, mode: str) -> str:
    """Even the slashes are escaped, so SQLite finds no host and passes the name on as it is.

    `Path.as_uri` makes a host of a Windows share's server, which SQLite refuses.
    """
    return f"file:{quote(os.fsencode(path), safe='')}?mode={mode}"


def _connect(path: Path, mode: str = "rw") -> sqlite3.Connection:
    """Readers ask to write too, so that they can roll back what a killed writer left."""
    return sqlite3.connect(
        sqlite_uri(path.resolve(), mode),
        uri=True,
        timeout=SECONDS_TO_WAIT_FOR_A_WRITER,
        isolation_level=None,
    )


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        # The driver gives no code when stored text is not UTF-8.
        code = getattr(cause, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code not in _TROUBLES:
            raise
        raise _refusal(path, _TROUBLES[code], f"SQLite says: {cause}.") from error
    except OSError as error:
        raise _refusal(path, f"It cannot be used: {error.strerror}.", _ANOTHER) from error


def _refusal(path: Path, cause: str, *mends: Mend | str) -> Refusal:
    return Refusal(cause, *mends, "Nothing was changed.", place=path)
