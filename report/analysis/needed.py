"""A count of riffles needed, as every answer words it."""

from rifflelab.comparison.verdict.needed import Certainty, RifflesNeeded
from rifflelab.report.analysis.phrases import capitalized
from rifflelab.report.blocks.numbers import UNKNOWN
from rifflelab.report.blocks.page import counted, plural

NEEDED_NOTE = (
    "Riffles needed: ~ marks an estimate, with the range that the recordings allow in brackets; a "
    "count alone is proved; 7 to 8 is a pair of bounds; ? marks a rough guess; >9 means that even "
    "9 are too few."
)
MIXED_NOTE = (
    "Mixed means that the whole deck's distance from random is under one half, and that no single "
    "card's own distance is over 0.1."
)


def count_sentence(needed: RifflesNeeded, cards: int, hands: str, riffle: str) -> str:
    """`hands` is such as "in your hands"."""
    if needed.enough is None:
        too_few = f"{too_few_in_words(needed.at_least - 1)} (a bound)"
        if needed.guess is None:
            return f"No count of {plural(riffle)} is known to mix {cards} cards {hands}: {too_few}."
        return (
            f"{capitalized(count_in_words(needed, riffle))} (a rough guess) may mix {cards} cards "
            f"{hands}. No count is known to be enough, and {too_few}."
        )
    count = capitalized(count_in_words(needed, riffle))
    verb = "should" if needed.standing is Certainty.ESTIMATED else "will"
    advice = f": do {needed.enough}" * (needed.at_least < needed.enough)
    sentence = f"{count} ({standing_in_words(needed)}) {verb} mix {cards} cards {hands}{advice}."
    if needed.high is None:
        return f"{sentence} It could be far more."
    return sentence + f" It could be {needed.low} to {needed.high}." * needed.has_wider_range


def standing_in_words(needed: RifflesNeeded) -> str:
    if needed.guess:
        return "a rough guess"
    return "bounds" if needed.standing is Certainty.BOUND else needed.standing


def count_in_words(needed: RifflesNeeded, riffle: str = "riffle") -> str:
    """`about 14 riffles`, `7 riffles`, or `7 or 8 riffles`. "More than 6" would be read as 7."""
    if needed.guess:
        return f"perhaps {needed.at_least} to {counted(needed.guess, riffle)}"
    if needed.enough is None:
        return f"an unknown number of {plural(riffle)} ({too_few_in_words(needed.at_least - 1)})"
    if needed.at_least < needed.enough:
        joint = "or" if needed.enough == needed.at_least + 1 else "to"
        return f"{needed.at_least} {joint} {counted(needed.enough, riffle)}"
    return "about " * (needed.standing is Certainty.ESTIMATED) + counted(needed.enough, riffle)


def too_few_in_words(count: int) -> str:
    return f"even {count:,} {'is' if count == 1 else 'are'} too few"


def count_cell(needed: RifflesNeeded | None) -> str:
    """For a table, under NEEDED_NOTE."""
    if needed is None:
        return UNKNOWN
    if needed.guess:
        return f"{needed.at_least} to {needed.guess}?"
    if needed.enough is None:
        return f">{needed.at_least - 1}"
    count = " to ".join(map(str, dict.fromkeys([needed.at_least, needed.enough])))
    count = "~" * (needed.standing is Certainty.ESTIMATED) + count
    if not needed.has_wider_range:
        return count
    return f"{count} ({needed.low}{f'-{needed.high}' if needed.high else '+'})"
