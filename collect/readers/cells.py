"""What a cell looks like, before anything is read: a whole riffle, one item of it, or a number."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rifflelab.collect.notation.detect import is_order, without_decimals
from rifflelab.collect.notation.packets import names_its_halves, size_words
from rifflelab.collect.notation.side_by_side import holds_a_pattern
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.readers.rows import Line
from rifflelab.models.card import card_named, card_words
from rifflelab.models.pattern import MIN_CARDS

_ITEMS_IN_A_RIFFLE = 8
"""Fewer may be a row of figures, or a word."""
_LONGEST_ITEM = len("queen of diamonds")
_COLUMN_LETTER = re.compile("^[VX](?=[0-9])")
"""R heads its columns V1, V2 ... or X1, X2 ..."""
_NOTHING = {"", "-", "n/a", "na", "#n/a", "nan", "none", "null", "<na>"}


def is_blank(cell: str) -> bool:
    return cell.casefold() in _NOTHING


@lru_cache(maxsize=4096)
def item_in(cell: str) -> str | None:
    """The one card, symbol or packet that `cell` holds, in one spelling."""
    if len(cell := without_decimals(cell)) > _LONGEST_ITEM:
        return None
    words = card_words(cell)
    if len(words) == 1 and (card := card_named(words[0])):
        return card
    return cell.upper() if re.fullmatch("(?i).|[TBLRUD][0-9]+|[0-9]+[TBLRUD]", cell) else None


def holds_a_riffle(text: str) -> bool:
    if holds_a_pattern(text):
        return True
    words = size_words(text)
    return len(words) >= _ITEMS_IN_A_RIFFLE and (
        is_order(text, EntryOptions()) or names_its_halves(text) or are_packet_sizes(words)
    )


def has_a_riffle(line: Line) -> bool:
    return any(map(holds_a_riffle, line.cells))


def are_packet_sizes(cells: Sequence[str]) -> bool:
    """Not cuts, and not cells that number the packets or repeat the deck's size."""
    items = [item_in(cell) or "" for cell in cells]
    numbers = [item for item in items if item.isdigit()]
    has_small_ones = bool({"1", "2", "3"} & set(numbers))
    return has_small_ones and 2 * len(numbers) > len(items) and not counts_up(items[:5], least=4)


def sum_of(packets: Sequence[str]) -> int:
    return sum(int(re.sub("[^0-9]", "", item_in(packet) or "") or 0) for packet in packets)


def counts_up(cells: Sequence[str], least: int = 2) -> bool:
    """1, 2, 3 ... or 0, 1, 2 ..."""
    numbers = [str(number) for number in range(len(cells) + 1)]
    return len(cells) >= least and [str(item_in(cell)) for cell in cells] in (
        numbers[1:],
        numbers[:-1],
    )


def are_alike(riffles: Sequence[Sequence[str]]) -> bool:
    """Whether these are the same cards, two symbols, or packets with one sum."""
    items = [[item_in(cell) or "?" for cell in riffle] for riffle in riffles]
    kinds = set().union(*items)
    if all(len(set(one)) == len(one) == len(kinds) for one in items):
        return True
    if len(kinds) == 2 and len(set(map(len, items))) == 1:
        return True
    return all(map(str.isdecimal, kinds)) and len({sum(map(int, one)) for one in items}) == 1


def begin_with_their_numbers(riffles: Sequence[Sequence[str]], deck: int) -> bool:
    """Whether each one's first cell is its number, and not its first card or packet."""
    if not all(len(riffle) > 1 and riffle[0].isdecimal() for riffle in riffles):
        return False
    firsts, rests = [riffle[0] for riffle in riffles], [riffle[1:] for riffle in riffles]
    if not any((item_in(cell) or "").isdigit() for cell in rests[0]):
        return int(firsts[0][:9]) <= 1  # then rows may be left out, or be numbered afresh
    if not counts_up(firsts) or are_alike(riffles):
        return False
    if len(riffles) == 2 and are_packet_sizes(rests[0]) and len(set(rests[0])) > 2:
        # Two riffles often begin with packets of 1 and 2, and one of them may be a card out.
        return all(deck in (sum_of(rest), sum_of(rest[-1:])) for rest in rests)
    return len(riffles) > 3 or are_alike(rests)


def numbers_the_cells_of(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a line 1, 2, 3 ... is a header, and not a numbered deck or a riffle's packets."""
    if not counts_up([_COLUMN_LETTER.sub("", cell) for cell in first], MIN_CARDS):
        return False
    if len(below[0]) == len(first) + 1:
        return counts_up([one[0] for one in below if one], least=1)
    numbers = set(filter(str.isdecimal, below[0]))
    is_numbered_deck = len(numbers) > 0.8 * len(below[0])
    if len(numbers) == len(first) and len(below) > 1:  # as a data frame heads its columns
        from_1 = {str(card + 1) for card in range(len(first))}
        return list(first) == list(below[0]) or (first[0] == "0" and numbers == from_1)
    fits_under = MIN_CARDS <= len(below[0]) <= len(first)
    return fits_under and not (is_numbered_deck or are_alike([first, below[0]]))
