"""Lines of plain text joined into deck orders, whether a line is a deck, a row or one card."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rifflelab.collect.answers import Answers
from rifflelab.collect.choices import Notation
from rifflelab.collect.notation import CUT_PREFIX, is_order
from rifflelab.collect.rows import Contents, Row, span
from rifflelab.models.card import card_named, card_words
from rifflelab.models.pattern import MIN_CARDS

_LINES_TO_SAMPLE = 600


@dataclass(frozen=True, slots=True)
class Written:
    """A line that holds data. `after_gap` if a blank line, comment or heading came before it.

    `starts_chain` for `start: ORDER`, and `below_start` for the line below a bare `start:`.
    """

    place: str
    text: str
    after_gap: bool
    person: str | None
    starts_chain: bool = False
    is_prose: bool = False
    below_start: bool = False


def holds_orders(written: list[Written], answers: Answers) -> bool:
    sample = [line.text for line in written[:_LINES_TO_SAMPLE] if not line.is_prose]
    if 2 * sum(len(text) for text in sample if is_order(text, answers)) > sum(map(len, sample)):
        return True
    cards = [card for card in map(_only_card, sample) if card]
    if answers.notation or len(set(cards)) < MIN_CARDS or 2 * len(cards) <= len(sample):
        return any(line.starts_chain for line in written)
    # A column of numbers is a numbered deck only if it has a card 1. Otherwise it may be cuts.
    return "1" in cards or not all(map(str.isdigit, cards))


def _without_headings(written: list[Written], contents: Contents) -> list[Written]:
    """Between orders, words are a heading. So is a lone number, unless the cards are numbered."""
    words = [word for line in written[:_LINES_TO_SAMPLE] for word in card_words(line.text)]
    numbered = 2 * sum(map(str.isdigit, words)) > len(words)
    kept: list[Written] = []
    gap = False
    for line in written:
        if is_heading := line.is_prose or (not numbered and line.text.rstrip(".)").isdigit()):
            contents.headings.append(line.place)
        else:
            if kept and kept[-1].starts_chain:  # a start may stand above its shuffler's name
                kept[-1] = replace(kept[-1], person=line.person)
            kept.append(replace(line, after_gap=True) if gap else line)
        gap = is_heading
    return kept


def _only_card(text: str) -> str | None:
    words = card_words(text[:40])
    return card_named(words[0]) if len(words) == 1 else None


def order_rows(lines: list[Written], contents: Contents) -> Iterator[Row]:
    written = _without_headings(lines, contents)
    cards = [[card_named(word) or word for word in card_words(line.text)] for line in written]
    counts = Counter(card for line in cards for card in line if card_named(card))
    # A mistyped card turns up far less often than those that are in every order.
    usual = max(counts.values(), default=0) / 3
    size = max(1, sum(count > usual for count in counts.values()))
    order: list[int] = []
    held: set[str] = set()
    for piece in _pieces(written, cards, size):
        new = [card for index in piece for card in cards[index]]
        repeats = 2 * sum(card in held for card in new) >= len(new)
        is_whole = written[piece[0]].starts_chain or 4 * len(new) > 3 * size + 3
        if order and (repeats or is_whole or len(held) >= size or written[piece[0]].below_start):
            yield _order_row([written[index] for index in order])
            order, held = [], set()
        order += piece
        held.update(new if not written[piece[0]].starts_chain else counts)
    if order:
        yield _order_row([written[index] for index in order])


def _pieces(written: list[Written], cards: list[list[str]], size: int) -> Iterator[list[int]]:
    """Runs of lines with no gap, broken wherever a deck is full and another can follow."""
    starts = [index for index, line in enumerate(written) if line.after_gap or index == 0]
    for start, end in zip(starts, [*starts[1:], len(written)], strict=False):
        left = sum(len(cards[index]) for index in range(start, end))
        piece: list[int] = []
        held = 0
        for index in range(start, end):
            piece.append(index)
            held, left = held + len(cards[index]), left - len(cards[index])
            if 2 * left > size and held + len(cards[index + 1]) / 2 > size:
                yield piece
                piece, held = [], 0
        if piece:
            yield piece


def _order_row(lines: list[Written]) -> Row:
    place, text = span(lines[0].place, lines[-1].place), " ".join(line.text for line in lines)
    if lines[0].starts_chain:
        return Row(place, "", {"start": text}, label=lines[0].person)
    cells = {} if CUT_PREFIX.match(text) else {"notation": Notation.ORDER}
    return Row(place, text, cells, opens_chain=lines[0].below_start, label=lines[0].person)
