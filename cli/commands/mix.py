"""The `mix` command. It imports its numerical work on use."""

from typing import Annotated

import typer

from rifflelab.cli.analysis_options import (
    Cards,
    Cluster,
    Deck,
    Plot,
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
from rifflelab.cli.plots import plot_file, plot_mix
from rifflelab.workflows.context.budget import USUAL_SECONDS, budget_of, ended_by_ctrl_c

_PROOF = "How many are enough"

Prove = Annotated[
    bool,
    typer.Option(
        "--prove",
        help="Bound the distance from above too. Ctrl-C prints the brackets so far.",
        rich_help_panel=_PROOF,
    ),
]
BudgetSeconds = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        help=f"How long to prove for, going on from earlier runs. Without it, {USUAL_SECONDS}.",
        rich_help_panel=_PROOF,
    ),
]
Work = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        help="Prove afresh with the work that two ordinary cores do in this time, so that the "
        "result is the same on any number of cores.",
        rich_help_panel=_PROOF,
    ),
]
Threshold = Annotated[
    float,
    typer.Option(metavar="DISTANCE", help="What counts as mixed.", rich_help_panel=_PROOF),
]


def mix(
    context: typer.Context,
    under: Under = None,
    riffles: Riffles = None,
    routine: Routine = None,
    repeats: Repeats = None,
    cards: Cards = None,
    measure: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAMES",
            help="Also: cards, colours, suits, neighbours, threads, separation, information, "
            "matching, or all.",
        ),
    ] = None,
    among: Annotated[
        str | None,
        typer.Option(metavar="N", help="Count the matches expected among this many decks (1e20)."),
    ] = None,
    advise: Annotated[
        bool, typer.Option("--advise", help="Find the cheapest change that mends the worst leak.")
    ] = False,
    prove: Prove = False,
    budget: BudgetSeconds = None,
    work: Work = None,
    threshold: Threshold = 0.5,
    cluster: Cluster = None,
    plot: Plot = None,
    since: Since = None,
    until: Until = None,
    sitting: Sitting = None,
    deck: Deck = None,
    technique: Technique = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Measure how far from random a deck is, what gives it away, and what to change."""
    allowed, plot = budget_of(prove, budget, work), plot_file(plot)
    with ended_by_ctrl_c(allowed), lab_for(context) as lab:
        from rifflelab.report.analysis.mixing.mix import mix_document, mix_page
        from rifflelab.workflows.analysis.mix import ask_mix
        from rifflelab.workflows.context.resolve import resolve_all
        from rifflelab.workflows.context.series import series_of

        series = series_of(riffles, routine, repeats)
        estimates = resolve_all(under, lab)
        found = ask_mix(estimates, series, lab, measure or (), among, advise, threshold, allowed)
    answer(as_json, mix_page(found), mix_document(found))
    if plot:
        plot_mix(found, plot)
