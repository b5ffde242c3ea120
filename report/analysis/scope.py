"""What a page or a report covers: which deck size, and which recordings."""

from dataclasses import replace

from rifflelab.models.options import FilterOptions
from rifflelab.report.blocks.page import Sheet
from rifflelab.workflows.context.selection import ANY_TECHNIQUE, UNSTATED

TECHNIQUES_IN_WORDS = {
    "table": "on the table",
    "in-hands": "in the hands",
    "mash": "mashed",
    UNSTATED: "technique not said",
}


def filters_in_words(filters: FilterOptions) -> str:
    """Empty if there are none. The deck's size is left to each answer, which names its own."""
    technique, sittings = (filters.technique or "").casefold(), filters.sitting or ""
    parts = [
        sittings and f"sitting{'s' * (',' in sittings)} {sittings}",
        filters.since and f"from {filters.since}",
        filters.until and f"up to {filters.until}",
        filters.deck and f"the deck “{filters.deck}”",
        TECHNIQUES_IN_WORDS.get(technique),
    ]
    sentences = [f"Only these recordings: {', '.join(filter(None, parts))}."] * any(parts)
    return " ".join(sentences + ["Every technique is pooled."] * (technique == ANY_TECHNIQUE))


def with_filters(sheet: Sheet, filters: FilterOptions) -> Sheet:
    """For a report, which is read away from the question that made it."""
    return replace(sheet, basis=f"{sheet.basis} {filters_in_words(filters)}".strip())


def with_size(sheet: Sheet, cards: int) -> Sheet:
    return replace(sheet, basis=f"For a deck of {cards} cards. {sheet.basis}".strip())
