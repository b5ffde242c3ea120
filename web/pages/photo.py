"""A picture in, its reading out. The page holds both, and the server neither."""

from base64 import b64encode
from dataclasses import asdict
from threading import Lock

from fastapi import APIRouter, UploadFile
from pydantic import TypeAdapter

from rifflelab.collect.entry import validating
from rifflelab.collect.photo.checking import Photographed
from rifflelab.collect.photo.sightings import Rows
from rifflelab.models.refusal import Refusal
from rifflelab.web.fields import Said, entry_options_from, number
from rifflelab.web.guard import PHOTO_PATH
from rifflelab.web.site import Posted
from rifflelab.workflows.recording.expecting import expected_of

router = APIRouter()

_ROWS: TypeAdapter[Rows] = TypeAdapter(Rows)
_MOST_CARDS = 110
# A class may send its pictures at once, and a large one takes half a gigabyte to read.
_ONE_AT_A_TIME = Lock()


@router.post(PHOTO_PATH)
def read(said: Posted, picture: UploadFile) -> dict[str, object]:
    """It goes back as a small JPEG, since few browsers can show HEIC."""
    from rifflelab.report.recording.marked_pictures import saved_as
    from rifflelab.workflows.recording.photographing import with_upload

    with _ONE_AT_A_TIME:
        now, shown = with_upload(_so_far(said), picture.file.read(), number(said, "number") or 0)
    source = f"data:image/jpeg;base64,{b64encode(saved_as(shown, '.jpg')).decode()}"
    return {
        "rows": _ROWS.dump_python(now.rows),
        "picture": {"source": source, "width": shown.width, "height": shown.height},
    }


@router.post(f"{PHOTO_PATH}/check")
def check(said: Posted) -> dict[str, object]:
    now = _so_far(said)
    arrangement = now.better_arrangement
    return {
        "missing": [{"card": card, "places": now.places_for(card)} for card in now.missing],
        "strangers": now.strangers,
        "fault": now.fault,
        "arrangement": arrangement and asdict(arrangement),
    }


def _so_far(said: Said) -> Photographed:
    with validating():
        rows = _ROWS.validate_json(said.get("rows", "[]"))
    if sum(max(len(row), 1) for row in rows) > _MOST_CARDS:
        raise Refusal("That is more cards than one deck has.", "Take the picture again.")
    return Photographed(rows, expected_of(entry_options_from(said)))
