"""What anyone does on any page."""

import pytest
from playwright.sync_api import expect
from served import FIREFOX

LONG_WORK = 300_000

resends_a_request = pytest.mark.skipif(
    bool(FIREFOX), reason="over WebDriver BiDi, Playwright resends a request without its body"
)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def cell(page, place):
    """In the picture to mend, counted from 1."""
    return page.locator(f".mend-picture [data-place='{place - 1}']")


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def go_back(page, steps=1):
    """Playwright's own waits for a load, which a page from the back/forward cache never has."""
    left = page.url
    # A moment later, or the page may be gone before it has replied.
    page.evaluate("steps => { setTimeout(() => history.go(-steps), 50) }", steps)
    expect(page).not_to_have_url(left)


def work_out(page):
    with page.expect_navigation():
        button(page, "Work it out").click()
    expect(page.get_by_role("progressbar")).to_be_hidden(timeout=LONG_WORK)
    expect(page.get_by_role("alert")).to_have_count(0)
    assert fits_the_screen(page)
