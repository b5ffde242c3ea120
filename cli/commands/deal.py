"""The `deal` command. It imports its numerical work on use."""

from typing import Annotated

import typer

from rifflelab.cli.analysis_options import (
    Cluster,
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


def _of_the_deck(metavar: str, text: str) -> object:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="The deck")


def _of_the_table(metavar: str, text: str) -> object:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="The table")


Events = Annotated[
    list[str],
    typer.Argument(
        metavar="EVENT...",
        help="Each in quotes: 'at least 1 ace', '2 to 4 lands in my opening 7', '4 lands in a "
        "row', 'flush or better', full-house, blackjack, 4-3-3-3.",
    ),
]
Cards = Annotated[
    int | None, _of_the_deck("N", "The deck size. With --lands alone, the size recorded.")
]
Start = Annotated[
    str | None,
    _of_the_deck(
        "ORDER",
        "new-deck (the default), sorted, si-stebbins, mnemonica, another named order, or the "
        "cards, top first. With --lands or --holding: clumped (the default) or woven.",
    ),
]
Lands = Annotated[int | None, _of_the_deck("N", "A trading-card deck with this many lands.")]
Holding = Annotated[str | None, _of_the_deck("LIST", "Your own cards: '4 bolt, 8 goblin'.")]
Decks = Annotated[int | None, _of_the_deck("N", "1 to 8 packs, shuffled as one.")]
Jokers = Annotated[int | None, _of_the_deck("N", "Jokers in all, added at the bottom.")]
Without = Annotated[str | None, _of_the_deck("CARDS", "Take these out of each pack: 2..6.")]
Wild = Annotated[str | None, _of_the_deck("CARDS", "These are wild: twos,jokers.")]
Hand = Annotated[
    int | None, _of_the_table("N", "Cards to a player. Without it, as the event needs.")
]
Players = Annotated[int | None, _of_the_table("N", "Hands dealt: 1, or 4 for bridge.")]
Seat = Annotated[
    str | None,
    _of_the_table("WHO", "A seat (1), any player, every player at once, or each seat in turn."),
]
Packet = Annotated[int | None, _of_the_table("N", "Cards dealt to a player at a time (1).")]
Board = Annotated[int | None, _of_the_table("N", "Cards that all share, dealt after the hands.")]
Burn = Annotated[int | None, _of_the_table("N", "Cards set aside before the deal.")]
Penetration = Annotated[
    float | None, _of_the_table("SHARE", "Deal round after round this deep, as in 0.75.")
]
Trials = Annotated[int | None, typer.Option(metavar="N", help="Shuffles to simulate (100,000).")]
Precision = Annotated[
    float | None,
    typer.Option(metavar="SHARE", help="Run until each interval is within this, as in 0.002."),
]


def deal(
    context: typer.Context,
    events: Events,
    under: Under = None,
    riffles: Riffles = None,
    routine: Routine = None,
    repeats: Repeats = None,
    cards: Cards = None,
    start: Start = None,
    lands: Lands = None,
    holding: Holding = None,
    decks: Decks = None,
    jokers: Jokers = None,
    without: Without = None,
    wild: Wild = None,
    hand: Hand = None,
    players: Players = None,
    seat: Seat = None,
    packet: Packet = None,
    board: Board = None,
    burn: Burn = None,
    penetration: Penetration = None,
    trials: Trials = None,
    precision: Precision = None,
    cluster: Cluster = None,
    since: Since = None,
    until: Until = None,
    sitting: Sitting = None,
    deck: Deck = None,
    technique: Technique = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Give the chance of a hand or a run after a shuffle, beside that from a random deck.

    For example: rifflelab deal '4 lands in a row' --cards 99 --lands 37 --riffles 5
    """
    with lab_for(context) as lab:
        from rifflelab.comparison.deals.deal import TableOptions
        from rifflelab.comparison.deals.deck_options import DeckOptions
        from rifflelab.report.analysis.deal import deal_document, deal_page
        from rifflelab.workflows.analysis.deal import ask_deal, sized_for
        from rifflelab.workflows.context.resolve import resolve_all
        from rifflelab.workflows.context.series import series_of

        series = series_of(riffles, routine, repeats)
        contents = DeckOptions(start, lands, holding, decks, jokers, without, wild)
        table = TableOptions(hand, players, seat, packet, board, burn, penetration)
        estimates = resolve_all(under, sized_for(contents, lab))
        found = ask_deal(events, contents, table, estimates, series, lab, trials, precision)
    answer(as_json, deal_page(found), deal_document(found))
