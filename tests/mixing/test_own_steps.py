"""Routines, verdicts and model files for someone who recorded more than riffles."""

import json
from functools import cache

import numpy as np
import pytest
from other_shuffles import recorded
from riffle_samples import accepted, patterns, refused

import rifflelab
from rifflelab.models.options import ShuffleOptions
from rifflelab.models.packets.table import PacketTable
from rifflelab.workflows.analysis.mixing.shoe import ProcedureQuestion

pytestmark = pytest.mark.rough

CARDS = 16
OVERHANDS = [[1, 5, 4, 6], [2, 7, 7], [1, 3, 6, 2, 4], [1, 9, 6], [2, 4, 5, 5], [1, 6, 3, 6]]
CUTS = [3, 4, 4, 5, 3]


@cache
def fit_of(count):
    seen = recorded("ragged", count, np.random.default_rng(0))
    return rifflelab.fit_packets([one.packets for one in seen], name="me")


@pytest.fixture
def overhander(database):
    rifflelab.add("me", OVERHANDS, shuffle="overhand", database=database)


@pytest.fixture
def riffler(enter):
    enter("me", patterns(12, CARDS))


def words(outcome):
    return " ".join(accepted(outcome).split())


def chance_of_a_pair(run, routine, under="me"):
    asked = ("pair", "--start", "sorted", "--under", under, "--routine", routine, "--trials", 2000)
    return run("deal", *asked, "--cards", 52, "--json").json


def test_fit_gives_the_measured_packets_and_ranks_the_laws(run, overhander, tmp_path):
    found = run("fit", "me", "--shuffle", "overhand", "--json", "--plot", tmp_path / "p.svg").json
    assert (found["shuffles"], found["packets_mean"]) == (6, pytest.approx(23 / 6))
    assert found["packets_mean_low"] < 23 / 6 < found["packets_mean_high"]
    assert (found["first_packet"], found["last_packet"]) == pytest.approx((8 / 6, 34 / 6))
    assert [model["name"] for model in found["models"]] == ["own", "assumed"]
    assert found["models"][1]["bits"] == pytest.approx(CARDS - 1, abs=0.001)
    assert "Where the deck broke" in (tmp_path / "p.svg").read_text(encoding="utf-8")
    assert run("fit", "me", "--json").json == found


def test_a_packet_out_of_turn_is_kept_and_allowed_for(run, overhander):
    order = [*range(14, 17), *range(3, 8), 1, 2, *range(8, 14)]
    accepted(run("add", "me", *order, "--start", "numbered", "--shuffle", "overhand"))
    found = run("fit", "me", "--json").json
    assert (found["shuffles"], found["out_of_turn"]) == (7, 1)
    assert found["law"]["stray"] > 0


def test_intervals_are_wider_from_5_recordings_than_from_50():
    def widths(fit):
        [row] = rifflelab.trick("lone-card", fit, routine="overhand*2", trials=4000).records()
        [dealt] = rifflelab.deal(
            "flush or better", fit, routine="overhand*3", trials=20_000
        ).records()
        return [each["high"] - each["low"] for each in (row, dealt)]

    assert all(np.greater(widths(fit_of(5)), widths(fit_of(50))))


def test_a_routine_follows_the_law_that_was_fitted():
    fit = rifflelab.fit_packets(OVERHANDS)
    moves = PacketTable(fit.findings.laws[0], CARDS).one_card_moves()
    [row] = rifflelab.mix(fit, routine="overhand*2").records()
    assert row["top_stays"] == pytest.approx((moves @ moves)[0, 0])
    assert row["top_stays_low"] < row["top_stays"] < row["top_stays_high"]


def test_an_answer_says_which_steps_are_theirs(run, riffler, overhander, database):
    rifflelab.add("me", CUTS, shuffle="cut", database=database)
    routine = "riffle overhand strip cut cut:uniform"
    found = chance_of_a_pair(run, routine)
    own, assumed = ["riffle", "overhand", "cut"], ["strip", "cut:uniform"]
    assert found["steps"] == [{"model": "me", "own": own, "assumed": assumed}]
    assert "Your own, as recorded: overhand (from 6), cut (from 5)." in found["notes"]
    assert any("your overhand at 16" in caution for caution in found["cautions"])


def test_settings_and_unrecorded_steps_are_as_before(run, riffler, database):
    routines = ["riffle overhand:0.5 cut:binomial", "riffle box strip:6", "riffle overhand cut"]
    before = [chance_of_a_pair(run, routine)["results"] for routine in routines]
    riffles = run("fit", "me", "--json").json
    rifflelab.add("me", OVERHANDS * 2, shuffle=["overhand"] * 6 + ["strip"] * 6, database=database)
    rifflelab.add("me", CUTS, shuffle="cut", database=database)
    after = [chance_of_a_pair(run, routine)["results"] for routine in routines]
    assert [one == other for one, other in zip(before, after, strict=True)] == [True, True, False]
    assert run("fit", "me", "--json").json == riffles


def test_a_model_file_carries_the_laws(run, riffler, database, tmp_path):
    path = tmp_path / "me.json"
    accepted(run("fit", "me", "--save", path))
    assert json.loads(path.read_text())["version"] == 1
    rifflelab.add("me", OVERHANDS, shuffle="overhand", database=database)
    accepted(run("fit", "me", "--save", path))
    assert json.loads(path.read_text())["version"] == 2
    [stored], [saved] = (
        chance_of_a_pair(run, "riffle overhand", under)["results"]
        for under in ("me", f"file:{path}")
    )
    assert saved | {"model": "me"} == stored


@pytest.mark.parametrize(
    ("old", "new"), [('"overhand": {', '"wash": {'), ('"stray": 0.0', '"stray": 7.0')]
)
def test_a_spoilt_law_in_a_model_file_is_refused(run, overhander, tmp_path, old, new):
    accepted(run("fit", "me", "--save", path := tmp_path / "me.json"))
    path.write_text(path.read_text().replace(old, new))
    assert "me.json" in refused(run("verdict", f"file:{path}"))


def test_someone_who_only_overhands_gets_a_verdict_and_a_better_way(run, overhander, database):
    first, _, change = accepted(run("verdict", "me")).splitlines()[:3]
    assert first.startswith("Do not count on overhand shuffles to mix 16 cards in your hands.")
    assert "(a bound), and it may take far more" in first
    assert change.startswith("Riffle instead")
    found = run("verdict", "me", "--json").json
    assert (found["riffles"], found["enough"], found["standing"]) == (None, None, "bound")
    assert found.keys() >= run("verdict", "gsr", "--json").json.keys()
    assert rifflelab.verdict("me", database=database).text.startswith(first)
    assert "textbook's are assumed" in words(run("mix", "--under", "me", "--riffles", 3))


def test_mix_and_compare_are_about_the_overhand_of_someone_who_never_riffles(run, overhander):
    def routines(*asked, **options):
        question = ProcedureQuestion.asked(ShuffleOptions(**options), [])
        return [str(each.unit) for each in question.put_to(asked).procedures]

    me = rifflelab.fit_packets(OVERHANDS).estimate()
    assert routines(me) == ["overhand"]
    assert routines(me, rifflelab.load("gsr")) == ["riffle"]
    assert routines(me, shuffle="riffle") == routines(me, riffles=3) == ["riffle"]
    assert run("compare", "me", "--json").json["shuffle"] == "overhand"
    assert "give --shuffle" not in refused(run("fit-class", "me"))


def test_a_riffler_is_judged_on_riffles_unless_they_ask(run, riffler, overhander):
    assert run("verdict", "me", "--json").json["riffles"] > 0
    assert run("verdict", "me", "--shuffle", "overhand", "--json").json["recorded"] == 6
    assert "No number of cuts" in words(run("verdict", "gsr", "--shuffle", "cut", "--cards", CARDS))


def test_people_and_sittings_are_set_side_by_side(run, overhander, database, tmp_path):
    fine = [[1, 2, 1, 3, 2, 2, 1, 4], [2, 1, 2, 2, 1, 3, 2, 1, 2], [1, 1, 2, 3, 2, 2, 3, 2]]
    rifflelab.add("ann", fine, shuffle="overhand", database=database, date="2026-01-01")
    for asked in (["rank"], ["compare", "me", "ann"]):
        rows = run(*asked, "--shuffle", "overhand", "--json").json["shufflers"]
        assert [(row["shuffler"], row["shuffles"]) for row in rows] == [("ann", 3), ("me", 6)]
    [sitting] = run("history", "ann", "--json").json["sittings"]
    assert (sitting["date"], sitting["packets_mean"]) == ("2026-01-01", pytest.approx(25 / 3))
    accepted(run("report", "me", "-o", tmp_path / "me.html"))
    assert "Riffle instead" in (tmp_path / "me.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("asked", "mend"),
    [
        ("fit me --shuffle wash", "audit me --shuffle wash"),
        ("fit me --shuffle riffle", "fit me --shuffle overhand"),
        ("fit me --shuffle strip", "record me --shuffle strip"),
        ("mix --shuffle wash", "audit"),
        ("mix --shuffle overhand --routine riffle", "--shuffle"),
        ("rank --shuffle overhand --weekly", "--weekly"),
    ],
)
def test_a_question_that_has_no_answer_points_to_one_that_has(run, overhander, asked, mend):
    assert mend in " ".join(refused(run(*asked.split())).split())


def test_a_filter_never_gives_a_riffler_the_textbooks_riffle(run, riffler, overhander):
    for asked in (["trick", "premo", "--under", "me"], ["verdict", "me"]):
        assert "passes the filters" in refused(run(*asked, "--technique", "mash"))


def test_a_question_about_riffles_fits_no_other_law(run, riffler, overhander, monkeypatch):
    monkeypatch.delattr("rifflelab.workflows.analysis.packets.fit.fit_packets")
    assert chance_of_a_pair(run, "riffle cut")["steps"][0]["own"] == ["riffle"]


def test_a_simulated_step_is_said_to_be_so_in_a_ranking(run, riffler, database):
    rifflelab.add("me", CUTS, shuffle="cut", simulated=True, database=database)
    cautions = run("rank", "--routine", "riffle cut", "--json").json["cautions"]
    assert "Your cuts are simulated, not measured." in cautions
