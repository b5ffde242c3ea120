"""Pages whose answer takes time. Each shows its form at once, and then watches a job."""

from contextlib import suppress
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from rifflelab.models.options import FilterOptions, TrickOptions
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.person import does, is_oneself
from rifflelab.models.recording import Technique, as_model
from rifflelab.models.refusal import Refusal
from rifflelab.models.shuffles import (
    RIFFLE,
    is_unmodelled,
    shuffle_named,
    shuffle_to_audit,
    usual_shuffle,
)
from rifflelab.report.analysis.scope import with_filters
from rifflelab.report.blocks.html import standalone
from rifflelab.report.blocks.page import Sheet
from rifflelab.web.fields import Said, group_from
from rifflelab.web.jobs import Job, State
from rifflelab.web.relay import AnalysisRequest
from rifflelab.web.scope import decks_on_offer, filters_said, filters_to_keep, report_name
from rifflelab.web.site import Here, Queried, Site, attachment, fragment, go_to, link
from rifflelab.workflows.recording import browsing

router = APIRouter()

_KINDS = {"mix": "A routine", "trick": "A trick", "deal": "A deal", "shoe": "A shoe"}


def _whose(said: Said, names: list[str]) -> str | None:
    return said.get("who") or (names[0] if len(names) == 1 else None)


@router.get("/hands")
def hands(site: Here, said: Queried) -> Response:
    names = site.recorded_names()
    if (who := _whose(said, names)) is None:
        return site.page("hands.html", names=names, said=said)
    try:
        totals = browsing.totals_of(site.database, who)
    except Refusal:  # everyone is unknown until their first riffle is saved
        return site.page("hands.html", names=names, said=said, who=who)
    who, shuffles = totals.name, totals.kinds
    shuffle = shuffle_named(said["shuffle"]) if "shuffle" in said else usual_shuffle(shuffles)
    if is_unmodelled(shuffle):
        return go_to("/audit", who=who, shuffle=shuffle, **filters_said(said))
    fields = {name: text for name, text in said.items() if name != "done"} | {"who": who}
    question = AnalysisRequest("hands", site.database, fields)
    shown_at = link("/hands", **question.without_proof.fields)
    job = site.jobs.ask(question, f"How {does(who, 'shuffle')}", shown_at)
    if question.is_proof:
        return go_to(shown_at)  # so that neither a reload nor Back asks for it again
    decks = decks_on_offer(site.database, who, said) if shuffle == RIFFLE else []
    scope = {
        "filters": filters_said(said),
        "decks": decks,
        "shuffles": shuffles,
        "shuffle": shuffle,
    }
    return site.page(
        "hands.html", names=names, said=fields, who=who, job=job, done=said.get("done"), **scope
    )


@router.get("/audit")
def audit(site: Here, said: Queried) -> Response:
    names = site.recorded_names()
    if (who := _whose(said, names)) is None:
        return site.page("audit.html", names=names)
    totals = browsing.totals_of(site.database, who)
    shuffle = shuffle_named(said.get("shuffle") or shuffle_to_audit(totals.kinds))
    filters = filters_said(said)
    fields = {"who": totals.name, "shuffle": shuffle, **filters}
    job = site.jobs.ask(
        AnalysisRequest("audit", site.database, fields), "An audit", link("/audit", **fields)
    )
    values = {"shuffles": totals.kinds, "shuffle": shuffle, "filters": filters, "said": said}
    return site.page("audit.html", names=names, who=totals.name, job=job, **values)


@router.get("/compare")
def compare(site: Here, request: Request, said: Queried) -> Response:
    return _form_and_answer(site, request, said, "compare", "Side by side", "compare.html")


@router.get("/try")
def try_first(said: Queried) -> Response:
    return go_to("/try/mix", who=said.get("who"), **filters_said(said))


@router.get("/try/{kind}")
def try_one(
    site: Here, request: Request, said: Queried, kind: Literal["mix", "trick", "deal", "shoe"]
) -> Response:
    return _form_and_answer(site, request, said, kind, _KINDS[kind], "try.html")


def _tricks() -> dict[str, object]:
    """Each one's title and usual protocol, and for each option the tricks that take it."""
    from rifflelab.comparison.tricks.catalogue import TRICKS  # it imports numba

    usual = {name: trick() for name, trick in TRICKS.items()}
    return {
        "titles": {name: one.title for name, one in usual.items()},
        "protocols": {
            name: one.protocol(one.deck_size(STANDARD_DECK)) for name, one in usual.items()
        },
        "takers": {
            option.name: [name for name, one in usual.items() if option.name in vars(one)]
            for option in TrickOptions.controls()
        },
    }


def _form_and_answer(
    site: Site, request: Request, said: Said, kind: str, title: str, template: str
) -> Response:
    names, who, job = site.recorded_names(), said.get("who"), None
    ticked = [*request.query_params.getlist("under"), *filter(None, [said.get("model")])]
    fields = {name: text for name, text in said.items() if name != "proved"}
    if fields.get("shuffle") == Technique.MASH:  # to a player a shuffle, to the store a technique
        fields["technique"] = fields.pop("shuffle")
    procedures = tuple(request.query_params.getlist("procedure"))
    if "proved" in said:  # the address at which a proof is shown, and not started
        fields, said = {"budget": "0"} | fields, {"budget": said["proved"]} | fields
    if "ask" in said:
        models = tuple(dict.fromkeys(ticked))
        question = AnalysisRequest(kind, site.database, fields, models, procedures)
        address = request.url.remove_query_params("run")
        if question.is_proof:
            address = address.remove_query_params("budget")
            address = address.include_query_params(proved=said["budget"])
        job = site.jobs.ask(question, title, shown_at := f"{address.path}?{address.query}#answer")
        if question.is_proof:
            return go_to(shown_at)
    elif not ticked:
        usual = "dealer" if kind == "shoe" else "gsr"
        own = [name for name in names if name == who] or _likely_asker(names)
        ticked = [*map(as_model, names if kind == "compare" and not who else own), usual]
    values = {"kind": kind, "kinds": _KINDS, "names": names, "ticked": ticked, "said": said}
    values["procedures"] = procedures if "ask" in said else ["stepladder"]
    tricks = _tricks() if kind == "trick" else None
    filters = filters_to_keep(site.database, said)
    return site.page(template, who=who, job=job, tricks=tricks, filters=filters, **values)


def _likely_asker(names: list[str]) -> list[str]:
    """Nobody, among strangers: their hands would also set the size of the deck."""
    return names if len(names) == 1 else list(filter(is_oneself, names))


@router.get("/jobs/{job_id}")
def job_status(site: Here, job_id: str, said: Queried) -> dict[str, object]:
    """A page says how many first answers it has `seen`. With `so-far` it is sent the latest."""
    job = site.jobs.known(job_id)
    if not job.is_unfinished:
        return _ending(site, job)
    warning = job.request.voice.words(job.warning)
    status = {"step": job.step, "begun": job.begun, "expected": job.expected, "warning": warning}
    seen = job.sheets_so_far  # before the sheet, so that one which arrives now is not missed
    if job.so_far and ("so-far" in said or said.get("seen", str(seen)) != str(seen)):
        status["so_far"] = fragment("so_far.html", sheet=job.so_far, voice=job.request.voice)
    return status | {"seen": seen, "left": job.time_left}


@router.post("/jobs/{job_id}/cancel")
def cancel(site: Here, job_id: str) -> dict[str, object]:
    site.jobs.cancel(job := site.jobs.known(job_id))
    return _ending(site, job)


def _ending(site: Site, job: Job) -> dict[str, object]:
    """A cancelled proof gives way to the answer that there is without it."""
    if job.state is State.CANCELLED and job.request.is_proof and not job.has_old_recordings:
        with suppress(Refusal):  # too much is waiting
            answer = site.jobs.ask(job.request.without_proof, job.title, job.link)
            return {"html": fragment("job.html", job=answer, after_a_cancelled_proof=True)}
    job.was_shown = True
    return {"html": fragment("job.html", job=job)}


@router.get("/jobs/{job_id}/report")
def report(site: Here, job_id: str, said: Queried) -> Response:
    """Never of recordings that have changed. The query says whose, if the job is forgotten."""
    job = site.jobs.kept(job_id) if said else site.jobs.known(job_id)
    if job and not isinstance(job.result, Sheet):
        raise Refusal("That work has no report.", "Open My hands, and let it finish.")
    if job and job.has_old_recordings and job.request.kind != "hands":
        return go_to(job.link)
    if not job or job.has_old_recordings:
        asked = job.request.without_proof.fields if job else said
        return go_to("/hands", **{**asked, "done": "old-report"})
    sheet = with_filters(job.result, group_from(FilterOptions, job.request.fields))
    return HTMLResponse(standalone(sheet), headers=attachment(report_name(job.request.fields)))
