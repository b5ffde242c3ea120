import numba
import numpy as np
import pytest
from simulated_hands import table_of

from rifflelab.models.arrays import as_text, cuts_of
from rifflelab.models.compiled.lane_maths import log_of, new_generators, random_word, uniform
from rifflelab.models.compiled.lanes import LANES, count_ones, load, store
from rifflelab.models.compiled.weaving import riffle_decks
from rifflelab.models.compiled.wide_lanes import new_words
from rifflelab.models.pattern import packets_of, riffled

WORD = 2**64


@numba.njit
def draw(generators, words, reals):
    for row in range(len(words)):
        store(words, row, random_word(generators))
        store(reals, 2 * row, uniform(load(words, row)))
        store(reals, 2 * row + 1, log_of(load(reals, 2 * row) * 10.0 ** (6.0 * row - 290)))


def plain_xoroshiro(first, second):
    def rotated(word, places):
        return (word << places | word >> 64 - places) % WORD

    while True:
        yield (rotated((first + second) % WORD, 17) + first) % WORD
        second ^= first
        first, second = rotated(first, 49) ^ second ^ (second << 21) % WORD, rotated(second, 28)


def test_random_words_uniforms_and_logs_match_plain_twins():
    generators = new_generators(np.random.default_rng(0))
    twins = [plain_xoroshiro(*lane) for lane in generators.T.tolist()]
    words, reals = np.zeros((90, LANES), dtype=np.uint64), np.zeros((180, LANES))
    draw(generators, words, reals)
    assert words.tolist() == [[next(twin) for twin in twins] for _ in words]
    assert reals[::2] == pytest.approx(words / WORD, abs=1e-15)
    scaled = reals[::2] * 10.0 ** (6.0 * np.arange(90)[:, None] - 290)
    assert reals[1::2] == pytest.approx(np.log(scaled), abs=1e-9)


@numba.njit
def operate(words, places, out):
    left, right, by = load(words, 0), load(words, 1), load(places, 0)
    store(out, 0, left & ~right | left ^ 5)
    store(out, 1, left - right)
    store(out, 2, left << by)
    store(out, 3, left >> by)
    store(out, 4, left & 0 | count_ones(left))


@pytest.mark.parametrize("bits", [64, 128])
def test_words_of_either_width_match_python_integers(bits):
    def numbers(words):
        halves = words.reshape(len(words), -1, LANES).astype(object)
        return sum(halves[:, half] << 64 * half for half in range(bits // 64))

    words, out = new_words(2, bits), new_words(5, bits)
    words[:] = np.random.default_rng(0).integers(WORD, size=words.shape, dtype=np.uint64)
    places = np.array([[0, 1, 17, 63, 64, 65, 100, 127]], dtype=np.uint64) % np.uint64(bits)
    operate(words, places, out)
    for (left, right), by, found in zip(
        numbers(words).T, places[0].tolist(), numbers(out).T, strict=True
    ):
        plain = [left & ~right | left ^ 5, left - right, left << by, left >> by, left.bit_count()]
        assert found.tolist() == [number % 2**bits for number in plain]


@pytest.mark.parametrize("cards", [4, 8, 9, 52, 64, 65, 129, 520])
def test_weaving_matches_the_plain_riffle_at_every_width(cards):
    rng = np.random.default_rng(0)
    patterns = (rng.random((6, cards)) < [[0], [1], [0.5], [0.1], [0.9], [0]]).astype(np.uint8)
    decks = rng.permuted(np.tile(np.arange(cards, dtype=np.int16), (6, 1)), axis=1)
    plain = list(map(riffled, decks.tolist(), as_text(patterns)))
    assert riffle_decks(decks, patterns).tolist() == plain


@pytest.mark.parametrize("model", ["gsr", "amateur"])
@pytest.mark.parametrize("cards", [52, 64, 130])
def test_sampled_riffles_of_whole_decks_have_the_exact_habits(model, cards):
    table, count = table_of(model, cards), 5003
    patterns = table.sample(count, np.random.default_rng(0))
    sizes = np.array([size for pattern in as_text(patterns) for size in packets_of(pattern)])
    cut, spread = table.cut_mean_and_sd()
    assert len(set(as_text(patterns))) == count
    assert cuts_of(patterns).mean() == pytest.approx(cut, abs=4 * spread / np.sqrt(count))
    assert np.mean(sizes == 1) == pytest.approx(table.packet_shares()[0], abs=0.008)
    assert np.mean(patterns[:, 0] == 0) == pytest.approx(table.one_card_moves()[0, 0], abs=0.03)
