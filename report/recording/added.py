"""What `add` did, and what it took for granted."""

from rifflelab.collect.slips import weave_cautions
from rifflelab.collect.store.recordings import StoredRecording
from rifflelab.models.mends import Give, RunCommand
from rifflelab.models.refusal import Message
from rifflelab.report.blocks.page import Note, Page, caution_page
from rifflelab.report.recording import echo
from rifflelab.report.recording.listing import recording_document
from rifflelab.workflows.recording.adding import Added


def added_page(added: Added) -> Page:
    entry, remembered = added.stored.entry, added.remembered
    page = echo.read_back(added.stored, "Stored recording")
    if added.used_habits:
        page.append(Note("What you did not say this time is remembered from before."))
    if entry.start:
        how = "the last order you entered" if entry.start == remembered.order else "an order"
        ends = f"{' '.join(entry.start[:3])} ... {' '.join(entry.start[-3:])}"
        page.append(Note(f"It started from {how}, top card first: {ends}."))
    if added.size_is_in_doubt:
        taken = f"The deck is taken to have {entry.observation.cards} cards from now on."
        remove = RunCommand("remove", (added.stored.id,), when="If it does not")
        page.append(Note(Message(taken, remove, Give("cards", when="When you add it again"))))
    page += echo.name_warnings([] if remembered.name else [added.stored.sitting.shuffler])
    return page + caution_page(added.cautions)


def saved_page(stored: StoredRecording) -> Page:
    """The echo for a page that has its own heading, and buttons in place of commands."""
    entry = stored.entry
    said = echo.describe(entry)
    return [
        f"{said[0].upper()}{said[1:]}",
        *echo.pictures(entry),
        *echo.doubts(entry, "If so, correct its number of riffles."),
        *caution_page(weave_cautions(entry.observation)),
        Note(echo.how_read(entry)),
    ]


def added_document(added: Added) -> dict[str, object]:
    return recording_document(added.stored) | {"cautions": added.cautions}
