"""Priors that know people, the choice among a few riffles, and a class fitted together."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import approx_fprime
from simulated_hands import patterns_from

import rifflelab
from rifflelab.fitting.evidence import lay_out
from rifflelab.fitting.modelled.class_fit import _as_normal
from rifflelab.fitting.modelled.hierarchy import BETWEEN_SHARE, NormalLikelihood, fit_hierarchy
from rifflelab.fitting.modelled.posterior import Posterior
from rifflelab.fitting.modelled.prior import Prior
from rifflelab.models.recording import SeenPattern
from rifflelab.models.riffles.rhythm import Rhythm

PEOPLE = Prior.of(Rhythm)
FARO = "TB" * 26


def evidence_of(patterns):
    return lay_out(list(map(SeenPattern, patterns)), None, np.random.default_rng(0))


def bits(estimate, patterns):
    return -estimate.log_likelihood(patterns).mean() / np.log(2)


@pytest.mark.parametrize("freedom", [4, np.inf])
def test_the_prior_is_scipys_t(freedom):
    prior, values = replace(PEOPLE, degrees_of_freedom=freedom), np.linspace(-2, 3, 21)
    law = stats.t(freedom, prior.centres, prior.scales)
    cost, slope = prior.cost_and_slope(values)
    assert cost == pytest.approx((law.logpdf(prior.centres) - law.logpdf(values)).sum())
    assert slope == pytest.approx(-approx_fprime(values, lambda x: law.logpdf(x).sum()), abs=1e-3)


def test_a_dealer_and_a_faro_pull_away_from_the_prior():
    def singles(patterns):
        return rifflelab.fit(patterns).estimate("rhythm").model.table(52).packet_shares()[0]

    assert Rhythm().table(52).packet_shares()[0] < 0.65
    dealers = [singles(patterns_from("dealer", 5, seed=seed)) for seed in range(5)]
    assert np.mean(dealers) == pytest.approx(0.8, abs=0.04)
    assert singles([FARO] * 3) > 0.97


def test_a_held_out_recording_has_no_part_in_the_fit_that_scores_it():
    patterns = [*patterns_from("dealer", 3), "T" * 13 + "B" * 26 + "T" * 13]
    held_out = Posterior(Rhythm, evidence_of(patterns)).held_out(np.arange(4))
    of_the_rest = Posterior(Rhythm, evidence_of(patterns[:3])).model
    afresh = rifflelab.Estimate("rest", of_the_rest).log_likelihood(patterns[3])
    assert held_out[3] == pytest.approx(afresh[0], rel=0.005)


def test_the_errors_owe_nothing_to_what_other_people_are_like():
    summary = rifflelab.fit(patterns_from("gsr", 3)).summary("rhythm")
    assert summary.coef["after_2"] < -0.2
    assert summary.high["after_2"] > 0
    assert (summary.high - summary.coef).tolist() == pytest.approx(
        (stats.t.isf(0.025, 10) * summary.se).tolist()
    )


def test_with_no_classmates_the_prior_is_that_of_a_stranger():
    alone = fit_hierarchy([], PEOPLE).as_prior(PEOPLE)
    assert alone.centres == pytest.approx(PEOPLE.centres)
    assert alone.scales == pytest.approx(PEOPLE.scales)


def test_the_class_mean_is_the_textbook_weighted_one_and_its_spread_is_recovered():
    rng, strangers = np.random.default_rng(0), Prior(np.zeros(1), np.ones(1))
    errors = rng.uniform(0.1, 0.5, 2000)
    seen = rng.normal(rng.normal(2, 0.4, len(errors)), errors)
    found = fit_hierarchy(
        [
            NormalLikelihood(np.array([value / error**2]), np.array([[error**-2]]))
            for value, error in zip(seen, errors, strict=True)
        ],
        strangers,
    )
    weights = 1 / (errors**2 + found.sds[0] ** 2)
    precision = weights.sum() + 1 / (1 - BETWEEN_SHARE)
    assert found.means[0] == pytest.approx(weights @ seen / precision, rel=1e-4)
    assert found.mean_errors[0] == pytest.approx(precision**-0.5, rel=1e-3)
    assert found.sds[0] == pytest.approx(0.4, abs=0.03)


def school(people, riffles, first_seed=0):
    return {f"p{n}": patterns_from("dealer", riffles, seed=first_seed + n) for n in range(people)}


def test_nobody_borrows_their_own_riffles_back():
    """With one recording, the held-out bits are those of the prior alone."""
    others, own = school(3, 4), patterns_from("casual", 2)
    rows = [rifflelab.fit_class(others | {"me": [one]}).to_frame().iloc[-1] for one in own]
    likelihoods = [_as_normal(Posterior(Rhythm, evidence_of(each))) for each in others.values()]
    borrowed = Rhythm.from_values(fit_hierarchy(likelihoods, PEOPLE).means)
    for row, one in zip(rows, own, strict=True):
        expected = bits(rifflelab.Estimate("borrowed", borrowed), [one])
        assert row.bits_together == pytest.approx(expected)


def test_the_command_fits_a_class_and_a_model_can_borrow_from_it(run, database):
    for name, own in (school(2, 4) | {"clumpy": patterns_from("markov:0.7", 4)}).items():
        rifflelab.add(name, own, database=database, read="top-first", simulated=True)
    rifflelab.add("cutter", "cut 26", database=database, cards=52)
    said, document = run("fit-class").out, run("fit-class", "--json").json
    assert said.startswith("In neatness these 3 people really differ")
    assert "Left out: cutter has only cuts" in said
    assert "p0 (simulated)" in said
    assert 0 < document["singles_sd_low"] < document["singles_sd"] < document["singles_sd_high"]
    own = next(row for row in document["shufflers"] if row["shuffler"] == "p0")
    borrowing = rifflelab.load("p0:class", database=database)
    assert borrowing.model.coefficients == pytest.approx(own["coefficients"])
    assert "p0's riffles are simulated, not measured." in borrowing.cautions

    assert "p0 is named twice" in run("fit-class", "p0", "P0:cards=52").err
    assert "this one has only p1" in run("fit-class", "p1").err
    assert "cutter has only cuts" in run("fit-class", "p1", "cutter").err


def test_a_class_from_python_names_the_place_of_a_fault():
    with pytest.raises(rifflelab.Refusal, match=r"people\['b'\].*patterns\[1\]"):
        rifflelab.fit_class({"a": [FARO], "b": [FARO, FARO[1:]]})
    with pytest.raises(rifflelab.Refusal, match="database="):
        rifflelab.fit_class(["a", "b"])
    found = rifflelab.fit_class({"a": [FARO], "b": [FARO[::-1]]})
    assert found.singles_sd is None
    with pytest.raises(rifflelab.Refusal, match="Choose from: a, b"):
        found.estimate("c")
