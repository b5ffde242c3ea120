"""What `add` did, and what it took for granted."""

from rifflelab.collect.entry import ReadingHabits
from rifflelab.collect.slips import about_a_guessed_size, about_the_weave
from rifflelab.collect.store.recordings import Stored
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.report.blocks.page import Note, Page, caution_page
from rifflelab.report.recording.echo import (
    describe,
    doubts,
    echo,
    how_read,
    name_warnings,
    pictures,
)
from rifflelab.report.recording.listing import recording_document
from rifflelab.workflows.recording.adding import Added


def added_page(added: Added) -> Page:
    entry, options, remembered = added.stored.entry, added.options, added.remembered
    page = echo(added.stored, "Stored recording")
    asked_for = options.read and (options.top or not entry.reading.symbols)
    if (
        not asked_for
        and ReadingHabits() != remembered.habits
        and ReadingHabits().after(entry.reading) != ReadingHabits()
    ):
        page.append(Note("What you did not say this time is remembered from before."))
    if entry.start:
        how = "the last order you entered" if entry.start == remembered.order else "an order"
        ends = f"{' '.join(entry.start[:3])} ... {' '.join(entry.start[-3:])}"
        page.append(Note(f"It started from {how}, top card first: {ends}."))
    cards = entry.observation.cards
    in_doubt = cards != STANDARD_DECK or not entry.observation.riffles
    if in_doubt and not (options.cards or remembered.cards or _size_cautions(added)):
        page.append(
            Note(
                f"The deck is taken to have {cards} cards from now on. If it does not, run "
                f"`rifflelab remove {added.stored.id}` and add it again with --cards."
            )
        )
    page += name_warnings([] if remembered.name else [added.stored.sitting.shuffler])
    return page + caution_page(_cautions(added))


def saved_page(stored: Stored) -> Page:
    """The echo for a page that has its own heading, and buttons in place of commands."""
    entry = stored.entry
    said = describe(entry)
    return [
        f"{said[0].upper()}{said[1:]}",
        *pictures(entry),
        *doubts(entry, "correct its number of riffles."),
        *caution_page(about_the_weave(entry.observation)),
        Note(how_read(entry)),
    ]


def added_document(added: Added) -> dict[str, object]:
    return recording_document(added.stored) | {"cautions": _cautions(added)}


def _cautions(added: Added) -> list[str]:
    return _size_cautions(added) + about_the_weave(added.stored.entry.observation)


def _size_cautions(added: Added) -> list[str]:
    if added.options.cards or added.options.start or added.remembered.cards:
        return []
    mend = f"type it again: rifflelab edit {added.stored.id} TEXT --cards {STANDARD_DECK}"
    return about_a_guessed_size(added.stored.entry.observation.cards, mend)
