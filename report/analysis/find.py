"""`find` in words, a drawing of the threads, a table and JSON."""

from dataclasses import asdict

from rifflelab.models.card import Card, Deck
from rifflelab.report.blocks.html import face
from rifflelab.report.blocks.page import Note, Page, Picture, Table, caution_page, counted, listed
from rifflelab.workflows.analysis.find import RankedSpread

SUSPECTS_SHOWN = 5
DRAWING_WIDTH = 78


def find_page(found: RankedSpread) -> Page:
    return [
        _lead(found),
        *caution_page(found.cautions),
        suspects_table(found),
        f"The spread has {counted(len(found.threads), 'thread')}, one a row, top card at the left:",
        *_drawing(found),
        Note(
            f"The starting order was taken as {_ends(found.start)}, top card first. A score "
            "(exact) counts places from the card before, to this one, to the card after, round "
            f"the deck. From {len(found.spread)} up, a card is out of sequence, which can also "
            "happen to one that was never moved. `rifflelab trick premo` tells how often the first "
            "card is the right one."
        ),
    ]


def reveal_page(found: RankedSpread, moved: Card | None = None, guess: Card | None = None) -> Page:
    """What goes above a drawing of the threads. In a game, the `moved` card is known."""
    threads = f"The spread has {counted(len(found.threads), 'thread')}"
    if moved is None:
        return [f"{_lead(found)} {threads}.", *caution_page(found.cautions)]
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


def suspects_table(found: RankedSpread) -> Table:
    rows = [
        [each.card, "yes" if each.alone else "no", str(each.place), str(each.score)]
        for each in found.ranking[:SUSPECTS_SHOWN]
    ]
    return Table(["card", "alone on its thread", "place", "score"], rows, "Likeliest first", 2)


def find_document(found: RankedSpread) -> dict[str, object]:
    return {
        "cards": len(found.spread),
        "card": found.ranking[0].card,
        "stands_out": found.stands_out,
        "ranking": [asdict(each) for each in found.ranking],
        "threads": found.threads,
        "start": found.start,
        "cautions": found.cautions,
    }


def _lead(found: RankedSpread) -> str:
    first, *tied = found.leaders
    if not found.stands_out:
        return (
            "No card is out of sequence: either none was moved, or it fell where it fits. "
            f"{first.card} is only a guess."
        )
    if tied:
        rivals = listed([each.card for each in tied[:SUSPECTS_SHOWN]])
        if len(tied) > SUSPECTS_SHOWN:
            rivals = counted(len(tied), "other card")
        return f"{first.card}, at place {first.place}, ties with {rivals} as the likeliest."
    return f"The likeliest moved card is {first.card}, at place {first.place} from the top."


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
