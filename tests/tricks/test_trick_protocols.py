"""Each trick against a plain enumeration of its protocol on a small deck."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby, permutations
from math import sqrt

import numpy as np
import pytest
from scipy.stats import binom
from small_decks import EXAMPLES, order_chances, pattern_chances
from trick_rates import NOISE, rates

import rifflelab
from rifflelab.comparison.tricks.catalogue import TRICKS
from rifflelab.comparison.tricks.guessing import right_by_direction, right_by_longest_run
from rifflelab.models.arrays import every_order
from rifflelab.models.estimate import Estimate
from rifflelab.models.pattern import cut_of, riffled
from rifflelab.models.riffles.markov import Markov
from rifflelab.models.threads import count_threads, thread_numbers

LOPSIDED = EXAMPLES[-1]
CARDS = 6
BINOMIAL = dict(enumerate(binom.pmf(range(CARDS), CARDS - 1, 0.5)))


# A law is {(order, moved card): chance}. Each move below lists what can become of one order.


def law_after(*moves):
    law = {(tuple(range(CARDS)), None): 1.0}
    for move in moves:
        following = defaultdict(float)
        for (order, moved), chance in law.items():
            for after, taken, step in move(order):
                following[tuple(after), moved if taken is None else taken] += chance * step
        law = following
    return law


def mean_of(rule, law):
    return sum(chance * rule(*state) for state, chance in law.items())


PATTERNS = pattern_chances(LOPSIDED.table(CARDS))


def riffle(order):
    return [(riffled(order, pattern), None, chance) for pattern, chance in PATTERNS.items()]


def deal_off_and_riffle(order):
    for pattern, chance in PATTERNS.items():
        dealt, rest = order[: cut_of(pattern)], order[cut_of(pattern) :]
        yield riffled([*reversed(dealt), *rest], pattern), None, chance


def cut(order):
    return [(order[at:] + order[:at], None, 1 / CARDS) for at in range(CARDS)]


def push_in(depths=BINOMIAL, places=(0,)):
    def move(order):
        for place in places:
            rest = order[:place] + order[place + 1 :]
            for depth, chance in depths.items():
                after = (*rest[:depth], order[place], *rest[depth:])
                yield after, order[place], chance / len(places)

    return move


def named_by_lot(scores, moved, guesses=1):
    higher = sum(score > scores[moved] for score in scores)
    places = range(higher, higher + scores.count(scores[moved]))
    return sum(place < guesses for place in places) / len(places)


def premo_scores(position):
    def onward(card):
        return (position[(card + 1) % CARDS] - position[card % CARDS]) % CARDS

    return [onward(card - 1) + onward(card) - 1 for card in range(CARDS)]


def premo(order, moved, guesses=1):
    return named_by_lot(premo_scores([order.index(card) for card in range(CARDS)]), moved, guesses)


def premo_on_half(order, moved):
    position = [order.index(card) if card in order[:3] else 4 for card in range(CARDS)]
    return named_by_lot(premo_scores(position), moved)


def lone_card(order, moved):
    threads = thread_numbers(order)
    sizes = Counter(threads)
    return [card for card, thread in enumerate(threads) if sizes[thread] == 1] == [moved]


def card_reading(order, moved):
    undone = ([card, *(other for other in order if other != card)] for card in range(CARDS))
    return named_by_lot([-count_threads(deck) for deck in undone], moved)


def new_age(order, _moved):
    upward, downward = [0, 1, 2], [5, 4, 3]
    for card in order * CARDS:
        for pile in (upward, downward):
            if pile[0] == card:
                pile.pop(0)
            if not pile:
                return pile is upward
    raise AssertionError("a pass lays at least one card, so a pile must finish")


def every_pair_mixed(order, _moved):
    return all(order[place] % 2 != order[place + 1] % 2 for place in range(0, CARDS, 2))


def guessed_by_longest_run(order, _moved=None):
    def guess(unseen):
        runs = [list(run) for kept, run in groupby(range(len(order)), unseen.__contains__) if kept]
        return max(runs, key=len)[0]

    return sum(guess(order[place:]) == card for place, card in enumerate(order))


def guessed_by_direction(order):
    right = order[0] == 0
    for place in range(1, len(order)):
        last, unseen = order[place - 1], order[place:]
        above = sorted(card for card in unseen if card > last)
        below = sorted((card for card in unseen if card < last), reverse=True)
        rose = place == 1 or last > order[place - 2]
        right += (above + below if rose else below + above)[0] == order[place]
    return right


@pytest.mark.parametrize(
    ("name", "settings", "moves", "rule"),
    [
        ("premo", {"riffles": 1}, [riffle, cut, push_in(), cut], premo),
        ("premo", {"riffles": 1, "depth": 4}, [riffle, cut, push_in({4: 1})], premo),
        (
            "premo",
            {"riffles": 1, "depth": "uniform", "guesses": 2},
            [riffle, cut, push_in(dict.fromkeys(range(1, CARDS), 1 / 5))],
            lambda *state: premo(*state, guesses=2),
        ),
        ("premo-stage", {"riffles": 1}, [cut, push_in(), cut, riffle], premo),
        ("premo-stage", {"riffles": 2}, [cut, riffle, cut, push_in(), cut, riffle], premo),
        ("lone-card", {"riffles": 1}, [riffle, push_in()], lone_card),
        ("card-reading", {}, [riffle, push_in()], card_reading),
        ("long-distance", {}, [riffle, push_in(places=range(CARDS)), riffle], premo_on_half),
        (
            "long-distance",
            {"routine": "riffle cut:uniform"},
            [push_in(places=range(CARDS)), riffle, cut],
            premo_on_half,
        ),
        ("new-age", {"riffles": 2}, [riffle, riffle], new_age),
        ("gilbreath", {"riffles": 2}, [deal_off_and_riffle, riffle], every_pair_mixed),
        (
            "gilbreath",
            {"routine": "cut:uniform riffle cut:uniform"},
            [cut, deal_off_and_riffle, cut],
            every_pair_mixed,
        ),
    ],
)
def test_tricks_match_enumeration(name, settings, moves, rule):
    exact = mean_of(rule, law_after(*moves))
    assert rates(name, LOPSIDED, cards=CARDS, **settings) == pytest.approx([exact], abs=0.005)


def test_long_distance_tells_how_often_the_card_was_kept_back():
    law = law_after(riffle, push_in(places=range(CARDS)), riffle)
    (row,) = rifflelab.trick("long-distance", LOPSIDED, cards=CARDS).records()
    kept_back = {state: chance for state, chance in law.items() if state[1] in state[0][3:]}
    assert row["kept_back"] == pytest.approx(sum(kept_back.values()), abs=NOISE)
    assert row["named_unseen"] == pytest.approx(mean_of(premo_on_half, kept_back), abs=NOISE)


def test_the_guessing_kernels_match_their_plain_twins():
    orders = every_order(7)
    assert right_by_longest_run(orders).tolist() == list(
        map(guessed_by_longest_run, orders.tolist())
    )
    assert right_by_direction(orders).tolist() == list(map(guessed_by_direction, orders.tolist()))


def test_the_interval_of_a_mean_is_as_wide_as_enumeration_says():
    law = law_after(riffle)
    mean = mean_of(guessed_by_longest_run, law)
    variance = mean_of(lambda *state: (guessed_by_longest_run(*state) - mean) ** 2, law)
    (row,) = rifflelab.trick("guessing", LOPSIDED, riffles=1, cards=CARDS).records()
    error = sqrt(variance / 100_000)
    assert row["value"] == pytest.approx(mean, abs=4 * error)
    assert row["high"] - row["low"] == pytest.approx(2 * 1.96 * error, rel=0.02)


@dataclass
class EitherOf:
    models: tuple

    def draw(self, rng):
        return self.models[rng.integers(len(self.models))]


def test_the_interval_of_a_mean_takes_in_doubt_about_the_hands():
    models = (Markov.staying(0.2), Markov.staying(0.8))
    ends = [
        sum(chance * guessed_by_longest_run(order) for order, chance in law.items())
        for law in (order_chances(model.table(CARDS), 1) for model in models)
    ]
    doubtful = Estimate("doubtful", Markov.staying(0.5), EitherOf(models))
    (row,) = rifflelab.trick("guessing", doubtful, riffles=1, cards=CARDS).records()
    assert abs(ends[0] - ends[1]) > 0.5
    assert [row["low"], row["high"]] == pytest.approx(sorted(ends), abs=0.1)


@pytest.mark.parametrize(
    ("name", "rule"),
    [("new-age", new_age), ("gilbreath", every_pair_mixed), ("guessing", guessed_by_longest_run)],
)
def test_pure_chance_is_the_mean_over_every_order(name, rule):
    exact = np.mean([rule(order, None) for order in permutations(range(CARDS))])
    assert TRICKS[name]().pure_chance(CARDS) == pytest.approx(exact)
