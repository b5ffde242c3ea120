import json
import os
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
from simulated_hands import patterns_from

import rifflelab
from rifflelab.fitting.fit import fit_observations
from rifflelab.models.riffles.clump import Clump

pytestmark = pytest.mark.rough

QUICK = ("--trials", 2000, "--alone")


@pytest.fixture
def improving(enter):
    """Three sittings of 15 riffles, each neater than the last."""
    for month, hands in enumerate(["markov:0.6", "casual", "dealer"], start=1):
        enter("trainee", patterns_from(hands, 15), "--date", f"2026-0{month}-10", "--deck", hands)


def refusal(outcome):
    assert (outcome.code, outcome.out) == (1, "")
    return outcome.err


def test_trick_and_mix_give_the_promised_keys_without_making_a_database(run, database):
    tricks = run(
        "trick", "premo", "--under", "gsr", "--under", "dealer", "--riffles", "3-4", "--json"
    )
    assert [(row["model"], row["riffles"]) for row in tricks.json["results"]] == [
        ("gsr", 3),
        ("gsr", 4),
        ("dealer", 3),
        ("dealer", 4),
    ]
    assert all(row["low"] < row["value"] < row["high"] for row in tricks.json["results"])
    mixing = run("mix", "--riffles", 7, "--json").json
    assert mixing["verdicts"] == [{"model": "gsr", "at_least": 7, "enough": 7}]
    (row,) = mixing["results"]
    assert row["lower"] == row["upper"] == pytest.approx(0.334060999)
    assert row["top_stays"] == pytest.approx(row["bottom_stays"]) == pytest.approx(0.0234, abs=1e-4)
    assert not database.exists()


def test_a_bound_is_marked_and_never_called_enough(run):
    question = ("mix", "--under", "casual", "--cards", 10, "--riffles", 12, "--threshold", 0.3)
    said = run(*question).out
    assert said.startswith("No number of riffles is known to mix 10 cards")
    assert "(a bound), and it may take many more" in said
    assert "≥0.0" in said
    assert "extrapolation" in said
    asked = run(*question, "--json").json
    assert (asked["verdicts"][0]["enough"], asked["results"][0]["upper"]) == (None, None)


def test_two_people_with_the_same_riffles_compare_as_the_same(run, enter):
    for who in ("me", "twin"):
        enter(who, patterns_from("vegas", 4, cards=30))
    enter("clumpy", patterns_from("markov:0.7", 30, cards=30))
    found = run("compare", "me", "twin", "clumpy", "--json").json
    me, twin = found["habits"][:2]
    assert me["measured"]
    assert {**me, "model": "twin"} == twin
    level, ahead = found["leads_in_singles"]
    assert level["low"] < level["value"] == 0 < ahead["low"]


def test_compare_takes_a_routine(run, enter):
    enter("me", patterns_from("vegas", 5, cards=16))
    said = run("compare", "me", "gsr", "--routine", "riffle box cut").out
    assert said.startswith("After a riffle, a box, then a cut in your hands, the deck is far from")
    assert "After a riffle, a box, then a cut, the trick Premo finds" in said
    assert "Assumed, not recorded: box" in said


def test_a_cut_alone_joins_riffles_of_any_technique(run, enter):
    enter("me", patterns_from("vegas", 5), "--separated", "--technique", "table")
    assert run("add", "me", "--cut", 25).code == 0
    fit = run("fit", "me", "--json").json
    assert (fit["riffles"], fit["cut"]["count"], fit["technique"]) == (5, 1, "table")


def test_a_home_folder_that_does_not_exist_is_a_missing_file(run):
    assert "~no-such-user" in refusal(run("mix", "--under", "file:~no-such-user/x.json"))


def test_the_demo_says_that_it_is_simulated_and_leaves_nothing_behind(run, database):
    said = run("demo").out
    assert said.startswith("These 100 riffles are simulated")
    assert "(measured)" not in said
    assert "measured riffles" not in said
    assert "$ rifflelab verdict demo" in said
    assert "Let the top half fall first" in said
    assert max(len(line) for line in said.splitlines() if "±" in line[20:] and "  " in line) <= 80
    assert not database.exists()


def test_compare_repeats_itself_for_a_seed_with_or_without_the_cache(run, enter):
    enter("me", patterns_from("vegas", 12, cards=10))
    first, cached, other = (
        run("compare", "me", "vegas", "--seed", seed, "--json") for seed in "112"
    )
    assert first.out == cached.out != other.out
    assert [row["model"] for row in first.json["verdicts"]] == ["me", "vegas", "gsr", "dealer"]
    assert [row["cut_sd"] for row in first.json["dealer_premo"]] == [1, 3]
    assert "Caution: You have only 12 riffles" in first.err


def test_the_cache_follows_the_recordings_and_survives_damage(run, enter, tmp_path, monkeypatch):
    monkeypatch.setattr("rifflelab.fitting.fit.fit_observations", fit_observations)  # not the memo
    enter("me", patterns_from("vegas", 3))
    before = run("fit", "me", "--json").out
    (kept,) = (tmp_path / "cache").iterdir()
    kept.write_bytes(b"\x80\x04 damaged")
    assert run("fit", "me", "--json").out == before
    enter("me", patterns_from("vegas", 2, seed=1))
    assert run("fit", "me", "--json").json["riffles"] == 5


def test_sizes_and_techniques_are_never_pooled_silently(run, enter):
    enter("me", patterns_from("vegas", 6), "--technique", "table")
    enter("me", patterns_from("casual", 4), "--technique", "mash")
    enter("me", patterns_from("casual", 3, cards=40), "--technique", "mash")

    def riffles(*options):
        return run("fit", "me", "--json", *options).json["riffles"]

    assert "leaves out 4 mashes of 52 cards; 3 mashes of 40" in run("fit", "me").out
    assert riffles() == 6
    assert riffles("--technique", "mash") == 4
    assert riffles("--technique", "any") == 10
    assert riffles("--cards", 40) == 3
    asked = run("trick", "premo", "--under", "me", "--cards", 40, "--json", *QUICK).json
    assert "uses your 3 mashes of 40 cards" in asked["cautions"][0]


@pytest.mark.usefixtures("improving")
def test_filters_choose_recordings(run):
    def riffles(*options):
        return run("fit", "trainee", "--json", *options).json["riffles"]

    assert riffles("--since", "2026-02-10") == riffles("--since", "10 Feb 2026") == 30
    assert riffles("--until", "2026-01-10") == riffles("--deck", "CASUAL") == 15
    assert riffles("--sitting", "1,3") == 30
    assert "sitting 3: 2026-03-10" in refusal(run("fit", "trainee", "--since", "2027-01-01"))
    assert "like 2026-01-31" in refusal(run("fit", "trainee", "--since", "1/2/26"))

    then, now = run(
        *("trick", "premo", "--riffles", 4, "--json", *QUICK),
        *("--under", "trainee:until=2026-01-31", "--under", "trainee:clump:sitting=3"),
    ).json["results"]
    first, last = (rifflelab.fit(patterns_from(hands, 15)) for hands in ("markov:0.6", "dealer"))
    direct = rifflelab.trick("premo", [first, last.estimate("clump")], riffles=4, trials=2000)
    assert [{**row, "model": ""} for row in (then, now)] == [
        {**row, "model": ""} for row in direct.records()
    ]
    assert then["high"] < now["low"]

    over_time = run("fit", "trainee:since=2026-02-10", "--json").json
    assert (over_time["shuffler"], over_time["riffles"]) == ("trainee:since=2026-02-10", 30)


@pytest.mark.usefixtures("improving")
def test_history_sees_progress_and_no_tiring(run):
    history = run("history", "trainee", "--json").json
    changes = history["change_in_singles"]
    assert [sitting["riffles"] for sitting in history["sittings"]] == [15, 15, 15]
    assert changes["first_to_last"]["low"] < 0.80 - 0.41 < changes["first_to_last"]["high"]
    assert changes["per_sitting"]["value"] == pytest.approx(0.195, abs=0.04)
    assert changes["per_ten_riffles"]["low"] < 0 < changes["per_ten_riffles"]["high"]
    assert "last sitting was neater than the first" in run("history", "trainee").out


def test_history_sees_tiring_and_none_in_identical_riffles(run, enter):
    neatness = enumerate(np.linspace(1.5, -0.5, 20))
    enter("tired", [patterns_from(Clump(neatness=at), 1, seed=seed)[0] for seed, at in neatness])
    enter("machine", ["TTB" * 4] * 20)
    assert "tire and grow clumpier" in run("history", "tired").out
    assert "no clear tiring" in run("history", "machine").out


def test_rank_shows_ties_and_keeps_neatness_apart_from_leaks(run, enter):
    enter("clumpy", patterns_from("markov:0.6", 20, cards=20))
    enter("neat", patterns_from("dealer", 20, cards=20))
    enter(
        "stuck",
        patterns_from(Clump(neatness=1.44, from_2=1.4, bottom_first=4), 20, 20, 1),
    )
    rows = {row["shuffler"]: row for row in run("rank", "--json").json["shufflers"]}
    assert {name: row["places"] for name, row in rows.items()} == {
        "neat": [1, 2],
        "stuck": [1, 2],
        "clumpy": [3, 3],
    }
    assert rows["stuck"]["mixing"]["leak"] == "bottom card"
    assert "tie as closest" in run("rank", "neat", "stuck").out


def test_rank_sets_the_dealer_below_the_class(run, enter):
    enter("me", patterns_from("gsr", 5, cards=12))
    dealer = run("rank", "--json").json["dealer_mixing"]
    mixed = run("mix", "--under", "dealer", "--cards", 12, "--riffles", dealer["riffles"], "--json")
    assert dealer["lower"] == mixed.json["results"][0]["lower"]
    assert ["-", "dealer", "-", "80", "18"] in [
        row.split()[:5] for row in run("rank").out.split("\n")
    ]


def test_a_replay_serves_tricks_but_not_mixing(run, enter):
    enter("few", patterns_from("dealer", 4))
    enter("me", patterns_from("dealer", 100))
    replayed = run("trick", "premo", "--under", "me:replay", "--riffles", 4, "--json")
    row = replayed.json["results"][0]
    assert row["low"] < 0.736 < row["high"] < row["low"] + 0.1
    assert "reaches far fewer orders" in refusal(run("mix", "--under", "me:replay"))
    assert "cannot shuffle 40" in refusal(
        run("trick", "premo", "--under", "me:replay", "--cards", 40)
    )
    assert "Record about 6 more" in refusal(run("trick", "premo", "--under", "few:replay"))


def test_built_in_names_win_with_a_warning_and_at_means_the_shuffler(run, enter):
    enter("Dealer", patterns_from("markov:0.7", 20))
    asked = run(
        *("trick", "premo", "--under", "DEALER", "--under", "@dealer", "--riffles", 4, "--json"),
        *QUICK,
    )
    built_in, shuffler = asked.json["results"]
    assert shuffler["high"] < 0.4 < 0.7 < built_in["value"]
    assert "write @DEALER" in asked.err


def test_fit_saves_a_model_that_trick_reads(run, enter, tmp_path):
    enter("me", patterns_from("vegas", 10))
    assert run("fit", "me", "--save", tmp_path / "me.json").code == 0
    stored, saved = run(
        *("trick", "premo", "--riffles", 4, "--json", *QUICK),
        *("--under", "me", "--under", f"file:{tmp_path / 'me.json'}"),
    ).json["results"]
    assert {**stored, "model": ""} == {**saved, "model": ""}


def test_a_name_stays_text(run, enter):
    name = "[red]me[b] {0}"
    enter(name, patterns_from("vegas", 2))
    assert f"of {name}'s packets" in run("fit", name, "--check").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["trick", "premo", "--under", "nobody"], "no model or shuffler called 'nobody'"),
        (["trick", "premo", "--under", "clump"], "Write WHO:clump"),
        (["trick", "premo", "--under", "me:elbows"], "cannot read 'elbows'"),
        (["trick", "premo", "--under", "file:missing.json"], "Cannot read missing.json"),
        (["mix", "--riffles", "many"], "like 3, or 3-8"),
        (["mix", "--cards", "1000"], "4 to 520"),
        (["fit", "me", "--technique", "wash"], "not one of: table"),
        (["fit", "nobody"], "nobody"),
    ],
)
def test_a_refusal_is_one_message_and_no_output(run, enter, arguments, message):
    enter("me", ["TBBT"])
    assert message in refusal(run(*arguments))


def test_a_terminal_gets_a_progress_bar_and_json_stays_clean():
    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    command = ["trick", "premo", "--riffles", "3", "--json"]
    with subprocess.Popen(
        [sys.executable, "-c", "from rifflelab.cli.main import main; main()", *command],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm"},
    ) as running:
        os.close(terminal)
        shown = b""
        # Left unread, the terminal fills up and the command waits for ever.
        with suppress(OSError):  # how Linux says that the command has closed it
            while more := os.read(screen, 10_000):
                shown += more
        printed, _ = running.communicate()
    os.close(screen)
    assert running.returncode == 0
    assert json.loads(printed)["trick"] == "premo"
    assert b"Starting" in shown
