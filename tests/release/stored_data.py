"""What a user stores: a small database of made-up riffles, a model file and the exports."""

import contextlib
import io
import json
import os
import random
import shlex
import tempfile
from pathlib import Path
from unittest import mock

import rifflelab
from rifflelab.cli.main import main

DATABASE = "riffles.db"
MODEL_FILE = "model.json"
EXPORTS = ("export.csv", "export.jsonl")

PATTERN = "TBBTTBTBBTBTTBTB"


@contextlib.contextmanager
def empty_folder():
    """Work in a throw-away folder, which also holds the database and the cache."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        own = {"RIFFLELAB_DB": f"{folder}/{DATABASE}", "RIFFLELAB_CACHE": f"{folder}/cache"}
        with mock.patch.dict(os.environ, own):
            yield


def ask(command, typed=""):
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.encode()))),
    ):
        try:
            main([*shlex.split(command), "--json"])
        except SystemExit as stop:
            if stop.code:
                raise AssertionError(f"rifflelab {command}: {err.getvalue()}") from None
    return json.loads(out.getvalue())


# What users store


def made_up_patterns(count, switch, seed):
    """Patterns of 16 cards, in which the half changes after each card with chance `switch`."""
    rng, patterns = random.Random(seed), []
    while len(patterns) < count:
        halves = [rng.random() < 0.3]
        while len(halves) < len(PATTERN):
            halves.append(halves[-1] != (rng.random() < switch))
        if 6 <= sum(halves) <= 10:
            patterns.append("".join("T" if top else "B" for top in halves))
    return patterns


def riffled(deck, pattern):
    cut = pattern.count("T")
    halves = {"T": iter(deck[:cut]), "B": iter(deck[cut:])}
    return [next(halves[half]) for half in pattern]


def populate():
    """Store one of every kind of recording and correction."""
    rows = ["shuffler,date,deck,technique,simulated,sitting note,pattern"]
    for seed, (sitting, switch) in enumerate(
        [
            ("me,2026-05-01,red,table,yes,first try", 0.75),
            ("me,2026-05-08,red,table,yes,", 0.8),
            ("me,2026-05-15,red,table,yes,", 0.85),
            ("trainee,2026-05-01,blue,in-hands,yes,", 0.45),
        ]
    ):
        rows += [f"{sitting},{pattern}" for pattern in made_up_patterns(10, switch, seed)]
    Path("class.csv").write_text("\n".join(rows), encoding="utf-8")
    ask("import class.csv")

    def add(entry):
        sitting = "--date 2026-06-01 --deck red --technique table"
        return ask(f"add me {entry} {sitting}")["recording"]

    add(f"""{PATTERN} --note '=made up, "neat" ♠'""")
    add("LRRLRLRLLRLRLRRL --top L --read drop-order")
    add("'1 2 1 1 2 1 1 1 2 1 1 2' --first bottom --read top-first")
    add("--cut 7")
    add("BTBTTBTBTBBTBTBT --separated")
    first, second, third, edited, removed = made_up_patterns(5, 0.8, seed=9)
    once = riffled([str(card) for card in range(1, 17)], first)
    add(f"'{' '.join(once)}' --start numbered")
    add(f"'{' '.join(riffled(riffled(once, second), third))}' --riffles 2")
    ask(f"edit {add('TBTBTBTBTTBBTBTB')} {edited}")
    ask(f"remove {add(removed)}")
    ask("add trainee TTBBBTBTTBBT --cards 12 --date 2026-06-02 --technique mash")


def contents():
    """Everything in the database, as {command: its JSON}."""
    held = {"list": ask("list")}
    for shuffler in held["list"]["shufflers"]:
        for command in (f"list {shuffler['name']}", f"list {shuffler['name']} --removed"):
            held[command] = ask(command)
            for riffle in held[command]["riffles"]:
                held[f"show {riffle['recording']}"] = ask(f"show {riffle['recording']}")
    return held


def model_figures(path):
    """Exact chances under a saved model, which change if a coefficient changes its meaning."""
    frame = rifflelab.mix(rifflelab.load(f"file:{path}").model, cards=16, riffles=2).to_frame()
    return {key: frame[key].item() for key in ("top_stays", "bottom_stays", "worst_card_distance")}


# The command line
