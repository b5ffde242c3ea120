"""`rank`."""

from pathlib import Path
from typing import Annotated

import typer

from rifflelab.cli import analysis_options as shared
from rifflelab.cli.analysis_options import (
    FiltersButSize,
    answer_side_by_side,
    check_only_for_riffles,
    lab_for,
)
from rifflelab.cli.options import AsJson, Except, argument, flag, switch
from rifflelab.cli.output import answer
from rifflelab.models.options import RankBy, ShuffleOptions
from rifflelab.models.shuffles import RIFFLE, shuffle_named


def rank(
    context: typer.Context,
    names: list[str] | None = argument("WHO", "Without names, everyone."),
    cards: int | None = flag("N", "The deck size. Without it, the one that most of them use."),
    *,
    routine: str | None = flag("STEPS", "Show how well this mixes in each one's hands."),
    shuffles: Annotated[ShuffleOptions, Except("riffles", "routine", "repeats", "shuffle")],
    decks: int | None = shared.DECKS,
    by: RankBy | None = flag(
        "ORDER", "dealer, for the closest to a dealer first (the default); or mixing."
    ),
    standard: Path | None = flag("FILE", "Pass or fail each by the limits in this TOML file."),
    weekly: bool = switch("--weekly", "Also show the class week by week."),
    shuffle: str | None = shared.SHUFFLE,
    filters: FiltersButSize,
    seed: int = shared.SEED,
    as_json: AsJson = False,
) -> None:
    """Rank a class: who is closest to a dealer, who mixes worst, and who passes."""
    if shuffle is not None and shuffle_named(shuffle) != RIFFLE:
        check_only_for_riffles(
            routine=routine, by=by, standard=standard, weekly=weekly, decks=decks
        )
        with lab_for(context, seed, filters, cards) as lab:
            from rifflelab.workflows.analysis.packets.table import by_person

            fits = by_person(names or [], shuffle, lab)
        answer_side_by_side(as_json, fits)
        return
    with lab_for(context, seed, filters, cards) as lab:
        from rifflelab.report.analysis.classes.rank import standings_document, standings_page
        from rifflelab.workflows.analysis.classes.rank import rank

        found = rank(
            names or [],
            lab,
            routine=routine,
            shuffles=shuffles,
            decks=decks,
            by=by,
            standard=standard,
            weekly=weekly,
        )
    answer(as_json, standings_page(found), standings_document(found))
