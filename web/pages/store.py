"""What is stored: browse, correct, remove, restore and export."""

import io
from dataclasses import asdict

from fastapi import APIRouter, Response

from rifflelab.collect.choices import Direction, ExportFormat
from rifflelab.collect.entry import Entry
from rifflelab.collect.options import EntryOptions
from rifflelab.models.refusal import Refusal
from rifflelab.report.recording.echo import saved_page
from rifflelab.report.recording.listing import editable_text
from rifflelab.web.fields import Said, entry_options_from, number
from rifflelab.web.site import Here, Posted, Queried, Site, go_to
from rifflelab.workflows.recording import browsing, copying, correcting
from rifflelab.workflows.recording.correcting import Edit

router = APIRouter()

_TURNS = {"reverse": Edit(reverse=True), "swap": Edit(swap_halves=True)}


@router.get("/recordings")
def recordings(site: Here, said: Queried) -> Response:
    everyone = browsing.totals(site.database)
    if not everyone:
        return go_to("/")
    who = said.get("who", everyone[0].name)
    shown = browsing.recordings_page(
        site.database, who, number(said, "page") or 1, removed="removed" in said
    )
    who, gone = shown.totals.name, number(said, "gone")
    return site.page("recordings.html", who=who, everyone=everyone, shown=shown, gone=gone)


@router.get("/export")
def export(site: Here, said: Queried) -> Response:
    text = io.StringIO(newline="")
    copying.export(site.database, said.get("who"), text, ExportFormat.CSV)
    saved_as = {"Content-Disposition": 'attachment; filename="riffles.csv"'}
    return Response(text.getvalue().encode("utf-8-sig"), headers=saved_as, media_type="text/csv")


@router.get("/recordings/{recording_id}")
def recording(site: Here, recording_id: int, said: Queried) -> Response:
    return _recording_page(site, recording_id, {}, done=said.get("done"))


@router.post("/recordings/{recording_id}")
def change_recording(site: Here, recording_id: int, said: Posted) -> Response:
    stored, _ = browsing.one_recording(site.database, recording_id)
    action = said.get("action", "correct")
    try:
        if action == "remove":
            correcting.remove(site.database, [recording_id])
            who, page = stored.sitting.shuffler, number(said, "page")
            return go_to("/recordings", who=who, page=page, gone=recording_id)
        if action == "restore":
            correcting.restore(site.database, [recording_id])
        else:
            change = _TURNS.get(action) or _correction(stored.entry, said)
            if not correcting.edit(site.database, recording_id, None, change).changed:
                action = "nothing"
    except Refusal as refusal:
        return _recording_page(site, recording_id, said, refusal=refusal.message)
    return go_to(f"/recordings/{recording_id}", done=action)


def _correction(entry: Entry, said: Said) -> Edit:
    """Only what differs is passed on, so that a new note leaves the text as it was typed."""
    seen, note, text = entry.observation, said.get("note", ""), said.get("text", "")
    cards, riffles = number(said, "cards"), number(said, "riffles")
    options = EntryOptions().but(
        cards=None if cards == seen.cards else cards,
        riffles=None if riffles == seen.riffles else riffles,
    )
    if text == editable_text(entry) and options == EntryOptions():
        return Edit(options, note=note)
    options = options.but(read=Direction.TOP_FIRST)
    return Edit(options, text=text, repair=number(said, "repair"), note=note)


def _recording_page(site: Site, recording_id: int, typed: Said, **outcome: object) -> Response:
    """`typed` stays in the form after a refusal. `outcome` is that refusal, or what was `done`."""
    stored, corrections = browsing.one_recording(site.database, recording_id)
    entry, seen = stored.entry, stored.entry.observation
    as_stored = {"text": editable_text(entry), "note": entry.note}
    return site.page(
        "recording.html",
        who=stored.sitting.shuffler,
        stored=stored,
        page=saved_page(stored),
        corrections=corrections,
        said={"cards": seen.cards, "riffles": seen.riffles, **as_stored, **typed},
        **outcome,
    )


@router.get("/sittings/{sitting_id}")
def sitting(site: Here, sitting_id: int, said: Queried) -> Response:
    return _sitting_page(site, sitting_id, {}, done=said.get("done"))


@router.post("/sittings/{sitting_id}")
def change_sitting(site: Here, sitting_id: int, said: Posted) -> Response:
    action = said.get("action", "correct")
    try:
        if action == "remove":
            changed = bool(correcting.remove(site.database, [], sitting_id))
        elif action == "restore":
            changed = bool(correcting.restore(site.database, [], sitting_id))
        else:
            facts = entry_options_from(said).but(deck=said.get("deck", ""))
            correction = Edit(facts, note=said.get("note", ""), shuffler=said.get("shuffler"))
            correcting.edit(site.database, None, sitting_id, _TURNS.get(action, correction))
            changed = True
    except Refusal as refusal:
        return _sitting_page(site, sitting_id, said, refusal=refusal.message)
    return go_to(f"/sittings/{sitting_id}", done=action if changed else "nothing")


def _sitting_page(site: Site, sitting_id: int, typed: Said, **outcome: object) -> Response:
    found = browsing.one_sitting(site.database, sitting_id)
    said = {**asdict(found), "note": found.notes, **typed}
    return site.page("sitting.html", who=found.shuffler, sitting=found, said=said, **outcome)
