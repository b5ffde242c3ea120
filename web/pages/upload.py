"""Uploading files: a preview, and then the storing."""

from pathlib import Path, PureWindowsPath

from fastapi import APIRouter, Response, UploadFile
from fastapi.responses import HTMLResponse

from rifflelab.collect.choices import DateOrder, Labels, Runs
from rifflelab.collect.importing.folders import File
from rifflelab.collect.readers.layout import LayoutOptions
from rifflelab.models.refusal import Message
from rifflelab.report.recording.imported import imported_page
from rifflelab.web.fields import entry_options_from, one_of
from rifflelab.web.guard import MOST_UPLOAD_BYTES, TOO_LARGE, UPLOAD_PATH
from rifflelab.web.site import Here, Posted, Queried, fragment
from rifflelab.workflows.recording import browsing
from rifflelab.workflows.recording.importing import Imported, import_files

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
def upload(site: Here, said: Posted, file: list[UploadFile]) -> Response:
    """Nothing is kept between the preview and the storing: the page sends the files both times."""
    options = LayoutOptions(
        entry_options_from(said),
        column=said.get("column"),
        sheets=[said["sheet"]] if "sheet" in said else (),
        runs=one_of(Runs, said, "runs"),
        labels=one_of(Labels, said, "labels"),
        dates=one_of(DateOrder, said, "dates"),
        fill_down="fill-down" in said,
        keep_all="keep-all" in said,
    )
    result = import_files(
        site.database,
        [
            File(Path(PureWindowsPath(one.filename or "").name or "the upload"), one.file.read())
            for one in file
        ],
        options,
        shuffler=said.get("shuffler"),
        renames=False,  # the field is filled in beforehand, and says that the file's name wins
        dry_run="store" not in said,
        skip_bad="skip-bad" in said,
    )
    files = [result] if isinstance(result, Imported) else result.imported
    return HTMLResponse(
        fragment(
            "uploaded.html",
            dry_run=result.dry_run,
            changes_the_store=any(one.new or one.corrected for one in files),
            names=list({new.details.shuffler: None for one in files for new in one.new}),
            page=imported_page(result, with_commands=False),
        )
    )
