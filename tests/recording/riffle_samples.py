"""Made-up riffles for the recording tests, written down without the code under test."""

import random
import subprocess
import sys
from itertools import groupby

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
SORTED = [rank + suit for suit in "SHCD" for rank in RANKS]


def patterns(count, cards=52, seed=0):
    """Each has at least three packets, so it is neither a plain cut nor an unchanged deck."""
    rng = random.Random(seed)
    made = []
    while len(made) < count:
        pattern = "".join(rng.choices("TB", k=cards))
        if len(packets(pattern)) > 3:
            made.append(pattern)
    return made


def packets(pattern):
    return [len(list(run)) for _, run in groupby(pattern)]


def sizes(pattern):
    return " ".join(map(str, packets(pattern)))


def spelt(pattern, top, bottom):
    return "".join(top if half == "T" else bottom for half in pattern)


def after(deck, *riffles):
    for pattern in riffles:
        top, bottom = list(deck[: pattern.count("T")]), list(deck[pattern.count("T") :])
        deck = [(top if half == "T" else bottom).pop(0) for half in pattern]
    return deck


def chain(start, riffles):
    """The starting order, and the order after each riffle."""
    return [after(start, *riffles[:count]) for count in range(len(riffles) + 1)]


def line(deck):
    return " ".join(deck)


def lines(*texts):
    return "".join(f"{text}\n" for text in texts)


def stored(run, who="me"):
    return [riffle["pattern"] for riffle in run("list", who, "--json").json["riffles"]]


def cuts(run, who="me"):
    return [one["cut"] for one in run("list", who, "--json").json["riffles"]]


def everyone(run):
    names = [one["name"] for one in run("list", "--json").json["shufflers"]]
    return {name: stored(run, name) for name in names}


def csv(table, between=","):
    return lines(*(between.join(map(str, row)) for row in table))


def refused(outcome):
    assert outcome.code == 1, outcome
    return outcome.err


def accepted(outcome):
    assert outcome.code == 0, outcome.err
    return outcome.out


def command(*arguments, before=""):
    """The command line as a process of its own, after running the statements `before`."""
    script = f"{before}\nfrom rifflelab.cli.main import main\nmain()"
    return [sys.executable, "-c", script, *map(str, arguments)]


def run_apart(*arguments, before="", **settings):
    return subprocess.run(
        command(*arguments, before=before), capture_output=True, text=True, timeout=120, **settings
    )


P, Q, R = patterns(3)
