"""What every page is given: the database, the running work, and the templates."""

import re
import unicodedata
from dataclasses import dataclass, replace
from hashlib import sha256
from os import fsencode
from pathlib import Path
from typing import Annotated
from urllib.parse import quote, urlencode

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import PackageLoader

from rifflelab.collect.photo.limits import MOST_PICTURE_BYTES
from rifflelab.models.options import FilterOptions
from rifflelab.models.recording import as_model, riffles_counted
from rifflelab.models.shuffles import USUAL_SHUFFLES, is_unmodelled, shuffles_counted
from rifflelab.report.analysis.scope import filters_in_words
from rifflelab.report.blocks.html import environment
from rifflelab.report.recording.echo import describe, held_in_all, sitting_facts
from rifflelab.report.voices import LABELS, PAGE
from rifflelab.web import fields
from rifflelab.web.guard import PICTURE_TOO_LARGE
from rifflelab.web.jobs import Jobs
from rifflelab.web.scope import filters_said
from rifflelab.workflows.recording.browsing import last_change, totals

_NOT_IN_A_FILE_NAME = re.compile(r'[\s\\/:*?"<>|]+')


def link(path: str, /, **query: object) -> str:
    """Names go in the query, where a slash or a dot means nothing."""
    said = urlencode({name: value for name, value in query.items() if value}, doseq=True)
    return f"{path}?{said}" if said else path


def go_to(path: str, /, **query: object) -> RedirectResponse:
    """After a change, so that a reload does not make it again."""
    return RedirectResponse(link(path, **query), 303)


def attachment(name: str) -> dict[str, str]:
    """As in RFC 6266: the whole name encoded, after a plain one for clients that read no other."""
    name = _NOT_IN_A_FILE_NAME.sub("-", "".join(filter(str.isprintable, name)))
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    plain = re.sub(r"[^\w.-]", "_", unaccented)
    whole = "" if plain == name else f"; filename*=UTF-8''{quote(name, safe='')}"
    return {"Content-Disposition": f'attachment; filename="{plain}"{whole}'}


_TEMPLATES = environment(PAGE, PackageLoader("rifflelab.web"))
_TEMPLATES.filters |= {
    "cards_to_mend": fields.cards_to_mend,
    "controls_asked_for": fields.controls_asked_for,
    "describe": describe,
    "held": held_in_all,
    "is_unmodelled": is_unmodelled,
    "riffles_counted": riffles_counted,
    "shuffles_counted": shuffles_counted,
    "sitting_facts": sitting_facts,
    "as_model": as_model,
    "filters_said": filters_said,
    "in_words": lambda filters: filters_in_words(FilterOptions(**filters)),
}
_TEMPLATES.globals |= {
    "link": link,
    "CHOICES": fields.CHOICES,
    "CONTROLS": fields.CONTROLS,
    "HINTS": fields.HINTS,
    "LABELS": LABELS,
    "PICTURE_LIMIT": {"bytes": MOST_PICTURE_BYTES, "refusal": PICTURE_TOO_LARGE},
    "SHOES": fields.SHOES,
    "USUAL_SHUFFLES": USUAL_SHUFFLES,
}


def fragment(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)


@dataclass(frozen=True)
class Site:
    database: Path
    jobs: Jobs
    as_of: str = ""
    """The store's last change before this request read anything."""

    def recorded_names(self) -> list[str]:
        return [each.name for each in totals(self.database) if each.recordings]

    def page(self, template: str, **values: object) -> HTMLResponse:
        # The browser keeps unsaved riffles under this, so that they never reach another database.
        store = sha256(fsencode(self.database.resolve())).hexdigest()[:12]
        shared = {"store": store, "as_of": self.as_of, "working": self.jobs.unfinished()}
        unsaid = dict.fromkeys(["job", "who", "done", "refusal"])
        values = {**unsaid, "filters": {}, **shared, **values}
        return HTMLResponse(fragment(template, **values), 422 if values["refusal"] else 200)


def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return replace(site, as_of="-".join(map(str, last_change(site.database) or ["none"])))


async def _posted(request: Request) -> fields.Said:
    return fields.filled_in(await request.form())


def _queried(request: Request) -> fields.Said:
    return fields.filled_in(request.query_params)


Here = Annotated[Site, Depends(_site)]
Posted = Annotated[fields.Said, Depends(_posted)]
Queried = Annotated[fields.Said, Depends(_queried)]
