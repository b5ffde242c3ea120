"""Other people's riffles. Wood's and Shinn's are assumed to be in drop order, with 1 on top."""

import pytest

import rifflelab


@pytest.fixture
def imported(run, real_recording):
    def import_as(who, file, *reading):
        outcome = run("import", real_recording(file), "--shuffler", who, *reading)
        assert outcome.code == 0, outcome.err

    return import_as


@pytest.fixture
def wood(imported):
    imported("wood", "wood-2022.txt", "--read", "drop-order", "--top", "1")


def bits(fit):
    return {model["name"]: model["bits"] for model in fit["models"]}


@pytest.mark.usefixtures("wood")
def test_woods_fit(run, database):
    fit = run("fit", "wood", "--json").json
    assert (fit["riffles"], fit["packets"], fit["best"]) == (100, 3309, "rhythm")
    assert fit["packet_shares"][:2] == pytest.approx([0.603, 0.290], abs=0.0005)
    assert (fit["cut"]["mean"], fit["cut"]["sd"]) == pytest.approx((23.79, 1.85), abs=0.005)
    assert bits(fit)["gsr"] == 52
    assert bits(fit)["clump"] <= 48.2
    assert bits(fit)["hands"] <= 45.9
    assert bits(fit)["rhythm"] <= 45.15
    assert all(check["passes"] for check in fit["checks"])
    assert fit["tests"]["gsr"]["rejected"]
    assert fit["tests"]["dealer"]["rejected"]

    hands = rifflelab.load("wood:hands", database=database).model
    assert hands.table(52).one_card_moves()[[0, -1], [0, -1]] == pytest.approx(
        [0.2, 0.81], abs=0.03
    )
    assert rifflelab.load("amateur").model.values == pytest.approx(hands.values, abs=0.005)


@pytest.mark.usefixtures("wood")
def test_premo_under_woods_fit_is_near_his_replay(database):
    found = rifflelab.trick("premo", ["wood", "wood:replay"], riffles=4, database=database)
    fitted, replayed = found.to_frame().value
    assert fitted == pytest.approx(replayed, abs=0.03)


@pytest.mark.usefixtures("wood")
def test_woods_bottom_card_gives_the_deck_away(run):
    said = run("compare", "wood", "wood:replay").out
    assert said.startswith("About 14 riffles (estimated) should mix 52 cards in wood's hands.")
    assert "The bottom card gives the deck away" in said


@pytest.mark.usefixtures("wood")
def test_the_advice_for_wood_mends_the_bottom_card(run):
    (advice,) = run("mix", "--under", "wood", "--riffles", 7, "--advise", "--json").json["advice"]
    before, remedy = advice["before"], advice["remedy"]
    assert advice["leak"] == "bottom card"
    assert before["worst_card_distance"] == pytest.approx(0.4, abs=0.05)
    assert remedy["worst_card_distance_high"] < 0.05
    assert remedy["lower"] < before["lower"] / 2


def test_shinns_eight_riffles_get_a_cautious_answer(run, imported):
    imported("shinn", "shinn-2017.txt", "--read", "drop-order", "--top", "1")
    fit = run("fit", "shinn", "--json").json
    assert sum(model["tied"] for model in fit["models"]) > 2
    assert fit["packet_shares_high"][0] - fit["packet_shares_low"][0] > 0.15
    assert "Record about 12 more" in fit["cautions"][0]


@pytest.mark.parametrize("cards", [40, 100])
def test_mashes_fit_far_better_than_gsr(run, imported, cards):
    imported("carrino", "carrino-2026.jsonl", "--read", "top-first", "--top", "T")
    fit = run("fit", "carrino", "--cards", cards, "--json").json
    assert bits(fit)[fit["best"]] < 0.7 * bits(fit)["gsr"] == 0.7 * cards
    assert bits(fit)[fit["best"]] < bits(fit)["hands"] - 0.5


@pytest.mark.usefixtures("wood")
def test_wood_should_let_the_top_half_fall_first(run):
    found = run("verdict", "wood", "--json").json
    assert 12 <= found["riffles"] <= 16
    assert found["low"] < found["riffles"] < found["high"]
    assert found["change"]["text"] == "let the top half fall first"
