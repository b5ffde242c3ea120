"""A count of riffles needed, as every answer words it."""

from rifflelab.comparison.verdict.needed import Certainty, RifflesNeeded
from rifflelab.report.blocks.numbers import UNKNOWN
from rifflelab.report.blocks.page import counted

NEEDED_NOTE = (
    "Riffles needed: ~ marks an estimate, with the range that the recordings allow in brackets; a "
    "count alone is proved; 7 to 8 is a pair of bounds; >9 means that even 9 are too few."
)


def count_in_words(needed: RifflesNeeded, riffle: str = "riffle") -> str:
    """`about 14 riffles`, `7 riffles`, `7 or 8 riffles` or `more than 30 riffles`."""
    if needed.enough is None:
        return f"more than {counted(needed.at_least - 1, riffle)}"
    if needed.at_least < needed.enough:
        joint = "or" if needed.enough == needed.at_least + 1 else "to"
        return f"{needed.at_least} {joint} {counted(needed.enough, riffle)}"
    return "about " * (needed.standing is Certainty.ESTIMATED) + counted(needed.enough, riffle)


def count_cell(needed: RifflesNeeded | None) -> str:
    """For a table, under NEEDED_NOTE."""
    if needed is None:
        return UNKNOWN
    if needed.enough is None:
        return f">{needed.at_least - 1}"
    count = " to ".join(map(str, dict.fromkeys([needed.at_least, needed.enough])))
    count = "~" * (needed.standing is Certainty.ESTIMATED) + count
    if (needed.low, needed.high) == (needed.at_least, needed.enough):
        return count
    return f"{count} ({needed.low}{f'-{needed.high}' if needed.high else '+'})"
