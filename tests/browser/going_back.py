from playwright.sync_api import expect


def go_back(page, steps=1):
    """Playwright's own waits for a load, which a page from the back/forward cache never has."""
    left = page.url
    # A moment later, or the page may be gone before it has replied.
    page.evaluate("steps => { setTimeout(() => history.go(-steps), 50) }", steps)
    expect(page).not_to_have_url(left)
