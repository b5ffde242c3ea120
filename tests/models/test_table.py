from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import chisquare
from small_decks import EXAMPLES, every_pattern, pattern_chances

from rifflelab.models.arrays import as_array, as_text, new_decks
from rifflelab.models.compiled.weaving import riffle_decks
from rifflelab.models.pattern import bottom_card_stays, cut_of, packets_of, riffled
from rifflelab.models.refusal import Refusal
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.catalogue import MODELS
from rifflelab.models.riffles.clump import Clump
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.riffles.hands import Hands
from rifflelab.models.riffles.markov import Markov

each_model = pytest.mark.parametrize("model", EXAMPLES, ids=lambda model: model.name)


def walk_the_table(table, pattern):
    total, memories = 0.0, table.machine.memories.tolist()
    for start, switch in zip(table.start, table.switch, strict=True):
        halves = ["TB".index(letter) for letter in reversed(pattern)]
        left = [halves.count(0), halves.count(1)]
        chance, packet, earlier = start[left[0], halves[0]], 1, 0
        for last, following in pairwise(halves):
            left[last] -= 1
            memory = [min(packet, 4), min(earlier, 3)][: len(memories[0])]
            to_other = switch[last, memories.index(memory), left[0], left[1]]
            chance *= to_other if following != last else 1 - to_other
            packet, earlier = (1, packet) if following != last else (packet + 1, earlier)
        total += chance
    return total


def sampler_p_value(sampled, claimed, count=100_000):
    seen = Counter(as_text(sampled.sample(count, np.random.default_rng(0))))
    chances = pattern_chances(claimed)
    common = [pattern for pattern, chance in chances.items() if chance * count >= 10]
    observed = [seen[pattern] for pattern in common]
    expected = [chances[pattern] * count for pattern in common]
    if len(common) < len(chances):
        observed.append(count - sum(observed))
        expected.append(count - sum(expected))
    return chisquare(observed, expected).pvalue


def test_the_examples_cover_every_model():
    assert {model.name for model in EXAMPLES} == set(MODELS)


@each_model
@pytest.mark.parametrize("cards", [4, 7, 10])
def test_chances_sum_to_one_and_every_pattern_is_possible(model, cards):
    chances = pattern_chances(model.table(cards)).values()
    assert sum(chances) == pytest.approx(1, abs=1e-12)
    assert min(chances) > 0


@each_model
def test_likelihood_matches_a_plain_walk(model):
    table = model.table(8)
    for pattern, chance in pattern_chances(table).items():
        assert chance == pytest.approx(walk_the_table(table, pattern), rel=1e-9)


@each_model
def test_sampler_matches_likelihood(model):
    assert sampler_p_value(model.table(7), model.table(7)) > 0.001


def test_the_sampler_check_rejects_a_slightly_wrong_law():
    assert sampler_p_value(Clump(from_2=0.2).table(7), Clump().table(7)) < 1e-6


@each_model
def test_shares_cut_and_moves_match_enumeration(model):
    table = model.table(9)
    packets, cuts, moves = np.zeros(5), np.zeros(10), np.zeros((9, 9))
    for pattern, chance in pattern_chances(table).items():
        for size in packets_of(pattern):
            packets[min(size, 5) - 1] += chance
        cuts[cut_of(pattern)] += chance
        moves[riffled(range(9), pattern), range(9)] += chance
    assert table.packet_shares() == pytest.approx(packets / packets.sum())
    assert table.cut_chances() == pytest.approx(cuts)
    assert table.one_card_moves() == pytest.approx(moves)


def test_riffling_decks_matches_the_plain_riffle():
    patterns = every_pattern(6)
    decks = riffle_decks(new_decks(len(patterns), 6)[:, ::-1].copy(), as_array(patterns, 6))
    assert decks.tolist() == [riffled(range(5, -1, -1), pattern) for pattern in patterns]


@pytest.mark.parametrize("cards", [4, 52, 520])
def test_gsr_gives_every_pattern_one_bit_a_card(cards):
    patterns = as_array(["T" * cards, "B" * cards, "TB" * (cards // 2)], cards)
    assert Gsr().table(cards).log_chances(patterns) == pytest.approx(-cards * np.log(2))


@pytest.mark.parametrize("stay", [0.1, 0.5, 0.8])
def test_markov_table_matches_its_definition(stay):
    for pattern, chance in pattern_chances(Markov.staying(stay).table(8)).items():
        switches = len(packets_of(pattern)) - 1
        assert chance == pytest.approx((1 - stay) ** switches * stay ** (7 - switches) / 2)


def test_the_bottom_half_falling_first_keeps_the_bottom_card():
    chances = pattern_chances(Clump(bottom_first=3).table(8))
    assert sum(chance for pattern, chance in chances.items() if bottom_card_stays(pattern)) > 0.9


@pytest.mark.parametrize("extreme", [-100, 100])
def test_extreme_coefficients_still_give_a_law(extreme):
    for kind in (Hands, Markov):
        table = kind.from_values(np.full(len(kind.priors), extreme)).table(8)
        assert sum(pattern_chances(table).values()) == pytest.approx(1)


def test_a_table_refuses_the_wrong_size_before_a_kernel_sees_it():
    with pytest.raises(ValueError, match="table for 6 cards was given 5"):
        Gsr().table(6).log_chances(as_array(["TBTBT"], 5))
    with pytest.raises(Refusal, match="4 to 520 cards, not 521"):
        Gsr().table(521)


def test_a_model_that_gives_no_number_is_refused():
    class Broken(RiffleModel):
        def switch_log_odds(self, drop):
            return np.nan

    with pytest.raises(Refusal, match="not a number"):
        Broken().table(8)
