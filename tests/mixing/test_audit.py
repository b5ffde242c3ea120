"""An audit: its signs and their laws, how often it is wrong, what it catches, and what it says."""

import re
from itertools import pairwise, permutations

import numpy as np
import pytest
from other_shuffles import share_caught, shuffler_for
from riffle_samples import P, accepted, refused

import rifflelab
from rifflelab.comparison.audit.audit import keeping_the_bottom_card
from rifflelab.comparison.audit.chance import random_decks
from rifflelab.comparison.audit.signs import AuditSign, count_signs, exact_laws
from rifflelab.comparison.engine.runner import Stream
from rifflelab.models.arrays import new_decks
from rifflelab.models.routines.steps.uniform import Uniform


def orders_of(routine, count):
    return shuffler_for(routine)(new_decks(count, 52), np.random.default_rng(0)).tolist()


@pytest.fixture
def store(database):
    def store_orders(orders, shuffle="wash", **more):
        numbered = [[card + 1 for card in order] for order in orders]
        starts = ["numbered"] * len(orders)
        more |= {"start": starts, "cards": len(orders[0])}
        rifflelab.add("me", numbered, shuffle=shuffle, database=database, **more)

    return store_orders


def signs_by_hand(orders):
    cards = len(orders[0])
    gaps = [
        order.index(card + 1) - order.index(card) for order in orders for card in range(cards - 1)
    ]
    threes = [order[at : at + 3] for order in orders for at in range(cards - 2)]
    zoned = np.zeros((6, 6))
    for order in orders:
        for place, card in enumerate(order):
            zoned[card * 6 // cards, place * 6 // cards] += 1
    expected = np.outer(zoned.sum(axis=1), zoned.sum(axis=0)) / zoned.sum()
    return [
        len(orders) + sum(gap < 0 for gap in gaps),
        sum(three[1] == min(three) for three in threes),
        sum(abs(a - b) == 1 for order in orders for a, b in pairwise(order)),
        sum((order[0] == 0) + (order[-1] == cards - 1) for order in orders),
        sum(0 < gap <= 4 for gap in gaps),
        ((zoned - expected) ** 2 / expected).sum(),
        sum(np.sum(np.equal(a, b)) for at, a in enumerate(orders) for b in orders[:at]),
    ]


def test_the_signs_are_counted_as_they_are_defined():
    orders = orders_of("riffle*4", 6)
    counted = count_signs(np.array(orders, dtype=np.int16), 3)
    assert counted == pytest.approx(
        np.array([signs_by_hand(orders[:3]), signs_by_hand(orders[3:])])
    )


@pytest.mark.parametrize("cards", [4, 5, 8])
def test_the_exact_laws_are_those_of_every_order(cards):
    counts = count_signs(np.array(list(permutations(range(cards))), dtype=np.int16), 1).astype(int)
    for sign, law in exact_laws(cards).items():
        tally = np.bincount(counts[:, list(AuditSign).index(sign)], minlength=len(law))
        assert tally / len(counts) == pytest.approx(law)


@pytest.mark.parametrize("trials", [1, 5, 20])
def test_a_perfect_shuffle_fails_at_most_one_audit_in_twenty(trials):
    assert 0.005 < share_caught("uniform", trials, 10_000) <= 0.05


@pytest.mark.parametrize("cards", [4, 13, 100])
def test_that_holds_at_other_sizes(cards):
    assert random_decks(cards, 5, Stream(0)).share_caught(Uniform().apply, 5000, Stream(1)) <= 0.05


@pytest.mark.parametrize(("routine", "trials"), [("riffle*4", 1), ("shelf", 5)])
def test_weak_shuffles_are_caught_nine_times_in_ten(routine, trials):
    assert share_caught(routine, trials, 2000) >= 0.9


def test_the_flaw_that_a_pass_quotes_is_of_the_size_that_it_says():
    decks = keeping_the_bottom_card(0.3)(new_decks(40_000, 10), np.random.default_rng(0))
    assert (decks[:, -1] == 9).mean() == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize(
    ("orders", "sign"),
    [
        (lambda: orders_of("riffle*4", 1), "threads"),
        (lambda: [order[::-1] for order in orders_of("riffle*4", 1)], "threads"),
        (lambda: orders_of("shelf", 5), "zigzags"),
        (lambda: orders_of("overhand:0.15*4", 1), "neighbours"),
        (
            lambda: [
                [*(one for one in order if one < 51), 51] for order in orders_of("uniform", 5)
            ],
            "end cards",
        ),
        (lambda: orders_of("uniform", 1) * 5, "repeats"),
    ],
)
def test_the_sign_that_gave_it_away_is_named(run, store, orders, sign):
    store(made := orders())
    found = run("audit", "me", "--shuffle", "wash", "--json").json
    assert (found["shuffles"], found["rejected"]) == (len(made), True)
    assert found["p_value"] < 0.01
    assert sign in found["signs"]
    assert sign in accepted(run("audit", "me")).split("\n\n")[0]


def test_a_pass_says_what_it_could_have_missed_and_never_random(run, store):
    store(orders_of("uniform", 5))
    found = run("audit", "me", "--json").json
    assert (found["p_value"] > 0.05, found["signs"]) == (True, [])
    missed = found["could_miss"]
    assert missed["riffles_pass"] == pytest.approx(
        1 - share_caught(f"riffle*{missed['riffles']}", 5, 4000), abs=0.06
    )
    assert share_caught(f"riffle*{missed['riffles']}", missed["trials_to_catch"], 1000) > 0.75
    said = " ".join(accepted(run("audit", "me")).split())
    assert f"no better than {missed['riffles']} textbook riffles" in said
    assert "Where the cards went" in said
    assert not re.search(r"\brandom\b", said)


def test_each_step_of_a_chain_is_audited_against_the_order_before_it(run, tmp_path):
    deck = orders_of("uniform", 1)[0]
    decks = [deck, *(deck := [deck[at] for at in order] for order in orders_of("shelf", 5))]
    (tmp_path / "chain.txt").write_text("\n".join(" ".join(map(str, one)) for one in decks))
    accepted(run("import", tmp_path / "chain.txt", "--shuffler", "me", "--shuffle", "machine"))
    found = run("audit", "me", "--json", "--plot", tmp_path / "went.png").json
    assert found["tests"] == rifflelab.audit(orders_of("shelf", 5)).records()
    assert (tmp_path / "went.png").stat().st_size > 5000


def test_trials_from_a_new_deck_that_were_read_as_a_chain_do_not_just_pass(run, database):
    orders = [[card + 1 for card in order] for order in orders_of("riffle*6", 20)]
    rifflelab.add("me", orders, start="numbered", shuffle="machine", database=database)
    assert accepted(run("audit", "me")).startswith("Check the starting orders")
    for recording in range(2, 21):
        accepted(run("edit", recording, "--start", "numbered"))
    assert "threads" in run("audit", "me", "--json").json["signs"]


def test_kinds_and_deck_sizes_are_never_pooled(run, store):
    store(orders_of("uniform", 3))
    store([[5, 2, 7, 0, 3, 8, 1, 6, 4]])
    store(orders_of("shelf", 2), "machine")
    found = run("audit", "me", "--shuffle", "Washes", "--json").json
    assert (found["shuffles"], found["cards"]) == (3, 52)
    assert "leaves out those of 9" in found["cautions"][0]
    assert "4 washes, 2 machine shuffles" in refused(run("audit", "me", "--shuffle", "box"))


def test_simulated_shuffles_are_never_called_measured(run, store):
    store(orders_of("shelf", 5), simulated=True)
    said = " ".join(accepted(run("audit", "me")).split())
    assert "measured" not in said.replace("simulated, not measured", "")


def test_one_riffle_is_not_blamed_for_failing(run):
    accepted(run("add", "me", P))
    assert "One riffle is not meant to be enough" in accepted(run("audit", "me"))


def test_a_mash_is_audited_as_a_mash_and_its_p_value_is_marked(run):
    accepted(run("add", "me", P, "--technique", "mash"))
    first, _, third = accepted(run("audit", "me")).splitlines()[:3]
    assert first == "Your 1 mash of 52 cards can be told from random (p < 0.001, exact)."
    assert third.startswith("One mash is not meant")


@pytest.mark.parametrize(
    ("orders", "cause"),
    [
        ([], "no orders"),
        ([0, 1, 2, 3], "one list for each"),
        ([[0, 1, 2, 2]], "not an order"),
        ([[0, 1, 2, 3], [1, 2, 3, 4, 5]], "has 5 cards"),
        ("me", "database"),
    ],
)
def test_python_refuses_what_is_not_orders(orders, cause):
    with pytest.raises(rifflelab.Refusal, match=cause):
        rifflelab.audit(orders)
