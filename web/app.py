"""The app: its pages behind the guard, and what becomes of a refusal."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from starlette.exceptions import HTTPException

from rifflelab.models.refusal import Message, Refusal
from rifflelab.web import assets
from rifflelab.web.guard import Access, Guard
from rifflelab.web.jobs import Jobs
from rifflelab.web.pages import analysis, find, freshness, photo, record, store, upload
from rifflelab.web.site import Site, fragment


def create_app(database: Path, access: Access, *, warms_up: bool = False) -> FastAPI:
    site = Site(database, Jobs())

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        try:
            if warms_up:
                site.jobs.warm_up()
            yield
        finally:
            site.jobs.close()

    def refuse(request: Request, error: Exception) -> Response:
        """A script puts the refusal in place on its page. Anyone else gets a page of it."""
        if not isinstance(error, Refusal):
            page = site.page("refused.html", refusal=Message("There is no such page."))
            page.status_code = error.status_code if isinstance(error, HTTPException) else 404
            return page
        if request.headers.get("x-rifflelab") == "fragment":
            return HTMLResponse(fragment("refusal.html", refusal=error.message), 422)
        return site.page("refused.html", refusal=error.message)

    # No generated API pages: they load their scripts from the network.
    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.state.site = site
    app.add_middleware(Guard, access=access)
    for error in (Refusal, HTTPException, RequestValidationError):
        app.add_exception_handler(error, refuse)
    for pages in (record, photo, upload, store, analysis, find, freshness, assets):
        app.include_router(pages.router)
    return app
