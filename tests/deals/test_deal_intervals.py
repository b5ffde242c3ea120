"""Simulated chances against enumeration, and intervals against the truth that they should hold."""

import numpy as np
import pytest
from scipy.stats import binom, binomtest, chi2_contingency
from small_decks import EXAMPLES, order_chances

import rifflelab
from rifflelab.comparison.deals.study import BATCHES, decks_per_draw
from rifflelab.comparison.deals.tally import Tally, to_precision
from rifflelab.comparison.engine import runner
from rifflelab.comparison.engine.uncertainty import DRAWS, across_draws

RUNS = 1000
FEWEST_COVERED = binom.ppf(0.001, RUNS, 0.95)
MOST_TRIALS = 10**9


def rows(*arguments, **settings):
    return rifflelab.deal(*arguments, **settings).records()


class Coin:
    """Stands in for the sampler, with a fit that is off the true chance by a normal error."""

    def __init__(self, rng, chance, fit_sd):
        self.rng, self.fitted = rng, chance + fit_sd * rng.standard_normal()
        self.drawn = self.fitted + fit_sd * rng.standard_normal(DRAWS if fit_sd else 0)

    def __call__(self, trials, _stage):
        sizes, per_draw = np.full(BATCHES, -(-trials // BATCHES)), decks_per_draw(trials)
        hits = self.rng.binomial(sizes, self.fitted)
        under_draws = self.rng.binomial(per_draw, self.drawn) / per_draw
        return [Tally(sizes, hits, hits.sum(), 1, under_draws, per_draw)]

    def reach_without_noise(self):
        return across_draws([self.fitted, *self.drawn]).reach


def test_a_deal_matches_enumeration_under_lopsided_hands():
    model, start = EXAMPLES[-1], ["land"] * 3 + ["spell"] * 4
    expected = [
        sum(
            chance * (start[order[1]] == start[order[3]] == "land")
            for order, chance in order_chances(model.table(7), riffles).items()
        )
        for riffles in (1, 2)
    ]
    settings = {"cards": 7, "lands": 3, "hand": 2, "players": 2, "seat": 2, "riffles": "1-2"}
    found = [row["value"] for row in rows("exactly 2 lands", model, **settings)]
    assert found == pytest.approx(expected, abs=0.005)


def test_a_uniform_shuffle_agrees_with_the_exact_values():
    events = ["at least 1 ace in 2 cards", "4-3-3-3", "blackjack", "4 hearts in a row"]
    for row in rows(events, routine="uniform"):
        assert row["uniform_exact"]
        assert abs(row["value"] - row["uniform"]) < 2 * (row["high"] - row["value"])


def test_without_a_formula_the_uniform_value_is_simulated_and_says_so():
    (row,) = rows("full house or four of a kind", board=5, riffles=1)
    assert not row["uniform_exact"]
    assert row["uniform"] == pytest.approx((3_473_184 + 224_848) / 133_784_560, abs=0.002)
    assert row["uniform_low"] < row["uniform"] < row["uniform_high"]


def test_the_interval_is_wilsons():
    (row,) = rows("an ace", riffles=7, trials=1234)
    wilson = binomtest(round(row["value"] * 1234), 1234).proportion_ci(method="wilson")
    assert (row["low"], row["high"]) == pytest.approx(wilson)


def test_an_event_that_never_came_up_keeps_an_upper_limit():
    (row,) = rows("exactly 13 spades", hand=13, riffles=12, trials=1000)
    assert (row["kind"], row["value"], row["batch_p_value"]) == ("bound", 0, None)
    assert row["high"] == pytest.approx(1.96**2 / (1000 + 1.96**2), rel=1e-3)


def test_an_interval_covers_a_chance_that_comes_up_only_a_few_times():
    sizes, hits = np.full(BATCHES, 1000), np.arange(40.0)
    intervals = [
        Tally(sizes, np.eye(BATCHES)[0] * count, count, 1, np.empty(0), 1).interval
        for count in hits
    ]
    for chance in np.linspace(0.05, 1, 96) / 10_000:  # plain Wilson falls to 84% here
        covers = [chance in interval for interval in intervals]
        assert binom.pmf(hits, 10_000, chance) @ covers > 0.95


def test_a_routine_without_chance_is_exact():
    found = rows("exactly 13 hearts", hand=13, players=4, routine="out-faro", repeats="1-2,8,10")
    assert [(row["value"], row["kind"]) for row in found] == [(v, "exact") for v in (0, 1, 0, 1)]


def test_a_seed_fixes_a_result_whatever_else_is_asked_and_however_many_workers(monkeypatch):
    together = rows(["void", "an ace"], ["gsr", "dealer"], riffles="3-4", trials=9000, seed=5)
    monkeypatch.setattr(runner, "cores", lambda: 1)
    assert rows("an ace", "dealer", riffles=4, trials=9000, seed=5) == together[-1:]
    assert rows("an ace", "dealer", riffles=4, trials=9000, seed=6) != together[-1:]


def test_batches_are_tested_as_scipy_would_and_a_drift_is_caught(monkeypatch):
    sizes, hits = np.full(BATCHES, 1000), np.array([290.0, 310, 305, 280, 320] * 2)
    tally = Tally(sizes, hits, hits.sum(), 1, np.empty(0), 1)
    assert tally.batch_p_value == pytest.approx(chi2_contingency([hits, sizes - hits]).pvalue)

    monkeypatch.setattr(runner, "cores", lambda: 1)
    calls = iter(range(10**6))
    answer = rifflelab.deal(lambda _: next(calls) % 2000 < 1000, routine="cut", trials=2000)
    assert answer.batches_agree is False
    assert "batches differ" in answer.cautions[0]


@pytest.mark.parametrize("spread", [0.0, 0.1, 0.3])
def test_an_interval_covers_when_rounds_from_one_shoe_go_together(spread):
    rng, shoes, rounds, covered, reaches = np.random.default_rng(0), 400, 30, 0, []
    for _ in range(RUNS):
        scores = rng.binomial(rounds, 0.3 + rng.choice([-spread, spread], shoes)) / rounds
        batches = scores.reshape(BATCHES, -1).sum(axis=1)
        sizes = np.full(BATCHES, shoes // BATCHES)
        interval = Tally(sizes, batches, scores @ scores, rounds, np.empty(0), 1).interval
        covered += 0.3 in interval
        reaches.append(interval.reach)
    true_sd = np.sqrt((spread**2 + (0.21 - spread**2) / rounds) / shoes)
    assert covered >= FEWEST_COVERED
    assert np.mean(reaches) == pytest.approx(1.96 * true_sd, rel=0.1)


def test_a_shoe_whose_rounds_all_agree_counts_as_one_trial():
    # A cut leaves alternate cards alternating, so seat 1 gets a land in every round or in none.
    settings = {"cards": 40, "lands": 20, "start": "woven", "hand": 1, "players": 2, "trials": 900}
    one_round, shoe = (
        rows("a land", routine="cut", penetration=share, **settings)[0] for share in (None, 1)
    )
    assert (shoe["low"], shoe["high"]) == pytest.approx((one_round["low"], one_round["high"]))


@pytest.mark.parametrize(
    ("chance", "fit_sd", "target"),
    [
        (0.5, 0, 0.004),
        (0.02, 0, 0.001),
        (0.0002, 0, 0.0002),
        (0.3, 0.002, 0.01),
        (0.3, 0.004, 0.01),
    ],
)
def test_an_interval_still_covers_when_precision_stops_on_it(chance, fit_sd, target):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(RUNS):
        coin = Coin(rng, chance, fit_sd)
        (tally,) = to_precision(coin, target, MOST_TRIALS)
        covered += chance in tally.interval
        assert tally.interval.reach <= target or coin.reach_without_noise() > 0.85 * target
    assert covered >= FEWEST_COVERED


def test_precision_ends_early_when_the_fit_is_wider_than_the_target():
    rng = np.random.default_rng(0)
    for _ in range(50):
        (tally,) = to_precision(Coin(rng, 0.3, 0.03), 0.001, MOST_TRIALS)
        assert tally.trials == 100_000
        assert 0.001 < tally.fit_floor < tally.interval.reach


def test_precision_is_met_by_the_model_and_by_a_simulated_uniform_value():
    (row,) = rows("4-3-3-3", seat="any", riffles=7, precision=0.005)
    assert row["precision_met"]
    assert 0.004 < row["high"] - row["value"] <= 0.005
    assert 0.004 < row["uniform_high"] - row["uniform"] <= 0.005
