import numpy as np
import pytest

from rifflelab.comparison.mixing.deck_verdict import DeckVerdict
from rifflelab.comparison.proof.brackets import DistanceLimits, Proof
from rifflelab.comparison.proof.confidence import Moments, RunningLimit
from rifflelab.models.refusal import Refusal


def limit_after(*batches):
    limit, expected = RunningLimit(), Moments.guessed(0.5, 0.1, 1)
    for terms in batches:
        limit.add(terms, expected)
    return limit


def steady(riffles, term, count=3000):
    return DistanceLimits(riffles, above=limit_after(np.full(count, term)))


def test_looking_after_every_batch_breaks_a_plain_limit_but_not_this_one():
    runs = (np.random.default_rng(0).random((150, 30, 10)) < 0.7).astype(float)
    seen = np.arange(10, 301, 10)
    plain = runs.sum(axis=2).cumsum(axis=1) / seen + 1.28 * np.sqrt(0.21 / seen)
    running = np.array([limit_after(*run).value(0.1) for run in runs])
    assert np.mean(plain.min(axis=1) < 0.7) > 0.25
    assert np.mean(running < 0.7) <= 0.1
    assert np.median(running) < 0.8


def test_early_terms_from_short_anneals_do_not_hold_the_limit_up():
    rng, limit = np.random.default_rng(0), RunningLimit()
    limit.add(rng.uniform(0.9, 1.0, 2000), Moments.guessed(1, 0.1, 1))
    limit.add(rng.uniform(0.1, 0.5, 500), Moments.guessed(0.9, 0.1, 4))
    assert 0.3 < limit.value(0.02) < 0.34


def test_no_terms_prove_nothing():
    assert (DistanceLimits(7).lower(), DistanceLimits(7).upper()) == (0, 1)


def test_limits_serve_their_neighbours_in_one_direction_only():
    proof = Proof({5: 0.8, 7: 0.2}, {8: steady(8, 0.3)})
    assert [proof.bracket(count).lower for count in (4, 6, 7, 8)] == [0.8, 0.2, 0.2, 0]
    assert proof.bracket(7).upper is None
    assert 0.3 < proof.bracket(8).upper == proof.bracket(20).upper < 0.31
    assert [proof.verdict(each) for each in (0.5, 0.25, 0.1)] == [
        DeckVerdict(6, 8),
        DeckVerdict(6, None),
        DeckVerdict(8, None),
    ]


def test_an_upper_bound_well_below_a_lower_one_is_an_error():
    with pytest.raises(Refusal, match="fell below the lower bound"):
        Proof({8: 0.4}, {7: steady(7, 0.3)}).verdict(0.5)


def test_limits_that_just_cross_give_a_wider_bracket_and_not_a_narrow_one():
    limits = steady(7, 0.5, count=200)
    lower, upper = Proof({7: limits.upper() + 0.001}, {7: limits}).bracket(7)
    assert upper - lower > 0.02
