"""The commands for tricks. Each imports its numerical work on use."""

from typing import Annotated

import typer

from rifflelab.cli.analysis_options import (
    Cards,
    Deck,
    Repeats,
    Riffles,
    Routine,
    Seed,
    Since,
    Sitting,
    Technique,
    Under,
    Until,
    lab_for,
)
from rifflelab.cli.options import AsJson
from rifflelab.cli.output import answer


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Tricks and deals")(trick)


def trick(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="premo or lone-card.")],
    under: Under = None,
    riffles: Riffles = None,
    routine: Routine = None,
    repeats: Repeats = None,
    cards: Cards = None,
    guesses: Annotated[
        int | None, typer.Option(metavar="K", help="For premo: how many cards may be named.")
    ] = None,
    trials: Annotated[
        int | None, typer.Option(metavar="N", help="Performances to simulate (100,000).")
    ] = None,
    since: Since = None,
    until: Until = None,
    sitting: Sitting = None,
    deck: Deck = None,
    technique: Technique = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Simulate how often a trick works after some riffles or a routine."""
    with lab_for(context) as lab:
        from rifflelab.comparison.tricks.catalogue import trick_named
        from rifflelab.report.tricks import trick_document, trick_page
        from rifflelab.workflows.models import resolve_all
        from rifflelab.workflows.series import series_of
        from rifflelab.workflows.tricks import ask_trick

        chosen, series = trick_named(name, guesses=guesses), series_of(riffles, routine, repeats)
        found = ask_trick(chosen, resolve_all(under, lab), series, lab, trials)
    answer(as_json, trick_page(found), trick_document(found))
