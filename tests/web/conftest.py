import pytest
from fastapi.testclient import TestClient

from rifflelab.web.app import create_app
from rifflelab.web.guard import Access

HOME = "http://127.0.0.1:8052"


@pytest.fixture
def client_for(database):
    def make(token=None):
        app = create_app(database, Access(("127.0.0.1", "localhost"), 8052, token))
        return TestClient(app, HOME, headers={"Origin": HOME})

    return make


@pytest.fixture
def client(client_for):
    with client_for() as started:
        yield started
