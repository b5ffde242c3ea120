"""Each front end words a mend its own way, and only the terminal names a flag."""

import ast
import io
import pickle
import re
from pathlib import Path

import pytest
import typer

import rifflelab
from rifflelab.cli.main import app
from rifflelab.models.refusal import (
    PLAIN,
    Change,
    Either,
    Give,
    InOption,
    InText,
    LeaveOut,
    Message,
    Narrow,
    Refusal,
    RunCommand,
)
from rifflelab.report.voices import PAGE, REPORT, TERMINAL

ROOT = Path(__file__).parents[1]
COMMANDS = typer.main.get_command(app).commands
FLAGS = {"--db"} | {flag for each in COMMANDS.values() for one in each.params for flag in one.opts}
BELOW_THE_REPORT = ("models", "collect", "fitting", "comparison", "workflows")
FLAG_OR_COMMAND = re.compile(rf"(?<![\w-])--(?!help)[a-z]|rifflelab ({'|'.join(COMMANDS)})\b")


def nodes_in(*folders):
    for path in (path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            yield f"{path.relative_to(ROOT)}:{getattr(node, 'lineno', 0)}", node


def naming_a_flag(*folders):
    return [
        place
        for place, node in nodes_in(*folders)
        if isinstance(node, ast.Constant) and FLAG_OR_COMMAND.search(str(node.value))
    ]


def test_no_sentence_below_the_report_names_a_flag_or_a_command():
    assert naming_a_flag(*BELOW_THE_REPORT) == []
    assert naming_a_flag("cli")


def test_every_mend_names_an_option_or_a_command_that_exists():
    named = [
        (node.func.id, node.args[0].value)
        for _, node in nodes_in(*BELOW_THE_REPORT, "report", "web", "cli", "api")
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
        if node.args and isinstance(node.args[0], ast.Constant)
    ]
    about_options = {"Give", "Narrow", "Change", "LeaveOut", "InOption"}
    flags = {TERMINAL.option(name) for kind, name in named if kind in about_options}
    commands = {name for kind, name in named if kind == "RunCommand"}
    assert {"--cards", "--skip-bad"} <= flags <= FLAGS | {TERMINAL.option("extra_models")}
    assert {"list"} <= commands <= COMMANDS.keys()


@pytest.mark.parametrize(
    ("mend", "terminal", "page", "python"),
    [
        (
            Give("cards", 51, when="If so"),
            "If so, give --cards 51.",
            "If so, set “Cards in the deck” to 51.",
            "If so, pass cards=51.",
        ),
        (
            Give("skip_bad", True, then="to store it"),
            "Give --skip-bad to store it.",
            "Tick “Skip bad rows” to store it.",
            "Pass skip_bad=True to store it.",
        ),
        (
            Give("start", ("sorted", "AS 2S")),
            "Give --start sorted or --start 'AS 2S'.",
            "Set “Starting order” to sorted or AS 2S.",
            "Pass start='sorted' or start='AS 2S'.",
        ),
        (
            Either((LeaveOut("routine"), Change("trials"), "wait")),
            "Leave out --routine, change --trials, or wait.",
            "Clear “Routine”, change “Trials”, or wait.",
            "Leave out `routine`, change `trials`, or wait.",
        ),
        (
            Either((Give("lands"), Give("jokers"), Give("wild"))),
            "Give --lands, --jokers, or --wild.",
            "Fill in “Lands”, “Jokers”, or “Wild cards”.",
            "Pass `lands`, `jokers`, or `wild`.",
        ),
        (
            RunCommand("edit", (), {"database": "a.db", "sitting": 3, "reverse": True}),
            "Run `rifflelab --db a.db edit --sitting 3 --reverse`.",
            "Open Browse (under Record) and press “It was read backwards”.",
            "Use the command `rifflelab edit`.",
        ),
        (
            Narrow("technique", "any"),
            "Give --technique any.",
            "Set “Technique” to any.",
            "Add `:technique=any` to the name.",
        ),
        (Give("database", how="another"), "Give another --db.", "", "Pass another `database`."),
        (
            RunCommand("list", ("the class",), {"removed": True}),
            "Run `rifflelab list 'the class' --removed`.",
            "Open Browse (under Record).",
            "Use the command `rifflelab list`.",
        ),
    ],
)
def test_a_mend_in_each_voice(mend, terminal, page, python):
    refusal = Refusal("No.", mend)
    assert TERMINAL.words(refusal.message) == f"No. {terminal}"
    assert PAGE.words(refusal.message) == f"No. {page}".strip()
    assert str(refusal) == f"No. {python}"
    assert PLAIN.words(refusal.message) in ("No.", "No. Wait.")


def test_the_report_offers_only_a_report_on_other_recordings():
    caution = Message("Mixed.", Narrow("cards"), Give("trials"), RunCommand("list"), "Record more.")
    assert REPORT.words(caution) == "Mixed. Ask for a report on another deck size. Record more."


def test_places_nest_and_survive_the_journey_from_a_worker():
    inner = Refusal("no such step.", LeaveOut("routine"), place=InText("cut wsh", 4, 3))
    refusal = pickle.loads(pickle.dumps(inner.at(InOption("routine"), "Or retype it.")))
    assert TERMINAL.words(refusal.message) == (
        "In --routine, at character 5: no such step. Leave out --routine. Or retype it.\n"
        "    cut wsh\n"
        "        ^^^"
    )


def test_a_name_that_looks_like_a_flag_stays_as_it_was_typed():
    caution = Message("--cards has only cuts.", Give("cards"))
    assert PAGE.words(caution) == "--cards has only cuts. Fill in “Cards in the deck”."


@pytest.mark.parametrize(
    ("ask", "keyword"),
    [
        (lambda: rifflelab.trick("premo", trials=5), "`trials`"),
        (lambda: rifflelab.trick("premo", guesses=99), "`guesses`"),
        (lambda: rifflelab.mix(riffles=3, routine="cut"), "`riffles`"),
        (lambda: rifflelab.mix(repeats=3), "`routine`"),
        (lambda: rifflelab.mix(budget=1, work=1), "`work`"),
        (lambda: rifflelab.mix(threshold=2), "`threshold`"),
        (lambda: rifflelab.deal("keepable", lands=24), "cards"),
        (lambda: rifflelab.deal("flush", players=20), "`players`"),
        (lambda: rifflelab.deal("flush", wild="dogs"), "`wild`"),
    ],
)
def test_python_is_told_of_keywords(ask, keyword):
    with pytest.raises(Refusal, match=keyword) as refused:
        ask()
    assert "--" not in str(refused.value)


@pytest.mark.parametrize(
    ("command", "mends"),
    [
        ("stack new-deck --classes 3 --rule hard", ["--rule hard --classes 3", "out --classes"]),
        ("deal flush --lands 20 --cards 60 --jokers 2 --without 2", ["--jokers", "--without"]),
        ("mix --under markov:2", ["In the model 'markov:2'"]),
        ("mix --routine cut --riffles 3", ["--riffles", "--routine"]),
        ("fit nobody", ["rifflelab record"]),
    ],
)
def test_the_terminal_is_told_of_every_flag_at_fault_and_of_no_keyword(run, command, mends):
    said = run(*command.split()).err
    assert [mend for mend in mends if mend not in said] == []
    assert not re.search(r"[Pp]ass |[Uu]se the command|`[a-z_]+`", said)


def test_a_sitting_is_told_how_to_avoid_a_repair_after_every_order(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1 2 3 4\n4 3 2 1\n"))
    said = run("record", "me", "--method", "order", "--cards", 4).err
    assert "--riffles 2 when you begin" in said


def test_an_empty_file_is_refused_with_no_warning_from_the_decoder(run, tmp_path, caplog):
    (empty := tmp_path / "empty.txt").touch()
    assert "holds no riffles" in run("import", empty, "--shuffler", "me").err
    assert caplog.records == []


def test_a_caution_is_a_keyword_in_python_and_a_flag_in_the_terminal(run, enter):
    enter("me", faros := ["TB" * 26] * 3)
    assert any("pass routine='out-faro'" in each for each in rifflelab.fit(faros).cautions)
    assert "give --routine out-faro" in run("fit", "me").out
    assert any("--routine out-faro" in each for each in run("fit", "me", "--json").json["cautions"])
