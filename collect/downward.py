"""Riffles that run down the columns of a table. Read across, they would be other valid riffles."""

from collections.abc import Sequence
from itertools import combinations, groupby, zip_longest

from rifflelab.models.card import card_named
from rifflelab.models.pattern import MAX_CARDS, STANDARD_DECK
from rifflelab.models.refusal import Refusal

MOST_ROWS = 2 * MAX_CARDS

_FEWEST_ROWS = 20
_LONGEST_CARD = 4
_COLUMNS_TO_COMPARE = 6


def check_runs_across(table: Sequence[Sequence[str]], cards: int | None) -> None:
    """`cards` is the size of the deck, if it was given."""
    body = [row for row in table if any(row) and max(map(len, row)) <= _LONGEST_CARD]
    columns = [list(filter(None, column)) for column in zip_longest(*body, fillvalue="")]
    columns = [column for column in columns if len(column) >= _FEWEST_ROWS]
    if not len(columns) < len(body) <= MAX_CARDS + 1:
        return
    orders = [column for column in columns if _is_order(column)]
    if any(_same_cards(*pair) for pair in combinations(orders[:_COLUMNS_TO_COMPARE], 2)):
        raise Refusal(
            "Each deck order runs down a column. Put each in a row instead: in a spreadsheet, "
            "copy them and paste them transposed."
        )
    patterns = list(filter(_is_pattern, columns))
    others = len(columns) - len(patterns) - len(orders)  # an order may be the cards' numbers
    if not patterns or others or len(patterns) in (cards, STANDARD_DECK):
        return
    if len(patterns) < _FEWEST_ROWS or abs(len(body) - (cards or STANDARD_DECK)) <= 1:
        across = f" If each row is a riffle, give --cards {len(patterns)}."
        raise Refusal(
            "Each riffle seems to run down a column. Put each in a row instead: in a spreadsheet, "
            "copy them and paste them transposed." + across * (len(patterns) >= 4)
        )


def _is_order(column: list[str]) -> bool:
    return 10 * len(set(map(card_named, column)) - {None}) >= 9 * len(column)


def _same_cards(one: list[str], other: list[str]) -> bool:
    """In another order, since two columns may both just number the rows."""
    shared = set(map(card_named, one)) & set(map(card_named, other))
    return one[1:] != other[1:] and 10 * len(shared) >= 9 * len(one)


def _is_pattern(column: list[str]) -> bool:
    """The first cell may be a heading. A column that labels riffles hardly ever changes."""
    symbols = [cell.upper() for cell in column[1:]]
    is_two_symbols = len(set(symbols)) == 2 and max(map(len, symbols)) == 1
    could_be_cuts = all(map(str.isdigit, symbols)) and not set(symbols) <= set("012")
    return is_two_symbols and not could_be_cuts and len(list(groupby(symbols))) > 3
