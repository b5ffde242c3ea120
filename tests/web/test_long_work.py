import re
import time
from types import SimpleNamespace

import numpy as np
import pytest
from riffle_samples import SORTED, P, after
from simulated_hands import patterns_from, storable_from

from rifflelab.models.refusal import Refusal
from rifflelab.web.analyses import ANALYSES
from rifflelab.web.jobs import MOST_UNFINISHED, State
from rifflelab.web.relay import AnalysisRequest, Relay
from rifflelab.web.site import fragment
from rifflelab.workflows.analysis.mixing.proving import SECONDS_BETWEEN_SAVES
from rifflelab.workflows.analysis.tricks.card_table import lay_table
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.progress import Progress

pytestmark = pytest.mark.rough

LONG = {"trick": "premo", "riffles": "45", "cards": "520", "trials": "2000000"}


def until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def answer(database):
    def work_out(kind, *models, **fields):
        return ANALYSES[kind](AnalysisRequest(kind, database, fields, models), Progress())

    return work_out


def test_an_answer_is_kept_until_the_recordings_change(jobs, database, enter):
    question = AnalysisRequest("table", database, {}, ("gsr",))
    job = jobs.ask(question, "", "")
    until(lambda: not job.is_unfinished)
    assert job.state is State.DONE
    assert jobs.ask(question, "", "") is job
    enter("me", [P])
    assert jobs.ask(question, "", "") is not job


def test_cancelling_or_losing_a_worker_ends_its_job_and_lets_the_next_run(jobs, database):
    asked = [
        jobs.ask(AnalysisRequest("trick", database, LONG | {"seed": str(seed)}), "", "")
        for seed in range(MOST_UNFINISHED)
    ]
    with pytest.raises(Refusal, match="Too much work"):
        jobs.ask(AnalysisRequest("trick", database, LONG), "", "")
    cancelled, lost, waiting = asked[:3]
    until(lambda: cancelled.worker and lost.worker)
    assert waiting.state is State.WAITING
    jobs.cancel(cancelled)
    assert not cancelled.worker.is_alive
    until(lambda: waiting.state is State.RUNNING)
    lost.worker.stop()
    until(lambda: not lost.is_unfinished)
    assert (cancelled.state, lost.state) == (State.CANCELLED, State.REFUSED)


@pytest.mark.parametrize("kind", ["mix", "trick", "deal", "table"])
def test_a_request_cannot_name_a_model_file(answer, kind):
    with pytest.raises(Refusal, match="opens no model files"):
        answer(kind, f" FILE:{__file__}", trick="premo", event="flush")


@pytest.mark.parametrize(
    ("models", "fields", "limit"),
    [
        (["gsr"], {"trials": "2000001"}, "to 2,000,000"),
        (["gsr"], {"trials": "2,000,000", "cards": "520", "riffles": "1-64"}, "limit here is 10"),
        ([f"markov:0.{digit}" for digit in range(1, 8)], {}, "up to 6"),
    ],
)
def test_a_simulation_that_is_too_large_is_refused_before_it_starts(answer, models, fields, limit):
    with pytest.raises(Refusal, match=limit):
        answer("trick", *models, trick="premo", **fields)


@pytest.mark.parametrize(
    ("kind", "words", "fields"),
    [
        ("trick", ["premo"], {"guesses": "2", "riffles": "4", "trials": "500", "seed": "3"}),
        ("deal", ["flush"], {"players": "3", "seat": "2", "routine": "riffle", "trials": "500"}),
        ("mix", [], {"cards": "5", "riffles": "2-4"}),
    ],
)
def test_a_form_gives_the_answer_of_its_command(answer, run, kind, words, fields):
    printed = run(kind, *words, "--under=gsr", *(f"--{n}={v}" for n, v in fields.items())).out
    subject = dict.fromkeys(("trick", "event"), *words)
    lead = answer(kind, "gsr", **fields, **subject).sections[0].words[0]
    assert printed.splitlines()[0] == lead


@pytest.mark.parametrize("hands", ["gsr", "dealer", "amateur"])
def test_the_table_riffles_at_any_cut_that_is_tapped(hands):
    table, rng = lay_table(hands, Lab()), np.random.default_rng(0)
    for cut in range(1, 52):
        pattern, deck = table.riffle(tuple(SORTED), cut, rng)
        assert (pattern.count("T"), list(deck)) == (cut, after(SORTED, pattern))
    moved, deck = table.move_top_card(tuple(SORTED), rng)
    assert (moved, [card for card in deck if card != moved]) == ("AS", SORTED[1:])
    assert deck[0] != moved
    with pytest.raises(Refusal, match="AS"):
        table.riffle(tuple(SORTED[1:]), None, rng)


@pytest.mark.usefixtures("thread_workers", "no_pictures")
def test_a_proof_reaches_my_hands_and_outdates_kept_answers(jobs, database, enter):
    enter("me", storable_from("casual", 30, cards=10))

    def is_proved(**fields):
        job = jobs.ask(AnalysisRequest("hands", database, {"who": "me", **fields}), "", "")
        until(lambda: not job.is_unfinished)
        [mixing] = (each for each in job.result.sections if each.title.startswith("Mixing"))
        return "That holds for the fitted model" in mixing.words[-1]

    assert [is_proved(), is_proved(budget="2"), is_proved()] == [False, True, True]


def test_a_proof_is_reported_without_options_and_cancel_says_what_it_loses(database, enter):
    enter("me", patterns_from("casual", 30, cards=20))
    sent = []
    relay = Relay(SimpleNamespace(send=sent.append))
    sheet = ANALYSES["mix"](AnalysisRequest("mix", database, {"budget": "2"}, ("me",)), relay)
    assert not re.search("--(budget|prove)", fragment("so_far.html", sheet=sheet))
    assert any(f"only the last {SECONDS_BETWEEN_SAVES} seconds" in str(step) for _, step in sent)
