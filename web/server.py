"""Listening: on loopback, or for a phone on one address of this computer, behind a token."""

import secrets
import socket
import threading
import webbrowser
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr
import uvicorn

from rifflelab.models.refusal import Either, Give, InOption, Refusal
from rifflelab.web.app import create_app
from rifflelab.web.guard import Access
from rifflelab.workflows.recording.browsing import shuffler_names

LOOPBACK = "127.0.0.1"


class Server:
    """It listens from the moment that it is made, so its link works as soon as it is shown."""

    def __init__(
        self,
        database: Path,
        port: int,
        *,
        phone: bool = False,
        address: str | None = None,
        warms_up: bool = True,
    ) -> None:
        shuffler_names(database)  # refuses an unfit file now, and upgrades before any thread starts
        address = address_for_a_phone(address) if phone else LOOPBACK
        try:
            self._socket = socket.create_server((address, port))
        except OSError as error:
            raise Refusal(
                f"Cannot listen on port {port} of {address}: {error.strerror}.",
                "If rifflelab is already running, use that one.",
                Give("port", how="another", when="Otherwise"),
            ) from None
        names = (address, "localhost") if address == LOOPBACK else (address,)
        token = secrets.token_urlsafe(16) if phone else None
        access = Access(names, self._socket.getsockname()[1], token)
        self.link = f"http://{access.hosts[0]}/" + (f"?token={token}" if token else "")
        self._app = create_app(database, access, warms_up=warms_up)

    def run(self, *, opens_browser: bool = False) -> None:
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[self.link], daemon=True).start()
        # No access log: it would show the token. And no proxy stands in front to be believed.
        config = uvicorn.Config(
            self._app,
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            timeout_graceful_shutdown=3,
        )
        with self._socket, suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([self._socket])


def address_for_a_phone(asked: str | None) -> str:
    own = [
        IPv4Address(each.ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
    ]
    if asked is not None:
        if asked not in map(str, own):
            choices = ", ".join(map(str, own))
            cause = f"{asked} is not this computer's."
            raise Refusal(cause, f"Choose from: {choices}.", place=InOption("address"))
        return asked
    at_home = [one for one in own if one.is_private and not (one.is_loopback or one.is_link_local)]
    if not at_home:
        mend = Either(("join the phone's Wi-Fi", Give("address")))
        raise Refusal("This computer is on no private network.", mend)
    # Home routers hand out 192.168 addresses, and container bridges mostly take 172.
    return str(min(at_home, key=lambda one: {192: 0, 10: 1}.get(one.packed[0], 2)))
