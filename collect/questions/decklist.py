"""Reading a decklist: the text that Arena and MTGO export, and MTGO's .dek."""

import re
from dataclasses import dataclass, field
from itertools import accumulate, takewhile
from pathlib import Path
from xml.etree import ElementTree

from rifflelab.collect.files import file_bytes, text_of
from rifflelab.models.decklist import (
    BASIC_LANDS,
    LANDS,
    USUAL_SIZES,
    Decklist,
    ListedCard,
    card_name,
)
from rifflelab.models.pattern import MAX_CARDS, MIN_CARDS
from rifflelab.models.refusal import Refusal

MOST_IN_A_SIDEBOARD, MOST_COMMANDERS, COMMANDER_DECK = 15, 2, 100
LONGEST_LINE = 300

_MAIN = re.compile(r"(main ?)?(deck|board)( ?list)?|main")
_SIDE = re.compile(
    r"side( ?(board|deck))?|sb|(commander|companion|token|sticker|attraction)s?"
    r"|maybe( ?board)?|considering|extra( deck)?"
)
_ONE_TYPE = (
    "(land|creature|instant|artifact|enchantment|planeswalker|battle|(other )?spell|other)s?"
    "|sorc(ery|eries)?"
)
_TYPE = re.compile(f"({_ONE_TYPE})(( and)? ({_ONE_TYPE}))*")
_HEADING_MARK = re.compile(r"[:)\]~=*]\s*[0-9]*$")
_WORD = re.compile(r"[^\W\d_]+")
_CARD = re.compile(
    r"(?P<side>sb:\s*)?(?P<count>[0-9]{1,9})(?:\s*[x\u00d7]\s+|\s+)(?:\[\w{0,6}(?::\S+)?\]\s*)?(?P<name>.+)"
)
# A set code and a collector's number, and the marks that deck-building sites put after a name.
_AFTER_THE_NAME = re.compile(
    r"\s+(\(\w{0,6}\)(\s+\S+|\s+[0-9].*)?|\[.*\]|<.*>|\*\w+\*|\^.*\^|#.*)$"
)
_KEPT_APART = re.compile(r"\[(commander|sideboard|maybeboard)\b|\{nodeck\}|\*cmdr\*|#!commander")
_LAND_TAG = re.compile(r"\[([^]]*,)?lands?[],{]")
_COUNT_LAST = re.compile(r"([^\W\d].*) [x\u00d7] ?([0-9]{1,3})")
_TOTAL = re.compile(r"[0-9]+ (total )?cards( total| in all)?|total( cards)?:? [0-9]+( cards)?")
_EXAMPLE = "Write a count and a name on each line, like `4 Lightning Bolt`."


def load_decklist(path: Path) -> Decklist:
    try:
        return read_decklist(text_of(file_bytes(path), "Save it as plain text or .dek."))
    except Refusal as refusal:
        raise refusal.at(path) from None


def read_decklist(text: str) -> Decklist:
    text = text.replace("\ufeff", "")
    found = _from_dek(text.strip()) if text.lstrip().startswith("<") else _from_lines(text)
    if not MIN_CARDS <= (size := _size(found.cards)) <= MAX_CARDS:
        cause = f"It lists {size:,} cards to shuffle, and a deck has {MIN_CARDS} to {MAX_CARDS}."
        raise Refusal(cause, "Put `Deck` above the deck, and `Sideboard` above the rest.", _EXAMPLE)
    return found


def _size(cards: tuple[ListedCard, ...] | list[ListedCard]) -> int:
    return sum(card.count for card in cards)


def _from_dek(text: str) -> Decklist:
    try:
        rows = ElementTree.fromstring(text).findall("{*}Cards")
    except ElementTree.ParseError as error:
        cause = f"It is a damaged .dek file, from line {error.position[0]}."
        raise Refusal(cause, "Export it again, or as text.") from None
    if not rows:
        raise Refusal("It has no cards as a .dek file lists them.", "Export the deck as text.")
    cards, left_out = [], 0
    for number, row in enumerate(rows, 1):
        count, name = row.get("Quantity", "").strip(), card_name(row.get("Name", ""))
        side = row.get("Sideboard", "false").strip().casefold()
        if not (re.fullmatch("[0-9]{1,9}", count) and name and side in ("true", "false")):
            raise Refusal(
                "it needs a Name, a whole Quantity, and true or false for Sideboard.",
                "Export the deck again, or as text.",
                place=f"card {number}",
            )
        if side == "true":
            left_out += int(count)
        elif int(count):
            cards.append(ListedCard(int(count), name))
    return Decklist(tuple(cards), left_out)


@dataclass
class _Block:
    """Cards that stand together, with no heading or empty line among them."""

    line: int
    is_headed: bool
    is_side: bool
    group: str | None = None
    cards: list[ListedCard] = field(default_factory=list)
    ends_at_a_blank: bool = False
    """As a commander's does, where the deck follows with no heading."""


def _from_lines(text: str) -> Decklist:
    blocks, left_out = [_Block(1, is_headed=False, is_side=False)], 0
    lines = [_tidied(written) for written in text.splitlines()]
    for number, (written, line) in enumerate(zip(text.splitlines(), lines, strict=True), 1):
        block = blocks[-1]
        try:
            if len(line) > LONGEST_LINE:
                raise Refusal(f"it has over {LONGEST_LINE} characters.", _EXAMPLE)
            if (found := _CARD.fullmatch(line)) and not _counts_a_section(found, lines, number):
                card = _listed(found, block.group)
                if found["side"] or _KEPT_APART.search(line):
                    left_out += card.count
                elif card.count:
                    block.cards.append(card)
            elif not line and block.cards:
                is_side = block.is_side and not block.ends_at_a_blank
                blocks.append(_Block(number + 1, is_headed=False, is_side=is_side))
            elif line and (headed := _under_heading(line, number, blocks)):
                blocks.append(headed)
        except Refusal as refusal:
            raise refusal.at(f"line {number}, {written.strip()[:60]!r}") from None
    left_out += sum(_size(block.cards) for block in blocks if block.is_side)
    deck = [block for block in blocks if block.cards and not block.is_side]
    has_a_sideboard = any(each.is_side and not each.ends_at_a_blank for each in blocks)
    is_led = not left_out and _opens_with_commanders(deck)
    by_a_blank_line = is_led or (not has_a_sideboard and _ends_with_a_sideboard(deck))
    if by_a_blank_line:
        left_out += _size(deck.pop(0 if is_led else -1).cards)
    return Decklist(tuple(card for each in deck for card in each.cards), left_out, by_a_blank_line)


def _tidied(written: str) -> str:
    """With the count first, and a total made a remark."""
    line = card_name(written[: LONGEST_LINE + 1])
    if _TOTAL.fullmatch(line):
        return "//"
    return f"{found[2]} {found[1]}" if (found := _COUNT_LAST.fullmatch(line)) else line


def _listed(found: re.Match[str], group: str | None) -> ListedCard:
    name = found["name"]
    while (bare := _AFTER_THE_NAME.sub("", name)) != name:
        name = bare
    if re.search(r"[,;] ?[0-9]{1,2}x? [^\W\d]", name) or not re.search(r"[^\W\d]", name):
        raise Refusal("it is not one card.", _EXAMPLE)
    if "sideboard" in name:
        raise Refusal("it may be a card or a heading.", "For a heading, write `Sideboard` alone.")
    if _TYPE.fullmatch(name):
        group = name  # as in `24 Lands`, for any 24
    return ListedCard(
        int(found["count"]), name, LANDS if _LAND_TAG.search(found["name"]) else group
    )


def _heading_words(line: str) -> str:
    """Without its count and its marks: `// Sideboard (15 cards)` is `sideboard`."""
    return " ".join(word for word in _WORD.findall(line) if word not in ("card", "cards"))


def _counts_a_section(found: re.Match[str], lines: list[str], number: int) -> bool:
    """`24 Lands` is a heading if the cards under it come to 24, and otherwise so many cards."""
    words = _heading_words(found["name"])
    if _MAIN.fullmatch(words) or _SIDE.fullmatch(words):
        return True
    if not _TYPE.fullmatch(words):
        return False
    below = (_CARD.fullmatch(lines[at]) for at in range(number, len(lines)))
    cards = takewhile(
        lambda card: card and not _TYPE.fullmatch(_heading_words(card["name"])), below
    )
    return int(found["count"]) in accumulate(int(card["count"]) for card in cards if card)


def _under_heading(line: str, number: int, blocks: list[_Block]) -> _Block | None:
    """None for a remark, or the deck's name. Any other line must be a heading."""
    words, was = _heading_words(line), blocks[-1]
    if _MAIN.fullmatch(words):
        return _Block(number, is_headed=True, is_side=False)
    if _SIDE.fullmatch(words):
        is_brief = not words.startswith(("side", "sb"))
        return _Block(number, is_headed=True, is_side=True, ends_at_a_blank=is_brief)
    is_title = not any(each.cards for each in blocks) and re.fullmatch(r"about|name[ :].*", line)
    is_a_remark = is_title or line.startswith(("//", "#"))
    is_marked = (
        _HEADING_MARK.search(line) and not re.search("side|maybe", words) and not is_a_remark
    )
    if _TYPE.fullmatch(words) or (words and is_marked):
        is_side = was.is_side and not was.ends_at_a_blank
        return _Block(number, is_headed=True, is_side=is_side, group=words)
    if not is_a_remark:
        raise Refusal(
            "it has no count.",
            "For a card, begin with one, as in `1 Sol Ring`. Write a heading as `Deck`, "
            "`Sideboard` or `Lands:`, and begin a remark with //.",
        )
    if was.cards and was.ends_at_a_blank:
        return _Block(number, is_headed=True, is_side=False)
    if was.cards:  # it may head cards of some other kind
        was.group = None
    return None


def _opens_with_commanders(blocks: list[_Block]) -> bool:
    sizes = [_size(block.cards) for block in blocks]
    is_alone = (
        len(blocks) > 1 and not blocks[0].is_headed and sizes[0] <= MOST_COMMANDERS < sizes[-1]
    )
    return is_alone and sum(sizes) == COMMANDER_DECK


def _ends_with_a_sideboard(blocks: list[_Block]) -> bool:
    """MTGO parts it with an empty line, which people also put between their spells and lands."""
    if len(blocks) < 2 or blocks[-1].is_headed:
        return False
    *earlier, final = blocks
    deck = [card for block in earlier for card in block.cards]
    rest, last = _size(deck), _size(final.cards)
    if rest not in USUAL_SIZES and (
        rest + last in USUAL_SIZES or len(earlier) > 1 or last > MOST_IN_A_SIDEBOARD
    ):
        return False
    has_lands = [any(card.name in BASIC_LANDS for card in part) for part in (deck, final.cards)]
    may_be_deck = (
        rest + last in USUAL_SIZES or last > MOST_IN_A_SIDEBOARD or has_lands == [False, True]
    )
    if may_be_deck and last > MOST_COMMANDERS:
        raise Refusal(
            f"The {last} cards from line {final.line} may be a sideboard, or the rest of a deck of "
            f"{rest + last}.",
            "Put `Sideboard` or `Deck` above them.",
        )
    return True
