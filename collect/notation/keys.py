"""The keys of a guided sitting: a line of them becomes symbols or named packets.

A letter is one card. A size straight after a letter belongs to that letter's packet; any other
size is the next packet, from the other half. `.` is a size too: the rest of the deck.
"""

import re
from dataclasses import dataclass
from itertools import groupby

from rifflelab.models.pattern import MAX_CARDS
from rifflelab.models.refusal import Refusal

UPSIDE_DOWN, UPRIGHT = "D", "U"
REST = "."
OTHER_HAND = "X"
OTHER_HALF = {"L": "R", "R": "L", "T": "B", "B": "T", UPSIDE_DOWN: UPRIGHT, UPRIGHT: UPSIDE_DOWN}
HOME_ROW = str.maketrans("FJ", "LR")

_ONLY_KEYS = re.compile(r"[LRTBUD][LRTBUD0-9+.\s,]*")
_SPACED_SIZES = re.compile(r"[0-9][\s,]+[0-9LRTBUD]")


@dataclass(frozen=True)
class TypedKeys:
    """`symbols` has one letter a card, as typed."""

    symbols: str
    by_packets: bool
    other_hand: bool

    @property
    def text(self) -> str:
        if not self.by_packets:
            return self.symbols
        return " ".join(f"{half}{len(list(run))}" for half, run in groupby(self.symbols))


def read_keys(line: str, cards: int) -> TypedKeys | None:
    """None if the line is in some other notation."""
    keys = line.upper().translate(HOME_ROW).replace(OTHER_HAND, "").strip()
    if not _ONLY_KEYS.fullmatch(keys):
        return None
    size = "[0-9]{1,4}" if _SPACED_SIZES.search(keys) else "[0-9]"
    symbols, after_letter = "", False
    for key in re.findall(rf"[A-Z.]|{size}(?:\+{size})*", keys):
        if key.isalpha():
            symbols, after_letter = symbols + key, True
            continue
        half = symbols[-1] if after_letter else OTHER_HALF[symbols[-1]]
        symbols, after_letter = symbols[:-1] if after_letter else symbols, False
        count = cards - len(symbols) if key == REST else sum(map(int, key.split("+")))
        if key == REST and (count < 1 or not keys.endswith(REST) or keys.count(REST) > 1):
            raise Refusal(f"`{REST}` is the rest of the deck: it goes last, while cards are left.")
        if not 0 < count < MAX_CARDS or len(symbols) > 2 * MAX_CARDS:
            raise Refusal(
                f"A packet of {count} cannot follow card {len(symbols)}.",
                "Write ten as 9+1, or put a space after every size.",
            )
        symbols += half * count
    return TypedKeys(symbols, any(map(str.isdigit, keys)), OTHER_HAND in line.upper())
