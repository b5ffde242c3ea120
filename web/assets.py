"""Style sheets, scripts and the icon. A request picks one from a list, and never names a path."""

from functools import cache
from importlib.resources import files

from fastapi import APIRouter, HTTPException, Response

from rifflelab.report.blocks.html import style_sheet

router = APIRouter()

_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


@cache
def _assets() -> dict[str, str]:
    own = (files("rifflelab.web") / "static").iterdir()
    return {each.name: each.read_text("utf-8") for each in own} | {"sheet.css": style_sheet()}


@router.get("/static/{name}")
def asset(name: str) -> Response:
    if name not in _assets():
        raise HTTPException(404)
    return Response(_assets()[name], media_type=_TYPES[name.rpartition(".")[2]])
