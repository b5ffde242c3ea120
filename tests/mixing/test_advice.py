import pytest
from simulated_hands import storable_from

import rifflelab
from rifflelab.comparison.mixing.advice import Outcome
from rifflelab.models.riffles.hands import Hands

pytestmark = pytest.mark.rough


def advice_for(under, **settings):
    return rifflelab.mix(under, advise=True, **settings).results[0].advice


@pytest.mark.rough(False)
def test_a_stuck_bottom_card_is_mended_and_a_last_cut_only_hides_it(run):
    (advice,) = run("mix", "--under", "amateur", "--riffles", 7, "--advise", "--json").json[
        "advice"
    ]
    before, remedy = advice["before"], advice["remedy"]
    assert advice["leak"] == "bottom card"
    assert 0.38 < before["worst_card_distance"] < 0.46
    assert remedy["worst_card_distance"] < 0.05
    assert remedy["lower"] < before["lower"] / 2

    outcomes = {each["routine"]: each["outcome"] for each in advice["tried"]}
    assert outcomes["riffle*7 cut"] == "hides"
    assert outcomes["riffle*8"] == "helps"
    assert outcomes["riffle*3 cut riffle*4"] == "mends"

    (again,) = rifflelab.mix("amateur", routine=remedy["routine"]).records()
    assert abs(again["worst_card_distance"] - remedy["worst_card_distance"]) < 1e-12


def test_a_cut_is_no_cure_for_too_few_riffles():
    advice = advice_for("gsr", riffles=2, cards=20)
    assert str(advice.remedy.change.routine) == "riffle*5"
    assert advice.remedy.mixing.upper < 0.5
    assert all(each.outcome is not Outcome.MENDS for each in advice.attempts[:-1])


def test_a_change_that_frees_most_of_a_card_does_more_than_hide_it():
    advice = advice_for("amateur", riffles=6)
    habit = advice.attempts[0]
    assert advice.before.worst_card_distance.value > 0.5
    assert 0.05 < habit.mixing.worst_card_distance.value < 0.1
    assert habit.outcome is Outcome.MENDS
    more = next(each for each in advice.attempts if str(each.change.routine) == "riffle*7")
    assert more.mixing == rifflelab.mix("amateur", riffles=7).results[0].mixings[0]


def test_a_leak_that_few_riffles_leave_unsure_is_named_and_marked(run, enter):
    enter("me", storable_from(Hands(bottom_first=3.0), 6, 16))
    question = ("mix", "--under", "me", "--riffles", "6-14")
    rows = run(*question, "--json").json["results"]
    unsure = [row for row in rows if row["lower"] < 0.02 and row["bottom_stays"] > 0.1]
    assert {row["leak"] for row in unsure} == {"bottom card"}
    assert "bottom?" in run(*question).out


def test_no_change_is_enough_while_a_card_is_still_easy_to_follow():
    remedy = advice_for("gsr", riffles=3, cards=17).remedy
    assert remedy.change.routine.riffles == rifflelab.verdict("gsr", cards=17).riffles == 5


def test_the_shelf_machine_is_mended_by_a_second_pass():
    remedy = advice_for("gsr", routine="shelf").remedy
    assert (str(remedy.change.routine), round(remedy.mixing.upper, 3)) == ("shelf:10*2", 0.010)


def test_nothing_is_prescribed_where_no_leak_is_found(run):
    said = run("mix", "--riffles", 14, "--advise").out
    assert "no test finds a leak" in said
    assert "cheapest change" not in said


def test_hands_that_nothing_mends_are_told_so(run):
    said = run("mix", "--under", "markov:0.999", "--cards", 6, "--riffles", 2, "--advise").out
    assert "changes tried mends it" in said
