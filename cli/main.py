"""The `rifflelab` command: the global options and the list of commands."""

import io
import sys
from collections.abc import Callable
from pathlib import Path

import typer
from platformdirs import user_data_path

from rifflelab.cli.commands import analysis, browser, entry, rank, record, scan, store, tricks
from rifflelab.cli.options import flag, switch, with_groups
from rifflelab.cli.output import printable, warn
from rifflelab.models.refusal import Refusal
from rifflelab.models.user_files import user_path

COMMANDS_BY_PANEL: dict[str, list[Callable[..., None]]] = {
    "Record": [
        record.record,
        entry.add,
        entry.import_,
        scan.scan,
        store.list_,
        store.show_,
        store.edit,
        store.remove,
        store.restore,
        store.rename,
        store.export,
        store.backup,
    ],
    "Analyse": [
        analysis.verdict,
        analysis.fit,
        analysis.fit_class,
        analysis.audit,
        analysis.compare,
        analysis.mix,
        rank.rank,
        analysis.history,
        analysis.demo,
    ],
    "Tricks and deals": [tricks.trick, tricks.find, tricks.stack, tricks.deal],
    "In the browser": [browser.serve, browser.report],
}

DATABASE = flag(
    "FILE", "The database. Without it, rifflelab.db in your data folder.", envvar="RIFFLELAB_DB"
)

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"rifflelab {version('rifflelab')}")
        raise typer.Exit


@app.callback()
def choose_database(
    context: typer.Context,
    db: Path | None = DATABASE,
    version: bool = switch(
        "--version", "Show the version.", callback=_print_version, is_eager=True
    ),
) -> None:
    """Record your riffles, fit your hands, and see what they do to tricks and mixing.

    New here? Try `rifflelab demo`, then `rifflelab record me` and `rifflelab verdict me`.
    Or do it all in a browser, with `rifflelab serve`.
    """
    context.obj = user_path(db) if db else user_data_path("rifflelab") / "rifflelab.db"


for panel, commands in COMMANDS_BY_PANEL.items():
    for command in commands:
        name = command.__name__.rstrip("_").replace("_", "-")
        app.command(name, rich_help_panel=panel)(with_groups(command))


def main(arguments: list[str] | None = None) -> None:
    # A name that the terminal's encoding lacks must not lose the rest of an answer.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="rifflelab")
    except Refusal as refusal:
        warn(f"Error: {printable(refusal.message)}")
        sys.exit(1)
