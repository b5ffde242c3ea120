import re
import shlex
from pathlib import Path

import pytest
import typer
from scipy.stats import beta
from simulated_hands import patterns_from

import rifflelab
from rifflelab.cli.main import app
from rifflelab.comparison.deals.deck_building import build_deck
from rifflelab.comparison.deals.events.catalogue import CARD_GAME_EVENTS, LAND_EVENTS
from rifflelab.models.options import DeckOptions
from rifflelab.models.stacks import stack_named

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "deals.md").read_text(encoding="utf-8")
QUICK = ("--trials", 1000)
NEW_DECK = stack_named("new-deck", 52)


@pytest.mark.parametrize(
    ("options", "cards", "expected"),
    [
        ({}, None, NEW_DECK),
        ({}, 54, (*NEW_DECK, "JK", "JK")),
        ({}, 312, NEW_DECK * 6),
        ({}, 5, ("1", "2", "3", "4", "5")),
        (
            {"decks": 2, "jokers": 1, "start": "Mnemonica"},
            105,
            (*stack_named("mnemonica", 52) * 2, "JK"),
        ),
        ({"without": "2..Q, reds"}, None, ("AC", "KC", "KS", "AS")),
        ({"start": "as 10h joker as"}, None, ("AS", "10H", "JK", "AS")),
        ({"lands": 2}, 5, ("land", "land", "spell", "spell", "spell")),
        ({"lands": 2, "start": "woven"}, 6, ("spell", "land", "spell") * 2),
        ({"lands": 1, "holding": "2x Elf"}, 4, ("land", "elf", "elf", "other")),
        ({"holding": "1 elf, 2 land, 1 elf"}, None, ("elf", "land", "land", "elf")),
    ],
)
def test_the_starting_order(options, cards, expected):
    assert build_deck(DeckOptions(**options), cards).cards == expected


def test_json_has_the_promised_keys_and_matches_python(run, database):
    asked = (
        "at least 1 ace",
        "--hand",
        2,
        "--under",
        "gsr",
        "--under",
        "markov:0.2",
        "--riffles",
        "3-4",
    )
    results = run("deal", *asked, "--json", *QUICK).json["results"]
    assert [(row["model"], row["riffles"]) for row in results] == [
        ("gsr", 3),
        ("gsr", 4),
        ("markov:0.2", 3),
        ("markov:0.2", 4),
    ]
    for row in results:
        assert row["low"] < row["value"] < row["high"]
        assert row["batch_low"] < row["value"] < row["batch_high"]
        assert (row["uniform"], row["uniform_exact"]) == (pytest.approx(33 / 221), True)
    direct = rifflelab.deal(
        "at least 1 ace", ["gsr", "markov:0.2"], hand=2, riffles="3-4", trials=1000
    )
    assert results == direct.to_frame().to_dict("records")
    assert not database.exists()


def test_a_trading_card_player_gets_answers_for_their_own_mashes(run, enter):
    mashes = patterns_from("markov:0.4", 12, cards=40)
    enter("me", mashes, "--technique", "mash")
    enter("me", patterns_from("gsr", 13, cards=20), "--technique", "table")
    events = ("four lands in a row", "2 to 4 lands in my opening seven")
    asked = ("deal", *events, "--lands", 17, "--under", "me", "--technique", "mash", *QUICK)
    document = run(*asked, "--routine", "mash*2", "--json").json
    assert document["start"] == ["land"] * 17 + ["spell"] * 23

    fit = rifflelab.fit(mashes, name="me")
    fitted, held_fixed = (
        rifflelab.deal(events, under, cards=40, lands=17, riffles=2, trials=1000).records()
        for under in (fit, fit.estimate().model)
    )
    assert document["results"] == fitted
    for row, fixed in zip(fitted, held_fixed, strict=True):
        assert row["value"] == fixed["value"]
        assert row["high"] - row["low"] > fixed["high"] - fixed["low"]
    assert run(*asked, "--riffles", 2).out.startswith(
        "In your hands, after 2 mashes, the chance of 4 or more lands in a row anywhere in the "
    )


def test_precision_says_when_the_fit_is_wider_than_the_target(run, enter):
    enter("me", ["TBTBBT"] * 8 + ["BTTBTB"] * 12)
    asked = ("deal", "a land on top", "--lands", 1, "--under", "me:replay", "--riffles", 1)
    # No run resolves that tolerance, so there is no search for how many riffles are enough.
    outcome = run(*asked, "--precision", 0.001, "--tolerance", 1e-6, "--json")
    (row,) = outcome.json["results"]
    assert row["precision_met"] is False
    assert "A precision of 0.001 was not reached for me:replay. The fit's own" in outcome.err
    # The Bayesian bootstrap of 8 in 20 is this beta law. 100 draws place a limit within 0.03 (sd).
    assert (row["low"], row["high"]) == pytest.approx(beta(8, 12).interval(0.95), abs=0.08)


def test_a_rare_event_shows_its_limit_and_an_impossible_one_is_called_so(run):
    said = run("deal", "exactly 13 spades in 13 cards", "--riffles", 12, *QUICK).out
    assert said.startswith("In textbook (GSR) hands, after 12 riffles")
    assert "below 0.39% (it never came up in 1,000 shuffles)" in said
    assert "about 1 in 635,013,559,600" in said
    assert not re.search(r"\b0(\.0+)?%", said)
    assert "is impossible with these cards" in run("deal", "flush", "--hand", 4).out


def test_each_seat_gets_a_row(run):
    asked = (
        "deal",
        "the AH",
        "--hand",
        1,
        "--players",
        3,
        "--seat",
        "each",
        "--routine",
        "in-faro",
    )
    results = run(*asked, "--json").json["results"]
    assert [(row["seat"], row["value"]) for row in results] == [(1, 0), (2, 1), (3, 0)]
    assert re.search(r"1, seat 2 +100% \(exact\)", run(*asked).out)


def test_jokers_that_are_not_wild_get_a_caution(run):
    asked = ("deal", "blackjack", "--jokers", 2, "--riffles", 1, *QUICK)
    assert "give --wild jokers" in run(*asked).out
    assert "give --wild jokers" not in run(*asked, "--wild", "jokers").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("flush --players 11", "11 hands of 5 takes 55 cards, and the deck holds 52"),
        ("flush --hand 53", "takes 53 cards, and the deck holds 52"),
        ("flush --hand 0", "In --hand: it cannot be 0"),
        ("flush --penetration 0.05", "stops at 3. Change --penetration"),
        ("flush --penetration 75", "as in 0.75"),
        ("flush --seat 2", "no seat 2 at a table of 1. Give more --players"),
        ("flush --decks 9", "from 1 to 8"),
        ("flush --decks 2 --cards 60", "The deck described has 104"),
        ("flush --cards 40", "needs playing cards"),
        ("flush --start mnemonic", "name one of: new-deck"),
        ("flush --start woven", "Give --lands, --holding, or --decklist"),
        ("flush --start 'AS KS QS ZZ'", "card 4 is 'ZZ'"),
        ("flush --wild jokers", "In --wild, at character 1: the deck holds no such card"),
        ("flush --without reds,blacks", "In --without: every card is taken out"),
        ("4-3-3-3 --hand 5", "takes 13 cards, and a hand holds 5"),
        ("keepable --lands 24", "In --lands: the size of the deck is needed"),
        ("keepable --lands 61 --cards 60", "list 61 cards, and the deck holds 60"),
        ("keepable --lands 24 --cards 60 --jokers 1", "not both. Leave out --jokers"),
        ("keepable --lands 24 --cards 60 --start mnemonica", "clumped or --start woven"),
        ("keepable --holding 'land, 4 bolt'", "cannot read item 1, 'land'"),
        ("keepable --holding '400 land, 400 elf'", "4 to 520 cards"),
        ("void --trials 5", "from 100 to"),
        ("void --trials 500 --precision 0.01", "not both"),
        ("void --precision 2", "half a percentage point"),
        ("void --precision nan", "half a percentage point"),
        ("void --precision 0.000001 --riffles 1", "Give a wider --precision"),
        ("void --routine overhand*90000 --trials 1000000", "hours on two cores"),
        ("nonsense", "unknown event"),
    ],
)
def test_a_refusal_is_one_message_and_no_output(run, arguments, message):
    outcome = run("deal", *shlex.split(arguments))
    assert (outcome.code, outcome.out) == (1, "")
    assert message in outcome.err


def test_a_function_sees_the_whole_deck_unless_given_a_hand():
    seen = set()
    for settings in ({}, {"hand": 9}, {"players": 4}):
        rifflelab.deal(lambda hand: not seen.add(len(hand)), riffles=1, trials=100, **settings)
    assert seen == {52, 9, 13}


@pytest.mark.parametrize(
    ("event", "message"),
    [(len, "gave 52 for a hand that begins"), (3, "is no event"), ([], "No event")],
)
def test_what_is_no_event_is_refused(event, message):
    with pytest.raises(rifflelab.Refusal, match=message):
        rifflelab.deal(event, trials=100)


def test_every_option_ready_event_and_key_is_in_the_manual(run):
    options = [
        option
        for parameter in typer.main.get_command(app).commands["deal"].params
        for option in parameter.opts
        if option.startswith("--")
    ]
    names = [name.replace(" ", "-") for name in (*CARD_GAME_EVENTS, *LAND_EVENTS)]
    document = run("deal", "an ace", "--riffles", 1, "--json", *QUICK).json
    keys = [*document, *document["results"][0], *document["events"][0]]
    assert [
        word for word in (*options, *names, *keys) if not re.search(f"`{word}[ `]", MANUAL)
    ] == []


def test_the_manuals_figures_are_what_their_commands_give(run):
    table = (DOCS / "published.md").read_text(encoding="utf-8").partition("## Deals")[2]
    figures = re.findall(r"^\|.*\| ([\d.]+) \|[^|]*\| `(.*)` \|$", table, re.MULTILINE)
    assert len(figures) == table.count("\n| ") - 1
    for printed, arguments in figures:
        asked = ("deal", *shlex.split(arguments), "--routine", "uniform", "--trials", 100, "--json")
        (row,) = run(*asked).json["results"]
        assert row["uniform_exact"]
        assert row["uniform"] == pytest.approx(float(printed), rel=1e-4)


def test_the_manuals_python_runs():
    names = {}
    for example in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL):
        exec(example, names)
    assert names["suited"].records()[0]["uniform"] == pytest.approx(12 / 51)
