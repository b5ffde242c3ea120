from playwright.sync_api import expect


def go_back(page):
    """Playwright's own waits for a load, which a page from the back/forward cache never has."""
    left = page.url
    page.evaluate("setTimeout(() => history.back())")  # the page may go before it has replied
    expect(page).not_to_have_url(left)
