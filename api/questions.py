"""What some hands do to a deck: `trick`, `mix`, `deal` and `find`."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import cast

from rifflelab.collect.choices import Direction
from rifflelab.comparison.deals.events.event import HandFunction
from rifflelab.comparison.engine.runner import running_on
from rifflelab.comparison.mixing.exact.formulas import THRESHOLD
from rifflelab.comparison.tricks.catalogue import trick_named
from rifflelab.hands import Model, estimates_of, lab_on
from rifflelab.models import options
from rifflelab.models.decklist import Decklist
from rifflelab.models.refusal import InOption, Refusal
from rifflelab.models.routines.named import RoutineBook
from rifflelab.values import Database, is_list
from rifflelab.workflows.analysis.deal import DealAnswer, ask_deal
from rifflelab.workflows.analysis.mixing.mix import MixAnswer, ask_mix
from rifflelab.workflows.analysis.mixing.shoe import ProcedureQuestion
from rifflelab.workflows.analysis.tricks.find import RankedSpread, find_moved_card
from rifflelab.workflows.analysis.tricks.trick import TrickAnswer, ask_trick
from rifflelab.workflows.context.budget import budget_of, ended_by_ctrl_c
from rifflelab.workflows.context.deck import deck_asked, sized_for
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.series import series_asked


def trick(
    name: str,
    under: Model | Iterable[Model] = "gsr",
    *,
    riffles: options.Counts = None,
    routine: str | None = None,
    repeats: options.Counts = None,
    shuffle: str | None = None,
    grab_sd: float | str | None = None,
    routines: options.File | RoutineBook | None = None,
    cards: int | None = None,
    guesses: int | None = None,
    depth: str | int | None = None,
    rule: str | None = None,
    classes: int | None = None,
    trials: int | None = None,
    database: Database | None = None,
    executor: Executor | None = None,
    seed: int = 0,
) -> TrickAnswer:
    """How often a trick works: simulated, with 95% intervals that include each fit's doubt.

    Premo and its rule for finding the moved card are as in Bayer and Diaconis (1992).

    Args:
        name: "premo", "premo-stage", "lone-card", "card-reading", "long-distance", "guessing",
            "new-age", "gilbreath" or "half-in-the-bag".
        under: Whose hands: a name that `load` knows, a fit, an estimate, a model, or a list.
        riffles: How many riffles: a number, several, or text such as "3-8".
        routine: A whole routine in place of `riffles`, such as "riffle*2 strip riffle cut".
        repeats: How many rounds of the routine, written like `riffles`.
        shuffle: "overhand", "strip", "box" or "cut": a routine of that one step.
        grab_sd: How many cards a dealer's splits and grabs vary by: 2 is assumed, and 0 is exact.
        routines: The TOML file of a house's own named routines.
        cards: The size of the deck. Without it, the size recorded, else 52.
        guesses: For both Premos, how many cards the performer may name. Without it, one.
        depth: How many cards are left above a moved card: "binomial" (near the middle, the
            default), "uniform" (anywhere), or a number.
        rule: For Half in the Bag, the secret rule: "hard", or words like "even reds, odd blacks".
        classes: For Half in the Bag, 2 classes of card or 3.
        trials: How many performances to simulate. Without it, 100,000.
        database: The file that holds the recordings, if `under` names a shuffler.
        executor: Your own pool or cluster to simulate on, in place of this computer's cores.
        seed: The same seed gives the same numbers.

    Returns:
        An answer with `notes`, `cautions` and `to_frame()`: a row for each model and count.

    Example:
        >>> rifflelab.trick("premo", riffles=3).to_frame().value.round(2).item()
        0.84
    """
    chosen = trick_named(name, options.TrickOptions(guesses, depth, rule, classes))
    series = series_asked(
        options.ShuffleOptions(riffles, routine, repeats, shuffle, grab_sd, routines),
        chosen.fewest_riffles,
    )
    lab = lab_on(database, seed, cards)
    with running_on(executor):
        return ask_trick(chosen, estimates_of(under, lab), series, lab, trials)


def mix(
    under: Model | Iterable[Model] = "gsr",
    *,
    riffles: options.Counts = None,
    routine: str | Sequence[str] | None = None,
    repeats: options.Counts = None,
    shuffle: str | None = None,
    grab_sd: float | str | None = None,
    routines: options.File | RoutineBook | None = None,
    cards: int | None = None,
    decks: int | None = None,
    standard: options.File | None = None,
    measure: str | Sequence[str] = (),
    among: float | None = None,
    advise: bool = False,
    prove: bool = False,
    budget: float | None = None,
    work: float | None = None,
    threshold: float = THRESHOLD,
    database: Database | None = None,
    executor: Executor | None = None,
    seed: int = 0,
) -> MixAnswer:
    """How far from random a shuffled deck is: exact where the law is known, else bounded.

    The distance is total variation, from 0 (random) to 1. For the textbook riffle it is that of
    Bayer and Diaconis (1992), whence "seven shuffles".

    Args:
        under: Whose hands: a name that `load` knows, a fit, an estimate, a model, or a list.
        riffles: How many riffles: a number, several, or text such as "3-8".
        routine: A whole routine in place of `riffles`, such as "riffle*2 strip riffle cut".
            A list sets several side by side, by what can be tracked through each.
        repeats: How many rounds of the routine, written like `riffles`.
        shuffle: "overhand", "strip", "box" or "cut": a routine of that one step.
        grab_sd: How many cards a dealer's splits and grabs vary by: 2 is assumed, and 0 is exact.
        routines: The TOML file of a house's own named routines.
        cards: The size of the deck. Without it, the size recorded, else 52.
        decks: In place of `cards`, a shoe of 1 to 8 packs.
        standard: The TOML file of a house's limits on tracking.
        measure: More tests of the order, by name: "cards", "colours", "suits", "neighbours",
            "threads", "separation", "information", "matching", "tracking" or "all".
        among: For "matching", among how many shuffled decks to count the equal pairs (1e20).
        advise: Whether to look for the cheapest change of habit that mends the worst leak.
        prove: Whether to bound the distance from above too, which says how many are enough.
        budget: Seconds to prove for, going on from earlier runs. Without it, 60.
        work: In place of `budget`, prove afresh with the work that two ordinary cores do in this
            many seconds, so that the result is the same on any number of cores.
        threshold: The distance below which the deck counts as mixed.
        database: The file that holds the recordings, if `under` names a shuffler.
        executor: Your own pool or cluster to simulate on, in place of this computer's cores.
        seed: The same seed gives the same numbers.

    Returns:
        An answer like `trick`'s. Its `verdicts` have `at_least` and `enough` for each model.
        A shoe that is worked in grabs has none: its rows have `follower` and `slug`.

    Example:
        >>> rifflelab.mix(riffles=7).verdicts[0].enough
        7
    """
    shuffles = options.ShuffleOptions(riffles, None, repeats, shuffle, grab_sd, routines)
    several = [] if routine is None else list(routine) if is_list(routine) else [cast(str, routine)]
    shoe = ProcedureQuestion.asked(shuffles, several, decks, standard)
    lab, series = shoe.sized(lab_on(database, seed, cards)), shoe.procedures[0]
    names = [measure] if isinstance(measure, str) else measure
    allowed = budget_of(options.ProofOptions(prove, budget, work, threshold))
    with ended_by_ctrl_c(allowed), running_on(executor):
        estimates = estimates_of(under, lab)
        return ask_mix(estimates, series, lab, names, among, advise, threshold, allowed, shoe)


def deal(
    event: str | HandFunction | Iterable[str | HandFunction],
    under: Model | Iterable[Model] = "gsr",
    *,
    riffles: options.Counts = None,
    routine: str | None = None,
    repeats: options.Counts = None,
    shuffle: str | None = None,
    grab_sd: float | str | None = None,
    routines: options.File | RoutineBook | None = None,
    cards: int | None = None,
    start: str | None = None,
    lands: int | None = None,
    holding: str | Mapping[str, int] | None = None,
    decks: int | None = None,
    jokers: int | None = None,
    without: str | None = None,
    wild: str | None = None,
    decklist: options.File | Decklist | None = None,
    group: options.Groups | None = None,
    hand: int | None = None,
    players: int | None = None,
    seat: int | str | None = None,
    packet: int | None = None,
    board: int | None = None,
    burn: int | None = None,
    penetration: float | None = None,
    trials: int | None = None,
    precision: float | None = None,
    tolerance: float | str | None = None,
    database: Database | None = None,
    executor: Executor | None = None,
    seed: int = 0,
) -> DealAnswer:
    """The chance of each event after a shuffle, beside its chance from a uniform deck.

    Args:
        event: Text such as "flush or better" or "4 lands in a row"; a function that takes a hand,
            as a tuple of names like "10H", and returns a bool; or a list of these.
        under: Whose hands: a name that `load` knows, a fit, an estimate, a model, or a list.
        riffles: How many riffles: a number, several, or text such as "3-8".
        routine: A whole routine in place of `riffles`, such as "riffle*2 strip riffle cut".
        repeats: How many rounds of the routine, written like `riffles`.
        shuffle: "overhand", "strip", "box" or "cut": a routine of that one step.
        grab_sd: How many cards a dealer's splits and grabs vary by: 2 is assumed, and 0 is exact.
        routines: The TOML file of a house's own named routines.
        cards: The size of the deck. Without it, the size that the other options imply.
        start: The order before the shuffle: a name such as "new-deck" (the default), or the cards,
            top first. A deck of `lands` or `holding` starts "clumped" (the default) or "woven".
        lands: For a trading-card deck, how many of its cards are lands.
        holding: Your own cards, as "4 bolt, 8 goblin" or {"bolt": 4, "goblin": 8}.
        decks: How many packs are shuffled as one, from 1 to 8.
        jokers: How many jokers in all are added at the bottom.
        without: The cards taken out of each pack, such as "2..6".
        wild: The cards that stand for any other, such as "twos,jokers".
        decklist: A trading-card deck as Arena or MTGO saves it: the file, or its lines as text.
        group: Cards to mark as lands or as any group, like {"lands": ["Command Tower"]}.
        hand: How many cards each player gets. Without it, as the event needs.
        players: How many hands are dealt. Without it 1, or 4 for bridge.
        seat: Whose hand counts: a seat from 1, "any", "every" player at once, or "each" in turn.
        packet: How many cards a player is dealt at a time. Without it, one.
        board: How many cards all players share, dealt after the hands.
        burn: How many cards are set aside before the deal.
        penetration: Deal round after round through this share of the deck, such as 0.75.
        trials: How many shuffles to simulate. Without it, 100,000.
        precision: In place of `trials`, run until each interval is within this, such as 0.002.
        tolerance: How near a random deck's chance is near enough. Without it 0.01, or less
            for an event that is rare or nearly certain.
        database: The file that holds the recordings, if `under` names a shuffler.
        executor: Your own pool or cluster to simulate on, in place of this computer's cores.
        seed: The same seed gives the same numbers.

    Returns:
        An answer like `trick`'s, with a row for each event too, and its `uniform` chance.
        Its `near_random` says, for each model and deal, from what count on the two are alike.

    Example:
        >>> rifflelab.deal("an ace", riffles=3, trials=1000).to_frame().uniform.round(3).item()
        0.341
    """
    lab = lab_on(database, seed, cards)
    series = series_asked(
        options.ShuffleOptions(riffles, routine, repeats, shuffle, grab_sd, routines)
    )
    events = [event] if isinstance(event, str) or not isinstance(event, Iterable) else list(event)
    deck = options.DeckOptions(start, lands, holding, decks, jokers, without, wild, decklist, group)
    deck = deck_asked(deck, series, lab)
    table = options.TableOptions(hand, players, seat, packet, board, burn, penetration)
    with running_on(executor):
        estimates = estimates_of(under, sized_for(deck, lab))
        answer = ask_deal(events, deck, table, estimates, series, lab, trials, precision, tolerance)
        if executor:  # it is worked out on first use, by when the executor may be shut down
            _ = answer.near_random
    return answer


def find(
    spread: str | Iterable[object],
    start: str | Iterable[object] | None = None,
    *,
    read: str = "top-first",
    was_cut: bool | None = None,
    riffles: int | None = None,
    moved: str | None = None,
    seed: int = 0,
) -> RankedSpread:
    """Which card was moved, after a deck in known order was riffled.

    Args:
        spread: Every card, as text such as "8D 5C KS ..." or as a list.
        start: The order before: a name such as "new-deck", or its cards. Numbered cards need none.
        read: "top-first", or "drop-order" if the bottom card comes first.
        was_cut: Whether the deck was cut, apart from the riffles' own cuts. None weighs both.
        riffles: How many riffles it had. Without it, the spread tells.
        moved: Where the card was taken from: "top" or "anywhere". None favours the top.
        seed: The same seed parts a tie in the same way.

    Returns:
        An answer with the likeliest `card`, the `chances` of all that fit, and the `threads`.

    Example:
        >>> rifflelab.find("5 2 6 3 1 7 4 8", was_cut=False).card
        '1'
    """
    if read not in list(Direction):
        mend = f"Choose from {', '.join(Direction)}."
        raise Refusal(f"it cannot be {read!r}.", mend, place=InOption("read"))
    told = options.SpreadOptions(was_cut, riffles, moved)
    before = None if start is None else _typed(start)
    return find_moved_card(_typed(spread), before, Direction(read), Lab(seed=seed), told)


def _typed(cards: str | Iterable[object]) -> str:
    return cards if isinstance(cards, str) else " ".join(map(str, cards))
