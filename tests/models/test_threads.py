from collections import defaultdict
from itertools import product

import pytest
from every_way import ways_to

from rifflelab.models.pattern import bottom_card_stays, packets_of, riffled, top_card_stays
from rifflelab.models.recording import SeenOrder
from rifflelab.models.threads import count_threads, count_ways

FOUR_CARD_PATTERNS = ["".join(halves) for halves in product("TB", repeat=4)]


def test_a_pattern_reads_top_card_first():
    assert riffled([1, 2, 3, 4], "TBBT") == [1, 3, 4, 2]
    assert packets_of("TBBT") == [1, 2, 1]


@pytest.mark.parametrize("pattern", FOUR_CARD_PATTERNS)
def test_ends_stay_when_the_riffled_deck_says_so(pattern):
    order = riffled(range(4), pattern)
    assert top_card_stays(pattern) == (order[0] == 0)
    assert bottom_card_stays(pattern) == (order[-1] == 3)


@pytest.mark.parametrize("riffles", [1, 2, 3])
def test_ways_to_an_order_match_enumeration(riffles):
    made_by = defaultdict(set)
    for patterns in product(FOUR_CARD_PATTERNS, repeat=riffles):
        order = range(4)
        for pattern in patterns:
            order = riffled(order, pattern)
        made_by[tuple(order)].add(patterns)
    for order, ways in made_by.items():
        assert set(ways_to(order, riffles)) == ways
        assert count_ways(4, count_threads(order), riffles) == len(ways)
        assert SeenOrder(order, riffles).patterns == (ways.pop() if len(ways) == 1 else ())


def test_an_order_with_too_many_threads_has_no_way():
    assert list(ways_to((3, 2, 1, 0), 1)) == []
    assert count_ways(4, 4, 1) == 0
