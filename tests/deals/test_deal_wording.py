from dataclasses import replace
from math import comb

import pytest

import rifflelab
from rifflelab.report.analysis.deal import deal_page


def uniform(event, **deck):
    return rifflelab.deal(event, routine="uniform", trials=100, **deck).records()[0]["uniform"]


def at_least_one(wanted, hand=5, cards=52):
    return 1 - comb(cards - wanted, hand) / comb(cards, hand)


@pytest.mark.parametrize(
    ("event", "mend"),
    [
        ("at least 2 A-Q", "Q..A for the high cards"),
        ("no A..10", "10..A for the high cards"),
        ("a red or black ace", "Repeat it"),
        ("an ace or king of spades", "Repeat it"),
        ("a red ace or king", "Repeat it"),
        ("an ace or a king on top", "its own place"),
        ("an ace and a king in the top 2", "its own place"),
        ("pair of aces", "at least 2 aces"),
    ],
)
def test_wording_that_reads_two_ways_is_refused(event, mend):
    with pytest.raises(rifflelab.Refusal, match=mend):
        uniform(event)


@pytest.mark.parametrize(
    ("event", "deck", "chance"),
    [
        ("a red ace or red king", {}, at_least_one(4)),
        ("a red ace or any king", {}, at_least_one(6)),
        ("an ace or KS", {}, at_least_one(5)),
        ("an A,2..Q", {}, 1),
        ("an ace or king on top", {}, 8 / 52),
        ("an ace in the top 2 and a king in the top 2", {}, 16 / comb(52, 2)),
        ("no aces together", {}, comb(49, 4) / comb(52, 4)),
        ("no 2 aces in a row", {}, comb(49, 4) / comb(52, 4)),
        ("no flush", {}, 1 - 5108 / comb(52, 5)),
        ("3 of a kind", {}, 54912 / comb(52, 5)),
        ("a fury", {"cards": 60, "holding": "4 Fury, 2 fur"}, at_least_one(4, 7, 60)),
        ("a fur", {"cards": 60, "holding": "4 Fury, 2 fur"}, at_least_one(2, 7, 60)),
        ("a natural order", {"cards": 60, "holding": "4 Natural Order"}, at_least_one(4, 7, 60)),
    ],
)
def test_wording_means_what_a_player_means(event, deck, chance):
    assert uniform(event, **deck) == pytest.approx(chance)


def test_pooled_suits_say_so(run):
    said = run("deal", "at least 5 hearts or spades", "--hand", 13, "--trials", 100).out
    assert "hearts or spades (counted together)" in said


def test_thirteen_cards_are_dealt_round_the_table_however_the_event_is_worded():
    events = ["at least 4 hearts", "at least 4 hearts and at least 0 points"]
    plain, wordy = rifflelab.deal(events, hand=13, riffles=2, trials=1000).records()
    assert plain["value"] == wordy["value"]


def test_a_slip_in_a_typed_pack_gets_a_caution():
    pack = [rank + suit for suit in "SHDC" for rank in "A23456789TJQK"]
    right, wrong = (
        rifflelab.deal("flush", start=" ".join(cards), riffles=1, trials=100).cautions
        for cards in (pack, ["AH", *pack[1:]])
    )
    assert (right, wrong) == (
        [],
        ["The deck holds no AS, 2 AH. If that is a slip, change `start`."],
    )
    with pytest.raises(rifflelab.Refusal, match="as text"):
        rifflelab.deal("flush", start=pack)


def test_an_event_with_no_quotes_is_noticed(run):
    assert "put quotes round it" in run("deal", "full", "house").err
    assert "put quotes round it" in run("deal", "straight", "flush", "--trials", 100).out
    assert "quotes" not in run("deal", "flush", "pair", "--trials", 100).out


def lead_of(run, *arguments):
    return " ".join(run("deal", *arguments).out.split("\n\n")[0].split())


def test_a_deal_that_is_too_rare_shows_an_unmixed_deck(run):
    """Spades start 40th and below, so one riffle brings one up only after a wild cut."""
    question = ("a spade on top", "--riffles", 1, "--trials", 5000)
    lead = lead_of(run, *question)
    assert "So the deck is not fully mixed: this deal is rarer than random." in lead
    assert "Too rare is as much a fault as too common." in lead
    assert run("deal", *question, "--json").json["results"][0]["skew"] == "rarer"


def test_a_deal_that_is_too_common_says_how_long_the_gap_lasts(run):
    """The top card stays in half of all riffles: 1 in 8 after three, and no trace after twenty."""
    question = ("an AH on top", "--riffles", "1,3,20", "--trials", 5000)
    lead = lead_of(run, *question)
    assert lead.endswith("more common than random. A gap still shows after 3 riffles.")
    skews = [row["skew"] for row in run("deal", *question, "--json").json["results"]]
    assert skews == ["commoner", "commoner", "unclear"]


def test_a_gap_at_a_later_count_is_not_hidden_by_none_at_the_first():
    answer = rifflelab.deal("a spade on top", riffles=[1, 2], trials=5000)
    (deal,), (chances,) = answer.deals, answer.chances
    answer = replace(answer, chances=[chances | {(deal, 1): answer.uniform[deal]}])
    assert "after 2 riffles the deck is still not fully mixed" in deal_page(answer)[0]


def test_the_lead_is_about_a_seat_with_a_gap_if_there_is_one():
    answer = rifflelab.deal("a spade", hand=1, players=2, seat="each", riffles=1, trials=500)
    (first, _), (chances,) = answer.deals, answer.chances
    lead = deal_page(replace(answer, chances=[chances | {(first, 1): answer.uniform[first]}]))[0]
    assert "for seat 2 of 2" in lead
    assert "the deck is not fully mixed" in lead


def test_part_of_a_name_brings_the_cards_that_have_it():
    with pytest.raises(rifflelab.Refusal, match=r"Did you mean lightning bolt or rift bolt\?"):
        uniform("at least 2 bolts", holding="4 lightning bolt, 4 boltwave, 4 rift bolt")


def test_no_gap_is_not_called_mixed(run):
    lead = lead_of(run, "an AH on top", "--riffles", 20, "--trials", 5000)
    assert lead.endswith("No clear gap shows, which alone does not prove the deck mixed.")
