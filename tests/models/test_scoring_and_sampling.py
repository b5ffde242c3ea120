"""`Estimate.log_likelihood` and `Estimate.sample`."""

from collections import Counter
from itertools import pairwise, product
from math import log

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

import rifflelab
from rifflelab import Refusal

EVERY_PATTERN = ["".join(letters) for letters in product("TB", repeat=5)]


class Lopsided(rifflelab.RiffleModel):
    """Unlike itself backwards or with its halves swapped, so that either misreading shows."""

    def cut_weights(self, cards):
        return np.arange(1, cards + 2)

    def first_log_odds(self, top, bottom):
        return log(0.8 / 0.2)

    def switch_log_odds(self, drop):
        return log(0.7 / 0.3)


def plain_chance(pattern):
    cut, drops = pattern.count("T"), pattern[::-1]
    chance = (cut + 1) / sum(range(len(pattern) + 2))
    if 0 < cut < len(pattern):
        chance *= 0.8 if drops[0] == "B" else 0.2
    for at, (last, following) in enumerate(pairwise(drops), 1):
        if len(set(drops[at:])) == 2:
            chance *= 0.3 if last == following else 0.7
    return chance


LOPSIDED = rifflelab.Estimate("lopsided", Lopsided())


def test_log_likelihoods_are_the_logs_of_chances_multiplied_out_card_by_card():
    expected = np.log([plain_chance(pattern) for pattern in EVERY_PATTERN])
    assert LOPSIDED.log_likelihood(EVERY_PATTERN) == pytest.approx(expected)


def test_samples_follow_those_chances():
    seen = Counter(LOPSIDED.sample(20_000, cards=5, seed=0))
    expected = [20_000 * plain_chance(pattern) for pattern in EVERY_PATTERN]
    assert chisquare([seen[pattern] for pattern in EVERY_PATTERN], expected).pvalue > 0.001


@pytest.mark.parametrize("kind", [list, iter, np.array, pd.Series])
def test_any_list_of_patterns_gives_an_array(kind):
    logs = rifflelab.load("gsr").log_likelihood(kind(["tb bt", "TTTB"]))
    assert isinstance(logs, np.ndarray)
    assert logs == pytest.approx([-4 * log(2)] * 2)


@pytest.mark.parametrize("name", ["gsr", "amateur"])
def test_one_string_is_one_pattern_and_none_gives_nothing(name):
    estimate = rifflelab.load(name)
    assert estimate.log_likelihood("TB" * 26).shape == (1,)
    assert estimate.log_likelihood([]).shape == (0,)
    assert estimate.sample(0) == []


def test_another_length_is_scored_in_its_place_with_a_warning():
    with pytest.warns(UserWarning, match=r"patterns\[1\] has 4 cards, and patterns\[0\] has 5"):
        logs = rifflelab.load("gsr").log_likelihood(["TBBTT", "TBBT", "TBTBT"])
    assert logs == pytest.approx(-log(2) * np.array([5, 4, 5]))
    with pytest.warns(UserWarning, match="has 51 cards, and amateur is for 52"):
        rifflelab.load("amateur").log_likelihood("TB" * 25 + "T")


@pytest.mark.parametrize(
    ("patterns", "message"),
    [
        (["TBBT", "TLBT"], r"patterns\[1\] holds 'L'"),
        (pd.Series(["TBBT", None], index=[7, 9]), r"patterns\[9\] is missing"),
        (["TBBT", ""], r"patterns\[1\]: A deck has 4 to 520"),
        (pd.DataFrame({"TBBT": [1]}), "whole table"),
        (None, "not a list"),
    ],
)
def test_a_bad_pattern_is_refused_by_place(patterns, message):
    with pytest.raises(Refusal, match=message):
        LOPSIDED.log_likelihood(patterns)


def test_a_sample_has_the_size_asked_else_that_measured_else_52():
    measured = rifflelab.Estimate("small", Lopsided(), cards=9)
    samples = measured.sample(1, cards=70), measured.sample(1), LOPSIDED.sample(1)
    assert [len(pattern) for [pattern] in samples] == [70, 9, 52]


def test_a_seed_repeats_a_sample_and_a_generator_goes_on():
    assert LOPSIDED.sample(3, seed=1) == LOPSIDED.sample(3, seed=1) != LOPSIDED.sample(3, seed=2)
    rng = np.random.default_rng(1)
    assert LOPSIDED.sample(3, seed=rng) != LOPSIDED.sample(3, seed=rng)


@pytest.mark.parametrize(
    ("name", "bad"),
    [
        *(("count", bad) for bad in (-1, 2.5, "3", None, 10**12)),
        *(("seed", bad) for bad in (-1, 0.5, "1", None)),
        *(("cards", bad) for bad in (0, 521, 52.5)),
    ],
)
def test_a_bad_count_seed_or_size_is_refused(name, bad):
    with pytest.raises(Refusal, match=name):
        LOPSIDED.sample(**{"count": 1, name: bad})


def test_a_replay_draws_recorded_riffles_and_has_no_likelihood(database):
    recorded = ["TBBTTB", "BTBTTT"]
    rifflelab.add("me", recorded * 5, database=database)
    replay = rifflelab.load("me:replay", database=database)
    assert set(replay.sample(50)) == set(recorded)
    assert replay.sample(0) == []
    with pytest.raises(Refusal, match="cannot shuffle 8"):
        replay.sample(1, cards=8)
    with pytest.raises(Refusal, match="no likelihood"):
        replay.log_likelihood(recorded)


@pytest.mark.parametrize("name", ["gsr", "amateur"])
def test_a_generator_of_short_words_draws_the_same_law(name):
    hands, rng = rifflelab.load(name), np.random.Generator(np.random.MT19937(0))
    cuts = [each.count("T") for _ in range(200) for each in hands.sample(5, seed=rng)]
    mean, sd = hands.model.table(52).cut_mean_and_sd()
    assert np.mean(cuts) == pytest.approx(mean, abs=4 * sd / 1000**0.5)
    assert np.std(cuts) == pytest.approx(sd, rel=0.2)
