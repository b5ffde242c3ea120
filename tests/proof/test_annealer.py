from math import comb, factorial, lgamma, log

import numpy as np
import pytest
from brackets import SIX_CARD_MODELS, annealed_bracket, six_card_bracket, six_card_fault
from scipy.special import logsumexp
from simulated_hands import table_of
from small_decks import EXAMPLES, order_chances

from rifflelab import RiffleModel
from rifflelab.comparison.proof import annealer as annealing
from rifflelab.comparison.proof.annealer import Annealer
from rifflelab.comparison.proof.weights import weights_of
from rifflelab.models.arrays import as_array, new_decks
from rifflelab.models.threads import patterns_of_labels, thread_numbers

LOPSIDED = SIX_CARD_MODELS["lopsided hands"]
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


def annealer(table, riffles, sweeps):
    return Annealer(table, riffles, sweeps, np.random.default_rng(0))


def errors_from_one(log_ratios):
    ratios = np.exp(log_ratios)
    return abs(ratios.mean() - 1) / (ratios.std() / np.sqrt(len(ratios)))


@pytest.mark.parametrize("cards", [4, 13, 52, 64, 65, 128])
def test_a_sweep_keeps_labels_patterns_and_energy_in_step(cards, monkeypatch):
    table, riffles, kernel, checked = LOPSIDED.table(cards), 9, annealing.anneal, []
    decks, labels = annealer(table, riffles, 1).shuffled(8)

    def spelt(state):
        final_order = np.take_along_axis(state.labels[1:-1].T, decks.astype(int), axis=1)
        return [as_array(patterns_of_labels(row, riffles), cards) for row in final_order.tolist()]

    def energies(state):
        return np.array([(table.log_chances(each) + cards * log(2)).sum() for each in spelt(state)])

    def checked_kernel(weights, orders, state, powers, generators):
        before = energies(state)
        work = kernel(weights, orders, state, np.array([-1.0, 1.0]), generators)
        assert work == pytest.approx(before + energies(state), abs=1e-3)
        words = np.moveaxis(state.patterns.reshape(riffles, -1, 8), 2, 0).copy()
        bits = np.unpackbits(words.view(np.uint8), axis=2, bitorder="little")
        assert np.array_equal(bits[:, ::-1, :cards], spelt(state))
        assert not bits[:, :, cards:].any()
        checked.append(state.labels[1:-1].T.astype(int))
        return work

    monkeypatch.setattr(annealing, "anneal", checked_kernel)
    annealer(table, riffles, 1).reverse(decks, labels)
    (moved,) = checked
    assert np.all(np.diff(moved - [thread_numbers(deck) for deck in decks.tolist()]) >= 0)
    assert 0 <= moved.min() <= moved.max() < 2**riffles
    assert np.mean(moved != labels) > 0.3


@pytest.mark.parametrize("model", EXAMPLES[1:], ids=lambda model: model.name)
def test_even_a_hasty_anneal_is_unbiased_both_ways(model):
    table, hasty = model.table(5), annealer(model.table(5), 3, sweeps=8)
    chances = order_chances(table, 3)
    decks, labels = hasty.shuffled(4000)
    exact = np.log([chances[tuple(deck)] * factorial(5) for deck in decks.tolist()])
    assert errors_from_one(hasty.forward(decks) - exact) < 4
    assert errors_from_one(exact - hasty.reverse(decks, labels)) < 4


def test_a_wrong_surrogate_slows_the_anneal_but_does_not_bend_it(monkeypatch):
    table = LOPSIDED.table(5)
    right, per_count = weights_of(table), np.array([0.7, 0.0, -0.5, 0.0, 0.3, 0.4, -0.6])
    wrong = right._replace(surrogate=right.surrogate._replace(per_count=per_count))
    monkeypatch.setattr(annealing, "weights_of", lambda _: wrong)
    order = (3, 0, 2, 4, 1)
    found = annealer(table, 3, sweeps=200).forward(np.tile(np.int16(order), (2000, 1)))
    exact = log(order_chances(table, 3)[order] * factorial(5))
    assert logsumexp(found) - log(len(found)) == pytest.approx(exact, abs=0.03)


@pytest.mark.parametrize("name", SIX_CARD_MODELS)
@pytest.mark.parametrize("riffles", [1, 2, 3])
def test_six_card_brackets_hold_the_exact_distance_closely(name, riffles):
    assert not six_card_fault(SIX_CARD_MODELS[name], riffles, six_card_bracket(name, riffles))


def test_the_six_card_check_catches_patterns_scored_by_the_wrong_hands(monkeypatch):
    table, mirrored = LOPSIDED.table(6), LOPSIDED.from_values(-LOPSIDED.values).table(6)
    monkeypatch.setattr(annealing, "weights_of", lambda _: weights_of(mirrored))
    assert six_card_fault(LOPSIDED, 3, annealed_bracket(table, 3, sweeps=100, decks=2000)).count(
        "misses"
    )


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


def test_an_order_with_too_many_threads_is_out_of_reach():
    backwards = new_decks(3, 6)[:, ::-1].copy()
    assert annealer(table_of("dealer", 6), 2, 5).forward(backwards).tolist() == [-np.inf] * 3


def test_a_model_with_impossible_patterns_still_gives_a_true_bracket():
    class EvenCut(RiffleModel):
        def cut_weights(self, cards):
            return np.arange(cards + 1) == cards // 2

    table = EvenCut().table(6)
    assert "misses" not in six_card_fault(EvenCut(), 4, annealed_bracket(table, 4, 250, 2000))
