"""The list of recording commands."""

import typer


def register(app: typer.Typer) -> None:
    """Add the recording commands to `app`."""
