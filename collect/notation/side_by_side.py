"""A line that holds more than one riffle, or other cells beside its riffle.

Separators inside a pattern are ignored, so without this two riffles would be one larger deck.
"""

import re
from dataclasses import dataclass

from rifflelab.collect.entry import Entry
from rifflelab.collect.notation.packets import PacketsDraft
from rifflelab.collect.notation.repairs import Misread
from rifflelab.collect.notation.symbols import SymbolsDraft, bare_symbols
from rifflelab.models.pattern import MIN_CARDS, STANDARD_DECK
from rifflelab.models.refusal import Either, Give, Message

BETWEEN_CELLS = re.compile(r"[,;|\t]")

# People group one pattern with spaces, in fives or thirteens, but hardly in twenties.
_LONGER_THAN_A_GROUP = 20
_LONGER_THAN_A_WORD = 8


@dataclass(frozen=True, slots=True)
class SideBySide:
    """The pieces are one riffle only if the deck is known to be as large as all of them."""

    joined: SymbolsDraft | PacketsDraft
    pieces: int

    @property
    def content(self) -> str:
        return self.joined.content

    @property
    def length(self) -> int | None:
        return STANDARD_DECK if self.joined.length == STANDARD_DECK else None

    def entry(self, cards: int) -> Entry:
        if self.joined.length == cards:
            return self.joined.entry(cards)
        if_one = Give("cards", self.joined.length, when="If it is one riffle of a deck that large")
        by_column = Give("column", then="to import one column at a time")
        apart = Either(("put each on a line of its own", by_column))
        raise Misread(
            f"That looks like {self.pieces} riffles side by side.",
            "Enter one at a time.",
            if_one,
            in_file=Message("", apart, Give("shuffler", then="for each column"), if_one),
        )


def whole_or_pieces(
    draft: SymbolsDraft | PacketsDraft, text: str
) -> SymbolsDraft | PacketsDraft | SideBySide:
    cells = BETWEEN_CELLS.split(text)
    if isinstance(draft, PacketsDraft):
        pieces = sum(len(cell.split()) >= MIN_CARDS for cell in cells)
    elif len(cells) > 1:
        pieces = sum(holds_a_pattern(cell, MIN_CARDS) for cell in cells)
    else:
        pieces = sum(holds_a_pattern(word, _LONGER_THAN_A_GROUP) for word in text.split())
    return SideBySide(draft, pieces) if pieces > 1 else draft


def has_cells_beside_a_pattern(text: str) -> bool:
    """Not a pattern in groups with a slip in one, which is mostly the two symbols throughout."""
    cells, shortest = BETWEEN_CELLS.split(text), _LONGER_THAN_A_WORD
    if len(cells) == 1:
        cells, shortest = text.split(), _LONGER_THAN_A_GROUP
    pattern = next((cell for cell in cells[:100] if holds_a_pattern(cell, shortest)), "")
    pair = set(bare_symbols(pattern))
    if len(cells) == 1 or not "".join(pair).isalnum():
        return False
    ends = map(bare_symbols, (cells[0], cells[-1]))
    return any(4 * sum(map(cell.count, pair)) < 3 * len(cell) for cell in ends)


def holds_a_pattern(text: str, shortest: int = _LONGER_THAN_A_WORD) -> bool:
    if len(text) < shortest:
        return False
    symbols = bare_symbols(text)
    return len(symbols) >= shortest and len(set(symbols)) == 2
