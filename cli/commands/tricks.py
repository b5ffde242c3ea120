"""`trick`, `find`, `stack` and `deal`."""

import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import typer

from rifflelab.cli import analysis_options as shared
from rifflelab.cli.analysis_options import FiltersButSize, draw, lab_for, plot_file
from rifflelab.cli.options import AsJson, argument, flag, switch
from rifflelab.cli.output import answer
from rifflelab.collect.choices import Direction
from rifflelab.models.options import (
    DeckOptions,
    MovedFrom,
    RuleOptions,
    ShuffleOptions,
    SpreadOptions,
    TableOptions,
    TrickOptions,
)


def trick(
    context: typer.Context,
    name: str = argument(
        "NAME",
        "premo, premo-stage, lone-card, card-reading, long-distance, guessing, new-age, "
        "gilbreath or half-in-the-bag.",
        required=True,
    ),
    under: list[str] | None = flag(
        "MODEL",
        f"{shared.MODEL_HELP} Repeat to compare. Without it, gsr. The spectators casual and "
        "amateur are added, unless you name only built-in models.",
    ),
    alone: bool = switch("--alone", "Add no spectators."),
    *,
    shuffles: ShuffleOptions,
    cards: int | None = shared.CARDS,
    options: TrickOptions,
    trials: int | None = flag("N", "Performances to simulate (100,000)."),
    cluster: str | None = shared.CLUSTER,
    plot: Path | None = shared.PLOT,
    filters: FiltersButSize,
    seed: int = shared.SEED,
    as_json: AsJson = False,
) -> None:
    """Simulate how often a trick works after some riffles or a routine.

    In the first five, a spectator moves one card and the performer finds it.
    Start with: rifflelab trick premo --under me
    """
    plot = plot_file(plot)
    with lab_for(context, seed, filters, cards, cluster) as lab:
        from rifflelab.comparison.tricks.catalogue import trick_named
        from rifflelab.report.analysis.tricks.trick import trick_document, trick_page
        from rifflelab.workflows.analysis.tricks.trick import ask_trick, shufflers_for
        from rifflelab.workflows.context.series import series_asked

        chosen = trick_named(name, options)
        series = series_asked(shuffles, chosen.fewest_riffles)
        found = ask_trick(chosen, shufflers_for(under, lab, alone), series, lab, trials)
        page, document = trick_page(found), trick_document(found)
    answer(as_json, page, document)
    if plot:
        from rifflelab.report.plots.tricks import trick_chart

        draw([trick_chart(found)], found.cautions, plot)


def find(
    context: typer.Context,
    spread: list[str] = argument(
        "CARDS",
        "Every card of the spread, pictures of it, or - to read standard input.",
        required=True,
    ),
    start: str | None = flag("ORDER", "The order before: a name such as new-deck, or its cards."),
    read: Direction | None = flag(
        "END", "top-first (the default), or drop-order if the bottom card comes first."
    ),
    was_cut: bool | None = flag(
        None,
        "Whether the deck was cut, apart from the riffles' own cuts. Without either, a terminal "
        "asks; with no answer, both are weighed.",
        "--was-cut/--no-cut",
        show_default=False,
    ),
    riffles: int | None = flag("N", "How many riffles it had. Without it, the spread tells."),
    moved: MovedFrom | None = flag(
        "FROM", "Where the card was taken from: top or anywhere. Without it, most likely the top."
    ),
    seed: int = shared.SEED,
    as_json: AsJson = False,
) -> None:
    """Draw the threads of a real spread, and rank the cards that may have been moved."""
    from rifflelab.cli.photos import Checker, pictures_in
    from rifflelab.collect.files import decoded
    from rifflelab.collect.notation.orders import order_as_typed
    from rifflelab.collect.options import EntryOptions

    # A reading that nobody is asked to confirm goes to standard error, so the answer comes first.
    asks = _can_ask() and not as_json
    checker = Checker(yes=not asks, on_stderr=not asks, flags=())
    options = checker.with_start_read(EntryOptions.model_construct(start=start, read=read))
    start = options.start
    text = decoded(sys.stdin.buffer.read()) if spread == ["-"] else " ".join(spread)
    if pictures := pictures_in(spread):
        from rifflelab.workflows.recording.expecting import expected_of

        text = order_as_typed(checker.order_in(pictures, expected_of(options)), read)
    told = SpreadOptions(was_cut, riffles, moved)
    with lab_for(context, seed) as lab:
        from rifflelab.report.analysis.tricks.find import find_document, find_page
        from rifflelab.workflows.analysis.tricks.find import find_moved_card

        found = find_moved_card(text, start, read, lab, told)  # a slip is refused before asking
    if was_cut is None and asks and spread != ["-"]:
        found = find_moved_card(text, start, read, lab, replace(told, was_cut=_ask_if_cut()))
    answer(as_json, find_page(found), find_document(found))


def _can_ask() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _ask_if_cut() -> bool | None:
    answers = {"y": True, "yes": True, "n": False, "no": False, "": None}
    question = "Was the deck cut, apart from the riffles? (y, n, or Enter if you don't know) "
    with suppress(EOFError):
        while (typed := input(question).strip().lower()) not in answers:
            pass
        return answers[typed]
    return None


def stack(
    context: typer.Context,
    name: str | None = argument(
        "NAME", "Such as new-deck or half-in-the-bag. Without it, the list."
    ),
    *,
    rule: RuleOptions,
    check: str | None = flag("CARDS", "For half-in-the-bag: hold your set-up to the rule."),
    cards: int | None = flag("N", "The size of numbered; or 54, for 3 classes with jokers."),
    seed: int = shared.SEED,
    as_json: AsJson = False,
) -> None:
    """Print a named order, or a set-up for Half in the Bag."""
    with lab_for(context, seed, cards=cards) as lab:
        from rifflelab.report.analysis.tricks.stack import stack_document, stack_page
        from rifflelab.workflows.analysis.tricks.stack import ask_stack

        found = ask_stack(name, lab, rule, check)
    answer(as_json, stack_page(found), stack_document(found))


def deal(
    context: typer.Context,
    events: list[str] = argument(
        "EVENT",
        "A ready one: full-house, blackjack, 4-3-3-3, void, keepable, land-screw, clumped-lands. "
        "Or words, in quotes: 'flush or better', 'at least 1 ace', 'a queen next to a five', "
        "'2 to 4 lands in my opening 7'.",
        required=True,
    ),
    under: list[str] | None = shared.UNDER,
    *,
    shuffles: ShuffleOptions,
    cards: int | None = flag(
        "N",
        "The deck size. With --lands alone, the size recorded.",
        rich_help_panel=DeckOptions.heading,
    ),
    contents: DeckOptions,
    table: TableOptions,
    trials: int | None = flag("N", "Shuffles to simulate (100,000)."),
    precision: float | None = flag("SHARE", "Run until each interval is within this, as in 0.002."),
    tolerance: str | None = flag(
        "SHARE", "How near a random deck's chance is near enough: 0.01, or less for a rare event."
    ),
    cluster: str | None = shared.CLUSTER,
    filters: FiltersButSize,
    seed: int = shared.SEED,
    as_json: AsJson = False,
) -> None:
    """Give the chance of a hand or a run after a shuffle, beside that from a random deck.

    Without --riffles, it first says how many shuffles will do for that deal.
    For example: rifflelab deal clumped-lands --decklist deck.txt --under me
    """
    with lab_for(context, seed, filters, cards, cluster) as lab:
        from rifflelab.report.analysis.deal import deal_document, deal_page
        from rifflelab.workflows.analysis.deal import ask_deal
        from rifflelab.workflows.context.deck import deck_asked, sized_for
        from rifflelab.workflows.context.resolve import resolve_all
        from rifflelab.workflows.context.series import series_asked

        contents = deck_asked(contents, series := series_asked(shuffles), lab)
        estimates = resolve_all(under, sized_for(contents, lab))
        found = ask_deal(
            events, contents, table, estimates, series, lab, trials, precision, tolerance
        )
        page, document = deal_page(found), deal_document(found)
    answer(as_json, page, document)
