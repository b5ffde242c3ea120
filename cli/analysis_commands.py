"""The list of analysis commands."""

import typer


def register(app: typer.Typer) -> None:
    """Add the analysis commands to `app`."""
