import re
import signal

import pytest
from simulated_hands import patterns_from

import rifflelab
from rifflelab.comparison.mixing.exact.formulas import gsr_law
from rifflelab.comparison.proof.search import Goal
from rifflelab.workflows.context.progress import Progress

pytestmark = pytest.mark.rough

SMALL = ("--cards", 12)


def proof_in(document):
    return document["verdicts"][0]["proof"]


def said(outcome):
    assert outcome.code == 0, outcome.err
    return " ".join(outcome.out.split())


@pytest.mark.rough(False)
def test_gsr_in_disguise_gets_its_exact_verdict_and_true_brackets(run):
    document = run("mix", "--under", "markov:0.5", "--work", 2, "--json").json
    verdict = document["verdicts"][0]
    assert (verdict["at_least"], verdict["enough"]) == (7, 7)
    assert [result["riffles"] for result in document["results"]] == [6, 7, 8]
    for result in document["results"]:
        exact = gsr_law(52, result["riffles"]).distance
        assert exact - 0.03 < result["lower"] < exact < result["upper"] < exact + 0.06
        assert result["kind"] == "bound"


def test_the_verdict_is_a_sentence_that_still_names_the_leak(run):
    text = said(run("mix", "--under", "amateur", *SMALL, "--work", 1))
    assert re.search(
        r"\d riffles are too few, and \d is enough \(distance between 0\.\d+ and 0\.\d+\)", text
    )
    assert "That holds for the model" in text
    assert "It is one card that takes so long" in text
    assert "the bottom card is still in place" in text


def test_the_sentence_and_the_table_give_one_bracket(run):
    text = said(run("mix", "--under", "vegas", "--cards", 20, "--riffles", "3-9", "--work", 0.05))
    count, low, high = re.search(
        r"(\d) is enough \(distance between (\S+) and (\S+)\)", text
    ).groups()
    assert float(low) > 0
    assert f" {count} ≥{low}, ≤{high} " in text


def test_an_open_verdict_says_so_and_names_a_budget(run):
    text = said(run("mix", "--under", "dealer", "--work", 0.5))
    assert "6 riffles are too few, and no count is yet proved enough. Whether 7 is" in text
    assert re.search(r"may settle it\. Give --budget \d+|even a day's work", text)


def test_a_fit_gets_verdicts_for_its_extremes_and_compare_shows_the_bracket(run, enter):
    enter("me", patterns_from("markov:0.75", 6, cards=12))
    before = run("compare", "me", "gsr", "--json").json
    proved = run("mix", "--under", "me", "--work", 3, "--json").json
    verdict, (best, worst) = proved["verdicts"][0], proof_in(proved)["extremes"]
    assert best["at_least"] <= verdict["at_least"] <= worst["at_least"]
    assert best["at_least"] < worst["at_least"]
    text = said(run("mix", "--under", "me", "--budget", 0))
    assert "That holds for the fitted model" in text
    assert "and worse ones, which need" in text
    after = run("compare", "me", "gsr", "--json").json
    assert before["verdicts"][0]["enough"] is None
    assert after["verdicts"][0]["enough"] == verdict["enough"] >= verdict["at_least"]
    assert run("mix", "--under", "me", "--json").json["verdicts"][0]["enough"] == verdict["enough"]


def test_a_later_run_goes_on_from_the_cache_but_not_for_another_model_or_seed(run):
    def work(model, *options):
        return proof_in(run("mix", "--under", model, *SMALL, "--json", *options).json)["work"]

    first = work("vegas", "--work", 0.5)
    assert work("vegas", "--budget", 0) == first >= 0.5
    # What little they have is the count's own.
    assert max(work("casual", "--budget", 0), work("vegas", "--budget", 0, "--seed", 1)) < 0.1
    assert work("vegas", "--work", 0.1) < first == work("vegas", "--budget", 0)


def test_a_fresh_run_at_other_counts_keeps_the_cached_verdict():
    def verdict(**options):
        return rifflelab.mix("vegas", cards=10, **options).verdicts[0]

    settled = verdict(work=0.5)
    verdict(work=0.7, threshold=0.05)
    assert verdict(budget=0) == settled
    assert settled.enough == settled.at_least


def test_ctrl_c_prints_the_brackets_so_far_and_keeps_them(run, monkeypatch):
    add, usual = Goal.add, signal.getsignal(signal.SIGINT)

    def add_until_interrupted(goal, *batch):
        add(goal, *batch)
        if goal.proof.verdict(0.5).enough and signal.getsignal(signal.SIGINT) is not usual:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Goal, "add", add_until_interrupted)
    asked = ("mix", "--under", "vegas", *SMALL, "--json", "--budget")
    stopped = proof_in(run(*asked, 100_000).json)
    assert stopped["stopped"]
    assert stopped["enough"]
    assert proof_in(run(*asked, 0).json)["brackets"] == stopped["brackets"]
    assert signal.getsignal(signal.SIGINT) is usual


def test_progress_is_told_each_bracket_as_numbers(monkeypatch):
    told = []
    monkeypatch.setattr(Progress, "bracket", lambda _, *bracket: told.append(bracket))
    answer = rifflelab.mix("markov:0.5", cards=12, work=1.5)
    assert len(told) == 2
    for riffles, lower, upper in told:
        assert riffles == answer.verdicts[0].at_least
        assert 0 < lower < upper <= 1
    (mixing,) = (each for each in answer.results[0].mixings if each.count == riffles)
    assert (lower, upper) == pytest.approx((mixing.lower, mixing.upper), abs=0.01)


def test_a_routine_is_bounded_by_its_riffles_in_a_row():
    def answer(routine):
        return rifflelab.mix("vegas", cards=12, routine=routine, work=0.5)

    long, short = answer("cut riffle*7 strip"), answer("poker-room")
    assert long.results[0].mixings[0].upper < 0.2
    assert (long.verdicts[0].enough, short.verdicts[0].enough) == (1, None)


@pytest.mark.parametrize("threshold", [0.9, 0.25, 0.01])
def test_the_threshold_moves_an_exact_verdict(run, threshold):
    text = said(run("mix", "--prove", "--threshold", threshold))
    needed = next(count for count in range(1, 20) if gsr_law(52, count).distance <= threshold)
    assert f"need {needed} riffles (exact). Mixed here means a distance of {threshold}" in text
    assert "A proof had nothing to add" in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            ("--prove", "--cards", 129),
            "up to 128 cards, not 129. Give fewer --cards, or leave out --prove",
        ),
        (("--budget", -1), "In --budget: it cannot be -1.0"),
        (("--work", "nan"), "In --work: it cannot be nan"),
        (("--budget", 1, "--work", 1), "not both"),
        (("--threshold", 50), "In --threshold: it cannot be 50.0"),
        (("--threshold", "nan"), "In --threshold: it cannot be nan"),
    ],
)
def test_refusals_name_the_cause(run, options, message):
    outcome = run("mix", "--under", "dealer", *options)
    assert (outcome.code, outcome.out) == (1, "")
    assert message in outcome.err
