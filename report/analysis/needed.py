"""A count of riffles needed, as every answer words it."""

from rifflelab.comparison.verdict.needed import Certainty, RifflesNeeded
from rifflelab.report.analysis.phrases import capitalized
from rifflelab.report.blocks.numbers import UNKNOWN
from rifflelab.report.blocks.page import counted, plural

NEEDED_NOTE = (
    "Riffles needed: ~ marks an estimate, with the range that the recordings allow in brackets; a "
    "count with no mark is proved; 7 to 8 leaves both open; ? marks a rough guess; >9 means that "
    "even 9 are too few."
)
MIXED_NOTE = (
    "Mixed means that the whole deck's distance from random is under one half, and that no single "
    "card's own distance is over 0.1."
)


def count_sentence(needed: RifflesNeeded, cards: int, hands: str, riffle: str) -> str:
    """`hands` is such as "in your hands"."""
    count = capitalized(count_in_words(needed, riffle))
    if needed.enough is None:
        too_few = too_few_in_words(needed.too_few) + " (a bound)"
        if needed.guess is None:
            return f"No count of {plural(riffle)} is known to mix {cards} cards {hands}: {too_few}."
        unsure = f"No count is known to be enough, and {too_few}."
        return f"{count} may mix {cards} cards {hands}. {unsure}"
    verb = "should" if needed.standing is Certainty.ESTIMATED else "will"
    advice = f": do {needed.enough}" * (needed.at_least < needed.enough)
    sentence = f"{count} {verb} mix {cards} cards {hands}{advice}."
    if needed.high is None:
        return f"{sentence} It could be far more."
    return sentence + f" It could be {needed.low} to {needed.high}." * needed.has_wider_range


def count_in_words(needed: RifflesNeeded, riffle: str = "riffle") -> str:
    """Such as `about 14 riffles (estimated)`. "More than 6" would be read as 7."""
    if needed.guess:
        return f"perhaps {needed.at_least} to {counted(needed.guess, riffle)} (a rough guess)"
    if needed.enough is None:
        too_few = too_few_in_words(needed.too_few)
        return f"an unknown number of {plural(riffle)} ({too_few}, which is a bound)"
    standing = "bounds" if needed.standing is Certainty.BOUND else needed.standing
    count = f"{counted(needed.enough, riffle)} ({standing})"
    if needed.at_least < needed.enough:
        return f"{needed.at_least} {'or' if needed.enough == needed.at_least + 1 else 'to'} {count}"
    return "about " * (needed.standing is Certainty.ESTIMATED) + count


def too_few_in_words(count: int) -> str:
    return f"even {count:,} {'is' if count == 1 else 'are'} too few"


def count_cell(needed: RifflesNeeded | None) -> str:
    """For a table, under NEEDED_NOTE."""
    if needed is None:
        return UNKNOWN
    if needed.guess:
        fewer = f" ({needed.low}+)" * (needed.low < needed.at_least)
        return f"{needed.at_least} to {needed.guess}?{fewer}"
    if needed.enough is None:
        return f">{needed.too_few}"
    count = " to ".join(map(str, dict.fromkeys([needed.at_least, needed.enough])))
    count = "~" * (needed.standing is Certainty.ESTIMATED) + count
    if not needed.has_wider_range:
        return count
    return f"{count} ({needed.low}{f'-{needed.high}' if needed.high else '+'})"
