import json

import numpy as np
import pytest
from simulated_hands import patterns_from

import rifflelab
from rifflelab.fitting import features
from rifflelab.fitting.fit import fit_observations
from rifflelab.models.pattern import cut_of, packets_of
from rifflelab.models.recording import SeenCut, SeenOrder, SeenPattern
from rifflelab.models.riffles.clump import Clump
from rifflelab.models.riffles.cut import Cut
from rifflelab.report.analysis.fit import fit_document, fit_page

FARO = "TB" * 26
AWKWARD = {
    "one riffle": [SeenPattern(*patterns_from("casual", 1))],
    "two riffles": list(map(SeenPattern, patterns_from("casual", 2))),
    "five riffles": list(map(SeenPattern, patterns_from("amateur", 5))),
    "one faro": [SeenPattern(FARO)],
    "many faros": [SeenPattern(FARO)] * 60,
    "only plain cuts": [SeenPattern("B" * 26 + "T" * 26)] * 10,
    "never cut": [SeenPattern("B" * 52)] * 3,
    "four cards": [SeenPattern("TBBT"), SeenPattern("BTBT")],
    "one cut alone": [SeenCut(52, 26)],
    "the same cut alone": [SeenCut(52, 26)] * 30,
    "separated halves": [SeenPattern(FARO, separated=True)] * 3,
    "one unchanged order": [SeenOrder(tuple(range(12)), 3)],
}


def fit_of(observations):
    return rifflelab.Fit(**vars(fit_observations(observations, np.random.default_rng(0))))


def premo_width(under):
    (row,) = rifflelab.trick("premo", under, riffles=4, trials=10_000).records()
    assert 0 <= row["low"] <= row["value"] <= row["high"] <= 1
    return row["high"] - row["low"]


def test_measured_figures_match_plain_counting():
    patterns = patterns_from("amateur", 30)
    fit, sizes = rifflelab.fit(patterns), [size for p in patterns for size in packets_of(p)]
    shares = np.bincount(np.minimum(sizes, 5))[1:] / len(sizes)
    cuts = list(map(cut_of, patterns))
    assert [share.value for share in fit.drops.packet_shares] == pytest.approx(shares)
    assert (fit.cuts.mean.value, fit.cuts.sd.value) == pytest.approx(
        (np.mean(cuts), np.std(cuts, ddof=1))
    )
    assert fit.fitted("gsr").bits == 52


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.rough
def test_awkward_data_give_finite_answers_and_no_false_confidence(case):
    fit = fit_of(AWKWARD[case])
    assert json.loads(json.dumps(fit_document(fit), allow_nan=False))["best"] == fit.best
    assert fit_page(fit, with_checks=True)
    assert all(each.converged for each in fit.models)
    measured = [fit.drops and fit.drops.packet_shares[0], fit.cuts and fit.cuts.mean]
    assert all(each.high > each.low for each in measured if each)
    width = premo_width(fit)
    if fit.riffles < 20:
        assert f"Record about {20 - fit.riffles} more riffles" in " ".join(fit.cautions)
    if fit.riffles < 3 and fit.cards == 52:
        assert width > 0.1


def test_one_riffle_leaves_every_model_tied():
    assert all(each.tied for each in fit_of(AWKWARD["one faro"]).models)


def test_gsr_by_name_is_not_passed_off_as_the_persons_hands():
    answer = rifflelab.mix(rifflelab.fit(patterns_from("gsr", 20, cards=12)).estimate("gsr"))
    assert answer.cards == 12
    assert "says nothing of these hands" in answer.cautions[-1]


@pytest.mark.parametrize(
    ("case", "is_flagged"),
    [("one faro", True), ("many faros", True), ("only plain cuts", True), ("five riffles", False)],
)
def test_hands_at_the_edge_of_the_models_are_flagged(case, is_flagged):
    assert ("nearly all alike" in " ".join(fit_of(AWKWARD[case]).cautions)) == is_flagged


def test_the_first_sentence_agrees_with_the_gsr_test():
    page = fit_page(fit_of([SeenPattern(*patterns_from("dealer", 1))]))
    assert "neater than the textbook riffle" in page[0]
    assert "GSR? No" in page[2]


def test_equal_cuts_leave_other_cuts_possible():
    fit = fit_of(AWKWARD["many faros"])
    cuts = fit.estimate("hands").model.table(52).cut_chances()
    assert cuts[26] > 0.9
    assert cuts[25] > 0.001
    assert cuts.min() > 0
    assert fit.cuts.sd.value == 0 < fit.cuts.sd.high


def test_cuts_alone_inform_the_cut_and_separated_halves_only_the_drops():
    separated = [SeenPattern(p, separated=True) for p in patterns_from("dealer", 40)]
    fit = fit_of(separated + [SeenCut(52, cut) for cut in [19, 20, 21] * 10])
    table = fit.estimate().model.table(52)
    assert (fit.riffles, fit.cuts.count, fit.cuts.mean.value) == (40, 30, 20)
    assert table.cut_mean_and_sd()[0] == pytest.approx(20, abs=0.1)
    assert fit.estimate().model["neatness"] == pytest.approx(1.44, abs=0.2)
    assert fit.passing_model == fit.best


def test_hands_that_no_model_fits_are_flagged():
    rng = np.random.default_rng(0)
    halves = ["TB" * 13, "TTBB" * 6 + "TB"]
    fit = rifflelab.fit(["".join(rng.choice(halves, 2)) for _ in range(60)])
    assert fit.passing_model is None
    assert features.EQUAL_NEIGHBOURS in [check.measure for check in fit.checks if not check.passes]
    assert "No model fits" in fit.estimate().cautions[-1]


@pytest.mark.parametrize(
    ("truth", "measure"),
    [
        (Cut(cut_centre=0.2), features.CUT_MEAN),
        (Cut(cut_spread=-1), features.CUT_SD),
        (Clump(bottom_first=3), features.BOTTOM_STAYS),
        ("markov:0.6", features.SINGLES),
    ],
)
def test_the_gsr_test_names_what_differs(truth, measure):
    test = rifflelab.fit(patterns_from(truth, 40)).is_gsr
    assert test.rejected
    assert test.differences[0].measure == measure


def test_the_dealer_test_ignores_the_assumed_cut():
    assert not rifflelab.fit(patterns_from("dealer:cut-sd=0.6", 100)).is_dealer.rejected
    assert rifflelab.fit(patterns_from("vegas", 20)).is_dealer.rejected
