"""The oracle is every way of riffling, cutting and moving a card in a deck of five."""

import random
from collections import defaultdict
from itertools import permutations, product
from math import comb, sqrt

import numpy as np
import pytest
from find_rates import SPREADS, Performance
from simulated_hands import orders_from, table_of
from small_decks import routine_chances

import rifflelab
from rifflelab.comparison.tricks import suspects
from rifflelab.comparison.tricks.moved_card import sequence_scores
from rifflelab.models.arrays import positions_of
from rifflelab.models.card import starting_positions
from rifflelab.models.options import SpreadOptions
from rifflelab.models.stacks import stack_named
from rifflelab.models.threads import count_threads
from rifflelab.report.analysis.tricks.find import reveal_page
from rifflelab.workflows.analysis.tricks.find import find_moved_card
from rifflelab.workflows.context.lab import Lab

CARDS = 5
ACE_MOVED = (
    "8D 5C KS 7H 9D 2S 5D 6C 10D QD 3S 8H 6D AD 9H 10H AH 2D 3D 4S JH KD 7D QH KH AS "
    "5S 7C 6S 7S 8S 9S AC 2H 8C 9C 10C 4D JC 3H 4H 5H 2C JD QC 10S 3C KC JS 4C 6H QS"
)


def enumerated(riffles, was_cut, moved):
    """The joint chance of each spread and of each card's being the moved one."""
    top, middle = suspects.TOP_CARD_SHARE[moved], suspects.MIDDLE_SHARE
    moves = {
        (taken, put): (top * (taken == 0) + (1 - top) / CARDS)
        * (middle * comb(CARDS - 1, put) / 2 ** (CARDS - 1) + (1 - middle) / CARDS)
        for taken, put in permutations(range(CARDS), 2)
    }
    cuts = range(CARDS) if was_cut else [0]
    shuffled = routine_chances(
        "cut:uniform " * was_cut + "riffle " * riffles, table_of("gsr", CARDS)
    )
    joint = defaultdict(lambda: np.zeros(CARDS))
    for (order, chance), (taken, put), at in product(shuffled.items(), moves, cuts):
        deck = list(order)
        deck.insert(put, card := deck.pop(taken))
        move = moves[taken, put] / sum(moves.values())
        joint[tuple(deck[at:] + deck[:at])][card] += chance * move / len(cuts)
    return joint


@pytest.mark.parametrize("moved", ["top", "anywhere", None])
@pytest.mark.parametrize("riffles", [0, 1, 2, None])
def test_the_chances_are_those_of_an_enumeration(riffles, moved):
    counts = range(suspects.MOST_RIFFLES_IN_A_SPREAD + 1) if riffles is None else [riffles]
    uncut, cut = ([enumerated(m, was_cut, moved) for m in counts] for was_cut in (False, True))
    for order in permutations(range(CARDS)):
        found = suspects.suspicion_of(order, SpreadOptions(None, riffles, moved))
        for was_cut, share in ((False, 0), (True, 1), (None, found.cut_share)):
            joint = sum(
                (1 - share) * a[order] + share * b[order] for a, b in zip(uncut, cut, strict=True)
            )
            chances = found.chances(was_cut)
            assert chances == pytest.approx(joint / (joint.sum() or 1))
            assert list(chances > 0) == list(joint > 0)


def rates_of_naming(truth):
    """By `find`, told of the cut and not told; and by Premo's score, with a tie shared out."""
    rates, rng = np.zeros(3), np.random.default_rng(0)
    for spread, moved in Performance(truth).spreads(SPREADS):
        order, card = [int(word) - 1 for word in spread.split()], int(moved) - 1
        suspicion, scores = suspects.suspicion_of(order, SpreadOptions()), scores_of(order)
        lots, is_best = rng.permutation(len(order)), scores == scores.max()
        told, untold = (
            suspicion.likeliest_first(was_cut, scores, lots)[0] for was_cut in (truth.was_cut, None)
        )
        rates += told == card, untold == card, is_best[card] / is_best.sum()
    return rates / SPREADS


def scores_of(order):
    return sequence_scores(positions_of(np.array([order], dtype=np.int16)))[0]


def test_an_uncut_deck_gives_up_its_card_92_times_in_100():
    *by_find, by_score = rates_of_naming(SpreadOptions(False, 3, "top"))
    assert min(by_find) >= 0.92 > by_score


def test_a_cut_deck_is_read_no_worse_than_by_premos_score():
    *by_find, by_score = rates_of_naming(SpreadOptions(True, 3, "top"))
    assert min(by_find) >= by_score


@pytest.mark.parametrize(
    ("under", "riffles", "start"), [("gsr", 3, "mnemonica"), ("dealer", 4, "new-deck")]
)
def test_find_names_the_card_as_often_as_trick_says(under, riffles, start):
    """Reading a spread costs more than ranking it, so only the first few are typed in too."""
    rng, stack, spreads, ranks = random.Random(0), stack_named(start, 52), 2500, []
    for seen in orders_from(under, spreads, riffles):
        moved, *rest = cut_at_random(list(seen.order), rng)
        rest.insert(rng.getrandbits(51).bit_count(), moved)
        order = cut_at_random(rest, rng)
        typed = " ".join(stack[card] for card in order)
        lots = Lab().stream.at("find", typed).rng().permutation(52)
        suspicion = suspects.suspicion_of(order, SpreadOptions())
        ranking = suspicion.likeliest_first(None, scores_of(order), lots).tolist()
        ranks.append(ranking.index(moved))
        if len(ranks) <= 50:
            found = find_moved_card(typed.lower(), start, None, Lab())
            assert [each.card for each in found.ranking] == [stack[card] for card in ranking]
    for guesses in (1, 2):
        (row,) = rifflelab.trick("premo", under, riffles=riffles, guesses=guesses).records()
        error = sqrt(row["value"] * (1 - row["value"]) / spreads)
        named = sum(rank < guesses for rank in ranks) / spreads
        assert named == pytest.approx(row["value"], abs=4 * error)


def cut_at_random(cards, rng):
    at = rng.randrange(len(cards))
    return cards[at:] + cards[:at]


def test_just_the_cards_that_three_riffles_can_leave_on_top_are_named():
    truth = SpreadOptions(False, 3, "top")
    for found, moved in Performance(truth).found(truth, 200):
        possible = set()
        for card in found.spread[1:]:
            put_back = (card, *(other for other in found.spread if other != card))
            if count_threads(starting_positions(found.start, put_back)) <= 2**3:
                possible.add(card)
        assert moved in possible == set(found.chances)


@pytest.mark.parametrize("told", [[], ["--no-cut"], ["--no-cut", "--riffles", 3, "--moved", "top"]])
def test_the_card_alone_on_its_thread_is_named(run, told):
    printed = run("find", ACE_MOVED, "--start", "sorted", *told).out
    assert printed.startswith("The likeliest moved card is AS, at place 26")
    if "--no-cut" in told:
        assert "JD" not in printed.partition("The spread has")[0]


def test_the_headline_agrees_with_the_drawing_on_who_is_alone(run):
    printed = " ".join(run("find", ACE_MOVED, "--start", "sorted").out.split())
    assert "AS, at place 26 from the top. It is out of sequence" in printed
    fitting = 0
    for spread, was_cut in product(permutations("12345"), (None, True, False)):
        found = find_moved_card(" ".join(spread), None, None, Lab(), SpreadOptions(was_cut))
        alone = [thread[0] for thread in found.threads if len(thread) == 1]
        headline = reveal_page(found)[0]
        fitting += "fits a thread" in headline
        assert "fits a thread" not in headline or found.card not in alone
        assert "It is out of sequence" not in headline or found.card in alone
        assert "No card is out of sequence" not in headline or not alone
    assert fitting


def test_when_no_card_fits_none_is_named_and_what_was_told_is_doubted(run):
    asked = ("find", ACE_MOVED, "--start", "sorted", "--no-cut", "--riffles", 2)
    printed = " ".join(run(*asked).out.split())
    assert printed.startswith("No card fits: 2 riffles, no cut and moving one card")
    assert "change --riffles." in printed
    assert "Likeliest" not in printed
    found = run(*asked, "--json").json
    assert (found["card"], found["chances"], found["stands_out"]) == (None, {}, False)


def test_a_deck_that_was_plainly_cut_is_not_taken_for_uncut_in_silence(run):
    def doubted(was_cut):
        found = Performance(SpreadOptions(was_cut, 3, "top")).found(SpreadOptions(False), 100)
        return [each for each, _ in found if "that was cut" in str(each.cautions)]

    assert not doubted(False)
    spread = doubted(True)[0].spread
    (caution,) = run("find", *spread, "--no-cut", "--json").json["cautions"]
    assert "--was-cut" in caution


@pytest.mark.parametrize(
    ("typed", "was_cut"), [(["n"], False), (["what", "Yes"], True), ([""], None)]
)
def test_a_terminal_asks_whether_the_deck_was_cut(run, monkeypatch, typed, was_cut):
    answers = iter(typed)
    monkeypatch.setattr("rifflelab.cli.commands.tricks._can_ask", lambda: True)
    monkeypatch.setattr("builtins.input", lambda question: next(answers))
    flags = {True: ["--was-cut"], False: ["--no-cut"]}.get(was_cut)
    printed = run("find", ACE_MOVED, "--start", "sorted").out
    assert next(answers, None) is None
    if flags:
        assert printed == run("find", ACE_MOVED, "--start", "sorted", *flags).out
    else:
        assert "Both a cut deck and an uncut one were weighed" in printed


def test_python_is_told_the_same_things():
    found = rifflelab.find(ACE_MOVED.split(), "sorted", was_cut=False, riffles=3, moved="top")
    assert found.chances == {"AS": 1}
    for wrong in ({"was_cut": "no"}, {"riffles": 11}, {"moved": "AS"}, {"read": "up"}):
        with pytest.raises(rifflelab.Refusal, match=next(iter(wrong))):
            rifflelab.find(ACE_MOVED, "sorted", **wrong)


def test_the_largest_deck_does_not_underflow():
    deck = list(range(2, 521))
    deck.insert(260, 1)
    assert rifflelab.find(deck).card == "1"
    mixed = rifflelab.find(np.random.default_rng(0).permutation(deck))
    assert sum(mixed.chances.values()) == pytest.approx(1)
