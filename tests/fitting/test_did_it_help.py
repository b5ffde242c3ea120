"""A change in someone's shuffling between sittings: that it is found, and what is said of it."""

from dataclasses import replace

import pytest
from shift_rates import false_alarms, found_in, power
from simulated_hands import patterns_from, storable_from

import rifflelab
from rifflelab.comparison.verdict.needed import Certainty, LimitedBy, RifflesNeeded
from rifflelab.fitting import features
from rifflelab.fitting.counted.shifts import change_points
from rifflelab.models.recording import SeenPattern
from rifflelab.report.analysis.history import shift_in_words
from rifflelab.workflows.analysis.history import history
from rifflelab.workflows.context.lab import Lab

pytestmark = pytest.mark.rough

CARDS = 16


def sitting(stayed, moved, cards=CARDS):
    """Textbook riffles, picked by whether the bottom card stayed."""
    drawn = [each for each in storable_from("gsr", 200, cards) if "BT" in each]
    ending = {half: [each for each in drawn if each.endswith(half)] for half in "BT"}
    return ending["B"][:stayed] + ending["T"][:moved]


def store(database, who, patterns, **facts):
    rifflelab.add(who, patterns, database=database, read="top-first", cards=CARDS, **facts)


def change_points_of(*sittings):
    return change_points([list(map(SeenPattern, each)) for each in sittings], 5)


@pytest.fixture(scope="module")
def advised(tmp_path_factory):
    """Took the advice a week after the first sitting."""
    database = tmp_path_factory.mktemp("advised") / "riffles.db"
    store(database, "me", sitting(8, 1), date="2026-05-01")
    store(database, "me", sitting(0, 9), date="2026-05-08")
    return database


@pytest.fixture
def ask(advised, run, monkeypatch):
    monkeypatch.setenv("RIFFLELAB_CACHE", str(advised.parent / "cache"))
    return lambda *arguments: run("--db", advised, *arguments)


@pytest.mark.parametrize(("hands", "sittings", "riffles"), [("amateur", 2, 20), ("gsr", 5, 10)])
def test_steady_hands_raise_an_alarm_at_most_one_time_in_twenty(hands, sittings, riffles):
    assert false_alarms(hands, sittings, riffles, 200) <= 0.05


def test_a_freed_bottom_card_and_a_neater_weave_are_nearly_always_found():
    assert power("amateur", "top half first", features.BOTTOM_STAYS, 20, 40) >= 0.9
    assert power("vegas", "dealer", features.SINGLES, 20, 40) >= 0.9


def test_a_habit_that_was_lost_and_came_back_parts_the_sittings_twice():
    stuck, free = sitting(19, 1), sitting(0, 20)
    found = change_points_of(stuck, stuck, free, stuck)
    assert [change_point.first_since for change_point in found] == [2, 3]
    shares = [(each.changes[0].before.value, each.changes[0].since.value) for each in found]
    assert shares == [(0.95, 0), (0, 0.95)]


def test_a_sticky_card_is_named_before_a_clearer_change_of_weave():
    (change_point,) = found_in(["dealer", "amateur"], 100, seed=0)
    habits = [change.habit for change in change_point.changes]
    assert habits[0] == features.BOTTOM_STAYS
    assert features.SINGLES in habits


def test_one_fumble_or_a_very_short_sitting_is_no_change():
    usual = patterns_from("dealer", 19)
    assert change_points_of(usual[:10], [*usual[10:], "B" * 40 + "T" * 12]) == ()
    assert change_points_of(sitting(40, 0), sitting(0, 4)) == ()


def test_history_leads_with_the_fault_and_then_the_count_before_and_after(ask):
    shift = ask("history", "me", "--json").json["shift"]
    habit, before, since = shift["habits"][0], shift["before"], shift["since"]
    assert (habit["habit"], habit["before"], habit["since"]) == ("bottom_stays", 8 / 9, 0)
    assert (before["sittings"], since["sittings"]) == ([1], [2])
    assert before["needed"]["limited_by"] == "card"
    assert before["needed"]["riffles"] > since["needed"]["riffles"]

    lead = " ".join(ask("history", "me").out.split("\n\n")[0].split())
    assert lead == shift["text"]
    fault, old, new = lead.split(". ")[:3]
    assert fault == (
        "Since sitting 2 (2026-05-08), your bottom card no longer sticks: it stays put 0% of the "
        "time, down from 89% (measured)"
    )
    assert old.endswith(f"used to need about {before['needed']['riffles']} riffles (estimated)")
    assert f"{since['needed']['riffles']} riffles" in new


@pytest.mark.parametrize(("low", "is_doubted"), [(8, True), (9, False)])
def test_counts_whose_ranges_overlap_are_not_sold_as_a_sure_gain(advised, ask, low, is_doubted):
    def needed(riffles, low, high):
        return RifflesNeeded(riffles, riffles, low, high, Certainty.ESTIMATED, LimitedBy.CARD)

    change = history("me", Lab(advised)).change
    change = replace(change, needed_before=needed(14, low, None), needed_since=needed(7, 6, 8))
    assert ("more recordings to be sure" in shift_in_words(change)) == is_doubted


@pytest.mark.parametrize(
    "command",
    [
        ("fit", "{}"),
        ("trick", "premo", "--under", "{}", "--alone", "--riffles", "2", "--trials", "100"),
        ("deal", "land-run", "--lands", "6", "--under", "{}", "--riffles", "2", "--trials", "100"),
    ],
    ids=lambda command: command[0],
)
def test_an_answer_that_blends_both_ways_says_so_and_its_mend_works(ask, command):
    def cautions(who):
        found = ask(*(word.format(who) for word in command), "--json").json["cautions"]
        return [each for each in found if "clearly changed" in each]

    (caution,) = cautions("me")
    assert "at sitting 2 (2026-05-08)" in caution
    assert "`me:since=2026-05-08`" in caution
    assert cautions("me:since=2026-05-08") == []


def test_the_present_way_is_fitted_alone(advised, ask):
    present = Lab(advised).present("me")
    assert (present.riffles, present.drops.bottom_stays.value) == (9, 0)


def test_two_sittings_of_one_day_are_told_apart_by_id(database):
    store(database, "me", sitting(12, 0), date="2026-05-01", deck="red")
    store(database, "me", sitting(0, 12), date="2026-05-01", deck="blue")
    assert "`:sitting=2`" in Lab(database).shift("me").caution
    assert Lab(database).select("me:sitting=2").riffles == 12


@pytest.mark.parametrize(
    ("sittings", "lead"),
    [
        ([(8, 1)], "You need a second sitting of riffles before progress can show."),
        ([(8, 1), (0, 3)], "It is too soon to say whether your shuffling has changed."),
        ([(8, 2), (7, 3)], "Your end cards, cut and neatness show no clear change. With so few"),
    ],
)
def test_without_a_change_history_says_how_much_could_have_shown(run, database, sittings, lead):
    for day, counts in enumerate(sittings, 1):
        store(database, "me", sitting(*counts), date=f"2026-05-0{day}")
    assert " ".join(run("history", "me").out.split()).startswith(lead)
    assert run("history", "me", "--json").json["shift"] is None
