import io
import random
import re
from pathlib import Path

import pytest
import typer

from rifflelab.cli.main import app
from rifflelab.comparison.tricks.catalogue import TRICKS
from rifflelab.comparison.tricks.class_rule import NAMED_RULES
from rifflelab.models.stacks import stack_named, stack_names
from rifflelab.workflows.analysis.tricks.find import find_moved_card
from rifflelab.workflows.context.lab import Lab

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "tricks.md").read_text(encoding="utf-8")

# One riffle of 1 to 16, then the 12 moved up from between the 11 and the 13.
SPREAD = "1 9 12 2 10 3 4 11 5 13 6 14 7 15 8 16"


def refusal(outcome):
    assert (outcome.code, outcome.out) == (1, "")
    return outcome.err


def test_find_gives_the_threads_and_a_score_worked_by_hand(run):
    found = run("find", SPREAD, "--json").json
    assert found["threads"] == [
        ["1", "2", "3", "4", "5", "6", "7", "8"],
        ["9", "10", "11"],
        ["12", "13", "14", "15", "16"],
    ]
    # From the 11 at place 8 round to place 3 is 11 places, and on to the 13 at place 10 is 7.
    assert found["ranking"][0] == {"card": "12", "place": 3, "score": 11 + 7 - 1, "alone": False}
    assert (found["card"], found["stands_out"], found["cautions"]) == ("12", True, [])


def test_the_drawing_puts_each_card_in_its_column_and_on_its_thread(run):
    rows = re.findall(r"^\d:(.*)$", run("find", SPREAD).out, re.MULTILINE)
    assert " ".join(rows[1].split()) == ". 9 . . 10 . . 11 . . . . . . . ."
    columns = zip(*(row.split() for row in rows), strict=True)
    assert [card for column in columns for card in column if card != "."] == SPREAD.split()


def test_a_spread_may_be_unquoted_piped_or_read_from_the_bottom(run, monkeypatch):
    expected, backwards = run("find", SPREAD).out, " ".join(reversed(SPREAD.split()))
    piped = SPREAD.replace(" ", "\r\n").encode("utf-8-sig")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped)))
    assert run("find", "-").out == run("find", *SPREAD.split()).out == expected
    assert run("find", backwards, "--read", "drop-order").out == expected
    assert "change --read" in run("find", backwards).out


def test_find_is_no_surer_than_the_spread(run):
    deck = list(stack_named("sorted", 52))
    assert "No card is out of sequence" in run("find", *deck, "--start", "sorted").out
    mixed = random.Random(0).sample(deck, 52)
    assert "too many to trust" in run("find", *mixed, "--start", "sorted").out
    neighbours_swapped = "1 2 3 5 4 6 7 8"
    assert "ties with" in run("find", neighbours_swapped).out
    named = {
        find_moved_card(neighbours_swapped, None, None, Lab(seed=s)).ranking[0].card
        for s in range(20)
    }
    assert named == {"4", "5"}


def test_the_headline_gives_the_chance_and_a_second_guess_worth_having(run):
    spread = "1 9 2 10 3 12 4 11 5 13 6 14 7 15 8 16"
    (first, best), (second, next_best), *_ = run("find", spread, "--json").json["chances"].items()
    lead = run("find", spread).out.splitlines()[0]
    assert lead.startswith(f"The likeliest moved card is {first},")
    assert lead.endswith(f"is {best:.0%} (estimated). Next is {second}, at {next_best:.0%}.")


def test_a_spread_that_fits_another_named_order_says_which(run):
    deck = list(stack_named("sorted", 52))
    deck.insert(30, deck.pop(0))
    (caution,) = run("find", *deck, "--start", "new-deck", "--json").json["cautions"]
    assert caution.endswith("only 2 from sorted. If it began so, give --start sorted.")


def test_a_printed_stack_can_be_given_to_find_as_the_start(run):
    printed = run("stack", "Si Stebbins").out.split("\n\n")[1]
    cards = printed.split()
    assert tuple(cards) == stack_named("si-stebbins", 52)
    cards.insert(30, cards.pop(9))
    found = run("find", *cards, "--start", printed, "--json").json
    assert (found["card"], found["ranking"][0]["alone"]) == (cards[30], False)


def test_stack_lists_and_prints_every_named_order(run):
    listed = [each["name"] for each in run("stack", "--json").json["stacks"]]
    assert listed == [*stack_names(), "half-in-the-bag"]
    assert all(len(set(run("stack", name, "--json").json["order"])) == 52 for name in listed)
    assert run("stack", "sorted", "--json").json["order"][::13] == ["AS", "AH", "AC", "AD"]
    assert run("stack", "numbered", "--cards", 5, "--json").json["order"] == list("12345")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["find", "AS 2S 3S 4S"], "Give --start"),
        (["find", "AS 2S 3S 4S", "--start", "old-deck"], "No starting order is called"),
        (["find", "1 2 4 5 6"], "In the spread: 3 is missing"),
        (["find", "1 2 3 3 4"], "3 is there twice (places 3 and 4)"),
        (["find", "1 2 oops 3 4"], "'OOPS' (place 3) is not a card"),
        (["find", "1 2 3"], "4 to 520 cards"),
        (["find", " "], "there are no cards"),
        (["find", "1 " * 20_000], "Give one deck"),
        (["stack", "old-deck"], "Choose from: new-deck"),
        (["stack", "mnemonica", "--cards", 40], "has 52 cards, not 40"),
        (["stack", "numbered", "--cards", 0], "4 to 520 cards"),
        (["stack", "mnemonica", "--rule", "hard"], "rifflelab stack half-in-the-bag --rule hard"),
    ],
)
def test_bad_input_is_refused(run, arguments, message):
    assert message in refusal(run(*arguments))


def test_the_manual_and_the_help_name_every_trick_rule_and_option():
    commands = typer.main.get_command(app).commands
    options = {
        option
        for name in ("trick", "find", "stack")
        for parameter in commands[name].params
        for option in parameter.opts
        if option.startswith("--")
    }
    for word in (*TRICKS, *NAMED_RULES, *stack_names()):
        assert re.search(f"`{word}[ `]", MANUAL), word
    shared_options = (DOCS / "commands.md").read_text(encoding="utf-8")
    for option in options:
        assert re.search(f"`{option}[ `]", MANUAL + shared_options), option
