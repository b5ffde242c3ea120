"""The law of a packet shuffle, held to its definition, and found again from its own shuffles."""

from collections import Counter, defaultdict
from dataclasses import asdict
from itertools import combinations, pairwise, permutations, product
from math import exp

import numpy as np
import pytest
from other_shuffles import LAWS, recorded
from scipy.stats import chisquare

from rifflelab.fitting.packets.figures import exact_figures, figures_of
from rifflelab.fitting.packets.fit import fit_packets, held_out_bits
from rifflelab.models.arrays import new_decks
from rifflelab.models.packets.law import PacketLaw
from rifflelab.models.packets.restacking import (
    out_of_turn,
    packet_sizes,
    packets_as_they_lie,
    restacked,
)
from rifflelab.models.packets.table import Packets, PacketTable
from rifflelab.models.recording import SeenShuffle
from rifflelab.models.routines.steps.packets import ASSUMED

SMALL_LAWS = [
    PacketLaw(3, 1.5),
    PacketLaw(4, 1.0, evenness=0.8, drift=0.9, first=-1.2, last=0.5, stray=0.3),
    PacketLaw(5, 3.0, evenness=-0.7, drift=-1.5, first=0.6, stray=0.05),
    PacketLaw(2, 0.01, evenness=1.5, first=-0.4),
]
small = pytest.mark.parametrize(("law", "cards"), list(product(SMALL_LAWS, (4, 6, 7))))


def ways_to_break(count, cards):
    for gaps in combinations(range(1, cards), count - 1):
        yield [end - start for start, end in pairwise([0, *gaps, cards])]


def size_weight(law, sizes):
    count, cards = len(sizes), sum(sizes)
    shares = [exp(law.drift * (at / (count - 1) - 0.5)) for at in range(count)]
    shares[0] *= exp(law.first)
    shares[-1] *= exp(law.last)
    shape = exp(law.evenness)
    means = [1 + (cards - count) * share / sum(shares) for share in shares]
    return np.prod(
        [s ** (shape - 1) * exp(-shape * s / m) for s, m in zip(sizes, means, strict=True)]
    )


def by_hand(law, cards):
    """The chance of each order, from the three steps of the definition."""
    counts = {k: exp(-(((k - law.packets) / law.packets_sd) ** 2) / 2) for k in range(2, cards + 1)}
    chances = defaultdict(float)
    for count, weight in counts.items():
        total = sum(size_weight(law, sizes) for sizes in ways_to_break(count, cards))
        for sizes, strays in product(ways_to_break(count, cards), product((0, 1), repeat=count)):
            chance = weight / sum(counts.values()) * size_weight(law, sizes) / total
            deck, pile = list(range(cards)), []
            for at, size in enumerate(sizes):
                packet, deck = deck[:size], deck[size:]
                could = law.stray if at >= 2 and not strays[at - 1] else 0
                chance *= could if strays[at] else 1 - could
                pile = pile + packet if strays[at] else packet + pile
            chances[tuple(pile)] += chance
    return {order: chance for order, chance in chances.items() if chance > 0}


@small
def test_a_law_sums_to_one_and_is_its_definition(law, cards):
    orders, chances = PacketTable(law, cards).outcomes()
    listed = dict(zip(map(tuple, orders.tolist()), chances, strict=True))
    assert chances.sum() == pytest.approx(1, abs=1e-12)
    assert len(listed) == len(orders)
    assert listed == pytest.approx(by_hand(law, cards), abs=1e-12)


@small
def test_the_sampler_matches_the_law(law, cards):
    decks, chances = 100_000, by_hand(law, cards)
    shuffled = PacketTable(law, cards).apply(new_decks(decks, cards), np.random.default_rng(0))
    seen = Counter(map(tuple, shuffled.tolist()))
    assert seen.keys() <= chances.keys()
    cells = np.array([(seen[order], decks * chance) for order, chance in chances.items()])
    is_rare = cells[:, 1] < 5
    cells = np.vstack([cells[~is_rare], *[cells[is_rare].sum(axis=0)] * int(is_rare.any())])
    assert chisquare(*cells.T).pvalue > 1e-4


@small
def test_the_exact_sums_match_the_law(law, cards):
    table, chances = PacketTable(law, cards), by_hand(law, cards)
    moves = np.zeros((cards, cards))
    for order, chance in chances.items():
        moves[order, range(cards)] += chance
    assert table.one_card_moves() == pytest.approx(moves, abs=1e-12)
    figures = figures_of(Packets.in_turn(list(map(packet_sizes, chances))), cards)
    assert exact_figures(table) == pytest.approx(figures @ list(chances.values()), abs=1e-9)


@pytest.mark.parametrize("shuffle", ASSUMED)
def test_an_assumed_law_is_scored_as_it_shuffles(shuffle):
    step, chances = ASSUMED[shuffle], defaultdict(float)
    for order, chance in zip(*step.outcomes(6), strict=True):
        chances[packet_sizes(order.tolist())] += chance
    every = [tuple(sizes) for count in range(1, 7) for sizes in ways_to_break(count, 6)]
    assert [exp(step.log_chance_of(one)) for one in every] == pytest.approx(
        [chances[one] for one in every]
    )


def test_the_packets_out_of_turn_are_the_fewest_that_will_do():
    assert restacked([1, 2, 3]) == (3, 4, 5, 1, 2, 0)
    for order in permutations(range(6)):
        lying = packets_as_they_lie(order)
        in_turn = [
            kept
            for size in range(len(lying) + 1)
            for kept in combinations(lying, size)
            if list(kept) == sorted(kept, reverse=True)
        ]
        rest = tuple(one for one in lying if one not in out_of_turn(order))
        assert rest in in_turn
        assert len(rest) == max(map(len, in_turn))


@pytest.mark.parametrize("name", LAWS)
def test_many_shuffles_give_back_their_law(name):
    rng = np.random.default_rng(0)
    found = fit_packets(recorded(name, 1500, rng), rng)
    assert asdict(found.laws[0]) == pytest.approx(asdict(LAWS[name]), abs=0.2)
    assert all(check.passes for check in found.checks)


def test_the_check_names_what_the_law_cannot_describe():
    either = [[26, 13, 13]] * 15 + [[1] * 14 + [38]] * 15
    seen = [SeenShuffle(restacked(sizes), "overhand") for sizes in either]
    checks = fit_packets(seen, np.random.default_rng(0)).checks
    assert "singles" in [check.measure for check in checks if not check.passes]


def test_held_out_bits_prefer_a_law_only_where_the_assumed_one_is_wrong():
    rng = np.random.default_rng(0)
    assert held_out_bits(recorded("ragged", 10, rng), rng).lead.low > 10
    as_assumed = held_out_bits(recorded("overhand", 40, rng), rng)
    assert as_assumed.assumed == pytest.approx(51)
    assert as_assumed.lead.low < 0
