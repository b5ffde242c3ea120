"""The first page, and the ways in: taps, keys, the card grid and typing."""

import datetime

from fastapi import APIRouter, Response

from rifflelab.collect.options import HANDS
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.recording import name_key
from rifflelab.models.refusal import Refusal
from rifflelab.models.stacks import named_stacks
from rifflelab.report.recording.echo import saved_page
from rifflelab.web.fields import entry_options_from, number
from rifflelab.web.site import Here, Posted, Queried, fragment
from rifflelab.workflows.recording import adding, browsing, correcting

router = APIRouter()


@router.get("/")
def home(site: Here) -> Response:
    return site.page("home.html", everyone=browsing.totals(site.database))


@router.get("/record")
def recorder(site: Here, said: Queried) -> Response:
    names = browsing.shuffler_names(site.database)
    if "who" not in said:
        return site.page("whose.html", names=names, said=said)
    try:
        remembered = browsing.remembered_for(site.database, said["who"])
    except Refusal as refusal:
        return site.page("whose.html", names=names, refusal=refusal.message, said=said)
    known = {
        "read": remembered.habits.read,
        "top": remembered.habits.top_of(set(HANDS)),
        "cards": remembered.cards or STANDARD_DECK,
    }
    sitting = browsing.latest_sitting(site.database, said["who"])
    if sitting and sitting.date == datetime.date.today():
        known |= {"deck": sitting.deck, "technique": sitting.technique}
        known["sitting_note"] = sitting.notes
    setup = {"key": name_key(said["who"]), "stacks": named_stacks(), "last": remembered.order}
    return site.page("record.html", who=remembered.name, known=known, setup=setup)


@router.post("/record")
def save(site: Here, said: Posted) -> dict[str, object]:
    added = adding.add(
        site.database,
        said.get("who", ""),
        said.get("text", ""),
        entry_options_from(said),
        repair=number(said, "repair"),
        retry_key=said.get("key", ""),
        other_hand="other_hand" in said,
    )
    stored = added.stored
    totals = browsing.totals_of(site.database, stored.sitting.shuffler)
    html = fragment("saved.html", stored=stored, page=saved_page(stored), totals=totals)
    return {"html": html, "order": stored.entry.end}


@router.post("/record/{recording_id}/undo")
def undo(site: Here, recording_id: int) -> dict[str, object]:
    correcting.remove(site.database, [recording_id])
    stored, _ = browsing.one_recording(site.database, recording_id)
    return {"html": fragment("undone.html", stored=stored), "order": stored.entry.start}
