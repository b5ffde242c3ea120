import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from riffle_samples import P, Q, stored
from served import serving


@pytest.fixture
def other_site(tmp_path):
    """A second server on loopback, for the pages in the test's folder."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_another_site_can_neither_post_nor_start_work(page, link, other_site, tmp_path, enter, run):
    enter("me", [P])
    (tmp_path / "index.html").write_text(
        f'<form method="post" action="{link}recordings/1">'
        '<button name="action" value="remove">Win a prize</button></form>'
        f'<a href="{link}hands?who=me">Or this</a>'
    )
    page.goto(other_site)
    # The browser hides the reply from the other site's script, so only the store can tell.
    page.evaluate(
        "([to, body]) => fetch(to, {method: 'POST', mode: 'no-cors', "
        "body: new URLSearchParams(body)}).catch(() => {})",
        [f"{link}record", {"who": "me", "text": Q, "key": "0" * 32}],
    )
    for bait in ("Win a prize", "Or this"):
        page.goto(other_site)
        page.get_by_text(bait).click()
        expect(page.get_by_text("That came from another site")).to_be_visible()
    assert stored(run) == [P]


def test_a_phone_is_let_in_only_by_the_token(phone, database, run):
    with serving(database, "--phone", "--address", "127.0.0.1") as link:
        bare = link.partition("?")[0]
        for wrong in (bare, f"{bare}record?who=me", f"{link}x", f"{bare}?token="):
            assert phone.goto(wrong).status == 403
            expect(phone.get_by_text("The token is missing")).to_be_visible()
        phone.goto(link)
        assert phone.url == bare
        phone.goto(f"{bare}record?who=me")
        phone.get_by_label("Type it").check()
        phone.get_by_label("The riffle").fill(P)
        phone.get_by_role("button", name="Save").tap()
        expect(phone.get_by_text("Saved as recording 1")).to_be_visible()
    assert stored(run) == [P]
