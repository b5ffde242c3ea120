"""`find` in words, a drawing of the threads, a table and JSON."""

from dataclasses import asdict

from rifflelab.models.card import Card, Deck
from rifflelab.models.options import MovedFrom
from rifflelab.models.refusal import Change, Either, Give, Message
from rifflelab.report.blocks.html import face
from rifflelab.report.blocks.numbers import percent
from rifflelab.report.blocks.page import Note, Page, Picture, Table, caution_page, counted, listed
from rifflelab.workflows.analysis.tricks.find import RankedSpread

SUSPECTS_SHOWN = 5
LEAST_CHANCE_SHOWN = 0.001
WORTH_A_SECOND_GUESS = 0.05
DRAWING_WIDTH = 78
_A_THREAD = "a thread (a run of cards that are still in their starting order)"


def find_page(found: RankedSpread) -> Page:
    return [
        _lead(found),
        *caution_page(found.cautions),
        *suspects_page(found),
        f"The spread has {counted(len(found.threads), 'thread')}, one a row, top card at the left:",
        *_drawing(found),
        Note(f"The starting order was taken as {_ends(found.start)}, top card first."),
    ]


def reveal_page(found: RankedSpread, moved: Card | None = None, guess: Card | None = None) -> Page:
    """What goes above a drawing of the threads. In a game, the `moved` card is known."""
    threads = f"The spread has {counted(len(found.threads), 'thread')}"
    if moved is None:
        return [_lead(found), f"{threads}.", *caution_page(found.cautions)]
    suspect = next(each for each in found.ranking if each.card == moved)
    others = sum(each.alone for each in found.ranking) - suspect.alone
    if not suspect.alone:
        clue = "happened to fall where it fits on one, so the threads do not give it away"
    elif others:
        clue = f"is on a thread by itself, but so {'are' if others > 1 else 'is'} {others} more"
    else:
        clue = "is the only one on a thread by itself"
    outcome = "Found it. " if guess == moved else "Not that one. " if guess else ""
    return [
        f"{outcome}The moved card was the {face(moved)['name']}, at place {suspect.place}.",
        f"{threads}. That card {clue}.",
    ]


def suspects_page(found: RankedSpread) -> Page:
    """Only cards that can have been moved are named."""
    rows = [
        [
            each.card,
            "yes" if each.alone else "no",
            str(each.place),
            _chance(found.chances[each.card]),
            str(each.score),
        ]
        for each in found.suspects[:SUSPECTS_SHOWN]
        if each in found.leaders or found.chances[each.card] >= LEAST_CHANCE_SHOWN
    ]
    if not rows:
        return []
    headings = ["card", "alone on its thread", "place", "chance", "score"]
    return [
        Table(headings, rows, "Likeliest first", 2),
        Note(_of_the_cut(found)),
        Note(
            "The chances are estimates, which take the riffles to be textbook ones. A score "
            "(exact) counts places from the card before, to this one, to the card after, round "
            f"the deck. From {len(found.spread)} up, a card is out of sequence, which can also "
            "happen to one that was never moved."
        ),
    ]


def find_document(found: RankedSpread) -> dict[str, object]:
    return {
        "cards": len(found.spread),
        "card": found.card,
        "stands_out": found.stands_out,
        "ranking": [asdict(each) for each in found.ranking],
        "chances": found.chances,
        "told": asdict(found.told),
        "chance_of_a_cut": found.chance_of_a_cut,
        "threads": found.threads,
        "start": found.start,
        "cautions": found.cautions,
    }


def _lead(found: RankedSpread) -> str:
    if found.card is None:
        return _no_card_fits(found)
    first, *tied = found.leaders
    likeliest = f"The likeliest moved card is {first.card}, at place {first.place} from the top"
    if found.stands_out and tied:
        rivals = listed([each.card for each in tied[:SUSPECTS_SHOWN]])
        if len(tied) > SUSPECTS_SHOWN:
            rivals = counted(len(tied), "other card")
        return f"{first.card}, at place {first.place}, ties with {rivals} as the likeliest."
    if found.stands_out:
        return f"{likeliest}. {_how_sure(found)}"
    if first.alone:  # the drawn threads end with the deck, but a cut deck's last runs on
        doubt = "It is out of sequence, though a cut could also have left it so."
        return f"{likeliest}. {doubt} {_how_sure(found)}"
    if any(each.alone or each.score >= len(found.spread) for each in found.ranking):
        return f"{likeliest}, though it fits {_A_THREAD}. {_how_sure(found)}"
    return (
        "No card is out of sequence: either none was moved, or it fell where it fits. "
        f"{first.card} is only a guess."
    )


def _how_sure(found: RankedSpread) -> str:
    """With a second guess, if it is worth having ready."""
    (_, best), *others = found.chances.items()
    rivals = [
        f"Next is {card}, at {_chance(chance)}."
        for card, chance in others[:1]
        if chance >= WORTH_A_SECOND_GUESS
    ]
    return " ".join([f"Its chance is {_chance(best)} (estimated).", *rivals])


def _no_card_fits(found: RankedSpread) -> Message:
    told = found.told
    steps = [
        "riffling" if told.riffles is None else counted(told.riffles, "riffle"),
        *(["no cut"] if told.was_cut is False else ["cuts"] if told.was_cut else []),
        f"moving {'the top' if told.moved == MovedFrom.TOP else 'one'} card",
    ]
    changes = Either(tuple(map(Change, found.doubted)), when="If they are right")
    return Message(
        f"No card fits: {listed(steps)} cannot make this spread.",
        "Check the cards and the starting order.",
        changes,
    )


def _of_the_cut(found: RankedSpread) -> str:
    if found.told.was_cut is not None:
        return f"The deck was taken as {'cut' if found.told.was_cut else 'not cut'}, as you said."
    say_which = Give("was_cut", (True, False), then="for a surer answer")
    return Message("Both a cut deck and an uncut one were weighed.", say_which)


def _chance(chance: float) -> str:
    """Short of certainty, whatever the rounding."""
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else percent(chance)


def _ends(deck: Deck) -> str:
    return f"{' '.join(deck[:3])} ... {deck[-1]}"


def _drawing(found: RankedSpread) -> list[Picture]:
    """Each card keeps its column and drops to its thread's row. A long spread is drawn in parts."""
    width = max(map(len, found.spread)) + 1
    margin = len(str(len(found.threads))) + 2
    parts = -(-len(found.spread) // ((DRAWING_WIDTH - margin) // width))
    across = -(-len(found.spread) // parts)
    pictures = []
    for start in range(0, len(found.spread), across):
        part = found.spread[start : start + across]
        lines = [f"places {start + 1} to {start + len(part)}"]
        for number, thread in enumerate(found.threads, 1):
            if not set(thread).isdisjoint(part):
                cells = ((card if card in thread else ".").rjust(width) for card in part)
                lines.append(f"{number}:".rjust(margin - 1) + "".join(cells))
        pictures.append(Picture("\n".join(lines)))
    return pictures
