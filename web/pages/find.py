"""Find the card: the game on the table, and a real spread. Numerical work is imported on use."""

from typing import TYPE_CHECKING

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from rifflelab.collect.choices import Direction
from rifflelab.models.options import MovedFrom, SpreadOptions
from rifflelab.models.refusal import Refusal
from rifflelab.models.stacks import named_stacks
from rifflelab.report.voices import PAGE
from rifflelab.web.fields import Said, number, one_of
from rifflelab.web.jobs import Job, State
from rifflelab.web.relay import AnalysisRequest
from rifflelab.web.scope import filters_said
from rifflelab.web.site import Here, Posted, Queried, Site, fragment, link

if TYPE_CHECKING:
    from rifflelab.workflows.analysis.tricks.card_table import CardTable

router = APIRouter()

_ANSWERS = {"yes": True, "no": False}
_SECONDS_TO_LAY_AGAIN = 60


@router.get("/find")
def table(site: Here, said: Queried) -> Response:
    under = said.get("under", "gsr")
    names, filters = site.recorded_names(), filters_said(said)
    job = _laying(site, under, filters)
    return site.page(
        "find.html", who=said.get("who"), names=names, under=under, job=job, filters=filters
    )


@router.post("/find/{job_id}/riffle")
def riffle(site: Here, job_id: str, said: Posted) -> dict[str, object]:
    from numpy.random import default_rng

    before = tuple(said.get("deck", "").split())
    laid = _table_of(site, job_id, said)
    pattern, deck = laid.riffle(before, number(said, "cut"), default_rng())
    return {"pattern": pattern, "deck": deck}


@router.post("/find/{job_id}/move")
def move(site: Here, job_id: str, said: Posted) -> dict[str, object]:
    from numpy.random import default_rng

    before = tuple(said.get("deck", "").split())
    moved, deck = _table_of(site, job_id, said).move_top_card(before, default_rng())
    return {"moved": moved, "deck": deck}


def _laying(site: Site, under: str, filters: Said) -> Job:
    question = AnalysisRequest("table", site.database, filters, (under,))
    return site.jobs.ask(question, "Laying the table", link("/find", under=under, **filters))


def _table_of(site: Site, job_id: str, said: Said) -> "CardTable":
    """A game names its hands, so it outlives a table that was forgotten, and the server too."""
    if "under" in said and not site.jobs.kept(job_id):
        job = _laying(site, said["under"], filters_said(said))
        job.ended.wait(_SECONDS_TO_LAY_AGAIN)
    else:
        job = site.jobs.known(job_id)
    if job.state is State.REFUSED:
        raise Refusal(job.result)
    if job.request.kind != "table" or job.state is not State.DONE:
        raise Refusal("The table is not laid.", "Try again, or reload the page.")
    laid: CardTable = job.result
    return laid


@router.get("/find/spread")
def spread(site: Here, said: Queried) -> Response:
    who, filters = said.get("who"), filters_said(said)
    return site.page("spread.html", who=who, stacks=named_stacks(), filters=filters)


@router.post("/find/threads")
def threads(said: Posted) -> Response:
    from rifflelab.report.analysis.tricks.find import reveal_page, suspects_page
    from rifflelab.workflows.analysis.tricks.find import find_moved_card
    from rifflelab.workflows.context.lab import Lab

    read = one_of(Direction, said, "read")
    # `moved` is the card itself, which a game knows.
    told = SpreadOptions(
        _ANSWERS.get(said.get("was_cut", "")),
        number(said, "riffles"),
        one_of(MovedFrom, said, "moved_from"),
    )
    try:
        found = find_moved_card(said.get("deck", ""), said.get("start"), read, Lab(), told)
    except Refusal as refusal:
        # Every starting order on the page has the same cards, so no other would mend the spread.
        words = fragment("refusal.html", refusal=refusal.message, voice=PAGE.without("start"))
        return HTMLResponse(words, 422)
    if "hint" in said:  # before the guess, so no card is named or ringed
        return HTMLResponse(fragment("threads.html", found=found, page=[], marked=[], suspects=[]))
    moved = said["moved"] if said.get("moved") in found.spread else None
    marked = [each.card for each in found.leaders if found.stands_out or each.alone]
    html = fragment(
        "threads.html",
        found=found,
        page=reveal_page(found, moved, said.get("guess")),
        marked=[moved] if moved else marked,
        suspects=[] if moved else suspects_page(found),
    )
    return HTMLResponse(html)
