"""Who may ask, and how much they may send. Every request passes through here first.

A server on loopback is still within reach of any page that its user visits. The Host check stops a
name that was pointed at this address, and the Origin check stops another site's form or script.
"""

from dataclasses import dataclass
from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rifflelab.collect.photo.limits import MOST_PICTURE_BYTES, SAVE_IT_SMALLER, TOO_MANY_BYTES

MOST_UPLOAD_BYTES = 10_000_000
UPLOAD_PATH = "/upload"
TOO_LARGE = (
    f"That file is over {MOST_UPLOAD_BYTES // 10**6} MB, which is the limit here. Split it, or use "
    "`rifflelab import`."
)
PHOTO_PATH = "/photo"
PICTURE_TOO_LARGE = f"{TOO_MANY_BYTES} {SAVE_IT_SMALLER}"
_FILE_LIMITS = {
    UPLOAD_PATH: (MOST_UPLOAD_BYTES, TOO_LARGE),
    PHOTO_PATH: (MOST_PICTURE_BYTES, PICTURE_TOO_LARGE),
}
_MOST_FORM_BYTES = 200_000
_COOKIE_SECONDS = 7 * 24 * 3600
_HEADERS = {
    # Charts colour themselves with style attributes, and hold their pixels as data URLs.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Access:
    """The names that the server answers to, and the token that it asks for, if any."""

    names: tuple[str, ...]
    port: int
    token: str | None = None

    @property
    def hosts(self) -> list[str]:
        """As a browser writes them, which is without the port if that is 80."""
        return [name if self.port == 80 else f"{name}:{self.port}" for name in self.names]

    @property
    def cookie(self) -> str:
        """Cookies ignore the port, so two servers would otherwise share one."""
        return f"rifflelab-{self.port}"

    def takes(self, token: str) -> bool:
        return self.token is None or compare_digest(token.encode(), self.token.encode())


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "http":
            request = Request(scope)
            stop = self._stranger(request) or self._token(request) or _too_much(request)
            await (stop or self._app)(scope, receive, send_with_headers)

    def _stranger(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        if host not in self._access.hosts:
            return _no(403, f"This is not an address of rifflelab. Use {self._access.hosts[0]}.")
        if request.method in ("GET", "HEAD"):
            # Other pages start simulations, so another site may link only to the first.
            is_own = request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
            is_own = is_own or request.scope["path"] == "/"
        else:
            is_own = request.headers.get("origin") == f"http://{host}"
        if is_own:
            return None
        return _no(403, f"That came from another site, so nothing was done. Open http://{host}/.")

    def _token(self, request: Request) -> Response | None:
        access = self._access
        if access.token and access.takes(request.query_params.get("token", "")):
            welcome = RedirectResponse("/", 303)  # takes the token out of the address bar
            welcome.set_cookie(access.cookie, access.token, _COOKIE_SECONDS, httponly=True)
            return welcome
        if access.takes(request.cookies.get(access.cookie, "")):
            return None
        return _no(
            403, "The token is missing or old. Scan the code that `rifflelab serve` printed."
        )


def _too_much(request: Request) -> Response | None:
    """The server reads no more than the stated length, so that is all that needs checking."""
    if "transfer-encoding" in request.headers:
        return _no(411, "A request must state its length.")
    length = int(request.headers.get("content-length", 0))
    most, why = _FILE_LIMITS.get(request.scope["path"], (0, "That is too long for a form."))
    return _no(413, why) if length > most + _MOST_FORM_BYTES else None


def _no(status: int, why: str) -> Response:
    return PlainTextResponse(why, status)
