"""Options that recording and analysis commands share, so that each is spelt one way."""

from pathlib import Path
from typing import Annotated

import typer

Who = Annotated[str, typer.Argument(metavar="WHO", help="The shuffler's name.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]


def database(context: typer.Context) -> Path:
    """The file that `--db`, RIFFLELAB_DB or the user's data folder names."""
    path: Path = context.obj
    return path
