"""Deck orders in plain text, where one may take a line, several lines, or a line a card."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from rifflelab.collect.notation.detect import CUT_PREFIX, is_order
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.readers.cells import counts_up
from rifflelab.collect.readers.labels import person_in
from rifflelab.collect.readers.rows import InFile, Line
from rifflelab.models.card import card_named, card_words
from rifflelab.models.pattern import MIN_CARDS

_LINES_TO_SAMPLE = 600


@dataclass(frozen=True, slots=True)
class TextLine:
    """A line that may hold data. `after_gap` if a blank line, comment or heading came before it.

    `heading` is the last heading or label that may name a person. `starts_chain` for
    `start: ORDER`, and `below_start` for the line below a bare `start:`. `shuffle` is the kind
    that its label, or a heading just above it, names.
    """

    place: InFile
    text: str
    after_gap: bool
    heading: str
    starts_chain: bool = False
    is_prose: bool = False
    below_start: bool = False
    shuffle: str = ""

    @property
    def is_data(self) -> bool:
        return not (self.is_prose or self.starts_chain)


def holds_orders(written: list[TextLine], options: EntryOptions) -> bool:
    lines = [line for line in written[:_LINES_TO_SAMPLE] if not line.is_prose]
    sample, under = [line.text for line in lines], cache(lambda kind: options.but(shuffle=kind))
    orders = (line.text for line in lines if is_order(line.text, under(line.shuffle or None)))
    if 2 * sum(map(len, orders)) > sum(map(len, sample)):
        return True
    cards = [card for card in map(_only_card, sample) if card]
    if options.notation or len(set(cards)) < MIN_CARDS or 2 * len(cards) <= len(sample):
        return any(line.starts_chain for line in written)
    # A column of numbers is a numbered deck only if it has a card 1. Otherwise it may be cuts.
    return "1" in cards or not all(map(str.isdigit, cards))


def _without_headings(written: list[TextLine]) -> tuple[list[TextLine], list[InFile]]:
    """Between orders, words are a heading. So is a lone number, unless it may be a card."""
    words = [word for line in written[:_LINES_TO_SAMPLE] for word in card_words(line.text)]
    numbered = 2 * sum(map(str.isdigit, words)) > len(words)
    lone = [line.text.rstrip(".)") for line in written if line.text.rstrip(".)").isdigit()]
    are_cards = numbered and not (counts_up(lone) and 2 * len(lone) <= len(written))
    kept: list[TextLine] = []
    headings = []
    gap = False
    for line in written:
        if is_heading := line.is_prose or (not are_cards and line.text.rstrip(".)").isdigit()):
            headings.append(line.place)
        else:
            if kept and kept[-1].starts_chain:  # a start may stand above its shuffler's name
                kept[-1] = replace(kept[-1], heading=line.heading)
            kept.append(replace(line, after_gap=True) if gap else line)
        gap = is_heading
    return kept, headings


def _only_card(text: str) -> str | None:
    words = card_words(text[:40])
    return card_named(words[0]) if len(words) == 1 else None


def orders_in(lines: list[TextLine]) -> tuple[list[Line], list[InFile]]:
    """A line for each order, and the places of the headings between them.

    A line's cells are an order, a start and a cut alone, of which one is filled. An order's
    shuffle may follow.
    """
    written, headings = _without_headings(lines)
    return list(_orders(written)), headings


def _orders(written: list[TextLine]) -> Iterator[Line]:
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
            yield _joined([written[index] for index in order])
            order, held = [], set()
        order += piece
        held.update(new if not written[piece[0]].starts_chain else counts)
    if order:
        yield _joined([written[index] for index in order])


def _pieces(written: list[TextLine], cards: list[list[str]], size: int) -> Iterator[list[int]]:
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


def _joined(lines: list[TextLine]) -> Line:
    first, text = lines[0], " ".join(line.text for line in lines)
    cells = [text, "", "", first.shuffle]
    if first.starts_chain or CUT_PREFIX.match(text):
        cells = ["", text] if first.starts_chain else ["", "", text]
    place = first.place.through(lines[-1].place)
    return Line(place, cells, label=person_in(first.heading), opens_chain=first.below_start)
