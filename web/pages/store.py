"""What is stored: browse, correct, remove, restore and export."""

import io
from collections.abc import Callable, Iterable
from dataclasses import asdict

from fastapi import APIRouter, Response

from rifflelab.collect.choices import Direction, ExportFormat
from rifflelab.collect.entry import Entry
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.store.recordings import StoredRecording
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.recording import name_key
from rifflelab.models.refusal import Message, Refusal
from rifflelab.report.recording.echo import saved_page
from rifflelab.report.recording.listing import editable_text
from rifflelab.web.fields import Said, entry_options_from, number
from rifflelab.web.site import Here, Posted, Queried, Site, attachment, go_to, link
from rifflelab.workflows.recording import browsing, copying, correcting
from rifflelab.workflows.recording.correcting import ChangedMeanwhile, Edit, Edited

router = APIRouter()

_TURNS = {"reverse": Edit(reverse=True), "swap": Edit(swap_halves=True)}
_REMOVALS = {"remove": correcting.remove, "restore": correcting.restore}


@router.get("/recordings")
def recordings(site: Here, said: Queried) -> Response:
    everyone = browsing.totals(site.database)
    if not everyone and "who" not in said:
        return go_to("/")
    who = said.get("who") or everyone[0].name
    totals = next((one for one in everyone if name_key(one.name) == name_key(who)), None)
    page, gone = number(said, "page") or 1, number(said, "gone")
    shown = totals and browsing.recordings_page(
        site.database, who, page, removed="removed" in said, kept=gone
    )
    values = {"everyone": everyone, "totals": totals, "shown": shown, "gone": gone}
    return site.page("recordings.html", who=totals.name if totals else who, **values)


@router.get("/export")
def export(site: Here, said: Queried) -> Response:
    text = io.StringIO(newline="")
    copying.export(site.database, said.get("who"), text, ExportFormat.CSV)
    whose = browsing.totals_of(site.database, said["who"]).name if "who" in said else "everyone"
    saved_as = attachment(f"riffles-{whose}.csv")
    return Response(text.getvalue().encode("utf-8-sig"), headers=saved_as, media_type="text/csv")


@router.get("/recordings/{recording_id}")
def recording(site: Here, recording_id: int, said: Queried) -> Response:
    also = said.get("also", "").split()
    return _recording_page(site, recording_id, {}, done=said.get("done"), also=also)


@router.post("/recordings/{recording_id}")
def change_recording(site: Here, recording_id: int, said: Posted) -> Response:
    stored, _ = browsing.one_recording(site.database, recording_id)
    action, version = said.get("action", "correct"), said.get("version")
    also = ""
    try:
        if action in _REMOVALS:
            _REMOVALS[action](site.database, [recording_id], None, version)
            if action == "remove" or "page" in said:
                return _back_to_the_list(stored, said)
        else:
            change = _TURNS.get(action) or _correction(stored.entry, said)
            # A correction that is sent again finds itself stored, and that is no conflict.
            if change == Edit(note=stored.entry.note or ""):
                action = "stored"
            else:
                edited = correcting.edit(site.database, recording_id, None, change, version)
                action, also = action if edited.changed else "nothing", _consequences(edited)
    except ChangedMeanwhile as refusal:
        return _out_of_date(_recording_page, site, recording_id, said, refusal)
    except Refusal as refusal:
        return _recording_page(site, recording_id, said, refusal=refusal.message)
    return go_to(f"/recordings/{recording_id}", done=action, also=also)


def _consequences(edited: Edited) -> str:
    happened = {
        "forgot": edited.forgot_habits,
        "carried": edited.carried,
        "resized": edited.cards_before,
    }
    return " ".join(what for what, did in happened.items() if did)


def _back_to_the_list(stored: StoredRecording, said: Said) -> Response:
    if "sitting" in said:
        path = link(f"/sittings/{stored.sitting.id}", gone=stored.id)
    else:
        who = stored.sitting.shuffler
        path = link("/recordings", who=who, removed=said.get("removed"), gone=stored.id)
    return go_to(f"{path}#here")


def _out_of_date(
    page: Callable[..., Response], site: Site, subject: int, said: Said, refusal: ChangedMeanwhile
) -> Response:
    """The form holds what is stored now, and what was sent is shown beside it."""
    now = Message(refusal.message, "This page now shows it as it is stored.")
    return page(site, subject, {}, refusal=now, unapplied=said)


def _correction(entry: Entry, said: Said) -> Edit:
    """Only what differs is passed on, so that a new note leaves the text as it was typed."""
    seen, note, text = entry.observation, said.get("note", ""), said.get("text", "")
    cards, riffles = number(said, "cards"), number(said, "riffles")
    options = EntryOptions().but(
        cards=None if cards == seen.cards else cards,
        riffles=None if riffles == seen.riffles else riffles,
        shuffle=None if said.get("shuffle") == seen.shuffle else said.get("shuffle"),
        start=said.get("start"),
    )
    is_same_text = text == editable_text(entry)
    if is_same_text and options == EntryOptions():
        return Edit(options, note=note)
    repair = number(said, "repair")
    if is_same_text and options.shuffle and not options.start:  # only its kind changes
        return Edit(options.but(read=entry.reading.read), repair=repair, note=note)
    options = options.but(read=Direction.TOP_FIRST)
    return Edit(options, text=text, repair=repair, note=note, carry="carry" in said)


def _turns_for(entries: Iterable[Entry]) -> set[str]:
    """Those that would change something: an order has no halves, and a cut alone no direction."""
    return {name for one in entries for name, edit in _TURNS.items() if edit.turn(one) != one}


def _recording_page(site: Site, recording_id: int, typed: Said, **outcome: object) -> Response:
    """`typed` stays in the form after a refusal. `outcome` is that refusal, or what was `done`."""
    stored, corrections = browsing.one_recording(site.database, recording_id)
    entry, seen = stored.entry, stored.entry.observation
    as_stored = {"text": editable_text(entry), "note": entry.note, "version": stored.version}
    earlier, later = browsing.chain_around(site.database, stored) if entry.end else (None, None)
    # An order that is reversed alone no longer meets its neighbours in the chain.
    is_chained = later or (earlier and _TURNS["reverse"].turn(entry).start != entry.start)
    return site.page(
        "recording.html",
        who=stored.sitting.shuffler,
        stored=stored,
        page=saved_page(stored),
        corrections=corrections,
        earlier=earlier,
        later=later,
        is_chained=is_chained,
        turns=set() if is_chained else _turns_for([entry]),
        open_size=STANDARD_DECK if browsing.may_be_a_standard_deck(site.database, stored) else "",
        said={
            "cards": seen.cards,
            "riffles": seen.riffles,
            "shuffle": seen.shuffle,
            **as_stored,
            **typed,
        },
        **outcome,
    )


@router.get("/sittings/{sitting_id}")
def sitting(site: Here, sitting_id: int, said: Queried) -> Response:
    page, gone = number(said, "page") or 1, number(said, "gone")
    return _sitting_page(site, sitting_id, {}, page, gone, done=said.get("done"))


@router.post("/sittings/{sitting_id}")
def change_sitting(site: Here, sitting_id: int, said: Posted) -> Response:
    action, version = said.get("action", "correct"), said.get("version")
    try:
        if action in _REMOVALS:
            changed = bool(_REMOVALS[action](site.database, [], sitting_id, version))
        else:
            facts = entry_options_from(said).but(deck=said.get("deck", ""))
            correction = Edit(facts, note=said.get("note", ""), shuffler=said.get("shuffler"))
            change = _TURNS.get(action, correction)
            correcting.edit(site.database, None, sitting_id, change, version)
            changed = True
    except ChangedMeanwhile as refusal:
        return _out_of_date(_sitting_page, site, sitting_id, said, refusal)
    except Refusal as refusal:
        return _sitting_page(site, sitting_id, said, refusal=refusal.message)
    return go_to(f"/sittings/{sitting_id}", done=action if changed else "nothing")


def _sitting_page(
    site: Site,
    sitting_id: int,
    typed: Said,
    page: int = 1,
    gone: int | None = None,
    **outcome: object,
) -> Response:
    found = browsing.sitting_page(site.database, sitting_id, page, kept=gone)
    facts = found.sitting
    said = {**asdict(facts), "note": facts.notes, "version": found.facts_version, **typed}
    shown = found.shown
    turns = _turns_for(one.entry for one in shown.recordings) if shown.pages < 2 else set(_TURNS)
    values = {"sitting": facts, "found": found, "shown": shown, "gone": gone, "said": said}
    return site.page("sitting.html", who=facts.shuffler, turns=turns, **values, **outcome)
