"""The time left, on a clock that the test turns, and the counts of work that it rests on."""

import pytest

from rifflelab.comparison.engine.meter import meter, metered
from rifflelab.workflows.analysis import compare
from rifflelab.workflows.analysis.mixing import mix
from rifflelab.workflows.context.countdown import Countdown, about, counting_down
from rifflelab.workflows.context.duration import announcing_after
from rifflelab.workflows.context.progress import Progress


class Listener(Progress):
    def __init__(self):
        self.now, self.said, self.warnings = 0, {}, []

    def time_left(self, seconds):
        self.said[self.now] = seconds

    def warn(self, message):
        self.warnings.append(message)


@pytest.fixture
def listener(monkeypatch):
    found = Listener()
    monkeypatch.setattr("rifflelab.workflows.context.countdown.monotonic", lambda: found.now)
    return found


def work(listener, pieces, seconds_each, compiling=0):
    countdown = Countdown(listener)
    countdown.plan(1000 * pieces, ["Ask for less."])
    listener.now += compiling
    for _ in range(pieces):
        listener.now += seconds_each
        countdown(1000)


@pytest.mark.parametrize(("seconds_each", "wait"), [(1, "2 minutes"), (5, "10 minutes")])
def test_the_time_left_follows_the_pace_and_leaves_out_compiling(listener, seconds_each, wait):
    work(listener, 125, seconds_each, compiling=40)
    *shown, (_, last) = listener.said.items()
    assert len(shown) > 100
    assert all(seconds == pytest.approx(listener.now - when) for when, seconds in shown)
    assert last is None
    assert listener.warnings == [f"This will take about {wait} in all. Ask for less."]


def test_nothing_is_said_of_a_short_wait_or_of_part_of_a_long_one(listener):
    work(listener, 12, 1)
    with listener.with_more_to_come(1):
        work(listener, 125, 1)
    assert (listener.said, listener.warnings) == ({}, [])


def test_annealing_before_the_planned_work_changes_neither_pace_nor_plan(listener):
    with counting_down(listener):
        with announcing_after(30_000, listener):
            for _ in range(5):  # the quick tests, between anneals
                listener.now += 20
                meter()(1000)
        assert not listener.said
        for _ in range(30):
            listener.now += 1
            meter()(1000)
    shown = {when: seconds for when, seconds in listener.said.items() if seconds}
    assert shown == pytest.approx({when: 130 - when for when in range(105, 121)})


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(12, "10 seconds"), (58, "a minute"), (100, "2 minutes"), (11_000, "3 hours")],
)
def test_a_wait_in_words(seconds, words):
    assert about(seconds) == f"about {words}"


@pytest.mark.parametrize(
    "command",
    [
        "trick premo --under casual --under gsr --riffles 4 --cards 52 --trials 3000",
        "deal flush --under casual --riffles 2,5 --trials 30000",
        "mix --under casual --riffles 4-7 --cards 12",
    ],
)
def test_a_command_reports_about_the_work_that_it_planned(run, monkeypatch, command):
    planned, done = [], []
    monkeypatch.setattr("rifflelab.workflows.context.duration.plan", lambda n, _: planned.append(n))
    monkeypatch.setattr("rifflelab.cli.progress.counting_down", lambda _: metered(done.append))
    assert run(*command.split()).code == 0
    assert 2 / 3 < sum(done) / sum(planned) < 3 / 2


def test_a_deals_first_countdown_includes_the_search_for_enough_riffles(run, monkeypatch):
    planned, done = [], []
    monkeypatch.setattr("rifflelab.workflows.context.duration.plan", lambda n, _: planned.append(n))
    monkeypatch.setattr("rifflelab.cli.progress.counting_down", lambda _: metered(done.append))
    assert run("deal", "pair", "--riffles", 2, "--under", "gsr", "--under", "casual").code == 0
    assert planned == [pytest.approx(sum(done), rel=0.1)]


@pytest.mark.parametrize(
    ("workflow", "asked"), [(mix, "mix --under me"), (compare, "compare me gsr")]
)
def test_the_countdown_starts_once_the_counts_are_made(run, enter, monkeypatch, workflow, asked):
    events = []
    monkeypatch.setattr("rifflelab.workflows.context.duration.plan", lambda n, _: events.append(n))
    monkeypatch.setattr(workflow, "riffles_needed", lambda *_: events.append("count"))
    enter("me", ["TTBB", "TBTB", "BTTB"])
    assert run(*asked.split()).code == 0
    assert (events[0], events[-2]) == (0, "count")
    assert events[-1] > 0
