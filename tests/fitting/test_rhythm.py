"""The models with a memory of the last packet, held to their stories on small decks."""

from collections import Counter
from math import log, sqrt
from typing import ClassVar

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import chisquare
from simulated_hands import patterns_from
from small_decks import every_pattern

import rifflelab
from rifflelab.models.pattern import cut_of, packets_of
from rifflelab.models.riffles.hands import Hands
from rifflelab.models.riffles.mash import Mash
from rifflelab.models.riffles.rhythm import Rhythm

CARDS = 10
OWN = {
    "after_2": -0.9,
    "after_3": 0.5,
    "after_2_from_2": 0.7,
    "after_3_from_2": -0.4,
    "first_packet": -1.1,
    "first_overhang": -0.8,
}
ONLY_RHYTHM = Rhythm(**dict.fromkeys(Rhythm.priors, 0.0) | OWN | {"neatness_spread": -40})


def chance_by_hand(pattern, cut_chances, shift):
    """`shift(packets so far, cards in this half, in the other)` is added to GSR's log odds."""
    chance, left, fallen = cut_chances[cut_of(pattern)], Counter(pattern), ""
    for half in reversed(pattern):
        if not fallen:
            chance *= left[half] / len(pattern)
        elif left["T"] and left["B"]:
            this, other = left[fallen[-1]], left.total() - left[fallen[-1]]
            to_other = expit(log(other / this) + shift(packets_of(fallen), this, other))
            chance *= 1 - to_other if half == fallen[-1] else to_other
        left[half] -= 1
        fallen += half
    return chance


def rhythms_story(packets, this, other):
    if len(packets) == 1:
        return OWN["first_packet"] + OWN["first_overhang"] * (this - other) / sqrt(CARDS)
    last, is_long = packets[-2], packets[-1] >= 2
    return sum(OWN[f"after_{k}"] + is_long * OWN[f"after_{k}_from_2"] for k in (2, 3) if last >= k)


def chances_of(model, patterns):
    return np.exp(rifflelab.Estimate("model", model).log_likelihood(patterns))


def test_each_term_does_what_its_name_says():
    patterns, cuts = list(every_pattern(CARDS)), ONLY_RHYTHM.cut_weights(CARDS)
    by_hand = [chance_by_hand(pattern, cuts, rhythms_story) for pattern in patterns]
    assert chances_of(ONLY_RHYTHM, patterns) == pytest.approx(by_hand)


@pytest.mark.parametrize("model", [Rhythm(**OWN, drift=0.5), Mash(first_packet=-2)], ids=repr)
def test_it_sums_to_one_and_its_sampler_matches_its_likelihood(model):
    patterns, count = list(every_pattern(7)), 300_000
    chances = chances_of(model, patterns)
    seen = Counter(rifflelab.Estimate("model", model).sample(count, cards=7, seed=0))
    drawn = [seen[pattern] for pattern in patterns]
    assert chances.sum() == pytest.approx(1)
    assert chisquare(drawn, count * chances).pvalue > 0.001
    assert chisquare(drawn, count * chances_of(Hands(), patterns)).pvalue < 1e-9


def test_without_its_own_terms_it_is_hands():
    amateur, patterns = rifflelab.load("amateur").model, patterns_from("amateur", 20)
    same = Rhythm(**amateur.coefficients, **dict.fromkeys(OWN, 0.0))
    assert np.log(chances_of(same, patterns)) == pytest.approx(
        np.log(chances_of(amateur, patterns))
    )


def test_rhythm_is_found_where_hands_fails_its_check():
    truth = Rhythm(after_2=-1.2, neatness=1.0, drift=0.4)
    fit = rifflelab.fit(patterns_from(truth, 300))
    summary = fit.summary()
    assert fit.best == fit.passing_model == "rhythm"
    assert not fit.fitted("hands").tied
    assert (abs(summary.coef - truth.values) / summary.se).max() < 3.5
    assert summary.se["after_2"] < 0.1


def test_a_mash_is_told_by_its_first_packet():
    truth = Mash(cut_centre=0.4, neatness=2, first_packet=-3, first_overhang=-2, bottom_first=-3)
    fit = rifflelab.fit(patterns_from(truth, 60, cards=60))
    assert fit.best in ("mash", "rhythm")
    assert not fit.fitted("hands").tied


@pytest.mark.parametrize("name", ["mash", "rhythm"])
def test_a_model_file_keeps_the_model_and_its_doubt(name, tmp_path):
    estimate = rifflelab.fit(patterns_from("amateur", 4)).estimate(name)
    rifflelab.save(estimate, tmp_path / "model.json")
    both = [estimate, rifflelab.load(f"file:{tmp_path / 'model.json'}")]
    rows = rifflelab.trick("premo", both, riffles=4, trials=2000).to_frame()
    assert type(both[1].model) is type(estimate.model)
    assert rows[["value", "low", "high"]].nunique().tolist() == [1, 1, 1]


class Echo(rifflelab.RiffleModel):
    """A half tends to repeat its own last packet."""

    name = "echo"
    priors: ClassVar = {"pull": (0.0, 1.5)}
    packets_remembered = 2

    def switch_log_odds(self, drop):
        return drop.gsr_log_odds + self["pull"] * (drop.packet == drop.packet_before_last)


def test_a_users_model_can_remember_two_packets():
    def story(packets, this, other):
        return 1.5 * (len(packets) > 2 and min(packets[-1], 4) == min(packets[-3], 3))

    patterns, cuts = list(every_pattern(CARDS)), Echo().cut_weights(CARDS)
    by_hand = [chance_by_hand(pattern, cuts, story) for pattern in patterns]
    assert chances_of(Echo(pull=1.5), patterns) == pytest.approx(by_hand)

    fit = rifflelab.fit(patterns_from(Echo(pull=1.5), 60, cards=24), extra_models=[Echo])
    assert fit.best == "echo"
    assert abs(fit.summary().coef["pull"] - 1.5) < 3.5 * fit.summary().se["pull"]


def test_a_memory_that_is_missing_or_too_long_is_refused_with_the_mend():
    class Forgetful(Echo):
        packets_remembered = 1

    with pytest.raises(rifflelab.Refusal, match="Write `packets_remembered = 2`"):
        Forgetful().table(CARDS)
    with pytest.raises(rifflelab.Refusal, match=r"Long.packets_remembered.*from 0 to 2"):
        type("Long", (Echo,), {"packets_remembered": 3})


@pytest.mark.parametrize("name", ["rhythm", "mash"])
def test_a_users_model_keeps_a_name_that_a_built_in_one_has_too(name):
    own = type("Own", (Echo,), {"name": name, "packets_remembered": 2})
    fit = rifflelab.fit(patterns_from("amateur", 3, cards=12), extra_models=[own])
    assert type(fit.estimate(name).model) is own
    assert type(fit.estimate(f"built-in {name}").model) in (Rhythm, Mash)
    assert fit.best != name
    assert type(fit.estimate().uncertainty.centre) is Rhythm
