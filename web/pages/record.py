"""The first page, and the ways in: taps, keys, the card grid and typing."""

import datetime

from fastapi import APIRouter, Response

from rifflelab.collect.choices import Direction
from rifflelab.collect.entry import validating
from rifflelab.collect.notation.packets import PacketsDraft
from rifflelab.collect.store.recordings import StoredRecording
from rifflelab.collect.store.set_up import Seen, SetUp
from rifflelab.models.pattern import BOTTOM, TOP
from rifflelab.models.recording import name_key
from rifflelab.models.refusal import Refusal
from rifflelab.models.stacks import named_stacks
from rifflelab.report.recording.echo import saved_page
from rifflelab.web.fields import Said, entry_options_from, number
from rifflelab.web.site import Here, Posted, Queried, Site, fragment
from rifflelab.workflows.recording import adding, browsing, correcting, tapping
from rifflelab.workflows.recording.readiness import readiness_of

router = APIRouter()

_FIRST_CARD = {Direction.TOP_FIRST: "top card", Direction.DROP_ORDER: "bottom card"}


@router.get("/")
def home(site: Here) -> Response:
    return site.page("home.html", everyone=browsing.totals(site.database))


@router.get("/record")
def recorder(site: Here, said: Queried) -> Response:
    names = browsing.shuffler_names(site.database)
    if "who" not in said:
        return site.page("whose.html", names=names, said=said)
    try:
        who = tapping.stored_name(site.database, said["who"])
    except Refusal as refusal:
        return site.page("whose.html", names=names, refusal=refusal.message, said=said)
    now = tapping.set_up(site.database, who, datetime.date.today())
    setup = {"key": name_key(who), "stacks": named_stacks(), "set_up": _for_the_page(now)}
    return site.page("record.html", who=who, setup=setup)


@router.get("/record/set-up")
def set_up(site: Here, said: Queried) -> dict[str, object]:
    """With the echo of the recording that the page is showing, as that now is."""
    latest, echoed = number(said, "latest") or 0, number(said, "echoed")
    now = tapping.set_up(site.database, said.get("who", ""), _day(said), latest)
    html = _echo(site, browsing.one_recording(site.database, echoed)[0]) if echoed else ""
    return {"set_up": _for_the_page(now, latest), "html": html}


@router.post("/record")
def save(site: Here, said: Posted) -> dict[str, object]:
    with validating():
        seen = Seen.model_validate_json(said["seen"]) if "seen" in said else None
    who = said.get("who", "")
    stored = adding.add(
        site.database,
        who,
        said.get("text", ""),
        entry_options_from(said),
        repair=number(said, "repair"),
        retry_key=said.get("key", ""),
        other_hand="other_hand" in said,
        tapped="tapped" in said,
        seen=seen,
        new_sitting="new_sitting" in said,
    ).stored
    now = tapping.set_up(site.database, who, _day(said), stored.id)
    reply = {"html": _echo(site, stored), "order": stored.entry.end, "id": stored.id}
    return reply | {"set_up": _for_the_page(now, stored.id)}


@router.post("/record/{recording_id}/undo")
def undo(site: Here, recording_id: int, said: Posted) -> dict[str, object]:
    day = _day(said)
    correcting.remove(site.database, [recording_id])
    stored, _ = browsing.one_recording(site.database, recording_id)
    now = tapping.set_up(site.database, said.get("who", stored.sitting.shuffler), day, stored.id)
    return {
        "html": _echo(site, stored),
        "order": stored.entry.start,
        "set_up": _for_the_page(now, stored.id),
        "again": tapping.to_try_again(stored, now, day),
    }


@router.post("/record/cards")
def cards(site: Here, said: Posted) -> dict[str, object]:
    """A typed text as a picture to mend, and how to write it again. Nothing is stored."""
    who, text = said.get("who", ""), said.get("text", "")
    typed = tapping.typed_cards(site.database, who, text, entry_options_from(said))
    draft, reading = typed.draft, typed.draft.reading
    are_bare_sizes = isinstance(draft, PacketsDraft) and not reading.symbols
    knows_halves = not isinstance(draft, PacketsDraft) or draft.first is not None
    names = list(typed.symbols)
    if set(names) == {TOP, BOTTOM} and names[0] == TOP:
        names = ["top", "bottom"] if knows_halves else ["upper", "lower"]
    halves = [
        {"card": symbol, "name": name, "half": half}
        for symbol, name, half in zip(typed.symbols, names, TOP + BOTTOM, strict=False)
    ]
    about = {"deck": typed.deck} if typed.deck else {"size": typed.size, "halves": halves}
    return {
        "cards": typed.cards,
        "about": {**about, "from": _FIRST_CARD[reading.read]},
        "prefix": typed.prefix,
        "notation": "sizes" if are_bare_sizes else reading.notation,
        "says_first": are_bare_sizes and knows_halves,
    }


def _day(said: Said) -> datetime.date:
    """The page's, which may be a phone in another time zone, or a riffle kept overnight."""
    dated = {"date": said["date"]} if "date" in said else {}
    return entry_options_from(dated).date or datetime.date.today()


def _for_the_page(now: SetUp, known: int = 0) -> dict[str, object]:
    """The page goes on asking about a recording that has moved, until it is told what to do."""
    if now.moved_to:
        moved = {"moved_to": now.moved_to, "moved_key": name_key(now.moved_to)}
        return {"facts": now.facts, "latest": known, **moved}
    return {"facts": now.facts, "latest": now.latest}


def _echo(site: Site, stored: StoredRecording) -> str:
    if stored.removed:
        return fragment("undone.html", stored=stored)
    so_far = tapping.sitting_so_far(site.database, stored)
    page, ready = saved_page(stored, so_far.before), readiness_of(site.database, [stored])
    return fragment("saved.html", stored=stored, page=page, ready=ready, so_far=so_far)
