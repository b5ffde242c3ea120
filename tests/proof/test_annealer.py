from math import factorial, log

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


@pytest.mark.parametrize(
    ("name", "riffles"), [*((name, 1) for name in SIX_CARD_MODELS), ("lopsided hands", 2)]
)
def test_six_card_brackets_hold_the_exact_distance_closely(name, riffles):
    assert not six_card_fault(SIX_CARD_MODELS[name], riffles, six_card_bracket(name, riffles))


def test_the_six_card_check_catches_patterns_scored_by_the_wrong_hands(monkeypatch):
    table, mirrored = LOPSIDED.table(6), LOPSIDED.from_values(-LOPSIDED.values).table(6)
    monkeypatch.setattr(annealing, "weights_of", lambda _: weights_of(mirrored))
    assert six_card_fault(LOPSIDED, 3, annealed_bracket(table, 3, sweeps=100, decks=2000)).count(
        "misses"
    )


def test_an_order_with_too_many_threads_is_out_of_reach():
    backwards = new_decks(3, 6)[:, ::-1].copy()
    assert annealer(table_of("dealer", 6), 2, 5).forward(backwards).tolist() == [-np.inf] * 3


def test_a_model_with_impossible_patterns_still_gives_a_true_bracket():
    class EvenCut(RiffleModel):
        def cut_weights(self, cards):
            return np.arange(cards + 1) == cards // 2

    table = EvenCut().table(6)
    assert "misses" not in six_card_fault(EvenCut(), 4, annealed_bracket(table, 4, 250, 2000))
