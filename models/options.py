"""The options that shape a question, in groups. Light enough for `--help` to import.

A group is declared once, here. A command's flags, a page's labels and the reading of its form
are made from it, and the work takes the group as one value. `collect/choices.py` has recording's.
"""

from collections.abc import Iterable, Mapping
from dataclasses import Field, dataclass, field, fields
from enum import StrEnum
from numbers import Real
from os import PathLike
from typing import Any, ClassVar, get_args

from rifflelab.models.decklist import Decklist
from rifflelab.models.pattern import MAX_CARDS
from rifflelab.models.refusal import InOption, Refusal, check_range
from rifflelab.models.routines.named import RoutineBook

MAX_DECKS = 8
MAX_JOKERS = 4 * MAX_DECKS
USUAL_PROOF_SECONDS = 60
MOST_RIFFLES_IN_A_SPREAD = 10
USUAL_GRAB_SD, MOST_GRAB_SD = 2.0, 20
"""In cards. No measured grabs were found, so this is the spread assumed for a dealer's cut."""

ROUTINE_HELP = (
    "Such as 'riffle*2 box riffle cut', poker-room, single-deck, double-deck, one-pass or "
    "stepladder. Steps: riffle, cut, strip, box, overhand, in-faro, out-faro, pile:6, shelf:10, "
    "uniform, zones:26(STEPS), ladder:26(STEPS), plug, move-top:1/3, move-bottom:1/3, turn."
)

Counts = int | str | Iterable[int] | None
"""One count, several, or text such as `3-8`."""
File = str | PathLike[str]
Groups = str | Mapping[str, str | Iterable[str]] | Iterable[str]
"""Text such as `lands: Command Tower`, several such, or the cards of each group by its name."""


def option(
    metavar: str | None,
    help_text: str,
    label: str = "",
    hint: str = "",
    *,
    least: int | None = None,
    most: int = MAX_CARDS,
    default: object = None,
    repeats: bool = False,
) -> Any:  # noqa: ANN401
    """A field of a group. In its help, `{name}` stands for another option of the group.

    Only an option with a `label` has a control on a page, with the `hint` under it. One with
    a `least` is a whole number, up to `most`. The flag of one that `repeats` may be given again.
    """
    about = {"metavar": metavar, "help": help_text, "label": label, "hint": hint}
    return field(
        default=default, metadata=about | {"least": least, "most": most, "repeats": repeats}
    )


def typed_as(declared: Field[Any]) -> type:
    """Python may take several types for one option. A terminal and a form then take its text."""
    kinds = get_args(declared.type) or (declared.type,)
    return str if str in kinds else kinds[0]


@dataclass(frozen=True)
class OptionGroup:
    """An option that is None was left out."""

    heading: ClassVar[str | None] = None

    @classmethod
    def controls(cls) -> list[Field[Any]]:
        """The options that a page offers."""
        return [each for each in fields(cls) if each.metadata["label"]]

    def __post_init__(self) -> None:
        for each in fields(self):
            if (least := each.metadata["least"]) is not None:
                given = getattr(self, each.name)
                check_range(given, least, each.metadata["most"], InOption(each.name))


@dataclass(frozen=True)
class FilterOptions(OptionGroup):
    heading = "Which recordings"
    cards: str | None = option("N", "Only this deck size.", "Cards in the deck")
    since: str | None = option("DATE", "From this day, as 2026-01-31.", "From")
    until: str | None = option("DATE", "Up to and including this day.", "Until")
    sitting: str | None = option("IDS", "Only these sittings: 3, or 3,4.", "Sittings")
    deck: str | None = option("NAME", "Only this deck.", "Deck")
    technique: str | None = option(
        "KIND", "table, in-hands, mash or unstated; any pools them.", "Technique"
    )


@dataclass(frozen=True)
class ShuffleOptions(OptionGroup):
    riffles: Counts = option("COUNTS", "How many riffles: 3, or 3-8, or 3,5,7.", "Riffles")
    routine: str | None = option(
        "STEPS",
        ROUTINE_HELP,
        "Routine",
    )
    repeats: Counts = option(
        "COUNTS", "How many rounds of the routine: 1-3, or 10,100,1000.", "Rounds of the routine"
    )
    shuffle: str | None = option(
        "KIND",
        "overhand, strip, box or cut: a routine of that one step, {repeats} times.",
        "Shuffle",
    )
    grab_sd: float | str | None = option(
        "CARDS",
        f"How far a dealer's splits and grabs vary: an sd of {USUAL_GRAB_SD:g} is assumed, and 0 "
        "makes them exact.",
        "Grabs vary by",
        f"In cards. {USUAL_GRAB_SD:g} is assumed, and 0 is exact",
    )
    routines: File | RoutineBook | None = option("FILE", "A house's own named routines, in TOML.")


@dataclass(frozen=True)
class ProofOptions(OptionGroup):
    heading = "How many are enough"
    prove: bool = option(
        None, "Bound the distance from above too. Ctrl-C prints the brackets so far.", default=False
    )
    budget: float | None = option(
        "SECONDS",
        f"How long to prove for, going on from earlier runs. Without it, {USUAL_PROOF_SECONDS}.",
        "Seconds of proof",
    )
    work: float | None = option(
        "SECONDS",
        "Prove afresh with the work that two ordinary cores do in this time, so that the result "
        "is the same on any number of cores.",
    )
    threshold: float = option("DISTANCE", "What counts as mixed.", default=0.5)


@dataclass(frozen=True)
class GuessOptions(OptionGroup):
    guesses: int | None = option(
        "K", "For both Premos: how many cards may be named.", "Guesses", "1, unless you give more"
    )


@dataclass(frozen=True)
class DepthOptions(OptionGroup):
    depth: str | int | None = option(
        "HOW",
        "How many cards are left above a moved card: binomial (the default), uniform, or a number.",
        "Depth of the moved card",
        "binomial, uniform or a number",
    )


@dataclass(frozen=True)
class RuleOptions(OptionGroup):
    rule: str | None = option(
        "CLASSES",
        "For half-in-the-bag: terrible, weak, strong, hard, or your own, such as "
        "'even reds, odd blacks'.",
        "Rule",
        "terrible, weak, strong, hard, or like: even reds, odd blacks",
    )
    classes: int | None = option(
        "N",
        "For half-in-the-bag: 2 classes of card, or 3.",
        "Classes of card",
        "2 or 3",
    )


@dataclass(frozen=True)
class TrickOptions(RuleOptions, DepthOptions, GuessOptions):
    """Those of every trick. Each trick inherits the groups that it takes."""


@dataclass(frozen=True)
class DeckOptions(OptionGroup):
    heading = "The deck"
    start: str | None = option(
        "ORDER",
        "new-deck (the default), sorted, si-stebbins, mnemonica, another named order, or the "
        "cards, top first. For a deck of your own: clumped (the default), woven or listed.",
        "Starting order",
        "new-deck, sorted, or its cards",
    )
    lands: int | None = option("N", "A trading-card deck with this many lands.", "Lands", least=1)
    holding: str | Mapping[str, int] | None = option(
        "LIST", "Your own cards: '4 bolt, 8 goblin'.", "Your own cards", "4 bolt, 8 goblin"
    )
    decks: int | None = option(
        "N", "1 to 8 decks, shuffled as one.", "Decks", least=1, most=MAX_DECKS
    )
    jokers: int | None = option(
        "N", "Jokers in all, added at the bottom.", "Jokers", least=0, most=MAX_JOKERS
    )
    without: str | None = option(
        "CARDS", "Take these out of each pack: 2..6.", "Cards taken out", "2..6"
    )
    wild: str | None = option("CARDS", "These are wild: twos,jokers.", "Wild cards", "twos,jokers")
    decklist: File | Decklist | None = option(
        "FILE", "A trading-card deck, as Arena or MTGO saves it: text or .dek."
    )
    group: Groups | None = option(
        "NAME:CARDS",
        "Mark cards as lands or as any group: 'lands: Command Tower, Evolving Wilds'. Repeat it "
        "for more groups.",
        "Groups of cards",
        "One a line, like lands: Command Tower, Evolving Wilds",
        repeats=True,
    )

    def __post_init__(self) -> None:
        for name in ("start", "without", "wild"):
            if not isinstance(getattr(self, name), str | None):
                mend = "For a list of cards, use ','.join(cards)."
                raise Refusal("it must be given as text.", mend, place=InOption(name))
        super().__post_init__()


@dataclass(frozen=True)
class TableOptions(OptionGroup):
    """What is left out is taken from the event."""

    heading = "The table"
    hand: int | None = option(
        "N", "Cards to a player. Without it, as the event needs.", "Cards in a hand", least=1
    )
    players: int | None = option("N", "Hands dealt: 1, or 4 for bridge.", "Players", least=1)
    seat: int | str | None = option(
        "WHO",
        "A seat (1), any player, every player at once, or each seat in turn.",
        "Seat",
        "1, any, every or each",
    )
    packet: int | None = option(
        "N", "Cards dealt to a player at a time (1).", "Cards dealt at a time", least=1
    )
    board: int | None = option(
        "N", "Cards that all share, dealt after the hands.", "Shared cards", least=0
    )
    burn: int | None = option("N", "Cards set aside before the deal.", "Cards burnt", least=0)
    penetration: float | None = option("SHARE", "Deal round after round this deep, as in 0.75.")

    def __post_init__(self) -> None:
        super().__post_init__()
        share: object = self.penetration
        if share is not None and not (isinstance(share, Real) and 0 < float(share) <= 1):
            mend = "Give the share of the deck that is dealt, above 0 and up to 1, as in 0.75."
            raise Refusal(f"it cannot be {share}.", mend, place=InOption("penetration"))


class RankBy(StrEnum):
    DEALER = "dealer"
    MIXING = "mixing"


class MovedFrom(StrEnum):
    TOP = "top"
    ANYWHERE = "anywhere"


@dataclass(frozen=True)
class SpreadOptions(OptionGroup):
    """What is known of how a spread came about. `find` weighs every answer to what is not."""

    was_cut: bool | None = option(
        None, "Whether the deck was cut, apart from the riffles' own cuts.", "Was the deck cut?"
    )
    riffles: int | None = option(
        "N", "How many riffles it had.", "Riffles", least=0, most=MOST_RIFFLES_IN_A_SPREAD
    )
    moved: str | None = option(
        "FROM", "Where the moved card was taken from: top or anywhere.", "Card taken from"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.was_cut not in (None, True, False):
            mend = "Give True, False, or None if you do not know."
            raise Refusal(f"it cannot be {self.was_cut!r}.", mend, place=InOption("was_cut"))
        if self.moved not in (None, *MovedFrom):
            mend = f"Choose from {', '.join(MovedFrom)}."
            raise Refusal(f"it cannot be {self.moved!r}.", mend, place=InOption("moved"))
