"""What else changes with one recording: the remembered answers, its chain, its deck's size."""

import pytest
from riffle_samples import P, Q, accepted, chain, line, patterns, refused, spelt, stored

FIRST, SECOND = (spelt(pattern, "L", "R") for pattern in (P, Q))
ANSWERS = ("--top", "L", "--read", "top-first")
NUMBERED = [str(card) for card in range(1, 13)]
RIFFLES = ["TBBTTBTBBTBT", "TTBTBBTTBTBB", "TTBBTBTBBTTB"]
SWAP = ("--change", "1:1", "--change", "2:7")


def said(outcome):
    return " ".join((outcome.out + outcome.err).split())


def is_asked(run):
    outcome = run("add", "me", FIRST)
    return outcome.code == 1 and "Which symbol is the top half" in outcome.err


@pytest.mark.parametrize(
    "turn",
    [["--reverse"], ["--swap-halves"], [SECOND, "--top", "R"], [SECOND, "--read", "drop-order"]],
)
def test_turning_the_latest_riffle_round_forgets_the_answers(run, turn):
    accepted(run("add", "me", FIRST, *ANSWERS))
    accepted(run("add", "me", SECOND))
    accepted(run("add", "me", "cut 20"))
    accepted(run("edit", 2, SECOND, "--note", "sticky"))
    assert "asked again" not in said(run("edit", 1, "--reverse"))
    assert "asked again" in said(run("edit", 2, *turn))
    assert is_asked(run)


def test_turning_an_earlier_riffle_round_forgets_them_only_if_it_is_a_whole_sitting(run):
    accepted(run("add", "me", FIRST, *ANSWERS, "--deck", "old"))
    for _ in range(2):
        accepted(run("add", "me", SECOND))
    accepted(run("edit", 2, "--swap-halves"))
    assert not is_asked(run)
    assert run("edit", 1, "--swap-halves", "--json").json["sitting"]["top_hand"] == "right"
    assert is_asked(run)


@pytest.mark.parametrize("subject", [[1], ["--sitting", 1]])
def test_a_riffle_that_was_retyped_first_still_casts_doubt_on_the_answers(run, subject):
    accepted(run("add", "me", FIRST, *ANSWERS))
    accepted(run("edit", 1, Q))
    accepted(run("edit", *subject, "--reverse"))
    assert is_asked(run)


def test_a_riffle_that_needed_no_answers_casts_no_doubt_on_them(run):
    accepted(run("add", "me", FIRST, *ANSWERS))
    accepted(run("add", "me", Q))
    for _ in range(2):
        accepted(run("edit", 2, "--reverse"))
    assert not is_asked(run)


def renamed(deck, names):
    return [names.get(card, card) for card in deck]


def add_orders(run, start, *orders):
    accepted(run("add", "me", line(orders[0]), "--start", line(start)))
    for order in orders[1:]:
        accepted(run("add", "me", line(order)))


def orders_stored(run, count=3):
    """The start, and each order. Every step must start where the one before it ended."""
    shown = [run("show", one + 1, "--json").json for one in range(count)]
    assert [one["start"] for one in shown[1:]] == [one["order"] for one in shown[:-1]]
    return [shown[0]["start"], *(one["order"] for one in shown)]


@pytest.mark.parametrize("recording", [1, 2])
def test_a_slip_in_every_order_is_carried_along_from_either(run, recording):
    true = chain(NUMBERED, RIFFLES)
    typed = [NUMBERED, *(renamed(order, {"1": "7", "7": "1"}) for order in true[1:])]
    add_orders(run, *typed)
    offer = said(run("edit", recording, *SWAP))
    assert "If 7 and 1 were mixed up" in offer
    assert "give --carry" in offer
    assert orders_stored(run) == typed
    done = said(run("edit", recording, *SWAP, "--carry", "--note", "glasses"))
    assert f"The same cards are corrected in recordings {3 - recording} and 3" in done
    assert (orders_stored(run), stored(run)) == (true, RIFFLES)
    assert run("show", recording, "--json").json["note"] == "glasses"
    assert run("show", 3, "--json").json["typed"] == line(typed[3])


def test_a_card_that_had_the_wrong_name_from_the_start_is_renamed_along_the_chain(run):
    true = chain(NUMBERED, RIFFLES)
    add_orders(run, *(renamed(order, {"5": "JK"}) for order in true))
    correction = ("edit", 1, line(true[1]), "--start", "numbered")
    assert "If JK was mixed up" in said(run(*correction))
    accepted(run(*correction, "--carry"))
    assert (orders_stored(run), stored(run)) == (true, RIFFLES)


def test_only_a_swap_or_a_renaming_is_carried(run):
    orders = chain(NUMBERED, RIFFLES)
    add_orders(run, *orders)
    moved = ("edit", 1, "--delete", 1, "--insert", "4:1")
    turned = ("edit", 1, "--reverse")
    assert "--carry" not in refused(run(*moved)) + refused(run(*turned))
    assert "leaves 1 to 11" in refused(run("edit", 2, "cut 40"))
    accepted(run("add", "me", RIFFLES[0]))
    for edit in (moved, turned, ("edit", 4, "--change", 1), ("edit", "--sitting", 1, "--reverse")):
        refused(run(*edit, "--carry"))
    assert (orders_stored(run), stored(run)) == (orders, [*RIFFLES, RIFFLES[0]])


@pytest.mark.parametrize(
    ("typed", "mend"),
    [
        (P[:-1], ["--insert", f"52:{P[-1]}"]),
        (P[0] + P, ["--delete", 1]),
        (P[2:], [P]),
    ],
)
def test_a_first_riffle_that_is_mended_to_a_standard_deck_takes_that_size(run, typed, mend):
    accepted(run("add", "me", typed))
    assert f"now taken to have 52 cards, not {len(typed)}" in said(run("edit", 1, *mend))
    accepted(run("add", "me", Q))
    assert stored(run) == [P, Q]


@pytest.mark.parametrize(("cards", "riffles", "recording"), [(51, 2, 1), (51, 2, 2), (98, 1, 1)])
def test_any_other_size_must_be_given_which_is_the_first_mend(run, cards, riffles, recording):
    for pattern in patterns(riffles, cards):
        accepted(run("add", "me", pattern))
    mend = ("edit", recording, "--insert", "1:top")
    refusal = said(run(*mend))
    assert f"1 too many. If this deck really has {cards + 1}, give --cards {cards + 1}." in refusal
    assert "mend it by place" not in refusal
    accepted(run(*mend, "--cards", cards + 1))
