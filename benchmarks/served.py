"""A real `rifflelab serve` and a real browser, for the browser's tests and its benchmark.

The browser is Chromium, unless FIREFOX holds the path of a Firefox. A stock one is driven over
WebDriver BiDi, where a newer Playwright may send commands that an ESR does not know yet.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Browser, BrowserType

_CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
FIREFOX = os.environ.get("FIREFOX")


@contextmanager
def serving(database: Path, *options: str, port: int = 0) -> Iterator[str]:
    """Yields the link that the server prints. It is idle, unless `--warm-up` is an option."""
    options = ("--no-warm-up", *options)
    command = [Path(sys.executable).with_name("rifflelab"), "--db", database, "serve", *options]
    with subprocess.Popen([*command, f"--port={port}"], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout is not None
            yield server.stdout.readline().decode().split()[-1]
        finally:
            server.terminate()


@contextmanager
def chromium() -> Iterator["Browser"]:
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as driver,
        launched(driver.firefox if FIREFOX else driver.chromium) as browser,
    ):
        yield browser


def launched(kind: "BrowserType", *, back_forward_cache: bool = False) -> "closing[Browser]":
    """Playwright turns that cache off, though the browsers that people use have it on."""
    if FIREFOX:
        # Always off: Playwright does not hear of a page that Firefox brings back from it.
        cache = {"browser.sessionhistory.max_total_viewers": 0}
        return closing(
            kind.launch(channel="moz-firefox", executable_path=FIREFOX, firefox_user_prefs=cache)
        )
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _CHROMIUM_NAMES)), "")
    if not path:
        raise FileNotFoundError("No Chromium is on PATH. Install it, or name it in CHROMIUM.")
    left_out = ["--disable-back-forward-cache"] if back_forward_cache else []
    return closing(kind.launch(executable_path=path, ignore_default_args=left_out))
