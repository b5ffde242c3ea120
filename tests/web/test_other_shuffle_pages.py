"""The pages for shuffles that are no riffles."""

import pytest
from riffle_samples import P

import rifflelab
from rifflelab.report.blocks.html import standalone
from rifflelab.web.analyses import ANALYSES
from rifflelab.web.relay import AnalysisRequest
from rifflelab.workflows.context.progress import Progress

pytestmark = pytest.mark.rough

WASH = "7 2 11 4 9 1 12 6 3 10 8 5"


@pytest.fixture(autouse=True)
def recordings(database):
    rifflelab.add("me", ["2 3 7", "1 4 2 5"], shuffle="overhand", database=database)
    rifflelab.add("me", WASH, start="numbered", shuffle="gran's", database=database)
    rifflelab.add("ann", P, database=database)


@pytest.mark.parametrize(
    ("kind", "fields", "models", "said"),
    [
        ("hands", {"who": "me"}, (), "Riffle instead"),
        ("audit", {"who": "me"}, (), "Where the cards went"),
        ("compare", {"shuffle": "overhand"}, ("me",), "3.5 packets"),
        ("mix", {"shuffle": "overhand", "riffles": "2"}, ("me",), "own, as recorded"),
    ],
)
def test_each_analysis_takes_the_shuffle(database, kind, fields, models, said):
    sheet = ANALYSES[kind](AnalysisRequest(kind, database, fields, models), Progress())
    assert said in standalone(sheet)


def test_a_shuffle_that_has_no_model_leads_to_its_audit(client):
    answer = client.get("/hands", params={"who": "me", "shuffle": "gran's"}, follow_redirects=False)
    assert answer.headers["location"].startswith("/audit?who=me&shuffle=gran")


def test_lists_show_every_kind(client):
    assert "2 overhand shuffles and 1 “gran&#39;s” shuffle" in client.get("/").text
    assert "Packets off the top: 1 4 2 5" in client.get("/recordings?who=me").text
