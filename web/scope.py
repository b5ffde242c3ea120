"""Which recordings a page is about: the filters that its links keep, and the decks on offer."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from rifflelab.models.options import FilterOptions
from rifflelab.models.refusal import Refusal
from rifflelab.report.analysis.scope import TECHNIQUES_IN_WORDS
from rifflelab.web.fields import Said, group_from
from rifflelab.workflows.context.selection import (
    ANY_TECHNIQUE,
    FILTER_NAMES,
    UNSTATED,
    Filters,
    select,
)
from rifflelab.workflows.recording import browsing


@dataclass(frozen=True)
class DeckOnOffer:
    """A size and a technique whose recordings are fitted together."""

    label: str
    filters: Said
    is_shown: bool


def filters_said(said: Said) -> dict[str, str]:
    return {name: said[name] for name in FILTER_NAMES if name in said}


def filters_from(said: Said) -> Filters:
    return Filters().narrowed(**vars(group_from(FilterOptions, said)))


def filters_to_keep(database: Path, said: Said) -> dict[str, str]:
    """For links. Try may ask about any size, but My hands has only those that were recorded."""
    kept = filters_said(said)
    if "cards" in kept:
        theirs = (each for each in browsing.totals(database) if each.name == said.get("who"))
        if kept["cards"] not in (str(size) for each in theirs for size in each.deck_sizes):
            del kept["cards"]
    return kept


def decks_on_offer(database: Path, who: str, said: Said) -> list[DeckOnOffer]:
    """Among the recordings that the other filters keep. None unless there is a choice."""
    recordings = browsing.recordings_of(database, who)
    try:
        filters = filters_from(said)
    except Refusal:  # the answer says what is wrong with them
        return []
    is_pooled = filters.technique == ANY_TECHNIQUE
    others = replace(filters, cards=None, technique=None)
    decks = sorted(
        {
            (each.sitting.cards, ANY_TECHNIQUE if is_pooled else each.sitting.technique or UNSTATED)
            for each in recordings
            if each.observation.riffles and others.keeps(each.sitting)
        }
    )
    try:
        selection = select(who, recordings, filters, None)
        shown = selection.recordings[0].sitting.cards, selection.technique
    except Refusal:
        shown = None
    techniques = Counter(cards for cards, _ in decks)

    def on_offer(cards: int, technique: str) -> DeckOnOffer:
        label, asked = f"{cards} cards", filters_said(said) | {"cards": str(cards)}
        if techniques[cards] > 1:
            label, asked["technique"] = f"{label}, {TECHNIQUES_IN_WORDS[technique]}", technique
        elif not is_pooled:
            asked.pop("technique", None)
        return DeckOnOffer(label, asked, (cards, technique) == shown)

    return [on_offer(*deck) for deck in decks if decks != [shown]]


def report_name(said: Said) -> str:
    """So that two reports of one person, or of two, do not replace each other."""
    filters = filters_said(said)
    size = [f"{filters.pop('cards')}-cards"] if "cards" in filters else []
    rest = [f"{name}-{value}" for name, value in filters.items()]
    subject = filter(None, [said.get("who"), said.get("shuffle")])
    return "-".join(["riffle-report", *subject, *size, *rest]) + ".html"
