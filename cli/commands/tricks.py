"""`trick`, `find` and `stack`. Each imports its numerical work on use."""

import sys
from typing import Annotated

import typer

from rifflelab.cli.analysis_options import (
    MODEL_HELP,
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
    Until,
    lab_for,
)
from rifflelab.cli.options import AsJson
from rifflelab.cli.output import answer
from rifflelab.cli.plots import plot_file, plot_trick
from rifflelab.collect.choices import Direction

TRICK_HELP = (
    "premo, premo-stage, lone-card, card-reading, long-distance, guessing, new-age, gilbreath or "
    "half-in-the-bag."
)

Rule = Annotated[
    str | None,
    typer.Option(
        metavar="CLASSES",
        help="For half-in-the-bag: terrible, weak, strong, hard, or your own, such as "
        "'even reds, odd blacks'.",
    ),
]
Classes = Annotated[
    int | None, typer.Option(metavar="N", help="For half-in-the-bag: 2 classes of card, or 3.")
]


def trick(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help=TRICK_HELP)],
    under: Annotated[
        list[str] | None,
        typer.Option(
            metavar="MODEL",
            help=f"{MODEL_HELP} Repeat to compare. Without it, gsr. The spectators casual and "
            "amateur are added, unless you name only built-in models.",
        ),
    ] = None,
    alone: Annotated[bool, typer.Option("--alone", help="Add no spectators.")] = False,
    riffles: Riffles = None,
    routine: Routine = None,
    repeats: Repeats = None,
    cards: Cards = None,
    guesses: Annotated[
        int | None, typer.Option(metavar="K", help="For both Premos: how many cards may be named.")
    ] = None,
    depth: Annotated[
        str | None,
        typer.Option(
            metavar="HOW",
            help="How many cards are left above a moved card: binomial (the default), uniform, "
            "or a number.",
        ),
    ] = None,
    rule: Rule = None,
    classes: Classes = None,
    trials: Annotated[
        int | None, typer.Option(metavar="N", help="Performances to simulate (100,000).")
    ] = None,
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
    """Simulate how often a trick works after some riffles or a routine."""
    plot = plot_file(plot)
    with lab_for(context) as lab:
        from rifflelab.comparison.tricks.catalogue import trick_named
        from rifflelab.report.analysis.trick import trick_document, trick_page
        from rifflelab.workflows.analysis.trick import ask_trick, shufflers_for
        from rifflelab.workflows.context.series import series_of

        chosen = trick_named(name, guesses=guesses, depth=depth, rule=rule, classes=classes)
        series = series_of(riffles, routine, repeats, chosen.fewest_riffles)
        found = ask_trick(chosen, shufflers_for(under, lab, alone), series, lab, trials)
        page, document = trick_page(found), trick_document(found)
    answer(as_json, page, document)
    if plot:
        plot_trick(found, plot)


def find(
    context: typer.Context,
    spread: Annotated[
        list[str],
        typer.Argument(
            metavar="CARDS", help="Every card of the spread, or - to read them from standard input."
        ),
    ],
    start: Annotated[
        str | None,
        typer.Option(
            metavar="ORDER", help="The order before: a name such as new-deck, or its cards."
        ),
    ] = None,
    read: Annotated[
        Direction | None,
        typer.Option(
            metavar="END",
            help="top-first (the default), or drop-order if the bottom card comes first.",
            case_sensitive=False,
        ),
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Draw the threads of a real spread, and rank the cards that may have been moved."""
    text = (
        sys.stdin.buffer.read().decode("utf-8-sig", "replace")
        if spread == ["-"]
        else " ".join(spread)
    )
    with lab_for(context) as lab:
        from rifflelab.report.analysis.find import find_document, find_page
        from rifflelab.workflows.analysis.find import find_moved_card

        found = find_moved_card(text, start, read, lab)
    answer(as_json, find_page(found), find_document(found))


def stack(
    context: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[NAME]", help="Such as new-deck or half-in-the-bag. Without it, the list."
        ),
    ] = None,
    rule: Rule = None,
    classes: Classes = None,
    check: Annotated[
        str | None,
        typer.Option(metavar="CARDS", help="For half-in-the-bag: hold your set-up to the rule."),
    ] = None,
    cards: Annotated[
        int | None,
        typer.Option(metavar="N", help="The size of numbered; or 54, for 3 classes with jokers."),
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Print a named order, or a set-up for Half in the Bag."""
    with lab_for(context) as lab:
        from rifflelab.report.analysis.stack import stack_document, stack_page
        from rifflelab.workflows.analysis.stack import ask_stack

        found = ask_stack(name, lab, rule, classes, check)
    answer(as_json, stack_page(found), stack_document(found))
