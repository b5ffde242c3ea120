"""The annealer's compiled loops: Metropolis sweeps over the labels of eight decks at once.

`models/threads.py` says what labels are. Their energy is the sum of the weights of the patterns
that they spell. Stage k is the riffle that bit k of a label belongs to, so stage 0 is the last.
It reads the cards sorted by their lower bits, and then by final position.

A pair of sweeps runs on the surrogate, and is then kept or undone as a whole by what the surrogate
missed (Liu's surrogate transition). So the surrogate affects the speed, and never the law.
"""

from typing import NamedTuple

import numpy as np

from rifflelab.comparison.proof.weights import BOTTOM_END, TOP_END, WINDOW, Weights
from rifflelab.models.arrays import Floats
from rifflelab.models.compiled.kernels import inlined, kernel
from rifflelab.models.compiled.lane_maths import log_of, random_word, uniform
from rifflelab.models.compiled.lanes import (
    LANES,
    Lanes,
    Words,
    count_ones,
    load,
    look_up,
    store,
    where,
)
from rifflelab.models.compiled.wide_lanes import low_word


class Orders(NamedTuple):
    """The decks' final orders, by each card's starting position."""

    positions: Words
    starts_thread: Words
    """1 for a card that starts a thread, but for the first; then a row of 0."""


class Labelling(NamedTuple):
    labels: Words
    """By starting position, between a row of 0 and a row of the highest label."""
    planes: Words
    """For each stage, that bit of every label, by final position."""
    patterns: Words


@kernel
def anneal(
    weights: Weights, orders: Orders, state: Labelling, powers: Floats, generators: Words
) -> Floats:
    """Take the weight's power through `powers`, and return each lane's sum of change x energy.

    Midway between each two powers it sweeps down the deck and back. That reads the same both
    ways, so each step is reversible, and the anneal is its own reverse.
    """
    _spell(orders, state)
    trial = Labelling(state.labels.copy(), state.planes.copy(), state.patterns.copy())
    proposed = state.patterns.copy()
    energy, surrogate = _energy(weights, state.patterns), _surrogate(weights, state.patterns)
    work = energy * 0.0
    for step in range(len(powers) - 1):
        power = (powers[step] + powers[step + 1]) / 2
        work += energy * (power - powers[step])
        new_surrogate = _sweep_and_return(
            weights, orders, trial, proposed, surrogate, power, generators
        )
        new_energy = _energy(weights, trial.patterns)
        missed = (new_energy - energy) - (new_surrogate - surrogate)
        kept = log_of(uniform(random_word(generators))) < power * missed
        _settle(kept, trial.labels, state.labels)
        _settle(kept, trial.planes, state.planes)
        _settle(kept, trial.patterns, state.patterns)
        energy, surrogate = where(kept, new_energy, energy), where(kept, new_surrogate, surrogate)
        work += energy * (powers[step + 1] - power)
    result = np.empty((1, LANES))
    store(result, 0, work)
    return result.ravel()


@inlined
def _sweep_and_return(
    weights: Weights,
    orders: Orders,
    state: Labelling,
    proposed: Words,
    surrogate: Lanes,
    power: float,
    generators: Words,
) -> Lanes:
    """Offer each card another label, down the deck and back. Returns the new surrogate energy."""
    cards, one = weights.cards, _one(proposed)
    for turn in range(2 * cards - 1):
        card = min(turn, 2 * cards - 2 - turn)
        random, old = random_word(generators), load(state.labels, card + 1)
        lowest = load(state.labels, card) + load(orders.starts_thread, card)
        highest = load(state.labels, card + 2) - load(orders.starts_thread, card + 1)
        new = _another_label(old, lowest, highest, random)
        own = one << load(orders.positions, card)
        _move(state, own, old, new, cards, proposed)
        new_surrogate = _surrogate(weights, proposed)
        accepted = log_of(uniform(random << 33 | 1 << 32)) < power * (new_surrogate - surrogate)
        surrogate, new = where(accepted, new_surrogate, surrogate), where(accepted, new, old)
        store(state.labels, card + 1, new)
        for stage in range(len(proposed)):
            plane, pattern = load(state.planes, stage), load(state.patterns, stage)
            store(state.planes, stage, where(_has_bit(old ^ new, stage), plane ^ own, plane))
            store(state.patterns, stage, where(accepted, load(proposed, stage), pattern))
    return surrogate


@inlined
def _another_label(old: Lanes, lowest: Lanes, highest: Lanes, random: Lanes) -> Lanes:
    """A step round the circle of allowed labels, as likely back as forward."""
    others = highest - lowest
    step = (random >> 32) * (others & 2**32 - 1) >> 32
    onward = old + where(_has_bit(random, 31), step + 1, others - step)
    # With just two labels, a card that always moved would be put back by the return sweep.
    stays = others + (random >> 62) * 2 < 2
    return where(stays, old, where(onward > highest, onward - others - 1, onward))


@inlined
def _move(state: Labelling, own: Lanes, old: Lanes, new: Lanes, cards: int, out: Words) -> None:
    """The patterns if the card at the bit `own` of the planes had the `new` label."""
    one = _one(out)
    others = _lowest_bits(one, cards) ^ own
    before_old = before_new = own - 1
    for stage in range(len(out)):
        pattern, zeros = load(state.patterns, stage), others & ~load(state.planes, stage)
        above = (one << count_ones(before_old)) - 1
        pattern = pattern & above | pattern >> 1 & ~above
        place = one << count_ones(before_new)
        pattern = pattern & place - 1 | (pattern & ~(place - 1)) << 1
        store(out, stage, where(_has_bit(new, stage), pattern | place, pattern))
        before_old = _before_at_next_stage(before_old, zeros, _has_bit(old, stage))
        before_new = _before_at_next_stage(before_new, zeros, _has_bit(new, stage))


@inlined
def _before_at_next_stage(before: Lanes, zeros: Lanes, has_one: Lanes) -> Lanes:
    """The cards that sort before one card, once this stage's bit counts too."""
    return where(has_one, before | zeros, before & zeros)


@inlined
def _spell(orders: Orders, state: Labelling) -> None:
    """Work out the planes and the patterns from the labels."""
    cards, one = len(orders.positions), _one(state.planes)
    state.patterns[:] = 0
    for stage in range(len(state.planes)):
        plane = one & 0
        for card in range(cards):
            bit = one & load(state.labels, card + 1) >> stage
            plane = plane | bit << load(orders.positions, card)
        store(state.planes, stage, plane)
    for card in range(cards):
        label, before = load(state.labels, card + 1), (one << load(orders.positions, card)) - 1
        for stage in range(len(state.planes)):
            bit = (one & label >> stage) << count_ones(before)
            store(state.patterns, stage, load(state.patterns, stage) | bit)
            zeros = _lowest_bits(one, cards) & ~load(state.planes, stage)
            before = _before_at_next_stage(before, zeros, _has_bit(label, stage))


@inlined
def _surrogate(weights: Weights, patterns: Words) -> Lanes:
    cards, one, (each, zones, by_ends) = weights.cards, _one(patterns), weights.surrogate
    gaps, low_zone, high_zone = _lowest_bits(one, cards - 1), load(zones, 0), load(zones, 1)
    twos = threes = fours = echoes = low = high = squares = count_ones(one & 0)
    ends = twos * 0.0
    for stage in range(len(patterns)):
        pattern = load(patterns, stage)
        two = gaps & ~(pattern ^ pattern >> 1)
        three, count = two & two >> 1, count_ones(two)
        twos += count
        threes += count_ones(three)
        fours += count_ones(three & three >> 1)
        echoes += count_ones(two & two >> 2)
        low += count_ones(two & low_zone)
        high += count_ones(two & high_zone)
        squares += count * count
        row = count_ones(pattern) << BOTTOM_END | low_word(pattern >> cards - BOTTOM_END)
        ends += look_up(by_ends, row << TOP_END | low_word(pattern) & 2**TOP_END - 1)
    runs = twos * each[0] + squares * each[1] + threes * each[2] + fours * each[3]
    return runs + (echoes * each[4] + low * each[5] + high * each[6]) + ends


@inlined
def _energy(weights: Weights, patterns: Words) -> Lanes:
    parts, windows, rows, entries = weights.chances.shape
    cells, none = np.empty((windows, LANES), dtype=np.uint64), count_ones(_one(patterns) & 0)
    energy = none * 0.0
    for stage in range(len(patterns)):
        pattern = load(patterns, stage)
        state, above, weight = none, count_ones(pattern), none + 1e-300
        for window in range(windows - 1, -1, -1):  # in drop order
            bits = low_word(pattern >> window * WINDOW) & 2**WINDOW - 1
            entry, above = state << WINDOW | bits, above - count_ones(bits)
            store(cells, window, (above + window * rows) * entries + entry)
            state = look_up(weights.states_after, entry + window * entries)
        for part in range(parts):
            product = none + 1.0
            for window in range(windows):
                cell = load(cells, window) + part * windows * rows * entries
                product *= look_up(weights.chances, cell)
            weight += product
        energy += log_of(weight)
    return energy


@inlined
def _settle(kept: Lanes, trial: Words, state: Words) -> None:
    for row in range(len(state)):
        settled = where(kept, load(trial, row), load(state, row))
        store(trial, row, settled)
        store(state, row, settled)


@inlined
def _one(words: Words) -> Lanes:
    """As wide as those words are."""
    return load(words, 0) & 0 | 1


@inlined
def _lowest_bits(one: Lanes, count: int) -> Lanes:
    return (one << count - 1 << 1) - 1  # in two steps, since a count may be the whole width


@inlined
def _has_bit(number: Lanes, place: int) -> Lanes:
    return number & 1 << place > 0
