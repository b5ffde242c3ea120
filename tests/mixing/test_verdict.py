"""The verdict: its count, its fault and its change, and that other answers agree with it."""

from dataclasses import replace
from math import ceil

import numpy as np
import pytest
from simulated_hands import storable_from, table_of

import rifflelab
from rifflelab.comparison.engine.runner import Stream
from rifflelab.comparison.mixing.exact.formulas import gsr_law
from rifflelab.comparison.mixing.exact.order_law import enumerated_law
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.comparison.proof.midpoint import Midpoint
from rifflelab.comparison.verdict.deck import DeckSearch
from rifflelab.comparison.verdict.needed import Certainty, LimitedBy, RifflesNeeded
from rifflelab.comparison.verdict.remedies import PARTED, Remedy, changed
from rifflelab.comparison.verdict.rough import rough_count
from rifflelab.models.estimate import Estimate
from rifflelab.models.riffles.hands import Hands
from rifflelab.models.riffles.markov import Markov
from rifflelab.models.routines.routine import ONE_RIFFLE
from rifflelab.report.analysis.needed import count_cell, count_sentence
from rifflelab.report.analysis.verdict import verdict_lines
from rifflelab.workflows.analysis.verdict import ask_verdict
from rifflelab.workflows.context.lab import Lab

pytestmark = pytest.mark.rough

CARDS = 16
STICKY_BOTTOM, STICKY_TOP = Hands(bottom_first=2.2), Hands(finish_top=3.0)
CLUMPY = Hands(neatness=-1.6, neatness_spread=-3)
COUNT_KEYS = ("riffles", "low", "high", "standing", "limited_by")


def worst_card_after(table, riffles):
    landing = np.linalg.matrix_power(table.one_card_moves(), riffles)
    return np.abs(landing - 1 / table.cards).sum(axis=1).max() / 2


def test_the_textbook_needs_seven_by_either_test(run):
    found = run("verdict", "gsr", "--json").json
    assert [found[key] for key in COUNT_KEYS] == [7, 7, 7, "proved", "deck"]
    assert found["change"] is None
    assert ceil(rough_count(table_of("gsr")).card) == 7


def test_a_casual_shuffler_needs_seven(run):
    found = run("verdict", "casual", "--json").json
    assert [found[key] for key in COUNT_KEYS] == [7, 7, 7, "proved", "card"]


def test_the_amateur_is_held_back_by_one_card(run):
    found = run("verdict", "amateur", "--json").json
    assert (found["riffles"], found["limited_by"]) == (14, "card")
    assert (
        worst_card_after(table_of("amateur"), 13) > 0.1 >= worst_card_after(table_of("amateur"), 14)
    )
    assert found["change"]["text"] == "let the top half fall first"
    assert found["change"]["riffles"] in (6, 7)
    count, fault, change = run("verdict", "amateur").out.splitlines()[:3]
    assert count.startswith("About 14 riffles (estimated)")
    assert fault.startswith("The bottom card gives the deck away: it stays put in 80%")
    assert change.startswith("Let the top half fall first")


@pytest.mark.parametrize("model", [Markov.staying(0.2), Markov.staying(0.75), STICKY_BOTTOM])
def test_a_six_card_count_is_the_first_that_passes_both_tests_by_enumeration(model):
    table = model.table(6)
    first = next(
        riffles
        for riffles in range(1, 64)
        if worst_card_after(table, riffles) <= 0.1
        and enumerated_law(ONE_RIFFLE.shuffle(model, 6), riffles).distance <= 0.5
    )
    found = rifflelab.verdict(model, cards=6)
    assert (found.riffles, found.low, found.high, found.standing) == (first, first, first, "proved")


def first_quotable(model, cards, riffles):
    search = DeckSearch(MixingStudy(Estimate("hands", model), cards, Stream(0)), work=5)
    return next(each for each in search.midpoints_after(riffles) if each.is_quotable)


@pytest.mark.parametrize("model", [Markov.staying(0.25), Markov.staying(0.7), STICKY_BOTTOM])
def test_an_estimate_is_near_the_enumerated_distance(model):
    exact = enumerated_law(ONE_RIFFLE.shuffle(model, 6), 3).distance
    assert first_quotable(model, 6, 3).value == pytest.approx(exact, abs=0.05)


def test_an_estimate_is_near_the_formula_for_a_whole_deck():
    estimate = first_quotable(Hands(), 52, 7)  # the textbook riffle, but not known to be
    assert estimate.value == pytest.approx(gsr_law(52, 7).distance, abs=0.05)


@pytest.mark.parametrize(
    ("value", "error", "noise", "ceiling", "is_under"),
    [
        (0.40, 0.02, 1.0, 0.55, True),
        (0.60, 0.02, 1.0, 0.70, False),
        (0.48, 0.005, 0.5, 0.53, None),
        (0.30, 0.02, 4.0, 0.60, None),
        (0.70, 0.02, 4.0, 0.90, None),
        (0.30, 0.10, 4.0, 0.40, True),
    ],
)
def test_a_close_or_noisy_estimate_decides_nothing(value, error, noise, ceiling, is_under):
    assert Midpoint(value, error, noise, ceiling, 0.03).is_under(0.5) is is_under


@pytest.mark.parametrize(
    ("model", "fault", "change"),
    [
        (STICKY_BOTTOM, "The bottom card gives", "let the top half fall first"),
        (STICKY_TOP, "The top card gives", "let the bottom half fall last"),
        (CLUMPY, "Clumping gives", "let fewer cards fall at a time"),
        (Markov.staying(0.02), "Too neat a weave gives", "weave less neatly"),
        (Hands(cut_centre=1.8), "An uneven cut gives", "cut nearer the middle"),
    ],
)
@pytest.mark.rough(False)
def test_each_fault_is_named_with_the_change_that_mends_it(model, fault, change, monkeypatch):
    monkeypatch.setattr("rifflelab.comparison.verdict.count.WORK_FOR_A_MODEL", 0.5)
    found = rifflelab.verdict(model, cards=CARDS)
    assert found.text.splitlines()[1].startswith(fault)
    assert found.change.text == change
    assert found.change.riffles < (found.enough or 99)


def test_a_change_does_to_the_riffle_what_its_words_say():
    def after(model, remedy):
        return changed(model.table(CARDS), [remedy])

    assert after(STICKY_BOTTOM, Remedy.TOP_FIRST).one_card_moves()[-1, -1] == pytest.approx(
        0.1, abs=1e-3
    )
    assert after(STICKY_TOP, Remedy.BOTTOM_LAST).one_card_moves()[0, 0] < 0.4
    assert after(Hands(cut_centre=1.8), Remedy.EVEN_CUT).cut_mean_and_sd() == pytest.approx(
        (8, 1), abs=1e-3
    )
    assert after(CLUMPY, Remedy.NEATER).parted_share() == pytest.approx(PARTED, abs=0.02)
    wildly_cut = Markov.staying(0.85)  # so that no weave could part three pairs in five
    assert 0.3 < after(wildly_cut, Remedy.NEATER).parted_share() < PARTED
    for remedy in Remedy:
        assert changed(STICKY_TOP.table(6), [remedy]).outcomes()[1].sum() == pytest.approx(1)


@pytest.mark.rough(False)
def test_a_range_holds_the_true_count_and_narrows_with_more_riffles():
    truth = rifflelab.verdict(STICKY_BOTTOM, cards=CARDS).riffles
    few, many = (
        rifflelab.verdict(rifflelab.fit(storable_from(STICKY_BOTTOM, riffles, CARDS)))
        for riffles in (9, 400)
    )
    assert few.low < many.low <= truth <= many.high < (few.high or 99)
    assert (few.standing, many.standing) == ("estimated", "estimated")


@pytest.mark.parametrize(("stayed", "riffles"), [(8, 9), (16, 20)])
def test_a_sticky_card_is_not_hidden_by_a_simpler_model(stayed, riffles):
    drawn = storable_from("gsr", 100, CARDS)
    ending = {half: [each for each in drawn if each.endswith(half)] for half in "BT"}
    fit = rifflelab.fit(ending["B"][:stayed] + ending["T"][: riffles - stayed])
    assert rifflelab.verdict(fit).change.text == "let the top half fall first"


def test_a_habit_that_is_better_than_the_textbooks_is_never_the_fault():
    tight_cut = Hands(cut_spread=-1.0, neatness=1.5)
    assert tight_cut.table(CARDS).cut_mean_and_sd()[1] < 2
    assert "cut" not in rifflelab.verdict(tight_cut, cards=CARDS).text


def test_a_shuffler_called_dealer_is_not_taken_for_the_model(run, enter):
    enter("dealer", storable_from("markov:0.6", 12, 8))
    own, *_, model = run("compare", "@dealer", "gsr", "--json").json["habits"]
    assert (own["measured"], model["measured"]) == (True, False)
    assert "in @dealer's hands" in run("verdict", "@dealer").out


def test_one_figure_says_how_many_more_to_record(run, enter):
    enter("me", storable_from(STICKY_BOTTOM, 9, CARDS))
    said = run("verdict", "me").out
    assert said.count("Record about") == 1
    assert "Record about 27 more" in said
    assert "in your hands" in said.splitlines()[0]


@pytest.mark.parametrize("riffles", [0, 4])
def test_cuts_or_too_few_riffles_give_no_count(run, enter, database, riffles):
    rifflelab.add("me", cut=[7, 8, 9], cards=CARDS, database=database)
    if riffles:
        enter("me", storable_from("gsr", riffles, CARDS))
    found = run("verdict", "me", "--json").json
    assert [found[key] for key in (*COUNT_KEYS, "change")] == [None] * 6
    assert run("verdict", "me").out.startswith("No count yet.")
    assert run("compare", "me").out.startswith("No count yet.")
    assert run("mix", "--under", "me").out.startswith("Too few riffles are recorded")
    assert rifflelab.verdict("me", database=database).riffles is None


def test_past_the_annealers_reach_there_is_a_guess_and_no_count_is_called_enough(run):
    found = run("verdict", "casual", "--cards", 130, "--json").json
    assert (found["standing"], found["high"], found["enough"]) == ("bound", None, None)
    assert found["guess"] > found["riffles"]
    first = run("verdict", "casual", "--cards", 130).out.splitlines()[0]
    assert "(a rough guess)" in first
    assert f"No count is known to be enough, and even {found['riffles'] - 1} are too few" in first


def test_a_bare_bound_cannot_be_read_as_enough():
    needed = RifflesNeeded(65, None, 18, None, Certainty.BOUND, LimitedBy.DECK)
    assert count_sentence(needed, 52, "in your hands", "mash") == (
        "No count of mashes is known to mix 52 cards in your hands: even 17 are too few (a bound)."
    )


def test_a_bound_beside_a_guess_allows_for_how_little_was_recorded():
    needed = RifflesNeeded(23, None, 9, None, Certainty.BOUND, LimitedBy.CARD, guess=25)
    assert "even 8 are too few (a bound)" in count_sentence(needed, 52, "in your hands", "riffle")
    assert count_cell(needed) == "23 to 25? (9+)"
    assert count_cell(replace(needed, guess=None)) == ">8"


def test_a_shuffler_called_gsr_is_not_taken_for_the_textbook(run, enter):
    enter("gsr", storable_from("gsr", 8, 16))
    theirs, textbooks = (run("verdict", who, "--cards", 16).out for who in ("@gsr", "gsr"))
    assert "The textbook needs" in theirs
    assert "The textbook needs" not in textbooks
    assert "Real hands are measured against these" not in theirs
    assert "Real hands are measured against these" in textbooks


def test_nobody_is_told_to_keep_to_a_count_that_is_only_a_bound():
    needed = RifflesNeeded(9, None, 9, None, Certainty.BOUND, LimitedBy.DECK, guess=11)
    answer = replace(ask_verdict("gsr", Lab(cards=6)), needed=needed)
    assert verdict_lines(answer).endswith("would save much. Shuffle well past that.")


def test_the_present_way_of_shuffling_is_judged_and_the_verdict_says_so(run, database):
    for model, date in (
        (Hands(bottom_first=4.0), "2026-05-01"),
        (Hands(bottom_first=-2), "2026-05-08"),
    ):
        rifflelab.add(
            "me", storable_from(model, 20, CARDS), cards=CARDS, database=database, date=date
        )
    found = run("verdict", "me", "--json").json
    assert (found["sittings"], found["recorded"]) == ([2], 20)
    assert found["riffles"] == run("verdict", "me:sitting=2", "--json").json["riffles"]
    assert found["riffles"] < run("verdict", "me", "--sitting", 1, "--json").json["riffles"]
    said = run("verdict", "me").out
    assert "as you shuffle now" in said.splitlines()[0]
    assert "clearly changed at sitting 2 (2026-05-08)" in said


def test_every_answer_quotes_the_same_count(run, enter, database, tmp_path):
    enter("me", storable_from(STICKY_BOTTOM, 60, CARDS))
    found, lines = run("verdict", "me", "--json").json, run("verdict", "me").out.splitlines()
    count = f"About {found['riffles']} riffles (estimated)"
    assert lines[0].startswith(count)
    assert run("mix", "--under", "me").out.startswith(count)
    points = run("report", "me", "-o", tmp_path / "me.html", "--json").json["verdict"]
    assert [point["answer"] for point in points] == [
        f"{count}.",
        "The bottom card stays on the bottom.",
        "Let the top half fall first.",
    ]
    from_python = rifflelab.verdict("me", database=database)
    assert [getattr(from_python, key) for key in COUNT_KEYS] == [found[key] for key in COUNT_KEYS]
    assert from_python.change._asdict() == found["change"]
    assert from_python.to_frame().riffles.item() == found["riffles"]

    compared = run("compare", "me").out.splitlines()
    assert compared[0].startswith(f"{lines[0]} A dealer needs")
    assert compared[1:3] == lines[1:3]
    assert len(compared) <= 24
    assert ":markov" not in "".join(compared)
    assert ":markov" in run("compare", "me", "--full").out


def test_a_second_asking_does_no_counting(run, monkeypatch):
    first = run("verdict", "markov:0.85", "--cards", 6).out
    monkeypatch.delattr("rifflelab.workflows.analysis.needed.count_needed")
    monkeypatch.delattr("rifflelab.workflows.analysis.verdict.diagnose")
    assert run("verdict", "markov:0.85", "--cards", 6).out == first


def test_a_proof_settles_a_count_that_was_open(run, monkeypatch):
    monkeypatch.setattr("rifflelab.comparison.verdict.count.WORK_FOR_A_MODEL", 0.0)
    hands = ("markov:0.45", "--cards", 10)
    assert run("verdict", *hands, "--json").json["high"] is None
    run("mix", "--under", *hands, "--work", 1)
    assert run("verdict", *hands, "--json").json["standing"] == "proved"


@pytest.mark.parametrize(
    ("who", "words"), [("nobody", "no model or shuffler called"), ("me:replay", "a replay repeats")]
)
def test_what_has_no_verdict_is_refused(run, enter, who, words):
    enter("me", storable_from("gsr", 30, 8))
    outcome = run("verdict", who)
    assert outcome.code == 1
    assert words in outcome.err


def test_python_takes_one_pair_of_hands():
    with pytest.raises(rifflelab.Refusal, match="one pair of hands"):
        rifflelab.verdict(["gsr", "dealer"])
