"""Brackets and anneals, held to distances that are known exactly."""

from math import comb, lgamma

import numpy as np
import pytest
from brackets import SIX_CARD_MODELS, annealed_bracket, six_card_bracket, six_card_fault
from test_annealer import annealer, errors_from_one

import rifflelab
from rifflelab import RiffleModel
from rifflelab.comparison.mixing.exact.formulas import gsr_law
from rifflelab.comparison.proof import annealer as annealing

TOP_CHANCE = 0.4


class IndependentHalves(RiffleModel):
    """Each card is from the top half with chance 0.4, whatever the others."""

    def cut_weights(self, cards):
        odds = TOP_CHANCE / (1 - TOP_CHANCE)
        return [comb(cards, cut) * odds**cut for cut in range(cards + 1)]


def exact_log_ratios(decks, riffles):
    """Under IndependentHalves a label's chance is its own, so the sum goes card by card."""
    bottoms = np.array([label.bit_count() for label in range(2**riffles)])
    of_label = (1 - TOP_CHANCE) ** bottoms * TOP_CHANCE ** (riffles - bottoms)
    starts_thread, ways = np.diff(np.argsort(decks)) < 0, np.tile(of_label, (len(decks), 1))
    for starts in starts_thread.T:
        ways = (ways.cumsum(axis=1) - starts[:, None] * ways).clip(0) * of_label
    return np.log(ways.sum(axis=1)) + lgamma(decks.shape[1] + 1)


@pytest.mark.parametrize(
    ("cards", "riffles", "count", "sweeps"), [(52, 5, 64, 12_000), (100, 6, 16, 48_000)]
)
def test_whole_decks_match_a_model_with_an_exact_recursion(cards, riffles, count, sweeps):
    patient = annealer(IndependentHalves().table(cards), riffles, sweeps)
    decks, labels = patient.shuffled(count)
    exact = exact_log_ratios(decks, riffles)
    forward, reverse = patient.forward(decks), patient.reverse(decks, labels)
    assert errors_from_one(forward - exact) < 4
    assert errors_from_one(exact - reverse) < 4
    missed_by_gsr = exact - annealing._gsr_log_ratios(decks, riffles)
    assert np.abs([forward - exact, reverse - exact]).mean() < np.abs(missed_by_gsr).mean() / 3


def test_a_52_card_bracket_holds_the_distance_from_the_recursion():
    table = IndependentHalves().table(52)
    decks, _ = annealer(table, 6, 1).shuffled(10_000)
    distance = np.mean(np.maximum(1 - np.exp(-exact_log_ratios(decks, 6)), 0))
    lower, upper = annealed_bracket(table, 6, sweeps=2000, decks=2000)
    assert distance - 0.15 < lower < distance < upper < distance + 0.08


@pytest.mark.parametrize(("cards", "riffles"), [(12, 4), (100, 9)])
def test_small_and_large_decks_get_brackets_that_hold(cards, riffles):
    """A true bracket misses one time in 25 at most, so two of three miss one time in 200."""
    exact, held = gsr_law(cards, riffles).distance, 0
    for seed in range(3):
        answer = rifflelab.mix("markov:0.5", cards=cards, riffles=riffles, work=1.5, seed=seed)
        (mixing,) = answer.results[0].mixings
        assert exact - 0.03 < mixing.lower < mixing.upper < exact + 0.03
        held += mixing.lower < exact < mixing.upper
    assert held >= 2


@pytest.mark.parametrize("name", SIX_CARD_MODELS)
@pytest.mark.parametrize("riffles", [2, 3])
def test_six_card_brackets_hold_the_exact_distance_closely(name, riffles):
    assert not six_card_fault(SIX_CARD_MODELS[name], riffles, six_card_bracket(name, riffles))


def test_the_forward_anneal_closes_a_count_that_the_quick_tests_leave_open(run):
    asked = ("mix", "--under", "markov:0.2", "--cards", 30, "--riffles", 5, "--json")
    quick = run(*asked).json["results"][0]["lower"]
    document = run(*asked, "--work", 3, "--threshold", round(quick + 0.02, 3)).json
    assert document["results"][0]["lower"] > quick + 0.02
    assert document["verdicts"][0]["at_least"] == 6


def test_the_overhand_is_followed_to_thousands_of_shuffles():
    answer = rifflelab.mix(routine="overhand", repeats=[20, 3000], cards=20)
    few, many = answer.records()
    assert few["lower"] > 0.5
    assert many["worst_card_distance"] < 1e-9
    assert (many["lower"], many["upper"]) == (0, None)
    assert answer.verdicts[0].at_least > 20
    assert answer.verdicts[0].enough is None
