"""`fit`, `compare`, `rank`, `history` and `demo`. `lab_for` reads their filters and seed."""

from pathlib import Path
from typing import Annotated

import typer

from rifflelab.cli.analysis_options import (
    MODEL_HELP,
    Cards,
    Deck,
    Plot,
    RecordedCards,
    Routine,
    Seed,
    Since,
    Sitting,
    Technique,
    Until,
    lab_for,
)
from rifflelab.cli.options import AsJson, Who
from rifflelab.cli.output import answer, warn
from rifflelab.cli.plots import plot_file, plot_fit
from rifflelab.models.user_files import user_path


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
        from rifflelab.models.riffles import model_file
        from rifflelab.report.analysis.fit import fit_document, fit_page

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
        from rifflelab.report.analysis.compare import compare_document, compare_page
        from rifflelab.workflows.analysis.compare import compare

        found = compare(who, models or [], lab, routine)
    answer(as_json, compare_page(found), compare_document(found))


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
        from rifflelab.report.analysis.rank import standings_document, standings_page
        from rifflelab.workflows.analysis.rank import rank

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
        from rifflelab.report.analysis.history import history_document, history_page
        from rifflelab.workflows.analysis.history import history

        found = history(who, lab)
    answer(as_json, history_page(found), history_document(found))


def demo(context: typer.Context, seed: Seed = 0, as_json: AsJson = False) -> None:
    """Run the whole job on simulated riffles, in a throw-away database."""
    with lab_for(context) as lab:
        from rifflelab.report.analysis.compare import compare_document
        from rifflelab.report.analysis.demo import demo_page
        from rifflelab.workflows.analysis.demo import demo

        found = demo(lab)
    answer(as_json, demo_page(found), compare_document(found))
