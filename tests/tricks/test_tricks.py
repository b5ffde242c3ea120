import re
from math import sqrt

import numpy as np
import pytest
from simulated_hands import patterns_from
from small_decks import EXAMPLES, pattern_chances
from trick_rates import NOISE, rates

import rifflelab
from rifflelab.comparison.engine import runner
from rifflelab.comparison.tricks.catalogue import TRICKS
from rifflelab.comparison.tricks.shuffling import draw_patterns
from rifflelab.comparison.tricks.success import Limit, limit_of
from rifflelab.models.arrays import as_array, as_text
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.riffles.replay import Replay
from rifflelab.workflows.analysis.tricks.trick import shufflers_for
from rifflelab.workflows.context.lab import Lab

CARDS = 6


def replay_of(patterns):
    count = len(patterns)
    return Replay(as_array(patterns, len(patterns[0])), np.ones(count), np.arange(count))


def test_premo_on_a_uniform_deck_is_pure_chance():
    answer = rifflelab.trick("premo", routine="uniform", guesses=13)
    assert answer.pure_chance == 1 / 4
    assert answer.records()[0]["value"] == pytest.approx(1 / 4, abs=NOISE)


@pytest.mark.parametrize(
    ("name", "under", "settings", "first", "published"),
    [
        ("premo", "gsr", {}, 2, [0.997, 0.840, 0.290, 0.087, 0.041, 0.029, 0.023]),
        ("premo", "gsr", {"guesses": 2}, 2, [1, 0.943, 0.473, 0.167, 0.083, 0.057, 0.047]),
        ("premo", "gsr", {"guesses": 26}, 2, [1, 1, 0.975, 0.836, 0.687, 0.596, 0.548]),
        ("premo", "gsr", {"depth": "uniform"}, 3, [0.59]),
        ("premo", "dealer", {}, 3, [0.988, 0.736, 0.059]),
        ("premo", "casual", {}, 3, [0.911, 0.349, 0.083]),
        ("lone-card", "gsr", {}, 3, [0.893, 0.227, 0.010]),
        ("new-age", "gsr", {}, 5, [1, 0.962, 0.808, 0.666]),
    ],
)
def test_tricks_match_reference_figures(name, under, settings, first, published):
    found = rates(name, under, riffles=range(first, first + len(published)), **settings)
    assert found == pytest.approx(published, abs=0.008)


def test_guessing_matches_reference_figures():
    published = [19.69, 12.90, 8.76, 6.56, 5.50, 5.00, 4.77]
    assert rates("guessing", riffles="2-8") == pytest.approx(published, abs=0.04)
    assert rates("guessing", routine="shelf:10") == pytest.approx([9.3], abs=0.05)
    uniform = rifflelab.trick("guessing", routine="uniform")
    assert uniform.pure_chance == pytest.approx(4.538, abs=0.0005)
    assert uniform.records()[0]["value"] == pytest.approx(4.538, abs=0.04)


def test_the_shelf_machines_distance_matches_reference_figures():
    passes = rifflelab.mix(routine="shelf:10", repeats="1-2").records()
    (larger,) = rifflelab.mix(routine="shelf:200").records()
    assert [row["upper"] for row in passes] == pytest.approx([1.000, 0.010], abs=0.0005)
    assert passes[1]["upper"] == pytest.approx(larger["upper"])


@pytest.mark.parametrize("cards", [7, 52])
def test_gilbreath_never_fails_under_any_model(cards):
    replay = replay_of(patterns_from("markov:0.7", 30, cards))
    models = [*EXAMPLES, "dealer", "amateur", Estimate("replay", replay, replay)]
    assert rates("gilbreath", models, cards=cards, trials=10_000) == [1] * len(models)
    assert rates("gilbreath", routine="in-faro", cards=cards, trials=100) == [1]


def test_the_halves_of_a_replayed_riffle_are_read_back():
    recorded = ["TBBTBB", "BTTTTB", "BBBTTT", "BTBBBB", "TTTBBT"]
    drawn = draw_patterns(replay_of(recorded), 200, CARDS, np.random.default_rng(0))
    assert set(as_text(drawn)) == set(recorded)


@pytest.mark.parametrize("name", TRICKS)
def test_a_replay_of_every_pattern_is_gsr_and_any_routine_will_do(name):
    every = replay_of(list(pattern_chances(Gsr().table(12))))
    for routine in ("riffle strip:3 riffle cut", "overhand:0.2"):
        replayed, modelled = rifflelab.trick(
            name, [Estimate("replay", every), "gsr"], routine=routine, cards=12, trials=20_000
        ).records()
        # Two half-widths of a 95% interval for each of the two.
        allowed = sqrt(2) * (modelled["high"] - modelled["low"])
        assert replayed["value"] == pytest.approx(modelled["value"], abs=allowed)


def test_every_trick_carries_the_doubt_of_a_fit_or_a_replay():
    patterns = patterns_from("casual", 10, cards=12)
    replay = replay_of(patterns)
    for doubtful in (rifflelab.fit(patterns).estimate("clump"), Estimate("r", replay, replay)):
        for name in TRICKS:
            both = [doubtful, Estimate("fixed", doubtful.model)]
            # Counts at which the trick is neither certain nor hopeless, so that the hands matter.
            riffles = {"half-in-the-bag": 1, "new-age": 3}.get(name, 2)
            answer = rifflelab.trick(name, both, riffles=riffles, cards=12, trials=10_000)
            wide, narrow = answer.records()
            assert wide["value"] == narrow["value"]
            assert wide["high"] - wide["low"] > narrow["high"] - narrow["low"], name


@pytest.mark.parametrize("last", [0, 1, 5, 11, 63])
def test_the_search_for_nine_in_ten_finds_the_last_count_that_works(last):
    found = limit_of(lambda riffles: Interval.exact(0.9 if riffles <= last else 0.89), 0)
    assert found == Limit(last, last, last)


def test_nine_in_ten_shows_its_doubt_and_its_ends():
    def falling(riffles):
        return Interval(*(1.01 - 0.02 * riffles + shift for shift in (0, -0.04, 0.02)))

    assert limit_of(falling, 1) == Limit(5, 3, 6)
    assert limit_of(lambda _: Interval.exact(0.5), 1) == Limit(None, None, None)
    assert limit_of(lambda _: Interval.exact(1), 1) == Limit(64, 64, 64)


def test_nine_in_ten_follows_the_reference_figures_whatever_is_shown(run):
    shown = run(
        "trick",
        "premo",
        "--under",
        "gsr",
        "--under",
        "dealer",
        "--riffles",
        8,
        "--trials",
        5000,
        "--json",
    )
    assert [row["riffles"] for row in shown.json["nine_in_ten"]] == [2, 3]
    assert rifflelab.trick("new-age", routine="cut", trials=5000).limits == [Limit(6, 6, 6)]


@pytest.mark.parametrize("name", TRICKS)
def test_each_trick_prints_its_protocol_pure_chance_and_limit(run, name):
    said = run("trick", name, "--trials", 500).out
    document = run("trick", name, "--trials", 500, "--json").json
    assert document["protocol"] in said
    assert "Pure chance" in said
    assert re.search("(works|beats chance) (less than )?nine times in ten", said.splitlines()[0])
    assert list(dict.fromkeys(row["model"] for row in document["results"])) == [
        "gsr",
        "casual",
        "amateur",
    ]
    assert all(row["low"] <= row["value"] <= row["high"] for row in document["results"])
    assert document["unit"] == ("cards" if name == "guessing" else "chance")


def test_a_rule_made_for_riffles_is_not_passed_off_as_the_best_after_an_overhand():
    overhand, cut = (
        rifflelab.trick("premo", routine=text, trials=100).cautions
        for text in ("overhand", "riffle cut")
    )
    assert "might do far better" in overhand[0]
    assert not cut


def test_spectators_stand_beside_the_users_own_hands(run, enter, database):
    enter("me", patterns_from("vegas", 10, cards=12))

    def names(*under):
        return [each.name for each in shufflers_for(under, Lab(database))]

    assert names("me:replay") == ["me:replay", "casual", "amateur"]
    assert names("amateur", "me:replay") == ["amateur", "me:replay", "casual"]
    assert names("dealer") == ["dealer"]
    alone = run("trick", "gilbreath", "--trials", 100, "--json", "--under", "me:replay", "--alone")
    assert [row["model"] for row in alone.json["results"]] == ["me:replay"]


def test_a_seed_fixes_a_result_whatever_else_is_asked_and_however_many_workers(monkeypatch):
    together = rates("premo", ["gsr", "dealer"], riffles="3-5", trials=20_000, seed=5)
    monkeypatch.setattr(runner, "cores", lambda: 1)
    assert rates("premo", "dealer", riffles=4, trials=20_000, seed=5) == [together[4]]
    assert rates("premo", "dealer", riffles=4, trials=20_000, seed=6) != [together[4]]


def test_a_trick_that_never_worked_keeps_an_upper_limit():
    (row,) = rifflelab.trick("lone-card", riffles=12, trials=1000).records()
    assert (row["value"], row["low"]) == (0, 0)
    assert row["high"] == pytest.approx(1.96**2 / (1000 + 1.96**2), rel=1e-3)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("premio", {}, "Choose from: premo, premo-stage, lone-card"),
        ("premo", {"guesses": 53}, "`guesses`: it cannot be 53. Give a whole number from 1 to 52"),
        ("premo", {"guesses": 2.5}, "whole number"),
        ("premo", {"trials": 1e3}, "whole number"),
        ("premo", {"cards": 52.0}, "4 to 520 cards"),
        ("premo", {"seed": None}, "from 0 up"),
        ("lone-card", {"guesses": 2}, "has no guesses"),
        ("gilbreath", {"depth": 2}, "has no depth"),
        ("premo", {"rule": "hard"}, "has no rule"),
        ("premo-stage", {"depth": 52}, "from 0 to 51"),
        ("card-reading", {"depth": -1}, "from 0 to 51"),
        ("long-distance", {"depth": "deep"}, "binomial, uniform, or the number"),
        ("new-age", {"cards": 51}, "an even number"),
        ("premo", {"riffles": "5-3"}, "like 3, or 3-8"),
        ("premo", {"riffles": 0}, "from 1 to 64"),
        ("premo", {"riffles": np.arange(0)}, "from 1 to 64"),
        ("half-in-the-bag", {"riffles": "none"}, "from 0 to 64"),
        ("premo", {"cards": 3}, "4 to 520 cards"),
        ("premo", {"trials": 0}, "from 100 to"),
        ("premo", {"seed": -1}, "from 0 up"),
    ],
)
def test_an_impossible_request_is_refused(name, settings, message):
    with pytest.raises(rifflelab.Refusal, match=message):
        rifflelab.trick(name, **settings)


def test_the_first_sentence_says_how_many_guesses_were_allowed(run):
    out = run("trick", "premo", "--riffles", 6, "--guesses", 26, "--alone", "--trials", 500).out
    assert "Premo with 26 guesses works" in out.splitlines()[0]


def test_with_no_count_named_the_first_sentence_says_how_many_riffles_it_survives(run):
    """By the reference figures: 84% after three textbook riffles, and 99% after a dealer's."""
    out = run("trick", "premo", "--under", "gsr", "--under", "dealer", "--trials", 2000).out
    assert out.startswith(
        "With 52 cards, Premo works nine times in ten for up to 2 riffles in textbook (GSR) hands "
        "(simulated). It works nine times in ten for up to 3 riffles in a dealer's hands"
    )


def test_a_routine_that_nobody_riffles_in_names_no_hands_and_has_one_column(run):
    lead, table, *_ = run("trick", "lone-card", "--routine", "uniform", "--trials", 100).out.split(
        "\n\n"
    )
    assert lead.endswith("the lone-card trick never worked in 100 simulated performances.")
    assert table.splitlines()[1].split() == ["rounds", "chance"]


def test_the_spectators_note_says_what_its_one_share_is(run):
    out = run("trick", "premo", "--under", "casual", "--riffles", 4, "--trials", 500).out
    assert "(60% single cards)" in out
