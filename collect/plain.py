"""Plain text: one riffle a line, or deck orders laid out in any way, with headings between."""

import re
from collections import Counter
from collections.abc import Iterable

from rifflelab.collect.answers import Answers
from rifflelab.collect.choices import Notation
from rifflelab.collect.columns import field_of
from rifflelab.collect.entry import MAX_TEXT_LENGTH
from rifflelab.collect.labels import is_written_as_names, person_in
from rifflelab.collect.notation import CUT_PREFIX, tidied
from rifflelab.collect.order_lines import Written, holds_orders, order_rows
from rifflelab.collect.packets import names_its_halves
from rifflelab.collect.rows import Contents, Row
from rifflelab.collect.side_by_side import BETWEEN_CELLS, has_cells_beside_a_pattern
from rifflelab.models.card import card_named, card_words
from rifflelab.models.pattern import MIN_CARDS
from rifflelab.models.stacks import stack_names

_COMMENT = re.compile(r"(?:^|\s)(?:#|//)(.*)")
_LABEL = re.compile(r"([^\W\d_]{2,}[^:]{0,60}):\s*(.*)")
_LINE_NUMBER = re.compile(r"[0-9]{1,4}[.):]\s+(?=\S*[^\s0-9,])")
_DATE = re.compile(r"[0-9]{4}([-/.])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\2[0-9]{4}")
_NOTATION_UNDER = {"cut": Notation.CUT, "packets": Notation.PACKETS}


def read_plain(lines: Iterable[tuple[str, str]], answers: Answers, contents: Contents) -> None:
    written: list[Written] = []
    cells: dict[str, str] = {}
    gap, below_start, person = True, False, None
    for place, line in lines:
        text = _without_comment(tidied(line), answers.top).strip("\"',; \t")
        label, text = _without_label(text)
        is_start = label.casefold() == "start"
        person = (label and person_in(label)) or person
        if text and (is_start or (below_start and text.lower() in stack_names())):
            written.append(Written(place, text, True, person, starts_chain=True))
            below_start = False
        elif is_start:
            below_start = True
        elif not text or _is_rule(text):
            pass
        elif not (_is_prose(text) or is_written_as_names(text, answers.top)):
            after_gap = gap or bool(label)
            written.append(Written(place, text, after_gap, person, below_start=below_start))
            gap = below_start = False
            continue
        elif not written and (field := field_of(text)):
            cells = {"notation": _NOTATION_UNDER[field]} if field in _NOTATION_UNDER else {}
        else:
            person = person_in(text) or person
            if written and not text.endswith(":"):
                written.append(Written(place, text, True, person, is_prose=True))
            else:
                contents.headings.append(place)
        gap = True
    if not cells and holds_orders(written, answers):
        contents.rows += order_rows(written, contents)
    else:
        contents.rows += (_row(line, cells) for line in written)


def _row(line: Written, cells: dict[str, str]) -> Row:
    if line.is_prose or line.starts_chain:
        fault = f"{line.text[:40]!r} is not a riffle. If it is a comment, put # before it."
        if is_name := line.is_prose and bool(person_in(line.text)):
            fault += " If it names the shuffler, give --labels names."
        return Row(line.place, line.text, fault=fault, label=line.person, is_only_a_label=is_name)
    if _has_other_cells(line.text):
        fault = (
            "It has other cells beside the riffle, and no header that is known. Put a header above "
            "the rows, such as `name,pattern`, or give --column with a heading or a number."
        )
        return Row(line.place, line.text, fault=fault, label=line.person)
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
