"""The headings that a table may use, and the guard that keeps text as text in a spreadsheet."""

import re
from collections import defaultdict
from collections.abc import Sequence

from rifflelab.collect.readers.labels import PERSON
from rifflelab.models.refusal import Give, Refusal

HEADER_SEARCH_ROWS = 50
CHOOSE_A_COLUMN = Give("column", then="with a heading or a number")

# For each field, its headings, best first, without case, spaces or punctuation.
FIELDS = {
    "pattern": "pattern patterns rifflepattern string sequence interleave drops text",
    "packets": "packets packetsizes runs runlengths",
    "order": "order orders deckorder cardorder after end",
    "riffle": "riffle shuffle riffleid riffleno rifflenumber shuffleid trial recording id",
    "packet": "packetsize packetlength packet run length count",
    "half": "half hand side from",
    "cut": "cut cutpoint cutsize cutat",
    "first": "first firsthalf firsthand firstpacket",
    "top": "tophand top topsymbol tophalf",
    "read": "read direction",
    "start": "start startorder startingorder before",
    "riffles": "riffles shuffles",
    "shuffle": "shufflekind",
    "separated": "separated",
    "shuffler": "shuffler who name collector person player student trainee dealer",
    "date": "date ts timestamp datetime",
    "deck": "deck deckname",
    "cards": "decksize cards size n numcards ncards",
    "technique": "technique",
    "note": "note notes comment comments remarks",
    "sitting": "sitting session",
    "sitting_note": "sittingnote",
    "simulated": "simulated",
    "typed": "typedas",
    "reading": "readas",
    "key": "rifflelabkey",
    "edits": "rifflelabedits",
}
TEXT_FIELDS = ("pattern", "packets", "order")
# The stems of numbered headings, and the field that their columns hold: between them, or each.
PART_STEMS = {"card": "pattern", "position": "pattern", "pos": "pattern", "packet": "packets"}
RIFFLE_STEMS = dict.fromkeys(["riffle", "shuffle", "trial", "try", "attempt", "pattern"], "pattern")
WHOLE_STEMS = {**RIFFLE_STEMS, "order": "order", "cut": "cut"}

_FIELD_OF = {heading: field for field, headings in FIELDS.items() for heading in headings.split()}
_HOLD_A_RECORDING = {*TEXT_FIELDS, "riffle", "riffles", "packet", "cut"}
_BESIDE_A_SERIES = {"shuffler", "date", "riffle"}
_NUMBERED = re.compile(r"(\D*?)(?:no|number)?([0-9]{1,3})")
# Best first. They are tried only where no heading is the shuffler's outright.
_MAY_HEAD_NAMES = (
    re.compile(rf".*({PERSON}|your|full|user|nick)s?name|name(of|and).*({PERSON}|name)"),
    re.compile(rf"(first|given|fore|last|sur|family)?names?|initials|({PERSON})(s|id|no|number)?"),
    re.compile("email(address)?"),
)
_LOOKS_ACTIVE = ("=", "+", "-", "@", "\t", "\r", "#", "'")


def plain_heading(cell: str) -> str:
    """`Top hand (L/R)` is `tophand`."""
    return re.sub(r"\(.*\)|[\W_]", "", cell[:200].casefold())


def field_of(cell: str) -> str | None:
    return _FIELD_OF.get(plain_heading(cell))


def header_score(cells: Sequence[str], column: str | None) -> int:
    """How many headings are known, or 0 if this row is no header."""
    if is_comment(cells):
        return 0
    fields = set(map(field_of, cells)) - {None}
    if _names_column(cells) >= 0:
        fields.add("shuffler")
    stems = {stem for stem, series in numbered_columns(cells).items() if len(series) > 1}
    if stems & {*PART_STEMS, *WHOLE_STEMS} or (stems and fields & _BESIDE_A_SERIES):
        fields.add("pattern")
    if column and column.isdecimal() and "shuffler" in fields and _are_all_words(cells):
        fields.add("pattern")
    if column and not column.isdecimal():
        return len(fields) + 1 if plain_heading(column) in map(plain_heading, cells) else 0
    return len(fields) if len(fields) > 1 or fields & _HOLD_A_RECORDING else 0


def _are_all_words(cells: Sequence[str]) -> bool:
    """So that a row of a shuffler called Dealer is not taken for a header."""
    plain = [plain_heading(cell) for cell in cells if cell.strip()]
    return len(plain) > 1 and all(one.isalpha() and len(set(one)) > 2 for one in plain)


def numbered_columns(headings: Sequence[str]) -> dict[str, dict[int, int]]:
    """For each stem of headings such as `card 1`, `card 2` ..., the number of each column."""
    series: dict[str, dict[int, int]] = defaultdict(dict)
    for at, heading in enumerate(headings):
        if numbered := _NUMBERED.fullmatch(plain_heading(heading)):
            series[numbered[1]][at] = int(numbered[2])
    return series


def _names_column(headings: Sequence[str]) -> int:
    """-1 if there is none."""
    plain = list(map(plain_heading, headings))
    fitting = (
        at for form in _MAY_HEAD_NAMES for at, one in enumerate(plain) if form.fullmatch(one)
    )
    return next(fitting, -1)


def is_comment(cells: Sequence[str]) -> bool:
    """A heading `#`, or a value such as `#3`, has other cells beside it and no space."""
    first = cells[0] if cells else ""
    return first.startswith("# ") or (first.startswith(("#", "```")) and not any(cells[1:]))


def find_columns(headings: Sequence[str]) -> dict[str, int]:
    plain = [plain_heading(heading) for heading in headings]
    found = {}
    for field, names in FIELDS.items():
        if name := next((name for name in names.split() if name in plain), None):
            if plain.count(name) > 1:
                raise Refusal(f"Two columns are headed {name!r}.", "Rename the one to leave out.")
            found[field] = plain.index(name)
    if "shuffler" not in found and (at := _names_column(headings)) >= 0:
        found["shuffler"] = at
    return found


def named_column(column: str, headings: Sequence[str]) -> int:
    """The column with this heading, or else with this number, counted from 1."""
    plain = [plain_heading(heading) for heading in headings]
    if plain_heading(column) in plain:
        return plain.index(plain_heading(column))
    if column.isdecimal() and len(column) < 5 and 1 <= int(column) <= len(headings):
        return int(column) - 1
    raise no_such_column(column, headings)


def no_such_column(column: str | None, headings: Sequence[str]) -> Refusal:
    trouble = f"It has no column {column!r}." if column else "Which column holds the riffles?"
    seen = ", ".join(heading.strip()[:30] for heading in headings[:30] if heading.strip())
    return Refusal(trouble, CHOOSE_A_COLUMN, f"It begins: {seen}.")


def guarded(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a cell as a formula."""
    return f"'{text}" if text.lstrip(" \n").startswith(_LOOKS_ACTIVE) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guarded(cell[1:]) == cell else cell
