"""Machines that no built-in model has, run through every kernel and held to plain enumeration."""

from collections import Counter
from itertools import product
from math import factorial, log
from typing import ClassVar

import numpy as np
import pytest
from scipy.special import entr, expit
from scipy.stats import chisquare
from small_decks import every_pattern

from rifflelab.comparison.proof.annealer import Annealer
from rifflelab.fitting.evidence import lay_out
from rifflelab.fitting.modelled.glm import GlmLikelihood
from rifflelab.models.arrays import as_array, as_text
from rifflelab.models.pattern import cut_of, packets_of, riffled
from rifflelab.models.recording import SeenPattern
from rifflelab.models.riffles.cut import Cut, Term, priors_of
from rifflelab.models.riffles.state import PACKET_SO_FAR, remembering

CARDS = 10
PULL, LEAN = 1.3, -0.6
TERMS = {
    "pull": Term(lambda drop: drop.packet == drop.earlier[0]),
    "lean": Term(lambda drop: drop.from_top),
}


class Echo(Cut):
    """A packet tends to end at the length of the one before. It has 24 states."""

    terms: ClassVar = TERMS
    priors: ClassVar = {**Cut.priors, **priors_of(TERMS)}
    state_machine = remembering(
        (1, 0), lambda was, switched: (1, was[0]) if switched else (min(was[0] + 1, 3), was[1])
    )

    @staticmethod
    def _is_pulled(packets):
        return len(packets) > 1 and min(packets[-1], 3) == min(packets[-2], 3)


class Limp(Echo):
    """Every second packet ends sooner, which no run of recent cards can tell. It has 4 states."""

    state_machine = remembering((1, 0), lambda was, switched: (1, was[1] ^ switched))

    @staticmethod
    def _is_pulled(packets):
        return len(packets) % 2 == 0


def chance_by_hand(model, pattern):
    """From the model's story alone, with no machine and no table."""
    cuts = model.cut_weights(len(pattern))
    chance, left, fallen = cuts[cut_of(pattern)] / cuts.sum(), Counter(pattern), ""
    for half in reversed(pattern):
        if not fallen:
            chance *= left[half] / len(pattern)
        elif left["T"] and left["B"]:
            last = fallen[-1]
            log_odds = log((left.total() - left[last]) / left[last]) + LEAN * (last == "T")
            to_other = expit(log_odds + PULL * model._is_pulled(packets_of(fallen)))
            chance *= 1 - to_other if half == last else to_other
        left[half] -= 1
        fallen += half
    return chance


def chances_by_hand(model, cards=CARDS):
    return {pattern: chance_by_hand(model, pattern) for pattern in every_pattern(cards)}


@pytest.fixture(params=[Echo, Limp])
def model(request):
    return request.param(cut_centre=0.2, pull=PULL, lean=LEAN)


def test_the_usual_machine_counts_a_packet_up_to_four():
    assert PACKET_SO_FAR.memories.tolist() == [[1], [2], [3], [4]]
    assert PACKET_SO_FAR.first.tolist() == [0, 4]
    assert PACKET_SO_FAR.half.tolist() == [0, 0, 0, 0, 1, 1, 1, 1]
    stays, switches = PACKET_SO_FAR.following.T.tolist()
    assert (stays, switches) == ([1, 2, 3, 3, 5, 6, 7, 7], [4, 4, 4, 4, 0, 0, 0, 0])


def test_both_likelihoods(model):
    patterns, chances = zip(*chances_by_hand(model).items(), strict=True)
    of_table = model.table(CARDS).log_chances(as_array(patterns, CARDS))
    evidence = lay_out(list(map(SeenPattern, patterns)), None, np.random.default_rng(0))
    of_glm = GlmLikelihood(type(model), evidence).of_recordings(model.values)
    assert of_table == pytest.approx(np.log(chances))
    assert of_glm == pytest.approx(np.log(chances))


def test_the_sampler(model):
    count, chances = 400_000, chances_by_hand(model, 7)
    seen = Counter(as_text(model.table(7).sample(count, np.random.default_rng(0))))
    expected = count * np.array(list(chances.values()))
    assert chisquare([seen[pattern] for pattern in chances], expected).pvalue > 0.001


def test_the_exact_sums(model):
    table, chances = model.table(CARDS), chances_by_hand(model)
    packets, moves = np.zeros(5), np.zeros((CARDS, CARDS))
    for pattern, chance in chances.items():
        for size in packets_of(pattern):
            packets[min(size, 5) - 1] += chance
        moves[riffled(range(CARDS), pattern), range(CARDS)] += chance
    assert table.packet_shares() == pytest.approx(packets / packets.sum())
    assert table.one_card_moves() == pytest.approx(moves)
    assert table.entropy() == pytest.approx(entr(list(chances.values())).sum())
    assert table.chance_of_same_pattern() == pytest.approx(sum(c * c for c in chances.values()))


def test_the_annealer_weighs_a_riffle_exactly(model):
    """One riffle reaches an order of two threads in just one way, so there is no noise."""
    chances = {p: chance for p, chance in chances_by_hand(model).items() if "BT" in p}
    decks = np.int16([riffled(range(CARDS), pattern) for pattern in chances])
    found = Annealer(model.table(CARDS), 1, 2, np.random.default_rng(0)).forward(decks)
    assert found == pytest.approx(np.log(list(chances.values())) + log(factorial(CARDS)), abs=1e-5)


def test_the_annealer_sums_over_the_ways_to_an_order(model):
    order, chances = [3, 0, 5, 1, 4, 2], chances_by_hand(model, 6)
    exact = sum(
        chances[first] * chances[second]
        for first, second in product(chances, repeat=2)
        if riffled(riffled(range(6), first), second) == order
    )
    annealer = Annealer(model.table(6), 2, 50, np.random.default_rng(0))
    found = np.exp(annealer.forward(np.tile(np.int16(order), (4000, 1))))
    assert abs(found.mean() - exact * factorial(6)) < 4 * found.std() / np.sqrt(len(found))
