"""Uploading files: a preview, and then the storing."""

from pathlib import Path, PureWindowsPath

from fastapi import APIRouter, Response, UploadFile
from fastapi.responses import HTMLResponse

from rifflelab.collect.choices import DateOrder, Labels
from rifflelab.models.refusal import Message
from rifflelab.report.recording.imported import imported_page
from rifflelab.web.fields import entry_options_from, one_of
from rifflelab.web.guard import MOST_UPLOAD_BYTES, TOO_LARGE, UPLOAD_PATH
from rifflelab.web.site import Here, Posted, Queried, fragment
from rifflelab.workflows.recording import browsing
from rifflelab.workflows.recording.importing import import_file

router = APIRouter()


@router.get(UPLOAD_PATH)
def upload_form(site: Here, said: Queried) -> Response:
    limit = {
        "bytes": MOST_UPLOAD_BYTES,
        "refusal": fragment("refusal.html", refusal=Message(TOO_LARGE)),
    }
    names = browsing.shuffler_names(site.database)
    return site.page("upload.html", who=said.get("who"), names=names, limit=limit)


@router.post(UPLOAD_PATH)
def upload(site: Here, said: Posted, file: UploadFile) -> Response:
    """Nothing is kept between the preview and the storing: the page sends the file both times."""
    result = import_file(
        site.database,
        Path(PureWindowsPath(file.filename or "").name or "the upload"),
        entry_options_from(said),
        shuffler=said.get("shuffler"),
        column=said.get("column"),
        dates=one_of(DateOrder, said, "dates"),
        labels=one_of(Labels, said, "labels"),
        dry_run="store" not in said,
        skip_bad="skip-bad" in said,
        uploaded=file.file.read(),
    )
    page = imported_page(result, with_commands=False)
    return HTMLResponse(fragment("uploaded.html", result=result, page=page))
