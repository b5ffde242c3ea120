"""Plain text: one riffle a line, or deck orders laid out in any way, with headings between."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from rifflelab.collect.choices import Labels, Notation
from rifflelab.collect.entry import MAX_TEXT_LENGTH
from rifflelab.collect.notation.detect import ASSIGNMENT, CUT_PREFIX, as_listed, is_order, tidied
from rifflelab.collect.notation.packets import names_its_halves, size_words
from rifflelab.collect.notation.side_by_side import BETWEEN_CELLS, has_cells_beside_a_pattern
from rifflelab.collect.readers.cells import begin_with_their_numbers, item_in, numbers_the_cells_of
from rifflelab.collect.readers.columns import CHOOSE_A_COLUMN, field_of
from rifflelab.collect.readers.labels import is_written_as_names, only_count_the_riffles, person_in
from rifflelab.collect.readers.layout import Block, BlockShape, LayoutOptions, PassedOver, Reason
from rifflelab.collect.readers.rows import InFile, Line
from rifflelab.collect.readers.summaries import (
    end_in_their_sums,
    names_a_summary,
    split_off_summaries,
)
from rifflelab.collect.readers.wrapped_orders import TextLine, holds_orders, orders_in
from rifflelab.models.card import card_named, card_words
from rifflelab.models.pattern import MIN_CARDS
from rifflelab.models.refusal import Either, Give, Message
from rifflelab.models.shuffles import BOX, OVERHAND, RIFFLE, STRIP, usual_shuffle_in
from rifflelab.models.stacks import stack_names

_COMMENT = re.compile(r"(?:^|\s)(?:#|//)(.*)")
_LABEL = re.compile(r"([^\W\d_]{2,}[^:]{0,60}):\s*(.*)")
_ROUND_A_SHUFFLE = re.compile(r"^\W*(?:shuffle\W+|after\W+(?:an?\W+)?)?|[\W\d]*$", re.IGNORECASE)
_LINE_NUMBER = re.compile(r"[0-9]{1,4}[.):]\s+(?=\S*[^\s0-9,])|\[[0-9]+,\]\s+")
_FIRST_CELL = re.compile(r"""^[0-9]+["'.):]*[\s,;|]+""")
_LAST_CELL = re.compile(r"[\s,;|]+[0-9.]+\W*$")
_DATE = re.compile(r"[0-9]{4}([-/.])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\2[0-9]{4}")
_A_THING = re.compile(r"(box|machine)\W*[0-9]", re.IGNORECASE)
_BEFORE = re.compile(r"^before(?: (?:the )?shuffl\w+)?[ 0-9]*(?::\s*|$)", re.IGNORECASE)
_LONGEST_LABEL = 30
_LINES_FOR_PAIRS = 300
_OTHER_CELLS = Message(
    "It has other cells beside the riffle, and no header that is known.",
    Either(("put a header above the rows, such as `name,pattern`", CHOOSE_A_COLUMN)),
)


def plain_text(lines: list[Line], options: LayoutOptions) -> Block:
    written, passed_over, field = _written_in(lines, options)
    if all(line.shuffle in ("", RIFFLE) for line in written):  # such labels only count the rows
        written = [replace(line, shuffle="") if line.shuffle else line for line in written]
    written, margins = _without_margins(written, options)
    passed_over += margins
    if options.labels is None and only_count_the_riffles({one.heading for one in written} - {""}):
        written = [replace(line, heading="") for line in written]
    titled = {one.what for one in passed_over if one.reason is Reason.HEADING}
    titles = {tidied(_as_text(line.cells)) for line in lines[:100] if line.place in titled}
    prose = {line.text for line in written if line.is_prose}
    are_headings = any(only_count_the_riffles(prose | {title}) for title in titles)
    as_sizes = list(_headings_held_down(written))
    if field == "pattern" and holds_orders(as_sizes, options.entries):
        orders, headings = orders_in(written)
        passed_over += (PassedOver(place, Reason.HEADING) for place in headings)
        columns = {"order": [0], "start": [1], "pattern": [2], "shuffle": [3]}
        return Block(BlockShape.ORDER_IN_TEXT, orders, columns, passed_over=passed_over)
    found = []
    for line in as_sizes:
        if line.is_prose and (are_headings or (options.labels and person_in(line.text))):
            passed_over.append(PassedOver(line.place, Reason.HEADING))
        else:
            text = CUT_PREFIX.sub(r"\1", line.text) if field == "cut" else line.text
            # Over a column of figures, `cut` heads riffles' cuts alone.
            are_sizes = line.shuffle in (OVERHAND, STRIP, BOX) and not options.entries.top
            cells = [text, line.shuffle if are_sizes and text[:1].isdigit() else ""]
            found.append(Line(line.place, cells, _fault_in(line), person_in(line.heading)))
    if (field == "cut" or options.entries.notation is Notation.CUT) and not options.keep_all:
        found, summaries = split_off_summaries(found, {"cut": [0]})
        passed_over += (PassedOver(line.place, Reason.SUMMARY) for line in summaries)
    return Block(
        BlockShape.LINE_OF_TEXT, found, {field: [0], "shuffle": [1]}, passed_over=passed_over
    )


def _headings_held_down(written: list[TextLine]) -> Iterator[TextLine]:
    """A heading such as `Overhand` holds for all the rows of sizes under it."""
    shuffle = ""
    for line in written:
        shuffle = line.shuffle or ("" if line.after_gap else shuffle)
        yield line if line.shuffle == shuffle else replace(line, shuffle=shuffle)


def _written_in(
    lines: list[Line], options: LayoutOptions
) -> tuple[list[TextLine], list[PassedOver], str]:
    """The lines that may hold data, the others, and the field that a heading at the top names."""
    top = options.entries.top
    written: list[TextLine] = []
    passed_over = []
    gap, below_start, heading, field, shuffle = True, False, "", "pattern", ""
    is_in_pairs = _is_in_pairs(lines, options)
    for above, line in zip([None, *lines], lines, strict=False):
        gap = gap or above is None or not line.follows(above)
        text = _without_comment(tidied(_as_text(line.cells)), top).strip("\"',; \t")
        label, text = _without_label(_BEFORE.sub("start: ", text).strip() if is_in_pairs else text)
        if _is_a_total(label, text) and not options.keep_all:
            passed_over.append(PassedOver(line.place, Reason.SUMMARY))
            continue
        is_start = label.casefold() == "start"
        named = None if options.labels else _shuffle_in(label or text)
        shuffle = named or shuffle
        heading = label if label and person_in(label) and not named else heading
        if text and (is_start or (below_start and text.lower() in stack_names())):
            written.append(TextLine(line.place, text, True, heading, starts_chain=True))
            below_start, shuffle = False, ""
        elif is_start:
            below_start = True
        elif not text or _is_rule(text):
            pass
        elif not (_is_prose(text) or is_written_as_names(text, top)):
            after_gap = gap or bool(label)
            written.append(
                TextLine(
                    line.place, text, after_gap, heading, below_start=below_start, shuffle=shuffle
                )
            )
            gap, below_start, shuffle = False, False, ""
            continue
        elif not written and (known := field_of(text)):
            field = known if known in ("cut", "packets") else "pattern"
        elif written and names_a_summary(text, or_a_person=False):
            passed_over.append(PassedOver(line.place, Reason.SUMMARY))
        else:
            heading = text if person_in(text) and not named else heading
            if written and not text.endswith(":"):
                written.append(TextLine(line.place, text, True, heading, is_prose=True))
            else:
                passed_over.append(PassedOver(line.place, Reason.HEADING))
        gap = True
    return written, passed_over, field


def _is_in_pairs(lines: list[Line], options: LayoutOptions) -> bool:
    """Of orders before and after. A lone `Before` may head the riffles before a lesson."""
    texts = [tidied(_as_text(line.cells)) for line in lines[:_LINES_FOR_PAIRS]]
    return sum(bool(_BEFORE.match(text)) for text in texts) > 1 and any(
        is_order(_without_label(text)[1], options.entries) for text in texts
    )


def _shuffle_in(label: str) -> str | None:
    """`Overhand 2`, `after a wash:` and `Shuffle: strip` each name one. `Box 2` may not."""
    if len(label) > _LONGEST_LABEL or CUT_PREFIX.fullmatch(label) or _A_THING.match(label):
        return None
    return usual_shuffle_in(_ROUND_A_SHUFFLE.sub("", label))


def _is_a_total(label: str, text: str) -> bool:
    return bool(label and CUT_PREFIX.fullmatch(text)) and names_a_summary(label, or_a_person=False)


def _as_text(cells: list[str]) -> str:
    """Cells that could be riffles stay apart. Short ones may be a card's rank and its suit."""
    return (" " if all(item_in(cell) for cell in cells if cell) else "\t").join(cells)


def _without_margins(
    written: list[TextLine], options: LayoutOptions
) -> tuple[list[TextLine], list[PassedOver]]:
    """A first line may number the cards, a first cell the lines, and a last cell add them up."""
    data = [line for line in written[:100] if line.is_data]
    sample = [size_words(line.text) for line in data]
    passed_over = []
    if len(sample) > 1 and numbers_the_cells_of(sample[0], sample[1:]):
        passed_over.append(PassedOver(data[0].place, Reason.NUMBERING))
        written = [line for line in written if line is not data[0]]
        del data[0], sample[0]
    numbered = (
        bool(data)
        and not names_its_halves(data[0].text)
        and begin_with_their_numbers(sample, options.deck)
    )
    if numbered:
        passed_over.append(PassedOver(InFile("column", 1, data[0].place.sheet), Reason.NUMBERING))
        written = _without(_FIRST_CELL, written)
    riffles = [cells[numbered:] for cells in sample]
    if data and not options.keep_all and end_in_their_sums(riffles, options.deck):
        place = data[0].place.through(written[-1].place)._replace(column="the last figure")
        passed_over.append(PassedOver(place, Reason.SUMMARY))
        written = _without(_LAST_CELL, written)
    return written, passed_over


def _without(cell: re.Pattern[str], written: list[TextLine]) -> list[TextLine]:
    return [replace(one, text=cell.sub("", one.text)) if one.is_data else one for one in written]


def _fault_in(line: TextLine) -> Message | None:
    if not line.is_data:
        is_name = line.is_prose and bool(person_in(line.text))
        return Message(
            f"{line.text[:40]!r} is not a riffle.",
            "If it is a comment, put # before it.",
            Give("labels", Labels.NAMES, when="If it names the shuffler") if is_name else "",
        )
    return _OTHER_CELLS if _has_other_cells(line.text) else None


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
    """`Riffle 3: TBBT`, `Ann,T,B,B,T` and `3. TBBT` are TBBT. `Cards: 52` is a heading."""
    assigned, text = ASSIGNMENT.match(text), as_listed(text)
    if assigned:
        return assigned[1], text
    if not CUT_PREFIX.match(text) and (labelled := _LABEL.fullmatch(text)):
        label, rest = labelled[1].strip(), labelled[2]
        is_data = len(rest) >= MIN_CARDS and not (_is_prose(rest) or is_written_as_names(rest))
        if is_data or label.casefold() == "start":
            return label, rest
        return "", f"{text}:"
    first, *rest = (cell.strip(' "') for cell in BETWEEN_CELLS.split(text))
    if (
        len(rest) >= MIN_CARDS
        and not item_in(first)
        and (_is_prose(first) or is_written_as_names(first))
        and all(map(item_in, rest[:MIN_CARDS]))
    ):
        return first, " ".join(rest)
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
