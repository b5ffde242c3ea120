"""`rank`."""

import typer

from rifflelab.cli import analysis_options as shared
from rifflelab.cli.analysis_options import FiltersButSize, lab_for
from rifflelab.cli.options import AsJson, argument
from rifflelab.cli.output import answer


def rank(
    context: typer.Context,
    names: list[str] | None = argument("[WHO]...", "Without names, everyone."),
    cards: int | None = shared.CARDS,
    *,
    filters: FiltersButSize,
    seed: int = shared.SEED,
    as_json: AsJson = False,
) -> None:
    """Set a class in one table: closeness to a dealer's 80/18, and what leaks."""
    with lab_for(context, seed, filters, cards) as lab:
        from rifflelab.report.analysis.rank import standings_document, standings_page
        from rifflelab.workflows.analysis.rank import rank

        found = rank(names or [], lab)
    answer(as_json, standings_page(found), standings_document(found))
