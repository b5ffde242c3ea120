"""The analysis commands. Each imports its numerical work on use; `lab_for` reads its filters."""

from pathlib import Path
from typing import Annotated

import typer

from rifflelab.cli.analysis_options import (
    MODEL_HELP,
    Cards,
    Cluster,
    Deck,
    Plot,
    RecordedCards,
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
from rifflelab.cli.options import AsJson, Who
from rifflelab.cli.output import answer, warn
from rifflelab.cli.plots import plot_file, plot_fit, plot_mix
from rifflelab.models.given import user_path
from rifflelab.workflows.budget import USUAL_SECONDS, budget_of, ended_by_ctrl_c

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


def register(app: typer.Typer) -> None:
    for command in (fit, compare, mix, rank, history, demo):
        app.command(rich_help_panel="Analyse")(command)


def fit(
    context: typer.Context,
    who: Who,
    check: Annotated[
        bool, typer.Option("--check", help="Set the recordings beside the model's predictions.")
    ] = False,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the best model, for --under file:FILE."),
    ] = None,
    plot: Plot = None,
    cards: RecordedCards = None,
    since: Since = None,
    until: Until = None,
    sitting: Sitting = None,
    deck: Deck = None,
    technique: Technique = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Describe a shuffler's packets and cut, and find the model that fits best."""
    plot = plot_file(plot)
    with lab_for(context) as lab:
        from rifflelab.models import model_file
        from rifflelab.report.fit import fit_document, fit_page

        found = lab.fit(who)
    if save:
        model_file.save(found.estimate(), user_path(save))
        warn(f"Saved the {found.best} model. Use it with --under file:{save}")
    answer(as_json, fit_page(found, with_checks=check), fit_document(found))
    if plot:
        plot_fit(found, lab, plot)


def compare(
    context: typer.Context,
    who: Who,
    models: Annotated[
        list[str] | None, typer.Argument(metavar="[MODEL]...", help=MODEL_HELP)
    ] = None,
    routine: Routine = None,
    cards: Cards = None,
    since: Since = None,
    until: Until = None,
    sitting: Sitting = None,
    deck: Deck = None,
    technique: Technique = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Set a shuffler beside GSR and a dealer: packets, cut, tricks and mixing."""
    with lab_for(context) as lab:
        from rifflelab.report.compare import compare_document, compare_page
        from rifflelab.workflows.compare import compare

        found = compare(who, models or [], lab, routine)
    answer(as_json, compare_page(found), compare_document(found))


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
        from rifflelab.report.mixing import mix_document, mix_page
        from rifflelab.workflows.mixing import ask_mix
        from rifflelab.workflows.models import resolve_all
        from rifflelab.workflows.series import series_of

        series = series_of(riffles, routine, repeats)
        estimates = resolve_all(under, lab)
        found = ask_mix(estimates, series, lab, measure or (), among, advise, threshold, allowed)
    answer(as_json, mix_page(found), mix_document(found))
    if plot:
        plot_mix(found, plot)


def rank(
    context: typer.Context,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[WHO]...", help="Without names, everyone.")
    ] = None,
    cards: Cards = None,
    since: Since = None,
    until: Until = None,
    sitting: Sitting = None,
    deck: Deck = None,
    technique: Technique = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Set a class in one table: closeness to a dealer's 80/18, and what leaks."""
    with lab_for(context) as lab:
        from rifflelab.report.standings import standings_document, standings_page
        from rifflelab.workflows.standings import rank

        found = rank(names or [], lab)
    answer(as_json, standings_page(found), standings_document(found))


def history(
    context: typer.Context,
    who: Who,
    cards: RecordedCards = None,
    since: Since = None,
    until: Until = None,
    sitting: Sitting = None,
    deck: Deck = None,
    technique: Technique = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Show progress from sitting to sitting, and tiring within one."""
    with lab_for(context) as lab:
        from rifflelab.report.history import history_document, history_page
        from rifflelab.workflows.history import history

        found = history(who, lab)
    answer(as_json, history_page(found), history_document(found))


def demo(context: typer.Context, seed: Seed = 0, as_json: AsJson = False) -> None:
    """Run the whole job on simulated riffles, in a throw-away database."""
    with lab_for(context) as lab:
        from rifflelab.report.compare import compare_document
        from rifflelab.report.demo import demo_page
        from rifflelab.workflows.demo import demo

        found = demo(lab)
    answer(as_json, demo_page(found), compare_document(found))
