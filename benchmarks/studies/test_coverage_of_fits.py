"""A quick slice of calibration.py and other_shuffles.py. Limits allow for the few replications."""

from dataclasses import astuple
from functools import cache, partial

import calibration
import numpy as np
import pytest
from other_shuffles import held_the_truth
from scipy.stats import binom, chi2
from test_odd_recordings import odd_among

from rifflelab.comparison.engine.uncertainty import DRAWS, widened
from rifflelab.comparison.tricks.success import TRIALS_PER_DRAW
from rifflelab.fitting.counted.describe import describe_cuts, describe_drops
from rifflelab.fitting.evidence import lay_out
from rifflelab.fitting.packets.figures import PacketFigure
from rifflelab.models.interval import LEVEL, NORMAL_QUANTILE, Interval

SIZES = calibration.SIZES
MEASURED = ("singles", "pairs", "cut mean", "cut sd")


def means(study, *case, replications):
    return calibration.average(partial(study, *case), replications)


def fewest(rate, replications):
    """What a true `rate` falls short of once in a thousand runs."""
    return binom.ppf(0.001, replications, rate) / replications


def narrowed(pairs, share):
    return [
        (Interval(*(i.value + share * (end - i.value) for end in astuple(i))), truth)
        for i, truth in pairs
    ]


def cover(pairs):
    return np.mean([truth in interval for interval, truth in pairs]) >= fewest(LEVEL, len(pairs))


def are_wide_enough(pairs):
    """How far off the truth is, in the errors that the intervals claim, against chi-square.

    A few whole fits say little by their hits and misses, and much more by their distances.
    """
    arms = [(i.high if truth > i.value else i.low) - i.value for i, truth in pairs]
    errors = NORMAL_QUANTILE * np.array([truth - i.value for i, truth in pairs]) / arms
    return np.sum(errors**2) <= chi2.isf(0.001, len(pairs))


@cache
def whole_jobs(riffles):
    return [calibration.whole_job("amateur", riffles, seed) for seed in range(12)]


def of_whole_jobs(measure, *sizes):
    return [intervals[measure] for riffles in sizes for _, intervals in whole_jobs(riffles)]


def test_the_intervals_of_whole_fits_cover_and_would_not_at_half_the_width():
    for measure in (*MEASURED, "Premo"):
        pairs = of_whole_jobs(measure, *SIZES)
        assert cover(pairs), measure
        assert are_wide_enough(pairs), measure
        assert not are_wide_enough(narrowed(pairs, 0.5)), measure
        for riffles in SIZES:
            assert cover(of_whole_jobs(measure, riffles)), (measure, riffles)
    for riffles in SIZES:
        widths = [premo.high - premo.low for premo, _ in of_whole_jobs("Premo", riffles)]
        assert np.mean(widths) < 0.8 / riffles**0.5
        assert all(model.converged for fit, _ in whole_jobs(riffles) for model in fit.models)


@pytest.mark.parametrize(("riffles", "too_narrow"), [(5, 1 / 2), (20, 2 / 3), (100, 2 / 3)])
def test_measured_intervals_cover_and_narrower_ones_would_not(riffles, too_narrow):
    """These need no fit, so hundreds are quick. At five riffles the shares' have room to spare."""
    rng, found = np.random.default_rng(0), []
    for _ in range(400):
        evidence = lay_out(calibration.record("amateur", riffles, rng), None, rng)
        drops, cuts = describe_drops(evidence), describe_cuts(evidence)
        found.append(calibration.measured("amateur", drops, cuts))
    for measure in MEASURED:
        pairs = [intervals[measure] for intervals in found]
        assert cover(pairs), measure
        assert not cover(narrowed(pairs, too_narrow)), measure


def test_the_fits_share_of_an_interval_is_neither_too_narrow_nor_too_wide():
    """Twelve whole fits cannot show a slightly narrow interval, but thousands of these can."""
    rng, truth, sd, covered = np.random.default_rng(0), 0.4, 0.03, []
    for fitted in rng.normal(truth, sd, 3000):
        drawn = rng.binomial(TRIALS_PER_DRAW, rng.normal(fitted, sd, DRAWS)) / TRIALS_PER_DRAW
        covered.append(truth in widened(Interval.exact(fitted), drawn, TRIALS_PER_DRAW))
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


@pytest.mark.parametrize("name", ["overhand:0.15", "strip"])
def test_a_packet_shuffles_intervals_hold_the_truth(name):
    """A gross fault only. The rate itself is measured in benchmarks/other_shuffles.py."""
    runs = [held_the_truth(name, 10, replication) for replication in range(4)]
    held = [run[figure] for run in runs for figure in PacketFigure]
    assert sum(held) >= binom.ppf(0.001, len(held), 0.95)


@pytest.mark.parametrize("riffles", calibration.SIZES)
@pytest.mark.parametrize("hands", ["rhythmic", "contrary", "masher", "dealer", "markov:0.1"])
def test_good_recordings_are_seldom_called_odd(hands, riffles):
    rng, sets = np.random.default_rng(0), 200
    alarms = sum(bool(odd_among(calibration.record(hands, riffles, rng))) for _ in range(sets))
    assert alarms <= binom.isf(0.001, sets, 0.03)
