"""No answer outlives what it rests on, and only a press of its button starts a proof."""

import re
from html import unescape
from types import SimpleNamespace

import pytest
from riffle_samples import SORTED, accepted
from simulated_hands import storable_from

from rifflelab.web.jobs import MOST_KEPT, Job, State
from rifflelab.web.relay import AnalysisRequest, Relay
from rifflelab.workflows.context.lab import Lab

pytestmark = [pytest.mark.usefixtures("thread_workers", "no_pictures"), pytest.mark.rough]

PROVED = "That holds for the fitted model"
PROOFS = ["/hands?who=me&budget=600&run=1", "/try/mix?ask=1&under=dealer&budget=600&run=1"]


@pytest.fixture
def few(enter):
    """The cheapest answer. It is exact, so it has nothing to prove."""
    enter("me", storable_from("casual", 6, cards=4))


@pytest.fixture
def provable(enter):
    enter("me", storable_from("casual", 30, cards=10))


@pytest.fixture
def jobs(client):
    return client.app.state.site.jobs


def job_of(page):
    return re.search(r'data-shown="(\w+)"', page.text)[1]


@pytest.fixture
def answered(client, jobs):
    def finished_page(path):
        assert jobs.known(job_of(client.get(path))).ended.wait(300)
        return client.get(path)

    return finished_page


def changed(client, page):
    asked = {"as-of": re.search('data-as-of="(.*?)"', page.text)[1], "job": job_of(page)}
    return client.get("/changes", params=asked).json()["changed"]


def report_link(page):
    return unescape(re.search(r'href="(/jobs/\w+/report.*?)"', page.text)[1])


def proofs_running(jobs):
    return [job for job in jobs.unfinished() if job.request.is_proof]


def test_a_report_is_never_of_recordings_that_have_changed(client, answered, run, few):
    page = answered("/hands?who=me&cards=4")
    old = report_link(page)
    assert "From 6 recorded riffles" in client.get(old).text
    accepted(run("add", "you", "TBTB"))
    assert changed(client, page) is None
    assert job_of(client.get(page.url)) == job_of(page)
    assert "From 6 recorded riffles" in client.get(old).text
    accepted(run("remove", 1))
    assert changed(client, page) == "recordings"
    for link in (old, old.partition("?")[0], re.sub(r"/jobs/\w+", "/jobs/forgotten", old)):
        reply = client.get(link)
        assert "content-disposition" not in reply.headers
        assert "That report was out of date" in reply.text
        assert reply.url.params["cards"] == "4"
    assert "From 5 recorded riffles" in client.get(report_link(answered(reply.url))).text


@pytest.mark.parametrize(
    "change",
    [
        ("add", "me", "TBTB"),
        ("edit", 1, "--separated"),
        ("edit", "--sitting", 1, "--technique", "mash"),
        ("edit", "--sitting", 1, "--shuffler", "you"),
        ("rename", "me", "you"),
    ],
)
def test_any_change_to_a_shufflers_own_recordings_outdates_their_page(run, database, few, change):
    question = AnalysisRequest("hands", database, {"who": "me"})
    job = Job(question, "", "", question.last_change())
    assert not job.has_old_recordings
    accepted(run(*change))
    assert job.has_old_recordings


def test_an_answer_that_read_a_change_is_old_though_the_change_was_undone(run, database, few):
    question = AnalysisRequest("hands", database, {"who": "me"})
    job = Job(question, "", "", question.last_change())
    lab = Lab(database, progress=Relay(SimpleNamespace(send=job.hear)))
    lab.select("me")
    assert not job.has_old_recordings
    accepted(run("remove", 1))
    lab.select("me")
    accepted(run("restore", 1))
    assert job.has_old_recordings


def test_a_proof_in_the_terminal_outdates_just_the_answers_that_show_it(
    client, jobs, answered, enter, run, provable
):
    enter("you", storable_from("amateur", 30, cards=10))
    paths = (
        "/hands?who=me",
        "/compare?ask=1&under=me",
        "/try/mix?ask=1&under=you&riffles=4&budget=0",
    )
    pages = [answered(path) for path in paths]
    assert all(jobs.known(job_of(page)).proofs for page in pages)
    assert PROVED not in pages[0].text
    accepted(run("mix", "--under", "me", "--budget", 0))
    assert [changed(client, page) for page in pages] == [None, None, None]
    accepted(run("mix", "--under", "me", "--work", 0.1))
    assert [changed(client, page) for page in pages] == ["proof", "proof", None]
    assert PROVED in answered(paths[0]).text


@pytest.mark.parametrize("asked", PROOFS)
def test_a_proof_is_started_once_and_no_reload_starts_it_again(
    held_workers, client, jobs, provable, asked
):
    page = client.get(asked)
    (proof,) = proofs_running(jobs)
    for again in (page.url, asked, asked.replace("600&run=1", "60&run=2")):
        assert job_of(client.get(again)) == proof.id
    client.post(f"/jobs/{proof.id}/cancel")
    for again in (page.url, asked):
        client.get(again)
        assert not proofs_running(jobs)
    client.get(asked.replace("run=1", "run=3"))
    assert len(proofs_running(jobs)) == 1


def test_a_proof_outlasts_more_recording_and_none_starts_beside_it(
    held_workers, client, jobs, run, provable
):
    client.get(PROOFS[0])
    (proof,) = proofs_running(jobs)
    accepted(run("add", "you", "TBTB"))
    assert job_of(client.get("/hands?who=me")) == proof.id
    accepted(run("add", "me", "TB" * 5))
    assert "Still proving" in client.get("/hands?who=me").text
    for asked in PROOFS:
        refused = client.get(asked).text
        assert "Another proof is running" in refused
        assert f'data-cancel="{proof.id}"' in refused
    assert proofs_running(jobs) == [proof]


def test_a_refused_proof_says_why_once_and_keeps_the_answer(client, jobs, answered, few):
    answered("/hands?who=me")
    client.get("/hands?who=me&budget=601", follow_redirects=False)
    for job in jobs.unfinished():
        assert job.ended.wait(300)
    refused, again = (client.get("/hands?who=me").text for _ in range(2))
    assert 'role="alert"' in refused
    assert 'role="alert"' not in again
    assert all("From 6 recorded riffles" in page for page in (refused, again))


def test_a_game_outlasts_other_questions_and_a_forgotten_table(client, jobs, answered, database):
    table = job_of(answered("/find?under=dealer"))
    for seed in range(MOST_KEPT + 3):
        question = AnalysisRequest("trick", database, {"trick": "none", "seed": str(seed)})
        assert jobs.ask(question, "", "").ended.wait(300)
    assert jobs.known(table).state is State.DONE
    game = {"deck": " ".join(SORTED), "cut": "20"}
    for laid, more in ((table, {}), ("forgotten", {"under": "casual"})):
        assert (
            client.post(f"/find/{laid}/riffle", data=game | more).json()["pattern"].count("T") == 20
        )
        assert client.post(f"/find/{laid}/move", data=game | more).json()["moved"] == "AS"
    assert "nobody" in client.post("/find/forgotten/move", data=game | {"under": "nobody"}).text
