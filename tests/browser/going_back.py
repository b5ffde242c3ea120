from playwright.sync_api import expect


def go_back(page):
    """Playwright's own waits for a load, which a page from the back/forward cache never has."""
    left = page.url
    page.evaluate("history.back()")
    expect(page).not_to_have_url(left)
