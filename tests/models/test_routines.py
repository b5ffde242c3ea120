from collections import Counter
from itertools import count
from math import factorial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import entr
from scipy.stats import chisquare
from small_decks import EXAMPLES, distance_of, routine_chances

import rifflelab
from rifflelab.comparison.engine.runner import Stream
from rifflelab.comparison.mixing.measures.old_order import threads_of
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.models.arrays import new_decks
from rifflelab.models.estimate import Estimate
from rifflelab.models.routines.parse import read_routine
from rifflelab.models.routines.routine import Routine
from rifflelab.models.routines.steps.catalogue import STEPS

HANDS = EXAMPLES[-1]
ROUTINES = [
    "riffle",
    "riffle:top-falls-first",
    "riffle:bottom-falls-first",
    "cut",
    "cut:uniform",
    "cut:2",
    "strip:3",
    "box",
    "overhand",
    "overhand:0.2",
    "out-faro",
    "in-faro",
    "pile:3",
    "shelf:2",
    "shelf:1 shelf:1",
    "uniform",
    "riffle riffle box riffle cut",
    "pile:2 overhand:0.3 riffle in-faro shelf:1 cut:1",
]


def routine(text):
    unit, times = read_routine(text)
    return unit.repeated(times)


def test_every_kind_of_step_is_enumerated_here():
    spelt = {str(step) for text in ROUTINES for step in routine(text).steps}
    kinds = {str(kind.usual).partition(":")[0] for kind in STEPS.values()}
    in_shoe_tests = {"zones", "ladder", "plug", "move-top", "move-bottom", "turn"}
    assert {step.partition(":")[0] for step in spelt} | in_shoe_tests == kinds


@pytest.mark.parametrize("cards", [5, 6])
@pytest.mark.parametrize("text", ROUTINES)
def test_samples_one_card_moves_and_distance_match_enumeration(text, cards):
    table, decks = HANDS.table(cards), 100_000
    exact = {order: chance for order, chance in routine_chances(text, table).items() if chance}

    shuffle = routine(text).shuffle(HANDS, cards)
    seen = Counter(
        map(tuple, shuffle.apply(new_decks(decks, cards), np.random.default_rng(0)).tolist())
    )
    assert seen.keys() <= exact.keys()
    bins = np.zeros((2, 25))
    for index, order in enumerate(sorted(exact, key=exact.get)):
        bins[:, index * 25 // len(exact)] += seen[order], exact[order] * decks
    assert len(exact) == 1 or chisquare(*bins[:, bins[1] > 0]).pvalue > 1e-4

    moves = np.zeros((cards, cards))
    for order, chance in exact.items():
        moves[order, range(cards)] += chance
    assert shuffle.one_card_moves() == pytest.approx(moves, abs=1e-12)

    (law,) = MixingStudy(Estimate("hands", HANDS), cards, Stream(0), routine(text)).laws(1)
    assert law.distance == pytest.approx(distance_of(exact, factorial(cards)))


@pytest.mark.parametrize("text", ROUTINES[3:])
def test_no_bound_on_a_routine_passes_the_enumerated_distance(text):
    study = MixingStudy(Estimate("hands", HANDS), 5, Stream(0), routine(text))
    exact = distance_of(routine_chances(text, HANDS.table(5)), 120)
    assert exact / 2 - 0.02 <= max(bound.lower for bound in study.bounds(1)) <= exact + 1e-12
    assert all(law.distance >= exact - 1e-12 for law in study.stretches(1))


@pytest.mark.parametrize("text", ["cut", "cut:uniform", "strip:3", "overhand:0.2"])
def test_the_chances_drawn_for_counting_are_those_of_the_steps_own_ways(text):
    (step,) = routine(text).steps
    chances = step.outcomes(6)[1]
    drawn = step.draw_log_chances(100_000, 6, 1, np.random.default_rng(0))
    assert -drawn.mean() == pytest.approx(entr(chances).sum(), abs=0.02)


@pytest.mark.parametrize("model", EXAMPLES, ids=lambda model: model.name)
@pytest.mark.parametrize("text", ["riffle", "riffle:top-falls-first"])
def test_m_riffles_never_make_more_than_two_to_the_m_threads(model, text):
    decks, rng = new_decks(2000, 52), np.random.default_rng(0)
    for riffles in range(1, 5):
        decks = routine(text).shuffle(model, 52).apply(decks, rng)
        assert threads_of(decks).max() <= 2**riffles
        assert riffles > 2 or threads_of(decks).max() == 2**riffles


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("poker-room", "riffle*2 box riffle cut"),
        ("Poker Room", "riffle*2 box riffle cut"),
        ("Riffle x2, then strip; cut", "riffle*2 strip cut"),
        ("riffle * 2 riffle", "riffle*3"),
        ("(riffle cut)*2 box", "riffle cut riffle cut box"),
        ("((riffle*2)*2 cut:uniform)", "riffle*4 cut:uniform"),
        ("faro faro-in faro:out faro:in", "out-faro in-faro out-faro in-faro"),
        ("in faro out faro", "in-faro out-faro"),
        ("overhand(0.25)*3 shelf(20) pile deal", "overhand:0.25*3 shelf:20 pile:6"),
    ],
)
def test_routines_are_read_as_people_write_them(text, steps):
    assert str(Routine(routine(text).steps)) == steps
    assert routine(str(routine(text))) == routine(text)


@pytest.mark.parametrize(
    ("text", "pointed_at", "mend"),
    [
        ("riffle*2 rifle cut", "rifle", "Did you mean riffle?"),
        ("faro in", "in", "one word, in-faro"),
        ("riffle wash", "wash", "not modelled"),
        ("overhand*2,500", "2,500", "no commas"),
        ("riffle*0 cut", "0", "from 1 up"),
        ("riffle*1.5", "1.5", "whole number"),
        ("riffle 3", "3", "comes after it"),
        ("riffle overhand:2 cut", ":2", "chance of a break"),
        ("box:5", ":5", "it is strip:4"),
        ("cut (riffle box", "(", "never closed"),
        ("riffle) cut", ")", "never opened"),
        ("cut (overhand*1000)*1000", "(overhand*1000)*1000", "fewer times"),
    ],
)
def test_a_mistake_is_pointed_at(text, pointed_at, mend):
    with pytest.raises(rifflelab.Refusal) as refused:
        read_routine(text)
    cause, shown, pointer = str(refused.value).splitlines()
    assert mend in cause
    assert shown[pointer.index("^") : len(pointer)] == pointed_at


@given(
    st.lists(st.sampled_from([*STEPS, *"()*:,x. 0127-\u00b2\u0130", "poker", "nan"]), max_size=12)
)
def test_any_text_is_a_routine_or_a_refusal(pieces):
    try:
        read = routine("".join(pieces))
    except rifflelab.Refusal:
        return
    assert routine(str(read)) == read


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--routine", ""], "no step here"),
        (["--routine", "cut:52"], "needs 53 cards or more"),
        (["--routine", "pile:9", "--cards", 8], "needs 9 cards or more"),
        (["--routine", "riffle", "--riffles", 3], "not both"),
        (["--repeats", 3], "Give --routine too"),
        (["--routine", "overhand", "--repeats", "1-5000"], "List a few"),
        (["--routine", "overhand*200000"], "may have 100,000"),
    ],
)
@pytest.mark.parametrize("command", [["mix"], ["trick", "premo"]])
def test_an_impossible_routine_is_refused(run, command, arguments, message):
    outcome = run(*command, *arguments)
    assert (outcome.code, outcome.out) == (1, "")
    assert message in outcome.err


def test_a_run_of_hours_is_refused_and_one_of_minutes_is_announced(run, monkeypatch):
    hours = run("trick", "premo", "--routine", "overhand*100000", "--trials", 10**7)
    assert (hours.code, hours.out) == (1, "")
    assert "hours on two cores" in hours.err
    assert (
        "hours"
        in run("mix", "--routine", "overhand", "--repeats", "99950-100000", "--cards", 520).err
    )

    assert not run("mix", "--routine", "riffle cut", "--cards", 10).err
    a_slow_clock = count(step=60)
    monkeypatch.setattr("rifflelab.workflows.context.countdown.monotonic", a_slow_clock.__next__)
    assert "minutes in all" in run("mix", "--routine", "riffle cut", "--cards", 11).err


def test_a_routine_of_riffles_alone_is_the_same_question_as_riffles():
    assert rifflelab.mix(routine="riffle*7").records() == rifflelab.mix(riffles=7).records()


def test_a_trick_takes_a_routine_and_its_other_steps_are_marked_as_assumed(run):
    plain, boxed = (
        run("trick", "premo", "--under", "gsr", "--routine", text, "--trials", 5000, "--json").json
        for text in ("riffle*3", "poker-room")
    )
    assert boxed["results"][0]["riffles"] == 3
    assert boxed["results"][0]["high"] < plain["results"][0]["low"]
    assert not any("Assumed" in note for note in plain["notes"])
    assert "Assumed, not recorded: box" in boxed["notes"][0]
    assert "wash is not modelled" in boxed["notes"][1]
