import pytest
from playwright.sync_api import Locator, expect
from served import FIREFOX, chromium, launched, serving

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=20_000)


@pytest.fixture(autouse=True)
def tap_with_the_mouse_in_firefox(monkeypatch):
    """Over WebDriver BiDi, Playwright's tap does nothing, and does not say so."""
    if FIREFOX:
        monkeypatch.setattr(Locator, "tap", Locator.click)


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def caching_browser(browser):
    if FIREFOX:
        pytest.skip("Playwright loses track of a page that comes from Firefox's cache")
    with launched(browser.browser_type, back_forward_cache=True) as caching:
        yield caching


@pytest.fixture
def link(database, keep_out_of_the_users_folders):
    with serving(database) as printed:
        yield printed


def watched_page(browser, **settings):
    """Any test fails if a script throws, or a page asks for anything off this machine."""
    context = browser.new_context(**settings)
    faults = []
    context.on("weberror", lambda fault: faults.append(fault.error))
    own = ("http://127.0.0.1:", "file:", "data:")
    context.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
    yield context.new_page()
    context.close()
    assert not faults


@pytest.fixture
def page(browser):
    yield from watched_page(browser)


@pytest.fixture
def phone(browser):
    yield from watched_page(browser, **PHONE)


@pytest.fixture(params=["caching_browser", "browser"], ids=["cache-on", "cache-off"])
def phone_with_back(request):
    """A test of Back runs with the back/forward cache on, and off."""
    yield from watched_page(request.getfixturevalue(request.param), **PHONE)
