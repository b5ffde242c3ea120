"""The schema's revisions. Alembic is slow to import, so it is loaded only to apply one."""

import threading
from pathlib import Path

from sqlalchemy import Connection

from rifflelab import migrations
from rifflelab.collect.store.schema import metadata

_SCRIPTS = Path(migrations.__file__).parent
VERSION_FOLDERS = [_SCRIPTS / "versions"]

_alembic_is_not_thread_safe = threading.Lock()


def known_revisions() -> list[str]:
    """Oldest first. Revision 0001 is the file `r0001_*.py`."""
    scripts = (script for folder in VERSION_FOLDERS for script in folder.glob("r[0-9]*_*.py"))
    return sorted(script.name[1:].partition("_")[0] for script in scripts)


def apply_revisions(connection: Connection) -> None:
    """Bring the schema up to date, inside the caller's transaction."""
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
