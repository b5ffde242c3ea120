"""A quick slice of benchmarks/calibration.py. Limits allow for the few replications."""

from functools import partial

import calibration
import numpy as np
import pytest
from scipy.stats import binom

from rifflelab.comparison.engine.uncertainty import DECKS_PER_DRAW, DRAWS, widened
from rifflelab.models.interval import Interval


def means(study, *case, replications):
    return calibration.average(partial(study, *case), replications)


def fewest(rate, replications):
    """What a true `rate` falls short of once in a thousand runs."""
    return binom.ppf(0.001, replications, rate) / replications


@pytest.mark.parametrize("riffles", [5, 20, 100])
def test_intervals_cover(riffles):
    found = means(calibration.coverage, "amateur", riffles, replications=12)
    for measure in ("singles", "pairs", "cut mean", "cut sd", "Premo"):
        assert found[measure] >= fewest(0.95, 12), measure
    assert found["Premo width"] < 0.8 / riffles**0.5
    assert found["unsettled"] == 0


def test_the_fits_share_of_an_interval_is_neither_too_narrow_nor_too_wide():
    """Twelve whole fits cannot show a slightly narrow interval, but thousands of these can."""
    rng, truth, sd, covered = np.random.default_rng(0), 0.4, 0.03, []
    for fitted in rng.normal(truth, sd, 3000):
        drawn = rng.binomial(DECKS_PER_DRAW, rng.normal(fitted, sd, DRAWS)) / DECKS_PER_DRAW
        covered.append(truth in widened(Interval.exact(fitted), drawn, DECKS_PER_DRAW))
    assert 0.93 < np.mean(covered) < 0.97


@pytest.mark.parametrize("riffles", [1, 5, 20, 100])
@pytest.mark.parametrize(("hands", "test"), [("gsr", "not GSR"), ("dealer", "not the dealer")])
def test_true_hypotheses_are_seldom_rejected(hands, test, riffles):
    kept = 1 - means(calibration.rejection, hands, riffles, replications=150)[test]
    assert kept >= fewest(0.95, 150)


@pytest.mark.parametrize(("hands", "power"), [("vegas", 0.95), ("casual", 0.70)])
def test_five_riffles_tell_neat_hands_from_gsr(hands, power):
    assert means(calibration.rejection, hands, 5, replications=300)["not GSR"] >= power


def test_three_riffle_orders_recover_the_share_of_singles():
    found = means(calibration.from_orders, "markov:0.7", 10, replications=12)
    assert found["ambiguous"] > 0.3
    assert abs(found["error in singles"]) < 0.015
