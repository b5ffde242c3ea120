"""Both ways to drop cards, held to plain twins and to enumeration."""

import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product

import numba
import numpy as np
import pytest
from any_table import any_table
from scipy.stats import chisquare
from test_lanes import plain_xoroshiro

from rifflelab.models.compiled import jumps, sampling
from rifflelab.models.compiled.alias import alias_table
from rifflelab.models.compiled.lane_maths import new_generators
from rifflelab.models.compiled.lanes import LANES

FULL = 2**32
MANY = sampling.FEWEST_FOR_JUMPS
each_way = pytest.mark.parametrize("count", [MANY - 1, MANY], ids=["singly", "by jumps"])


@numba.njit
def shares_and_aliases(chances):
    return alias_table(chances)


class PlainSampler:
    """One riffle and one card at a time, with whole shares, from the same random numbers."""

    def __init__(self, table, count, rng):
        self.table, self.count, self.ties = table, count, Counter()
        self.generators = [plain_xoroshiro(*lane) for lane in new_generators(rng).T.tolist()]
        self.lanes = count + -count % LANES
        chances = np.zeros(1 << table.start.size.bit_length())
        chances[: table.start.size] = table.start.ravel()
        shares, aliases = shares_and_aliases(chances)
        self.riffles = []
        for word in self.words(self.lanes):
            own = word % len(chances)
            opening = own if word // FULL < shares[own] else aliases[own]
            part, cut, half = map(int, np.unravel_index(opening, table.start.shape))
            left = [cut - (half == 0), table.cards - cut - half]
            self.riffles.append((part, int(table.machine.first[half]), left, [half]))

    def words(self, count):
        return [next(lane) for _ in range(-(-count // LANES)) for lane in self.generators]

    def shorts(self):
        words = self.words(self.lanes // 2)
        return [short for word in words for short in (word % FULL, word // FULL)]

    def dropped(self, riffle, half):
        """The chance that the next card is from that half, and the riffle after it."""
        (part, state, left, fallen), machine = riffle, self.table.machine
        switched = int(half != fallen[-1])
        to_other = self.table.by_state[part, state, *left] if min(left) >= 0 else 0.0
        left = [left[0] - (half == 0), left[1] - half]
        after = part, int(machine.following[state, switched]), left, [*fallen, half]
        return (to_other if switched else 1 - to_other), after

    def singly(self):
        for _ in range(self.table.cards - 1):
            for lane, random in zip(range(self.lanes), self.shorts(), strict=False):
                riffle = self.riffles[lane]
                chance, after = self.dropped(riffle, 1 - riffle[-1][-1])
                switches = random / FULL + 2**-53 < chance
                self.riffles[lane] = after if switches else self.dropped(riffle, riffle[-1][-1])[1]
        return self.patterns()

    def by_jumps(self):
        kept = FULL // (16 * 4 ** (len(self.table.machine.half) - 1).bit_length())
        rest, earlier = FULL // kept, self.shorts()
        for position in reversed(range(0, self.table.cards - 1, 4)):
            randoms = self.shorts()
            for lane, riffle in enumerate(self.riffles):
                ways = [(1.0, riffle)]
                for _ in range(min(4, self.table.cards - 1 - position)):
                    ways = [
                        (chance * then[0], then[1])
                        for chance, so_far in ways
                        for then in (self.dropped(so_far, 0), self.dropped(so_far, 1))
                    ]
                chances = np.array([chance for chance, _ in ways] + [0] * (16 - len(ways)))
                shares, aliases = shares_and_aliases(chances)
                own, random = earlier[lane] % 16, randoms[lane] // rest * rest
                if random == shares[own] // rest * rest:
                    random += self.words(LANES)[0] % rest
                    self.ties[random < shares[own]] += 1
                self.riffles[lane] = ways[own if random < shares[own] else aliases[own]][1]
            earlier = randoms
        return self.patterns()

    def patterns(self):
        return [fallen[::-1] for *_, fallen in self.riffles[: self.count]]


@pytest.mark.parametrize("size", [16, 1024])
def test_an_alias_table_gives_every_outcome_its_chance(size):
    rng = np.random.default_rng(0)
    sparse = rng.random(size) ** 20 * (rng.random(size) < 0.5)
    for chances in (rng.random(size), sparse, np.ones(size), np.eye(size)[3]):
        found = [0] * size
        for own, (share, alias) in enumerate(zip(*shares_and_aliases(chances), strict=True)):
            found[own] += int(share)
            found[alias] += FULL - int(share)
        total = sum(map(Fraction, chances))
        for given, chance in zip(found, map(Fraction, chances), strict=True):
            assert abs(given - chance / total * size * FULL) < 1.01
            assert chance or not given


@pytest.mark.parametrize("cards", [4, 5, 6, 52, 64, 65, 66, 130])
@pytest.mark.parametrize("memories", [1, 13])
def test_each_kernel_matches_its_plain_twin(cards, memories, monkeypatch):
    table, count = any_table(cards, memories, certain=0.2), 19
    for fewest, plainly in ((count + 1, PlainSampler.singly), (count, PlainSampler.by_jumps)):
        monkeypatch.setattr(sampling, "FEWEST_FOR_JUMPS", fewest)
        plain = plainly(PlainSampler(table, count, np.random.default_rng(0)))
        assert table.sample(count, np.random.default_rng(0)).tolist() == plain


def test_ties_are_settled_by_the_whole_share(monkeypatch):
    """So many states leave 8 bits of a share in its column, which makes ties common."""
    monkeypatch.setattr(jumps, "MOST_STATES", 1024)
    table = any_table(33, 400)
    twin = PlainSampler(table, MANY, np.random.default_rng(0))
    assert table.sample(MANY, np.random.default_rng(0)).tolist() == twin.by_jumps()
    assert min(twin.ties[True], twin.ties[False]) >= 5


@each_way
@pytest.mark.parametrize(("memories", "certain"), [(3, 0.3), (60, 0.0), (300, 0.1)])
def test_samples_match_the_enumerated_law(count, memories, certain):
    table, rng = any_table(10, memories, certain), np.random.default_rng(0)
    chances = np.exp(table.log_chances(np.uint8(list(product((0, 1), repeat=10)))))
    drawn = np.vstack([table.sample(count, rng) for _ in range(200)])
    seen, expected = np.bincount(drawn @ 2 ** np.arange(10)[::-1], None, 1024), chances * len(drawn)
    assert not seen[chances == 0].any()
    bins = np.where(expected >= 10, np.arange(1024), expected.argmax())
    used = np.unique(bins)
    assert chisquare(np.bincount(bins, seen)[used], np.bincount(bins, expected)[used]).pvalue > 1e-3


def test_a_result_depends_on_neither_earlier_draws_nor_other_threads():
    def draw(table, seed):
        return table.sample_packed(MANY, np.random.default_rng(seed))

    alone, shared = [draw(any_table(30, 60), seed) for seed in range(6)], any_table(30, 60)
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda seed: draw(shared, seed), range(6)))
    assert np.array_equal(together, alone)
    assert np.array_equal(draw(shared, 0), alone[0])


@each_way
def test_a_table_with_other_openings_draws_those(count):
    table, rng = any_table(12, 3), np.random.default_rng(0)
    table.sample(count, rng)
    assert set(table.with_cuts(np.eye(13)[5]).sample(count, rng).sum(axis=1)) == {7}
    assert table.with_cuts(np.eye(13)[5]).with_first_half(1).sample(count, rng)[:, -1].all()


def test_a_table_travels_without_its_columns():
    table = any_table(52, 4)
    unused = len(pickle.dumps(table))
    drawn = table.sample(MANY, np.random.default_rng(0))
    assert len(pickle.dumps(table)) < 1.1 * unused
    copy = pickle.loads(pickle.dumps(table))
    assert np.array_equal(copy.sample(MANY, np.random.default_rng(0)), drawn)


def test_no_riffles_are_an_empty_batch():
    assert any_table(70, 2).sample(0, np.random.default_rng(0)).shape == (0, 70)
