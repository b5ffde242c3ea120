from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.stats import binom
from small_decks import EXAMPLES, order_chances

import rifflelab
from rifflelab.comparison import runner
from rifflelab.models.threads import thread_numbers


def rates(*arguments, **settings):
    return rifflelab.trick(*arguments, **settings).to_frame()["value"].tolist()


def pushed_in(order, depth):
    return [*order[1 : depth + 1], order[0], *order[depth + 1 :]]


def premo_by_hand(order, depth, cut):
    order = [*order[cut:], *order[:cut]]
    spread, cards = pushed_in(order, depth), len(order)

    def onward(card):
        return (spread.index((card + 1) % cards) - spread.index(card % cards)) % cards

    scores = [onward(card - 1) + onward(card) - 1 for card in range(cards)]
    return (scores[order[0]] == max(scores)) / scores.count(max(scores))


def lone_card_by_hand(order, depth, _cut):
    threads = thread_numbers(pushed_in(order, depth))
    sizes = Counter(threads)
    return [card for card, thread in enumerate(threads) if sizes[thread] == 1] == [order[0]]


@pytest.mark.parametrize(
    ("name", "by_hand"), [("premo", premo_by_hand), ("lone-card", lone_card_by_hand)]
)
def test_tricks_match_enumeration(name, by_hand):
    model, depths = EXAMPLES[-1], binom.pmf(range(7), 6, 0.5)
    exact = sum(
        chance * depths[depth] / 7 * by_hand(order, depth, cut)
        for order, chance in order_chances(model.table(7), 1).items()
        for depth, cut in product(range(7), repeat=2)
    )
    assert rates(name, model, riffles=1, cards=7) == pytest.approx([exact], abs=0.005)


@pytest.mark.parametrize(
    ("name", "under", "guesses", "published"),
    [
        ("premo", "gsr", None, {2: 0.997, 3: 0.840, 4: 0.290, 5: 0.087}),
        ("premo", "gsr", 2, {3: 0.943, 4: 0.473}),
        ("premo", "gsr", 26, {8: 0.548}),
        ("premo", "dealer", None, {3: 0.988, 4: 0.736, 5: 0.059}),
        ("premo", "casual", None, {3: 0.911, 4: 0.349}),
        ("lone-card", "gsr", None, {3: 0.893, 4: 0.227, 5: 0.010}),
    ],
)
def test_tricks_match_reference_figures(name, under, guesses, published):
    found = rates(name, under, riffles=list(published), guesses=guesses)
    assert found == pytest.approx(list(published.values()), abs=0.008)


def test_a_seed_fixes_a_result_whatever_else_is_asked_and_however_many_workers(monkeypatch):
    together = rates("premo", ["gsr", "dealer"], riffles="3-5", trials=20_000, seed=5)
    monkeypatch.setattr(runner, "MAX_WORKERS", 1)
    assert rates("premo", "dealer", riffles=4, trials=20_000, seed=5) == [together[4]]
    assert rates("premo", "dealer", riffles=4, trials=20_000, seed=6) != [together[4]]


def test_a_trick_that_never_worked_keeps_an_upper_limit():
    (row,) = rifflelab.trick("lone-card", riffles=12, trials=1000).records()
    assert (row["value"], row["low"]) == (0, 0)
    assert row["high"] == pytest.approx(1.96**2 / (1000 + 1.96**2), rel=1e-3)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("premio", {}, "Choose from: premo, lone-card"),
        ("premo", {"guesses": 53}, "1 to 52 guesses"),
        ("lone-card", {"guesses": 2}, "has no guesses"),
        ("premo", {"riffles": "5-3"}, "like 3, or 3-8"),
        ("premo", {"riffles": 0}, "from 1 to 64"),
        ("premo", {"riffles": np.arange(0)}, "from 1 to 64"),
        ("premo", {"cards": 3}, "4 to 520 cards"),
        ("premo", {"trials": 0}, "Give 100 to"),
        ("premo", {"seed": -1}, "from 0 up"),
    ],
)
def test_an_impossible_request_is_refused(name, settings, message):
    with pytest.raises(rifflelab.Refusal, match=message):
        rifflelab.trick(name, **settings)
