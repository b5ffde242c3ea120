import io
import socket
from contextlib import redirect_stdout
from types import SimpleNamespace

import pytest
import segno
from riffle_samples import P, accepted, refused

from rifflelab.models.refusal import Refusal
from rifflelab.web import server
from rifflelab.web.guard import MOST_UPLOAD_BYTES

RIFFLE = {"who": "me", "text": P, "key": "0" * 32}


@pytest.mark.parametrize("host", ["rebound.test:8052", "127.0.0.1:1", "127.0.0.1", ""])
def test_another_host_is_refused(client, host):
    assert client.get("/", headers={"Host": host}).status_code == 403
    assert client.get("/", headers={"Host": "localhost:8052"}).status_code == 200


@pytest.mark.parametrize("origin", [None, "null", "http://127.0.0.1:9", "https://127.0.0.1:8052"])
def test_a_post_needs_our_own_origin(client, database, origin):
    own = client.headers.pop("Origin")
    assert client.post("/record", data=RIFFLE, headers=origin and {"Origin": origin}).is_error
    assert not database.exists()
    assert client.post("/record", data=RIFFLE, headers={"Origin": own}).is_success


def test_the_token_guards_every_path(client_for, database):
    client = client_for(token="secret")
    for path in ("/", "/static/app.js", "/export", "/?token=secre", "/?token=é"):
        assert client.get(path).status_code == 403
    assert client.post("/record", data=RIFFLE).status_code == 403
    assert not database.exists()
    welcome = client.get("/?token=secret", follow_redirects=False)
    assert "HttpOnly" in welcome.headers["set-cookie"]
    assert client.post("/record", data=RIFFLE).is_success


def test_large_and_unmeasured_bodies_are_refused(client, database):
    large = client.post("/upload", files={"file": ("a.txt", b"T" * 2 * MOST_UPLOAD_BYTES)})
    assert (large.status_code, "over 10 MB" in large.text) == (413, True)
    assert client.post("/record", data=RIFFLE | {"note": "x" * 300_000}).status_code == 413
    assert client.post("/upload", content=iter([b"x"])).status_code == 411
    assert not database.exists()


@pytest.mark.parametrize(
    "path", ["/static/..%2Fapp.py", "/static/app.py", "/docs", "/recordings/x"]
)
def test_there_is_nothing_but_the_pages(client, path):
    assert client.get(path).status_code == 404


@pytest.fixture
def never_runs(monkeypatch):
    """The addresses that servers listened on, each closed again at once."""
    addresses = []

    def note_and_close(self, **_):
        with self._socket as listening:
            addresses.append(listening.getsockname()[0])

    monkeypatch.setattr(server.Server, "run", note_and_close)
    return addresses


def test_serve_listens_on_loopback_with_no_token(run, never_runs):
    assert "token" not in accepted(run("serve", "--port", 0))
    assert never_runs == ["127.0.0.1"]


def test_the_phone_gets_a_new_token_each_time_as_a_qr_code(run, never_runs):
    options = ("serve", "--port", 0, "--phone", "--address", "127.0.0.1")
    first, second = (accepted(run(*options)) for _ in range(2))
    link = first.splitlines()[0].split()[-1]
    token = link.partition("?token=")[2]
    assert len(token) >= 22
    assert token not in second
    with redirect_stdout(io.StringIO()) as code:
        segno.make(link, micro=False).terminal(compact=True)
    assert code.getvalue() in first


def test_serve_refuses_what_it_cannot_do(run, never_runs, database):
    assert "Give --phone too" in refused(run("serve", "--address", "127.0.0.1"))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in refused(run("serve", "--port", taken.getsockname()[1]))
    database.write_text("not a database")
    assert "not a rifflelab database" in refused(run("serve", "--port", 0))
    assert not never_runs


def test_the_phone_s_address_is_a_private_one_of_this_computer(monkeypatch):
    def has(*addresses):
        adapter = SimpleNamespace(ips=[SimpleNamespace(ip=address) for address in addresses])
        monkeypatch.setattr(server.ifaddr, "get_adapters", lambda: [adapter])

    has("127.0.0.1", ("::1", 0, 0), "172.17.0.1", "192.168.1.20")
    assert server.address_for_a_phone(None) == "192.168.1.20"
    with pytest.raises(Refusal, match="not this computer's"):
        server.address_for_a_phone("192.168.1.21")
    has("127.0.0.1")
    with pytest.raises(Refusal, match="no private network"):
        server.address_for_a_phone(None)
