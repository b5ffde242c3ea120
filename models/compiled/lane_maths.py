"""Random numbers and logarithms, in lanes."""

from math import log, sqrt

import numpy as np

from rifflelab.models.compiled.kernels import inlined
from rifflelab.models.compiled.lanes import (
    LANES,
    WORD_BITS,
    Lanes,
    Shorts,
    Words,
    load,
    same_bits,
    store,
    where,
)

_FRACTION_BITS, _EXPONENT_OF_ONE = 52, 1023
_LOG_2, _ROOT_2 = log(2), sqrt(2)


def random_words(rng: np.random.Generator, *shape: int) -> Words:
    """`random_raw` holds the GIL for less time, but some generators' raw words have 32 bits."""
    if isinstance(rng.bit_generator, np.random.PCG64):
        return rng.bit_generator.random_raw(shape)
    return rng.integers(2**WORD_BITS, size=shape, dtype=np.uint64)


def new_generators(rng: np.random.Generator) -> Words:
    """The state of one generator for each lane."""
    return random_words(rng, 2, LANES)


@inlined
def random_word(generators: Words) -> Lanes:
    """64 random bits, by xoroshiro128++ (Blackman and Vigna 2021)."""
    word, first, second = _stepped(load(generators, 0), load(generators, 1))
    store(generators, 0, first)
    store(generators, 1, second)
    return word


@inlined
def fill_randomly(words: Words, generators: Words) -> None:
    """A `random_word` for each row, but quicker, as the generators stay in registers."""
    first, second = load(generators, 0), load(generators, 1)
    for row in range(len(words)):
        word, first, second = _stepped(first, second)
        store(words, row, word)
    store(generators, 0, first)
    store(generators, 1, second)


@inlined
def new_random_shorts(rows: int) -> tuple[Words, Shorts]:
    """Words to be filled randomly, and the same memory as that many rows of `Shorts` or more."""
    words = np.empty(((rows + 1) // 2, LANES), dtype=np.uint64)
    return words, words.view(np.uint32).reshape(-1, LANES)


@inlined
def uniform(word: Lanes) -> Lanes:
    """Strictly between 0 and 1, from the 52 highest bits of a random word."""
    from_one_to_two = same_bits(
        word >> WORD_BITS - _FRACTION_BITS | _EXPONENT_OF_ONE << _FRACTION_BITS
    )
    return from_one_to_two - (1 - 2.0**-53)


@inlined
def log_of(positive: Lanes) -> Lanes:
    """To within 1e-9: the exponent, plus the series for 2 artanh((x - 1) / (x + 1))."""
    bits = same_bits(positive)
    exponent = bits >> _FRACTION_BITS
    rest = same_bits(bits - (exponent - _EXPONENT_OF_ONE << _FRACTION_BITS))
    is_large = rest > _ROOT_2
    rest = where(is_large, rest * 0.5, rest)
    ratio = (rest - 1.0) / (rest + 1.0)
    square = ratio * ratio
    series = 1.0 + square * (1 / 3 + square * (1 / 5 + square * (1 / 7 + square * (1 / 9))))
    twos = where(is_large, exponent + 1, exponent) - float(_EXPONENT_OF_ONE)
    return twos * _LOG_2 + 2.0 * ratio * series


@inlined
def _stepped(first: Lanes, second: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """A random word, and the generator's next state."""
    word, mixed = _rotated(first + second, 17) + first, second ^ first
    return word, _rotated(first, 49) ^ mixed ^ (mixed << 21), _rotated(mixed, 28)


@inlined
def _rotated(word: Lanes, places: int) -> Lanes:
    return (word << places) | (word >> WORD_BITS - places)
