"""Plain text: one riffle a line, or deck orders laid out in any way, with headings between."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from rifflelab.collect.choices import Labels, Notation
from rifflelab.collect.entry import MAX_TEXT_LENGTH
from rifflelab.collect.notation.detect import CUT_PREFIX, is_order, tidied
from rifflelab.collect.notation.packets import names_its_halves
from rifflelab.collect.notation.side_by_side import BETWEEN_CELLS, has_cells_beside_a_pattern
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.readers.columns import CHOOSE_A_COLUMN, field_of
from rifflelab.collect.readers.labels import is_written_as_names, person_in
from rifflelab.collect.readers.rows import Contents, InFile, Row
from rifflelab.models.card import card_named, card_words
from rifflelab.models.pattern import MIN_CARDS
from rifflelab.models.refusal import Either, Give, Message
from rifflelab.models.stacks import stack_names

_COMMENT = re.compile(r"(?:^|\s)(?:#|//)(.*)")
_LABEL = re.compile(r"([^\W\d_]{2,}[^:]{0,60}):\s*(.*)")
_LINE_NUMBER = re.compile(r"[0-9]{1,4}[.):]\s+(?=\S*[^\s0-9,])")
_DATE = re.compile(r"[0-9]{4}([-/.])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\2[0-9]{4}")
_NOTATION_UNDER = {"cut": Notation.CUT, "packets": Notation.PACKETS}
_LINES_TO_SAMPLE = 600
_OTHER_CELLS = Message(
    "It has other cells beside the riffle, and no header that is known.",
    Either(("put a header above the rows, such as `name,pattern`", CHOOSE_A_COLUMN)),
)


@dataclass(frozen=True, slots=True)
class DataLine:
    """A line that holds data. `after_gap` if a blank line, comment or heading came before it.

    `starts_chain` for `start: ORDER`, and `below_start` for the line below a bare `start:`.
    """

    place: InFile
    text: str
    after_gap: bool
    person: str | None
    starts_chain: bool = False
    is_prose: bool = False
    below_start: bool = False


def read_plain(
    lines: Iterable[tuple[InFile, str]], options: EntryOptions, contents: Contents
) -> None:
    written: list[DataLine] = []
    cells: dict[str, str] = {}
    gap, below_start, person = True, False, None
    for place, line in lines:
        text = _without_comment(tidied(line), options.top).strip("\"',; \t")
        label, text = _without_label(text)
        is_start = label.casefold() == "start"
        person = (label and person_in(label)) or person
        if text and (is_start or (below_start and text.lower() in stack_names())):
            written.append(DataLine(place, text, True, person, starts_chain=True))
            below_start = False
        elif is_start:
            below_start = True
        elif not text or _is_rule(text):
            pass
        elif not (_is_prose(text) or is_written_as_names(text, options.top)):
            after_gap = gap or bool(label)
            written.append(DataLine(place, text, after_gap, person, below_start=below_start))
            gap = below_start = False
            continue
        elif not written and (field := field_of(text)):
            cells = {"notation": _NOTATION_UNDER[field]} if field in _NOTATION_UNDER else {}
        else:
            person = person_in(text) or person
            if written and not text.endswith(":"):
                written.append(DataLine(place, text, True, person, is_prose=True))
            else:
                contents.headings.append(place)
        gap = True
    if not cells and _holds_orders(written, options):
        contents.rows += _order_rows(written, contents)
    else:
        contents.rows += (_row(line, cells) for line in written)


def _row(line: DataLine, cells: dict[str, str]) -> Row:
    if line.is_prose or line.starts_chain:
        is_name = line.is_prose and bool(person_in(line.text))
        fault = Message(
            f"{line.text[:40]!r} is not a riffle.",
            "If it is a comment, put # before it.",
            Give("labels", Labels.NAMES, when="If it names the shuffler") if is_name else "",
        )
        return Row(line.place, line.text, fault=fault, label=line.person, is_only_a_label=is_name)
    if _has_other_cells(line.text):
        return Row(line.place, line.text, fault=_OTHER_CELLS, label=line.person)
    return Row(line.place, line.text, cells, label=line.person)


def _has_other_cells(text: str) -> bool:
    if len(set(text)) <= 3 or CUT_PREFIX.match(text):
        return False
    first, *rest = BETWEEN_CELLS.split(text, maxsplit=1)
    return has_cells_beside_a_pattern(text) or (bool(rest) and is_written_as_names(first))


def _without_comment(line: str, top: str | None) -> str:
    symbols = set(line) - {" "}
    if len(symbols) == 2 and top in symbols:  # a pattern may be written in # or /
        return line
    return _COMMENT.sub("", line) if symbols & {"#", "/"} else line


def _without_label(text: str) -> tuple[str, str]:
    """`Riffle 3: TBBT` and `3. TBBT` are TBBT. `Cards: 52` is a heading, and stays whole."""
    if not CUT_PREFIX.match(text) and (labelled := _LABEL.fullmatch(text)):
        label, rest = labelled[1].strip(), labelled[2]
        is_data = len(rest) >= MIN_CARDS and not (_is_prose(rest) or is_written_as_names(rest))
        if is_data or label.casefold() == "start":
            return label, rest
        return "", f"{text}:"
    numbered = _LINE_NUMBER.match(text)
    return "", text[numbered.end() :] if numbered else text


def _is_rule(text: str) -> bool:
    return len(text) > 2 and len(set(text)) == 1 and not text[0].isalnum()


def _is_prose(text: str) -> bool:
    """Words, not a riffle with a slip in it: that must be refused, never passed over."""
    if len(set(text)) <= 2 or len(text) > MAX_TEXT_LENGTH:
        return text.endswith(":")
    if text.endswith(":"):
        return True
    if has_cells_beside_a_pattern(text):
        return False
    if _DATE.match(text):
        return True
    if CUT_PREFIX.match(text) or names_its_halves(text):
        return False
    words = card_words(text)
    unread = [word for word in words if not card_named(word)]
    if not any(len(set(filter(str.isalpha, word))) >= 3 for word in unread):
        return False
    letters = Counter("".join(words))
    mostly_two_symbols = sum(n for _, n in letters.most_common(2)) >= 0.8 * letters.total()
    mostly_cards = len(words) - len(unread) >= max(MIN_CARDS, 2 * len(unread))
    return not (mostly_two_symbols or mostly_cards)


def _holds_orders(written: list[DataLine], options: EntryOptions) -> bool:
    sample = [line.text for line in written[:_LINES_TO_SAMPLE] if not line.is_prose]
    if 2 * sum(len(text) for text in sample if is_order(text, options)) > sum(map(len, sample)):
        return True
    cards = [card for card in map(_only_card, sample) if card]
    if options.notation or len(set(cards)) < MIN_CARDS or 2 * len(cards) <= len(sample):
        return any(line.starts_chain for line in written)
    # A column of numbers is a numbered deck only if it has a card 1. Otherwise it may be cuts.
    return "1" in cards or not all(map(str.isdigit, cards))


def _without_headings(written: list[DataLine], contents: Contents) -> list[DataLine]:
    """Between orders, words are a heading. So is a lone number, unless the cards are numbered."""
    words = [word for line in written[:_LINES_TO_SAMPLE] for word in card_words(line.text)]
    numbered = 2 * sum(map(str.isdigit, words)) > len(words)
    kept: list[DataLine] = []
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


def _order_rows(lines: list[DataLine], contents: Contents) -> Iterator[Row]:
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


def _pieces(written: list[DataLine], cards: list[list[str]], size: int) -> Iterator[list[int]]:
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


def _order_row(lines: list[DataLine]) -> Row:
    place, text = lines[0].place.through(lines[-1].place), " ".join(line.text for line in lines)
    if lines[0].starts_chain:
        return Row(place, "", {"start": text}, label=lines[0].person)
    cells = {} if CUT_PREFIX.match(text) else {"notation": Notation.ORDER}
    return Row(place, text, cells, opens_chain=lines[0].below_start, label=lines[0].person)
