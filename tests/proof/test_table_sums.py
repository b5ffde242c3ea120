"""The exact sums, by enumeration, at deck sizes on both sides of a whole number of lanes."""

from itertools import product

import numpy as np
import pytest
from any_table import any_table
from scipy.special import entr


@pytest.mark.parametrize("cards", [4, 7, 8, 9, 15, 16])
@pytest.mark.parametrize("parts", [1, 3])
def test_sums_match_enumeration(cards, parts):
    table = any_table(cards, 5, certain=0.1, parts=parts)
    patterns = np.uint8(list(product((0, 1), repeat=cards)))
    chances = np.exp(table.log_chances(patterns))
    positions = patterns.argsort(axis=1, kind="stable")  # of each card, by where it began
    moves = np.array([np.bincount(each, chances, cards) for each in positions.T])
    packets, length = np.zeros(5), np.zeros(len(patterns), dtype=int)
    for position in range(cards):
        ends = (patterns[:, position] != patterns[:, position - cards + 1]) | (
            position == cards - 1
        )
        packets += np.bincount(np.minimum(length, 4), chances * ends, 5)
        length = np.where(ends, 0, length + 1)
    assert table.one_card_moves() == pytest.approx(moves, rel=1e-9, abs=1e-15)
    assert table.packet_shares() == pytest.approx(packets / packets.sum(), rel=1e-9)
    assert table.chance_of_same_pattern() == pytest.approx(chances @ chances, rel=1e-9)
    if parts == 1:
        assert table.entropy() == pytest.approx(entr(chances).sum(), rel=1e-9)
