"""The list of recording commands."""

import typer

from rifflelab.cli import entry_commands, record_command, store_commands


def register(app: typer.Typer) -> None:
    """Add the recording commands to `app`."""
    for command in (
        record_command.record,
        entry_commands.add,
        entry_commands.import_,
        store_commands.list_,
        store_commands.show_,
        store_commands.edit,
        store_commands.remove,
        store_commands.restore,
        store_commands.rename,
        store_commands.export,
        store_commands.backup,
    ):
        app.command(command.__name__.rstrip("_"), rich_help_panel="Record")(command)
